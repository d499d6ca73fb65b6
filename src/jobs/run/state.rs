//! What a run has done, and how much of it is left.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::folder::RunFolder;
use super::metrics::Generation;
use super::plan::Plan;
use super::strength::Strength;
use super::trial::{self, Trial};
use crate::data::games::GameReader;
use crate::error::{Error, Result};
use crate::jobs::config::Config;
use crate::learn::openings::ListedOpenings;
use crate::learn::selfplay::SelfPlay;
use crate::learn::shard::Shard;
use crate::learn::start;
use crate::model::Weights;

/// What each of a generation's seeds is for.
pub enum Seed {
    SelfPlay,
    Tuning,
    Gate,
    Measuring,
    Trial,
}

/// The fewest and the most pairs of the final measurement, unless the config says.
const FINAL_PAIRS: [u64; 2] = [200, 1000];

/// The positions that a run's games start from.
#[derive(Clone, Default)]
pub struct Lists {
    /// Those of `selfplay.openings`.
    pub openings: Option<Arc<ListedOpenings>>,
    /// The games of `selfplay.study`, and the mistakes that the starting weights make in them.
    pub study: Option<Arc<ListedOpenings>>,
    pub mistakes: Option<Arc<ListedOpenings>>,
}

impl Lists {
    /// The mistakes, if there are any.
    pub fn studied(&self) -> Option<&ListedOpenings> {
        self.mistakes.as_deref().filter(|list| list.count() > 0)
    }
}

/// A run's records. Time adds up over restarts.
#[derive(Clone)]
pub struct RunState {
    pub folder: RunFolder,
    pub config: Config,
    /// The finished generations.
    pub history: Vec<Generation>,
    /// The measurement that the run last ended with.
    pub final_strength: Option<Strength>,
    /// The time limit that last cut a generation off.
    pub ran_out: Option<f64>,
    /// Empty until a job has read them.
    pub lists: Lists,
    /// What could not be read.
    pub damage: Vec<String>,
    /// The work that the starting weights hold, if that is known.
    pub start_work: Option<u64>,
    /// From generation 0 to the latest.
    plans: Vec<Plan>,
}

impl RunState {
    pub fn read(folder: RunFolder, config: Config) -> Result<RunState> {
        let (final_strength, ran_out) = (folder.final_strength(), folder.minutes_that_ran_out());
        let (history, damage) = folder.history()?;
        let start_work =
            Weights::load(&folder.weights_path(0)).ok().and_then(|found| start::remembered(&found));
        let (damage, lists, plans) = (Vec::from_iter(damage), Lists::default(), Vec::new());
        let mut run =
            RunState { history, folder, config, final_strength, ran_out, lists, damage, start_work, plans };
        run.place(start_work);
        Ok(run)
    }

    /// Lays out the schedule for a start that holds so much work.
    pub fn place(&mut self, start_work: Option<u64>) {
        let plans =
            successors(Some(Plan::start(start_work.unwrap_or(0))), |plan| Some(plan.next(&self.config)));
        (self.plans, self.start_work) = (plans.take(self.history.len() + 1).collect(), start_work);
    }

    /// Adds the next generation.
    pub(super) fn finish(&mut self, record: Generation) {
        self.plans.push(self.plan(record.generation));
        self.history.push(record);
    }

    /// What a generation does, finished or not.
    pub(super) fn plan(&self, generation: u32) -> Plan {
        let known = self.plans[(generation as usize).min(self.plans.len() - 1)];
        (known.generation..generation).fold(known, |plan, _| plan.next(&self.config))
    }

