//! Tunes the search's parameters by self-play, with simultaneous perturbation (SPSA).
//!
//! Each pair of games sets every parameter a little up or down at random, plays that against the
//! opposite choice, and moves all of them towards the winner.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kind::JobKind;
use super::own;
use super::progress::Progress;
use crate::arena::{Entrant, Openings, Played, Until};
use crate::error::{Error, Result};
use crate::files;
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::player::TimeControl;
use crate::search::Params;
use crate::stop::Stop;

/// Pairs that are played from the same values, and so can be played at once.
pub const PAIRS_IN_STEP: u64 = 32;
/// A parameter is tried this share of its range either side of its value.
const REACH: f64 = 1.0 / 8.0;
/// How much of that reach one won game moves it, at first.
const GAIN: f64 = 0.012;
/// The pairs after which the gain has halved.
const HALF_LIFE: f64 = 4000.0;
/// A game that lasts this many moves is nearly always drawn, and is scored so.
const MAX_MOVES: usize = 80;

/// What a job's result depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    /// The id of the weights that play.
    pub weights: String,
    pub rules: Rules,
    /// Nodes a move.
    pub nodes: u64,
    pub seed: u64,
}

impl Job {
    /// Goes on in the folder `root` until `pairs` are played, and leaves there the `weights` with the values so far.
    pub fn run(
        &self,
        root: &Path,
        weights: &Arc<Weights>,
        pairs: u64,
        progress: &dyn Progress,
        stop: &Stop,
    ) -> Result<Weights> {
        let (state_path, result_path) = (root.join("spsa.json"), result_path(root));
        let start = Spsa::new(self.clone(), weights);
        let (_lock, mut state) = JobKind::Spsa.lock(root, || start.resume(&state_path, &result_path))?;
        if Weights::load(&result_path).is_ok_and(|found| !found.origin.contains_key("spsa")) {
            return Err(own::foreign(&result_path));
        }
        if state.pairs >= pairs {
            progress.note(&format!("{} is already finished; raise --pairs to go on", root.display()));
        }
        let advance = progress.begin("SPSA", pairs, "pairs");
        while state.pairs < pairs {
            advance(state.pairs);
            state.step(weights, stop)?;
            own::write(&state_path, &serde_json::to_vec_pretty(&state).map_err(Error::failure)?)?;
        }

        let (Job { nodes, seed, weights: id, .. }, mut tuned) = (self, state.apply(weights));
        let how = format!("{} pairs at {nodes} nodes with seed {seed}, from {id}", state.pairs);
        tuned.origin.insert("spsa".into(), how);
        own::write(&result_path, &tuned.to_bytes()).map(|()| tuned)
    }
}

/// Where the job in `root` leaves its weights.
pub fn result_path(root: &Path) -> PathBuf {
    root.join("tuned.weights")
}

/// A job and how far it has come: all that a resume needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    pub job: Job,
    /// Pairs played so far.
    pub pairs: u64,
    /// Each parameter's value, before rounding.
    pub values: BTreeMap<String, f64>,
}

impl Spsa {
    /// A job that starts from the parameters in `weights`.
    pub fn new(job: Job, weights: &Weights) -> Spsa {
        let values = weights.parameters().into_iter().map(|(name, value)| (name.to_owned(), value.into()));
        Spsa { job, pairs: 0, values: values.collect() }
    }

    /// The state at `path`, which must be of this job, or this start if the job has neither that nor a `result`.
    pub fn resume(&self, path: &Path, result: &Path) -> Result<Spsa> {
        if !path.exists() && !result.exists() {
            return Ok(self.clone());
        }
        let read = files::read_text(path, 1 << 20, "an SPSA job").and_then(|text| {
            serde_json::from_str::<Spsa>(&text).map_err(|cause| Error::in_file(path, cause))
        });
        let remedy = "put it back, or choose another --out, where the same seed gives the same values again";
        let state = read.map_err(|cause| Error::input(format!("{cause}; {remedy}")))?;
        let settings = |Job { weights, rules, nodes, seed }: &Job| {
            [
                ("weights", weights.clone()),
                ("rules", rules.to_string()),
                ("nodes", nodes.to_string()),
                ("seed", seed.to_string()),
            ]
        };
        match settings(&state.job).into_iter().zip(settings(&self.job)).find(|(was, now)| was != now) {
            Some(((key, was), (_, now))) => Err(Error::in_file(
                path,
                format!(
                    "is of another job: {key} was {was} and is now {now}; undo that, or choose another --out"
                ),
            )),
            // A state from an earlier release may lack some parameters.
            None => {
                Ok(Spsa { values: self.values.clone().into_iter().chain(state.values).collect(), ..state })
            }
        }
    }

    /// Plays [`PAIRS_IN_STEP`] more pairs on rayon's pool. The threads have no effect on the result.
    pub fn step(&mut self, weights: &Arc<Weights>, stop: &Stop) -> Result<()> {
        let numbers = self.pairs..self.pairs + PAIRS_IN_STEP;
        let openings = Openings::quick(self.job.rules, self.job.seed, weights);
        let trials = numbers.into_par_iter().map_init(
            || openings.dealer(self.job.rules),
            |deal, number| self.trial(weights, number, deal(number), stop),
        );
        let trials: Vec<_> = trials.collect::<Result<_>>()?;
        let gain = GAIN / (1.0 + self.pairs as f64 / HALF_LIFE);
        for (nth, tunable) in Params::TUNABLES.iter().enumerate() {
            let pull: f64 = trials.iter().map(|(shifts, lead)| shifts[nth] * f64::from(*lead)).sum();
            if let Some(value) = self.values.get_mut(tunable.name) {
                *value = (*value + gain * pull).clamp(tunable.min.into(), tunable.max.into());
            }
        }
        self.pairs += PAIRS_IN_STEP;
        Ok(())
    }

    /// `weights` with the values so far.
    pub fn apply(&self, weights: &Weights) -> Weights {
        self.shifted(weights, std::iter::repeat(0.0))
    }

    fn shifted(&self, weights: &Weights, shifts: impl Iterator<Item = f64>) -> Weights {
        let mut weights = weights.clone();
        for (tunable, shift) in Params::TUNABLES.iter().zip(shifts) {
            if let Some(value) = self.values.get(tunable.name) {
                weights.search.insert(
                    tunable.name.to_owned(),
                    ((value + shift).round() as i32).clamp(tunable.min, tunable.max),
                );
            }
        }
        weights
    }

    /// Random shifts, and the wins less the losses of adding them against taking them away.
    fn trial(
        &self,
        weights: &Arc<Weights>,
        number: u64,
        start: Board,
        stop: &Stop,
    ) -> Result<(Vec<f64>, i32)> {
        let Job { rules, nodes, seed, .. } = self.job;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(number);
        let reaches = Params::TUNABLES.iter().map(|tunable| REACH * f64::from(tunable.max - tunable.min));
        let shifts: Vec<f64> = reaches.map(|reach| if rng.random() { reach } else { -reach }).collect();
        let mut seats = [1.0, -1.0].map(|sign| {
            let weights = self.shifted(weights, shifts.iter().map(|shift| sign * shift));
            Entrant::with_weights(Arc::new(weights), TimeControl::nodes(nodes)).seat(rules, stop)
        });

        let most_stones = start.moves().len() + MAX_MOVES;
        let games = Played::pair(&mut seats, &start.with_stone_limit(Some(most_stones)), Until::Proof, stop)?;
        Ok((shifts, games.iter().map(|game| game.finish.half_points(game.side) as i32 - 1).sum()))
    }
}
