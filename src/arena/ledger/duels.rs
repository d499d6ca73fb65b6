//! A knockout's finished duels, kept in a file of their own kind.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::journal;
use crate::arena::knockout::Duel;
use crate::arena::{Entrant, Profile};
use crate::error::{Error, Result};
use crate::files;

const VERSION: u32 = 2;

/// The duels played so far. Version 1 has only `players` and `duels`.
#[derive(Serialize, Deserialize)]
pub struct Duels {
    #[serde(default)]
    version: u32,
    /// Each player's name and limit, by seed.
    players: Vec<String>,
    #[serde(default)]
    profiles: Vec<Profile>,
    /// The checksum of each CSV file that was written, and of the first game in each file of games.
    #[serde(default)]
    tables: Vec<u32>,
    duels: Vec<([usize; 2], Duel)>,
}

impl Duels {
    /// The duels in the file at `path`, which must be those of `field`; none if there is no file.
    pub fn open(path: Option<&Path>, field: &[Entrant]) -> Result<Duels> {
        let players =
            field.iter().map(|player| format!("{}, {}", player.name, player.setup.control)).collect();
        let profiles = field.iter().map(Entrant::profile).collect();
        let new = Duels { version: VERSION, players, profiles, tables: Vec::new(), duels: Vec::new() };
        let Some(path) = path.filter(|path| path.exists()) else {
            return Ok(new);
        };
        let refuse = |cause: String| Err(Error::in_file(path, cause));
        if journal::is_one(path) {
            return refuse("holds pairs and not duels; a knockout needs a file of its own".into());
        }
        let held: Duels = match serde_json::from_str(&files::read_text(path, 1 << 20, "a file of duels")?) {
            Ok(held) => held,
            Err(cause) => {
                return refuse(format!("not a file of duels: {cause}; name another file to start again"));
            }
        };
        let mut both = held.profiles.iter().zip(&new.profiles);
        if held.version > VERSION {
            refuse(format!("format version {} is newer than this rowsmith reads", held.version))
        } else if held.players != new.players {
            refuse(format!("holds the duels of another field: {}", held.players.join("; ")))
        } else if let Some((was, is)) =
            both.find(|(was, is)| (&was.id, &was.settings) != (&is.id, &is.settings))
        {
            refuse(format!("holds the duels of {was}, which is now {is}"))
        } else {
            Ok(Duels { tables: held.tables, duels: held.duels, ..new })
        }
    }

    pub fn is_empty(&self) -> bool {
        self.duels.is_empty()
    }

    /// Whether the output with this checksum was written from these duels.
    pub fn knows(&self, checksum: u32) -> bool {
        self.tables.contains(&checksum)
    }

    /// Notes such an output, for the next [`Duels::save`].
    pub fn know(&mut self, checksum: u32) {
        self.tables.extend((!self.knows(checksum)).then_some(checksum));
    }

    pub fn find(&self, pairing: [usize; 2]) -> Option<Duel> {
        self.duels.iter().find(|(players, _)| *players == pairing).map(|(_, duel)| duel.clone())
    }

    pub fn add(&mut self, pairing: [usize; 2], duel: Duel, path: Option<&Path>) -> Result<()> {
        self.duels.push((pairing, duel));
        self.save(path)
    }

    pub fn save(&self, path: Option<&Path>) -> Result<()> {
        path.map_or(Ok(()), |path| files::write(path, format!("{}\n", json!(self)).as_bytes()))
    }
}