    /// What is whole of a run, to be shown. The rest is named in `damage`.
    pub fn salvage(folder: RunFolder) -> Result<RunState> {
        let (config, fault) = match folder.config() {
            Ok(config) => (config, None),
            Err(cause) => (folder.learned_config().ok_or_else(|| cause.clone())?, Some(cause)),
        };
        let mut run = RunState::read(folder, config)?;
        let weights = BTreeSet::from([run.best(), run.latest()])
            .into_iter()
            .map(|generation| run.weights(generation).err());
        let games = (1..=run.latest()).map(|generation| run.folder.games_path(generation));
        let games = games.filter(|path| path.exists()).map(|path| GameReader::check_whole(&path).err());
        let faults = weights.chain(games).chain([fault]).flatten().map(|cause| cause.to_string());
        let faults: Vec<String> = run.lost_records().into_iter().chain(faults).collect();
        run.damage.extend(faults);
        Ok(run)
    }

    /// What to say if the weights files show that more records are lost than one damaged line.
    pub fn lost_records(&self) -> Option<String> {
        let (latest, path) = (self.latest(), self.folder.metrics_path());
        let last = self
            .folder
            .candidates()
            .pop()
            .filter(|&last| last > latest + 1 + u32::from(!self.damage.is_empty()))?;
        Some(format!(
            "{}: has sound records of {latest} generations, but there are weights of {last}",
            path.display()
        ))
    }

    /// A finished generation's weights, which must be the ones that its record names.
    pub fn weights(&self, generation: u32) -> Result<Arc<Weights>> {
        let path = self.folder.weights_path(generation);
        let weights = Weights::load(&path)?;
        weights.check_fits(self.config.rules).map_err(|cause| Error::in_file(&path, cause))?;
        match self.record(generation).map(|done| &done.weights) {
            Some(id) if *id != weights.id() => {
                Err(Error::in_file(&path, format!("holds weights {}, but the run made {id}", weights.id())))
            }
            _ => Ok(Arc::new(weights)),
        }
    }

    /// The generations whose games `generation` is tuned on.
    pub fn window(&self, generation: u32) -> RangeInclusive<u32> {
        self.plan(generation).window()
    }

    /// A generation's self-play, by `weights`.
    pub fn self_play_job(&self, generation: u32, weights: Arc<Weights>) -> SelfPlay {
        let (settings, seed) =
            (self.plan(generation).selfplay(&self.config), self.seed(generation, Seed::SelfPlay));
        SelfPlay::of(self.config.rules, &settings, weights, seed, Shard::ALL)
            .starting_from(self.lists.openings.clone())
            .studying(self.lists.mistakes.clone())
    }

    pub fn seed(&self, generation: u32, purpose: Seed) -> u64 {
        let mut rng = ChaCha8Rng::seed_from_u64(self.config.seed);
        rng.set_stream(generation.into());
        rng.random::<[u64; 5]>()[purpose as usize]
    }

    /// The number of finished generations.
    pub fn latest(&self) -> u32 {
        self.history.len() as u32
    }

    /// The record of a finished generation. The start has none.
    pub fn record(&self, generation: u32) -> Option<&Generation> {
        self.history.get(generation.checked_sub(1)? as usize)
    }

    /// The generation in `best.weights`; 0 for the start.
    pub fn best(&self) -> u32 {
        if self.config.gate.trial {
            self.trials().next_back().map_or(0, |last| last.best)
        } else {
            self.promoted()
        }
    }

    /// The best generation after the last checkpoint, which the next candidate must meet.
    pub fn incumbent(&self) -> u32 {
        self.trials().rfind(|trial| trial.is_checkpoint).map_or(0, |last| last.best)
    }

    pub fn trials(&self) -> impl DoubleEndedIterator<Item = &Trial> {
        self.history.iter().filter_map(|done| done.trial.as_ref())
    }

    /// The generations whose weights a finished run needs: for the user, and for its last trial.
    pub fn results(&self) -> [u32; 4] {
        [self.latest(), self.best(), self.promoted(), self.incumbent()]
    }

    /// The generation that plays the next one's games.
    pub fn next_player(&self) -> u32 {
        self.promoted_by(self.latest().saturating_sub(1))
    }

    /// The latest generation that was promoted; 0 if none was.
    pub fn promoted(&self) -> u32 {
        self.promoted_by(self.latest())
    }

