//! What a run records of each generation: one JSON object a line of `metrics.jsonl`.

use serde::{Deserialize, Serialize};

use super::selfplay::Census;
use super::tuner::Validation;
use crate::arena::stats::{Estimate, PairCounts};

/// One finished generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// From 1. Generation 0 is the weights that the run started from.
    pub generation: u32,
    /// The candidate's id.
    pub weights: String,
    /// The best generation before this one: it played the games and met the candidate.
    pub opponent: u32,
    /// The self-play games.
    pub games: Census,
    /// The quiet positions that were tuned on, from the whole window.
    pub samples: u64,
    /// The fitted sigmoid scale.
    pub scale: f64,
    pub training_loss: f64,
    pub validation: Validation,
    /// The match, from the candidate's side.
    pub pairs: PairCounts,
    pub elo: Estimate,
    pub decided_by: Judge,
    pub promoted: bool,
    /// Wall time. It has no effect on any weights.
    pub seconds: Seconds,
    pub threads: usize,
}

/// What decided whether a candidate was promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judge {
    /// The match.
    Match,
    /// Validation loss, because the match told nothing.
    Loss,
}

/// The time of each step. After a resume, it leaves out what was done before the stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seconds {
    pub selfplay: f64,
    pub tune: f64,
    pub gate: f64,
}

impl Seconds {
    /// All three steps.
    pub fn total(self) -> f64 {
        self.selfplay + self.tune + self.gate
    }
}

/// The best generation so far; 0 if none was promoted.
pub fn best(history: &[Generation]) -> u32 {
    history.iter().rfind(|generation| generation.promoted).map_or(0, |generation| generation.generation)
}

/// The time that the finished generations took.
pub fn seconds(history: &[Generation]) -> f64 {
    history.iter().map(|generation| generation.seconds.total()).fold(0.0, |sum, part| sum + part)
}
