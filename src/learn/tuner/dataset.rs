//! The games to tune on: an index of the files, and as many of their games as memory allows.

use std::borrow::Cow;
use std::mem;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use super::fork;
use super::index::{Index, Place, bytes_of};
use super::survey::Survey;
use crate::data::games::{Game, GameReader};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::learn::settings::TuneConfig;
use crate::model::tables::bulk;
use crate::stop::Stop;

const GAMES_IN_PIECE: usize = 64;
/// Pieces that are shuffled together, and so must be in memory at once.
pub const WINDOW: usize = 64;
/// Of the memory budget, what the samples in use may need.
const SAMPLES_BYTES: usize = 96 << 20;
/// What each unit of the model's [`bulk`] needs, with its gradients.
const MODEL_BYTES: usize = 24 << 20;

/// The most surveys that are kept for the next window. Each takes 100 kB.
const MOST_KNOWN: usize = 128;

/// The surveys of a window's files. The next window has nearly the same files, and need not replay those.
#[derive(Default)]
pub struct KnownSurveys(Mutex<Vec<(Share, Survey)>>);

/// A file, with the fingerprint and offset of each of its games that is for training, or of each that is held out.
type Share = (PathBuf, Vec<[u64; 2]>);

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
        Dataset::reopen(paths, config, &KnownSurveys::default(), stop)
    }

    /// The same, and sooner if the last call with these `known` surveys had some of the files, as they are now.
    pub fn reopen(
        paths: &[PathBuf],
        config: &TuneConfig,
        known: &KnownSurveys,
        stop: &Stop,
    ) -> Result<Dataset> {
        let rules = GameReader::open(&paths[0])?.rules();
        let index = Index::of(paths, rules, stop)?;
        let window_bytes = index.game_bytes() * index.places.len().min(WINDOW * GAMES_IN_PIECE);
        let Index { places, repeats, nodes, cuts, .. } = index;
        let mut data = Dataset {
            rules,
            paths: paths.to_vec(),
            nodes,
            parts: Vec::new(),
            surveys: [(); 2].map(|()| Survey::of(rules, &[])),
            cuts,
            repeats,
            over_budget: None,
        };
        data.split(&places, config.validation_percent);
        let model_bytes = bulk(rules.row(), config.channels as usize) * MODEL_BYTES;
        let least = SAMPLES_BYTES + model_bytes + window_bytes + 4 * size_of_val(&*places);
        let room = ((config.memory_mb as usize) << 20).checked_sub(least);
        data.over_budget = room.is_none().then(|| {
            let (least, budget) = (least.div_ceil(1 << 20), config.memory_mb);
            format!(
                "tuning {} channels on these games may take {least} MB, not the {budget} MB given",
                config.channels
            )
        });
        data.survey(known, stop)?;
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
        data.keep(room.unwrap_or(0), stop)?;
        Ok(data)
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

    /// Counts what the games hold, file by file.
    fn survey(&mut self, known: &KnownSurveys, stop: &Stop) -> Result<()> {
        let known = &mut *known.0.lock().expect("no thread panicked");
        let mut earlier = mem::take(known);
        for held_out in [false, true] {
            let mut by_file = vec![Vec::new(); self.paths.len()];
            for place in
                self.parts.iter().filter(|part| part.held_out == held_out).flat_map(|part| &part.games)
            {
                by_file[place.file as usize].push(*place);
            }
            for (path, places) in self.paths.iter().zip(by_file).rev() {
                let share =
                    (path.clone(), places.iter().map(|place| [place.fingerprint, place.offset]).collect());
                let survey = match earlier.iter().position(|(known, _)| *known == share) {
                    Some(at) => earlier.swap_remove(at).1,
                    None => self.replay(&places, stop)?,
                };
                self.surveys[usize::from(held_out)].merge(&survey);
                if known.len() < MOST_KNOWN {
                    known.push((share, survey));
                }
            }
        }
        Ok(())
    }

    fn replay(&self, places: &[Place], stop: &Stop) -> Result<Survey> {
        let mut survey = Survey::of(self.rules, &[]);
        for window in places.chunks(WINDOW * GAMES_IN_PIECE) {
            stop.check()?;
            let of_piece = |piece| self.read(piece).map(|games| Survey::of(self.rules, &games));
            for part in fork::each(window.par_chunks(GAMES_IN_PIECE), of_piece) {
                survey.merge(&part?);
            }
        }
        Ok(survey)
    }

    /// Keeps as many pieces as fit in `room` bytes.
    fn keep(&mut self, mut room: usize, stop: &Stop) -> Result<()> {
        for first in (0..self.parts.len()).step_by(WINDOW) {
            stop.check()?;
            let window = first..self.parts.len().min(first + WINDOW);
            let pieces = fork::each(&self.parts[window.clone()], |part| self.read(&part.games));
            for (part, games) in self.parts[window].iter_mut().zip(pieces) {
                let games = games?;
                let Some(left) = room.checked_sub(games.iter().map(bytes_of).sum()) else { return Ok(()) };
                (room, part.kept) = (left, Some(games));
            }
        }
        Ok(())
    }

    fn read(&self, places: &[Place]) -> Result<Vec<Game>> {
        let read =
            |place: &Place| GameReader::read_at(&self.paths[place.file as usize], place.offset, self.rules);
        places.iter().map(read).collect()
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
        kept.map_or_else(
            || self.read(&self.parts[part].games).map(Cow::Owned),
            |games| Ok(Cow::Borrowed(games)),
        )
    }
}
