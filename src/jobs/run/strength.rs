//! The measured strength of a run's best weights.
//!
//! The matches that chose them flatter them, so these games start from other openings and decide nothing.

use std::cmp::Ordering;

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
    /// Both figures. `reference` names the second opponent.
    pub fn figures(&self, reference: &str) -> String {
        let Strength { elo, elo_against_reference: against, pairs, nodes, .. } = self;
        if [elo, against] == [&LEVEL; 2] {
            return format!(
                "No match was needed to compare the best weights with the start or with {reference}"
            );
        }
        format!("Elo {elo} over the start, {against} against {reference}, in {pairs} pairs at {nodes} nodes")
    }

    /// What they mean, in words.
    pub fn verdict(&self, reference: &str) -> String {
        let than = |elo: Estimate| match elo.compared_to(0.0) {
            Some(Ordering::Greater) => "stronger than",
            Some(Ordering::Less) => "weaker than",
            Some(Ordering::Equal) => "the same as",
            None => "not told apart from",
        };
        let against = format!("{} {reference}", than(self.elo_against_reference));
        let both = format!("{} the start, and {against}", than(self.elo));
        match self.elo.compared_to(0.0) {
            Some(Ordering::Equal) if self.generation == 0 => {
                format!(
                    "The run has gained nothing: its latest weights did not beat the start, so the best weights are the start, and {against}."
                )
            }
            Some(Ordering::Greater) => format!("The best weights are {both}."),
            _ => {
                format!("The run has gained nothing that these games can show: the best weights are {both}.")
            }
        }
    }
}
