//! The measured strength of a run's best weights.
//!
//! The match that promoted them flatters them, so these games start from other openings and decide nothing.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::arena::stats::Estimate;

/// The Elo of weights over themselves.
pub const LEVEL: Estimate = Estimate { value: Some(0.0), low: Some(0.0), high: Some(0.0) };

/// The results of two matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// The generation that was measured, and the id of its weights.
    pub generation: u32,
    pub weights: String,
    /// The id of the reference weights.
    pub reference: String,
    /// The most pairs in each match, and the nodes a move.
    pub pairs: u64,
    pub nodes: u64,
    /// Against the weights that the run started from.
    pub elo: Estimate,
    pub elo_against_reference: Estimate,
}

impl Strength {
    /// What to say of a run that ends with this, unless it has gained.
    pub fn lack_of_gain(&self) -> Option<&'static str> {
        if self.generation == 0 && self.elo == LEVEL {
            Some("the run has gained nothing: no candidate was promoted")
        } else if self.elo.high.is_some_and(|high| high < 0.0) {
            Some("the run has gained nothing: its best weights are weaker than its start")
        } else {
            let has_gained = self.elo.low.is_some_and(|low| low > 0.0);
            (!has_gained).then_some("the run has gained nothing that these games can show")
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Elo {} over the start, {} against the reference", self.elo, self.elo_against_reference)
    }
}
