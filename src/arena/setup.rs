//! What one player is given beside the rules, and how results name it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::program::{Timeouts, Transcript};
use crate::player::TimeControl;

/// What the Gomocup tournament allows a program.
const CONTEST_MEMORY_MB: u64 = 350;

/// One player's limits and settings.
#[derive(Clone, Default)]
pub struct Setup {
    /// In place of its PLAYER argument.
    pub name: Option<String>,
    pub control: TimeControl,
    pub timeouts: Timeouts,
    pub threads: Option<usize>,
    /// The size of the table of weights, or all that a program may use, where 0 is no limit.
    pub memory_mb: Option<u64>,
    /// Further `INFO` keys for a Gomocup program.
    pub info: BTreeMap<String, String>,
    /// Where a program starts, in place of its own folder.
    pub folder: Option<PathBuf>,
    /// Whether a program is suspended off its turn.
    pub suspends: bool,
    /// Whether a Gomocup program is held to what the tournament's referee reads, which is less than the protocol.
    pub is_strict: bool,
    /// Set once it has been said that the program starts too slowly for that referee.
    pub slow_start: Arc<OnceLock<()>>,
    pub transcript: Option<Arc<Transcript>>,
}

impl Setup {
    /// A Gomocup program's limit, where 0 is none.
    pub(super) fn max_memory(&self) -> u64 {
        self.memory_mb.unwrap_or(CONTEST_MEMORY_MB) << 20
    }

    /// All that bears on how well the player does. Files of results compare this text, so it must stay.
    pub(super) fn describe(&self, is_program: bool, is_gomocup: bool) -> String {
        let memory = if is_gomocup { Some(self.max_memory() >> 20) } else { self.memory_mb };
        let has_grace = is_program || self.control.game.is_some();
        let parts = [
            Some(self.control.to_string()),
            has_grace.then(|| format!("{} ms of grace", self.timeouts.grace.as_millis())),
            self.threads.map(|threads| format!("{threads} thread{}", if threads == 1 { "" } else { "s" })),
            memory.map(|mb| if mb == 0 { "any memory".into() } else { format!("{mb} MB") }),
            self.suspends.then(|| "suspended off its turn".into()),
            self.folder.as_ref().map(|folder| format!("in {}", folder.display())),
        ];
        let info = self.info.iter().map(|(key, value)| format!("INFO {key} {value}"));
        parts.into_iter().flatten().chain(info).collect::<Vec<_>>().join(", ")
    }
}

/// A player as results name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    /// Its PLAYER argument.
    pub source: String,
    /// The id of its weights, or a checksum of its command, of the files named there, and of `about`.
    pub id: String,
    /// A Gomocup program's answer to `ABOUT`.
    pub about: Option<String>,
    /// Its limits, and whatever else it was given.
    pub settings: String,
}

impl Profile {
    /// Whether it plays as `other` does, whatever its name or path.
    pub fn is_same_player(&self, other: &Profile) -> bool {
        (&self.id, &self.settings) == (&other.id, &other.settings)
    }
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Profile { name, source, id, about, settings } = self;
        let source = if name.starts_with(source) { String::new() } else { format!("{source}, ") };
        let about = about.as_ref().map(|about| format!(", {about}")).unwrap_or_default();
        write!(f, "{name}, {settings} ({source}id {id}{about})")
    }
}
