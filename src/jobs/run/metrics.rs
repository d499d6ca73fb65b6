//! What a run records of each generation: one JSON object a line of `metrics.jsonl`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::strength::Strength;
use super::trial::Trial;
use crate::arena::stats::{Estimate, PairCounts};
use crate::learn::census::GameCounts;
use crate::learn::tuner::Validation;

/// One finished generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// From 1. Generation 0 is the weights that the run started from.
    pub generation: u32,
    /// The candidate's id.
    pub weights: String,
    /// The latest generation that was promoted before this one: it met the candidate.
    pub opponent: u32,
    /// The generation that played the games.
    pub player: u32,
    /// The self-play games.
    pub games: GameCounts,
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
    /// The trial that followed it, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<Trial>,
    /// A measurement of its weights, in place of a trial. No new run has any, but a stored curve may rest on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<Strength>,
    /// Wall time. It has no effect on any weights.
    pub seconds: Seconds,
    pub threads: usize,
}

impl Generation {
    /// Reads a line of any release.
    pub fn parse(line: &str) -> Option<Generation> {
        let mut record: Map<String, Value> = serde_json::from_str(line).ok()?;
        // In the first release the opponent played the games, and there were no trials to time.
        let opponent = record.get("opponent")?.clone();
        record.entry("player").or_insert(opponent);
        record.get_mut("seconds")?.as_object_mut()?.entry("measure").or_insert(0.into());
        serde_json::from_value(record.into()).ok()
    }

    /// As "promoted with 58% against 3". The match's Elo is left out: that of the winners flatters.
    pub fn verdict(&self) -> String {
        let verdict = if self.promoted { "promoted" } else { "not promoted" };
        match self.pairs.score().filter(|_| self.decided_by == Judge::Match) {
            Some(score) => format!("{verdict} with {:.0}% against {}", 100.0 * score, self.opponent),
            None => format!("{verdict} by loss"),
        }
    }
}

/// What decided whether a candidate was promoted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judge {
    /// The match.
    #[default]
    Match,
    /// Validation loss, because the match told nothing.
    Loss,
}

/// The time of each step. Steps that overlap divide their time by their threads, so all add up to the
/// wall time. After a resume, it leaves out what was done before the stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seconds {
    pub selfplay: f64,
    pub tune: f64,
    pub gate: f64,
    /// The trial.
    pub measure: f64,
}

impl Seconds {
    /// All steps.
    pub fn total(self) -> f64 {
        self.selfplay + self.tune + self.gate + self.measure
    }
}