    /// The same when `generation` had finished.
    pub fn promoted_by(&self, generation: u32) -> u32 {
        self.history[..generation as usize]
            .iter()
            .rfind(|done| done.promoted)
            .map_or(0, |done| done.generation)
    }

    /// The best measurement of a generation's weights.
    pub fn strength(&self, generation: u32) -> Option<&Strength> {
        let record = self.record(generation);
        let is_of_it = |found: &&Strength| {
            found.generation == generation && record.is_none_or(|done| done.weights == found.weights)
        };
        self.final_strength.as_ref().filter(is_of_it).or_else(|| record?.strength.as_ref())
    }

    /// The pairs of the final measurement, against each opponent.
    pub fn final_pairs(&self) -> u64 {
        let budget = trial::budget(self.plan(self.latest()).work_so_far(), self.config.measure_nodes());
        self.config.measure.pairs.unwrap_or((budget / 2).clamp(FINAL_PAIRS[0], FINAL_PAIRS[1]))
    }

    /// The games and the positions that the finished generations played.
    pub fn played(&self) -> [u64; 2] {
        self.history.iter().fold([0; 2], |[games, positions]: [u64; 2], done| {
            [games.saturating_add(done.games.games), positions.saturating_add(done.games.positions)]
        })
    }

    /// The time that they took.
    pub fn seconds(&self) -> f64 {
        self.history.iter().fold(0.0, |sum, done| sum + done.seconds.total())
    }

    /// Whether the generations are all done, or another would not fit in the time.
    pub fn is_finished(&self) -> bool {
        !self.has_room_for(1)
    }

    /// Whether so many more generations, and then the last trial and the measurement, are within the limits.
    pub fn has_room_for(&self, generations: u32) -> bool {
        let [now, then] = [0, generations].map(|ahead| self.plan(self.latest() + ahead).work_so_far());
        let [trial_nodes, nodes] = [self.config.gate.nodes, self.config.measure_nodes()];
        let trial_pairs = if self.config.gate.trial { trial::budget(then, trial_nodes) } else { 0 };
        let ending = self.seconds_for(trial_pairs * trial::work_of_pair(trial_nodes))
            + self.seconds_for(self.final_pairs() * trial::work_of_pair(nodes));
        // However many pairs are asked for, most of the time goes to learning.
        let needed = self.seconds_for(then - now) + ending.min(self.seconds() / 4.0);
        self.generations_left().is_none_or(|left| left >= generations)
            && self.time_allowed().is_none_or(|left| left.as_secs_f64() > needed)
    }

    /// The time that `work` takes at the latest generation's pace; none before the first.
    fn seconds_for(&self, work: u64) -> f64 {
        let learning = |done: &Generation| done.seconds.total() - done.seconds.measure;
        self.history
            .last()
            .map_or(0.0, |done| learning(done) * work as f64 / self.plan(done.generation).work() as f64)
    }

    /// The time until the run must stop, if it has such a limit.
    pub fn time_allowed(&self) -> Option<Duration> {
        let minutes = self.config.minutes?;
        let ran_out = self.ran_out.is_some_and(|spent| minutes <= spent);
        Some(duration(if ran_out { 0.0 } else { minutes * 60.0 - self.seconds() }))
    }

    /// About how long it will go on; unknown before the first generation unless it has a time limit.
    pub fn time_left(&self) -> Option<Duration> {
        let by_generations = self.generations_left().filter(|_| self.latest() > 0).map(|left| {
            let [now, then] = [0, left].map(|ahead| self.plan(self.latest() + ahead).work_so_far());
            duration(self.seconds_for(then - now))
        });
        let sooner = by_generations.into_iter().chain(self.time_allowed()).min();
        if self.is_finished() { Some(Duration::ZERO) } else { sooner }
    }

    fn generations_left(&self) -> Option<u32> {
        Some(self.config.generations?.saturating_sub(self.latest()))
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
