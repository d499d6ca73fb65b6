//! What some game files hold, counted over their distinct games.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::PathBuf;

use super::selfplay::GameCounts;
use crate::data::games::{GameReader, Header};
use crate::error::{AtPath, Error, Result};

pub struct Census {
    /// The rules, and the settings that all the files share.
    pub header: Header,
    pub counts: GameCounts,
    /// The games that came before, and are not in the counts.
    pub repeats: u64,
    /// A warning for each file that is cut short.
    pub cuts: Vec<String>,
    pub bytes: u64,
    /// The same for the same games, however they are ordered and shared among files.
    pub digest: u64,
}

impl Census {
    /// Reads every game in `paths`, which must all have the rules of the first.
    pub fn of(paths: &[PathBuf]) -> Result<Census> {
        let mut header = GameReader::open(&paths[0])?.header().clone();
        let (mut counts, mut seen, mut cuts) = (GameCounts::default(), HashMap::new(), Vec::new());
        let (mut repeats, mut bytes) = (0, 0);
        for path in paths {
            let mut reader = GameReader::open(path)?;
            if reader.rules() != header.rules {
                let (found, wanted, other) = (reader.rules(), header.rules, paths[0].display());
                return Err(Error::in_file(
                    path,
                    format!("holds games of {found}, but {other} holds games of {wanted}"),
                ));
            }
            header.origin.retain(|key, value| reader.header().origin.get(key) == Some(value));
            while let Some(game) = reader.next().transpose()? {
                match seen.entry(game.fingerprint()) {
                    Entry::Vacant(new) => {
                        new.insert(game.positions());
                        counts.add(&game);
                    }
                    // As in the tuner, the copy with the most positions counts.
                    Entry::Occupied(mut known) => {
                        let more = game.positions().saturating_sub(*known.get());
                        *known.get_mut() += more;
                        (counts.positions, repeats) = (counts.positions + more as u64, repeats + 1);
                    }
                }
            }
            cuts.extend(reader.warning());
            bytes += fs::metadata(path).at(path)?.len();
        }
        Ok(Census {
            header,
            counts,
            repeats,
            cuts,
            bytes,
            digest: seen.into_keys().fold(0, u64::wrapping_add),
        })
    }
}
