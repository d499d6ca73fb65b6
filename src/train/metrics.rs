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

/// The games and the positions that the finished generations played.
pub fn played(history: &[Generation]) -> [u64; 2] {
    history.iter().fold([0; 2], |[games, positions]: [u64; 2], done| {
        [games.saturating_add(done.games.games), positions.saturating_add(done.games.positions)]
    })
}

/// Elo over the weights that a run started from, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    pub elo: f64,
    /// The distances down and up to the ends of the interval.
    pub margins: [f64; 2],
}

impl Rating {
    pub fn estimate(self) -> Estimate {
        let Rating { elo, margins: [down, up] } = self;
        Estimate { value: Some(elo), low: Some(elo - down), high: Some(elo + up) }
    }

    /// What one match shows. One that leaves an end open gets won and lost pairs until it has both.
    fn of_match(PairCounts(mut counts): PairCounts) -> Option<Rating> {
        PairCounts(counts).score()?;
        (0..16).find_map(|_| {
            let Estimate { value, low, high } = PairCounts(counts).elo();
            (counts[0], counts[4]) = (counts[0] + 1, counts[4] + 1);
            Some(Rating { elo: value?, margins: [value? - low?, high? - value?] })
        })
    }
}

/// Each generation's rating: the matches that lead back to the start, added up as independent.
pub fn ratings(history: &[Generation]) -> Vec<Option<Rating>> {
    let mut ratings = vec![Some(Rating::default())];
    for done in history {
        let chained = ratings[done.opponent as usize].zip(Rating::of_match(done.pairs));
        ratings.push(chained.map(|(base, gain)| Rating {
            elo: base.elo + gain.elo,
            margins: [0, 1].map(|end| base.margins[end].hypot(gain.margins[end])),
        }));
    }
    ratings.split_off(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_keeps_its_own_interval_and_a_sweep_gets_a_finite_one() {
        let rated = |counts| Rating::of_match(PairCounts(counts)).map(|rating| rating.estimate().to_string());
        assert_eq!(rated([10, 0, 50, 0, 20]).unwrap(), "+44 [-2, +91]");
        assert_eq!(rated([0; 5]), None);
        let sweep = Rating::of_match(PairCounts([0, 0, 0, 0, 50])).unwrap();
        assert!(sweep.elo > sweep.margins[0] && sweep.margins[1].is_finite());
    }
}
