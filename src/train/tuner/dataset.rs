//! The games to tune on: an index of the files, and as many of their samples as memory allows.

use std::borrow::Cow;
use std::path::PathBuf;

use rayon::prelude::*;

use super::model::{BLOCKS, policy_place};
use super::samples::Piece;
use super::scale::Outcomes;
use crate::data::games::{Game, GameReader};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::stop::Stop;
use crate::train::config::TuneConfig;

const GAMES_IN_PIECE: usize = 64;
/// Of the memory budget, what the model, the gradients and the pieces in use may need.
const WORKING_BYTES: usize = 96 << 20;

/// Where a game is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    fingerprint: u64,
    file: u32,
    positions: u32,
    offset: u64,
}

struct Part {
    games: Vec<Place>,
    held_out: bool,
    /// Absent if over the budget; then it is read again whenever it is needed.
    kept: Option<Piece>,
}

/// Distinct games, in an order that does not depend on their files, split into training and
/// validation by game. Of games with the same stones and end, the first one's scores are used.
pub struct Dataset {
    rules: Rules,
    paths: Vec<PathBuf>,
    parts: Vec<Part>,
    outcomes: Outcomes,
    uses: Vec<u64>,
    /// Training and validation samples.
    samples: [u64; 2],
    /// A warning for each file that was cut short.
    pub cuts: Vec<String>,
    /// Games that were left out because they came before.
    pub repeats: usize,
}

impl Dataset {
    /// Reads and checks every game in `paths`, which must all have the rules of the first.
    pub fn open(paths: &[PathBuf], config: &TuneConfig, stop: &Stop) -> Result<Dataset> {
        let mut data = Dataset {
            rules: GameReader::open(&paths[0])?.rules(),
            paths: paths.to_vec(),
            parts: Vec::new(),
            outcomes: Outcomes::new(),
            uses: vec![0; BLOCKS],
            samples: [0; 2],
            cuts: Vec::new(),
            repeats: 0,
        };
        let places = data.index(stop)?;
        data.split(&places, config.validation_percent);
        let budget = (config.memory_mb as usize) << 20;
        data.survey(budget.saturating_sub(WORKING_BYTES + 2 * size_of_val(&*places)), stop)?;
        if data.samples.contains(&0) {
            return Err(Error::input(format!(
                "too little to tune on: {} distinct games gave {} quiet positions for training and {} for validation; \
                 play more games, or start them from fewer stones",
                places.len(),
                data.samples[0],
                data.samples[1]
            )));
        }
        Ok(data)
    }

    /// One place for each distinct game.
    fn index(&mut self, stop: &Stop) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        for (file, path) in (0..).zip(&self.paths) {
            let mut reader = GameReader::open(path)?;
            if reader.rules() != self.rules {
                let (found, first) = (reader.rules(), self.paths[0].display());
                return Err(Error::in_file(
                    path,
                    format!("holds games of {found}, but {first} holds games of {}", self.rules),
                ));
            }
            let mut offset = reader.offset();
            while let Some(game) = reader.next().transpose()? {
                stop.check()?;
                places.push(Place {
                    fingerprint: game.fingerprint(),
                    file,
                    positions: game.moves.len() as u32,
                    offset,
                });
                offset = reader.offset();
            }
            self.cuts.extend(reader.warning());
        }
        let all = places.len();
        places.par_sort_unstable();
        places.dedup_by_key(|place| place.fingerprint);
        self.repeats = all - places.len();
        Ok(places)
    }

    /// Holds out the games with the lowest fingerprints, so a game stays on its side as others come and go.
    fn split(&mut self, places: &[Place], percent: u32) {
        let lowest = places.partition_point(|place| place.fingerprint / (u64::MAX / 100) < percent.into());
        let (validation, training) = places.split_at(lowest.max(8).min(places.len() / 2));
        for (places, held_out) in [(training, false), (validation, true)] {
            let parts = places.chunks(GAMES_IN_PIECE).map(|games| Part {
                games: games.to_vec(),
                held_out,
                kept: None,
            });
            self.parts.extend(parts);
        }
    }

    /// Extracts every piece once, to count it, and keeps those that fit in `room` bytes.
    fn survey(&mut self, mut room: usize, stop: &Stop) -> Result<()> {
        for first in (0..self.parts.len()).step_by(super::WINDOW) {
            stop.check()?;
            let window = first..self.parts.len().min(first + super::WINDOW);
            let with_blocks = |part| self.extract(part).map(|piece| (blocks_of(&piece), piece));
            let pieces: Vec<_> = window.clone().into_par_iter().map(with_blocks).collect::<Result<_>>()?;
            for (part, (blocks, piece)) in self.parts[window].iter_mut().zip(pieces) {
                self.samples[usize::from(part.held_out)] += piece.samples.len() as u64;
                if !part.held_out {
                    piece.samples.iter().for_each(|sample| self.outcomes.add(sample));
                    self.uses.iter_mut().zip(blocks).for_each(|(uses, here)| *uses += u64::from(here));
                }
                if let Some(left) = room.checked_sub(piece.bytes()) {
                    (room, part.kept) = (left, Some(piece));
                }
            }
        }
        Ok(())
    }

    fn extract(&self, part: usize) -> Result<Piece> {
        let read =
            |place: &Place| GameReader::read_at(&self.paths[place.file as usize], place.offset, self.rules);
        let games: Vec<Game> = self.parts[part].games.iter().map(read).collect::<Result<_>>()?;
        Ok(Piece::of(self.rules, &games))
    }

    /// The rules that the games were played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of distinct games.
    pub fn games(&self) -> u64 {
        self.parts.iter().map(|part| part.games.len() as u64).sum()
    }

    /// Their searched moves, quiet or not.
    pub fn positions(&self) -> u64 {
        self.parts.iter().flat_map(|part| &part.games).map(|place| u64::from(place.positions)).sum()
    }

    /// The quiet positions that are trained on.
    pub fn training_samples(&self) -> u64 {
        self.samples[0]
    }

    /// Whether some samples did not fit in memory.
    pub fn is_streamed(&self) -> bool {
        self.parts.iter().any(|part| part.kept.is_none())
    }

    pub(super) fn outcomes(&self) -> &Outcomes {
        &self.outcomes
    }

    /// For each block of the model, how many cells of a training sample use it on average.
    pub(super) fn mean_uses(&self) -> Vec<f32> {
        self.uses.iter().map(|&uses| uses as f32 / self.training_samples() as f32).collect()
    }

    pub(super) fn training_pieces(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| !self.parts[part].held_out).collect()
    }

    pub(super) fn validation_pieces(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| self.parts[part].held_out).collect()
    }

    pub(super) fn piece(&self, part: usize) -> Result<Cow<'_, Piece>> {
        self.parts[part]
            .kept
            .as_ref()
            .map_or_else(|| self.extract(part).map(Cow::Owned), |piece| Ok(Cow::Borrowed(piece)))
    }
}

/// For each block of the model, how many patterns and moves in `piece` use it.
fn blocks_of(piece: &Piece) -> Vec<u32> {
    let mut used = vec![0; BLOCKS];
    for sample in &piece.samples {
        piece.terms(sample).iter().for_each(|term| used[term.block()] += term.count() as u32);
        let slots = piece.moves(sample).iter().flat_map(|features| features.slots(sample.mood));
        slots.for_each(|slot| used[policy_place(slot).0] += 1);
    }
    used
}
