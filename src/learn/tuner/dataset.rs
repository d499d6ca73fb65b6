//! The games to tune on: an index of the files, and as many of their games as memory allows.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::PathBuf;

use rayon::prelude::*;

use super::survey::Survey;
use crate::data::games::{Game, GameReader};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::learn::settings::TuneConfig;
use crate::model::tables::bulk;
use crate::stop::Stop;

/// The work that a move of another program's game counts as.
const UNKNOWN_NODES: u64 = 1000;
const GAMES_IN_PIECE: usize = 64;
/// Pieces that are shuffled together, and so must be in memory at once.
pub const WINDOW: usize = 64;
/// Of the memory budget, what the samples in use may need.
const SAMPLES_BYTES: usize = 96 << 20;
/// What each unit of the model's [`bulk`] needs, with its gradients.
const MODEL_BYTES: usize = 20 << 20;

/// Where a game is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    fingerprint: u64,
    positions: Reverse<u32>,
    file: u32,
    offset: u64,
}

struct Part {
    games: Vec<Place>,
    held_out: bool,
    /// Absent if over the budget; then it is read again whenever it is needed.
    kept: Option<Vec<Game>>,
}

/// Distinct games, in an order that does not depend on their files, split into training and
/// validation by game. Of games with the same stones and end, the first with the most positions is used.
pub struct Dataset {
    rules: Rules,
    paths: Vec<PathBuf>,
    /// Nodes a move in each file.
    nodes: Vec<u64>,
    parts: Vec<Part>,
    /// Of the training games, and of the held-out ones.
    surveys: [Survey; 2],
    /// A warning for each file that was cut short.
    pub cuts: Vec<String>,
    /// Games that were left out because they came before.
    pub repeats: usize,
    /// A warning, if the memory budget is less than tuning takes with no game kept.
    pub over_budget: Option<String>,
}

impl Dataset {
    /// Reads and checks every game in `paths`, which must all have the rules of the first.
    pub fn open(paths: &[PathBuf], config: &TuneConfig, stop: &Stop) -> Result<Dataset> {
        let rules = GameReader::open(&paths[0])?.rules();
        let mut data = Dataset {
            rules,
            paths: paths.to_vec(),
            nodes: Vec::new(),
            parts: Vec::new(),
            surveys: [(); 2].map(|()| Survey::of(rules, &[])),
            cuts: Vec::new(),
            repeats: 0,
            over_budget: None,
        };
        let (places, window_bytes) = data.index(stop)?;
        data.split(&places, config.validation_percent);
        let model_bytes = bulk(rules.row(), config.lanes as usize) * MODEL_BYTES;
        let least = SAMPLES_BYTES + model_bytes + window_bytes + 2 * size_of_val(&*places);
        let room = ((config.memory_mb as usize) << 20).checked_sub(least);
        data.over_budget = room.is_none().then(|| {
            let (least, budget) = (least.div_ceil(1 << 20), config.memory_mb);
            format!(
                "tuning {} lanes on these games may take {least} MB, not the {budget} MB given",
                config.lanes
            )
        });
        data.survey(room.unwrap_or(0), stop)?;
        let samples = data.surveys.each_ref().map(Survey::samples);
        if samples.contains(&0) {
            return Err(Error::input(format!(
                "too little to tune on: {} distinct games gave {} quiet positions for training and {} for validation; \
                 play more games, or start them from fewer stones",
                places.len(),
                samples[0],
                samples[1]
            )));
        }
        Ok(data)
    }

