//! What some game files hold, counted over their distinct games.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::data::games::{End, Game, GameReader, Header};
use crate::error::{AtPath, Error, Result};
use crate::game::Side;

/// Counts over some games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// Games.
    pub games: u64,
    /// Searched moves, those of variations included.
    pub positions: u64,
    /// Games that the first player won.
    pub first_wins: u64,
    /// Games that the second player won.
    pub second_wins: u64,
    /// Games that filled the board.
    pub draws: u64,
    /// Games that the cap on moves ended.
    pub cut_short: u64,
    /// Games by their number of stones: 0 to 9, 10 to 19, and so on.
    pub lengths: Vec<u64>,
}

impl GameCounts {
    /// The width of each entry of [`GameCounts::lengths`].
    pub(crate) const LENGTH_STEP: usize = 10;

    /// Counts one more game.
    pub(crate) fn add(&mut self, game: &Game) {
        self.games += 1;
        self.positions += game.positions() as u64;
        *match game.end {
            End::Won(Side::First) => &mut self.first_wins,
            End::Won(Side::Second) => &mut self.second_wins,
            End::Drawn => &mut self.draws,
            End::CutShort => &mut self.cut_short,
        } += 1;
        let length = (game.opening.len() + game.moves.len()) / GameCounts::LENGTH_STEP;
        self.lengths.resize(self.lengths.len().max(length + 1), 0);
        self.lengths[length] += 1;
    }
}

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