    /// One place for each distinct game, and the memory that a window of them takes.
    fn index(&mut self, stop: &Stop) -> Result<(Vec<Place>, usize)> {
        let (mut places, mut bytes) = (Vec::new(), 0);
        for (file, path) in (0..).zip(&self.paths) {
            let mut reader = GameReader::open(path)?;
            if reader.rules() != self.rules {
                let (found, first) = (reader.rules(), self.paths[0].display());
                return Err(Error::in_file(
                    path,
                    format!("holds games of {found}, but {first} holds games of {}", self.rules),
                ));
            }
            self.nodes.push(
                reader
                    .header()
                    .origin
                    .get("nodes")
                    .and_then(|text| text.parse().ok())
                    .unwrap_or(UNKNOWN_NODES),
            );
            let mut offset = reader.offset();
            while let Some(game) = reader.next().transpose()? {
                stop.check()?;
                places.push(Place {
                    fingerprint: game.fingerprint(),
                    file,
                    positions: Reverse(game.positions() as u32),
                    offset,
                });
                (offset, bytes) = (reader.offset(), bytes + bytes_of(&game));
            }
            self.cuts.extend(reader.warning());
        }
        let all = places.len();
        places.par_sort_unstable();
        places.dedup_by_key(|place| place.fingerprint);
        self.repeats = all - places.len();
        let window_bytes = bytes / all.max(1) * places.len().min(WINDOW * GAMES_IN_PIECE);
        Ok((places, window_bytes))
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

    /// Replays every piece once, to count it, and keeps those that fit in `room` bytes.
    fn survey(&mut self, mut room: usize, stop: &Stop) -> Result<()> {
        for first in (0..self.parts.len()).step_by(WINDOW) {
            stop.check()?;
            let window = first..self.parts.len().min(first + WINDOW);
            let surveyed = |part| self.read(part).map(|games| (Survey::of(self.rules, &games), games));
            let pieces: Vec<_> = window.clone().into_par_iter().map(surveyed).collect::<Result<_>>()?;
            for (part, (survey, games)) in self.parts[window].iter_mut().zip(pieces) {
                self.surveys[usize::from(part.held_out)].merge(&survey);
                if let Some(left) = room.checked_sub(games.iter().map(bytes_of).sum()) {
                    (room, part.kept) = (left, Some(games));
                }
            }
        }
        Ok(())
    }

    fn read(&self, part: usize) -> Result<Vec<Game>> {
        let read =
            |place: &Place| GameReader::read_at(&self.paths[place.file as usize], place.offset, self.rules);
        self.parts[part].games.iter().map(read).collect()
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
        self.parts.iter().flat_map(|part| &part.games).map(|place| u64::from(place.positions.0)).sum()
    }

    /// The nodes that those searches took.
    pub fn work(&self) -> u64 {
        let work = |place: &Place| self.nodes[place.file as usize].saturating_mul(place.positions.0.into());
        self.parts.iter().flat_map(|part| &part.games).map(work).fold(0, u64::saturating_add)
    }

    /// The quiet positions that are trained on.
    pub fn training_samples(&self) -> u64 {
        self.surveys[0].samples()
    }

    /// Whether some games did not fit in memory.
    pub fn is_streamed(&self) -> bool {
        self.parts.iter().any(|part| part.kept.is_none())
    }

    /// What the training games hold.
    pub(super) fn training_survey(&self) -> &Survey {
        &self.surveys[0]
    }

    pub(super) fn training_games(&self) -> u64 {
        self.parts.iter().filter(|part| !part.held_out).map(|part| part.games.len() as u64).sum()
    }

    pub(super) fn training_pieces(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| !self.parts[part].held_out).collect()
    }

    pub(super) fn validation_pieces(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| self.parts[part].held_out).collect()
    }

    pub(super) fn piece(&self, part: usize) -> Result<Cow<'_, [Game]>> {
        let kept = self.parts[part].kept.as_deref();
        kept.map_or_else(|| self.read(part).map(Cow::Owned), |games| Ok(Cow::Borrowed(games)))
    }
}

/// The memory that `game` takes, with the allocator's share.
fn bytes_of(game: &Game) -> usize {
    let of_line = |unscored: usize, moves: usize| size_of::<Game>() + 2 * unscored + 4 * moves + 48;
    let variations = game.variations.iter().map(|line| of_line(line.path.capacity(), line.moves.capacity()));
    of_line(game.opening.capacity(), game.moves.capacity()) + variations.sum::<usize>()
}
