//! What the weights think of a position with no search.

use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::tables::POLICY_ONE;
use crate::model::{Evaluator, RatedMoves, Score, Weights};
use crate::position::Position;
use crate::simd::Simd;

/// The policy and the evaluation, for boards of one set of rules.
pub struct Policy {
    evaluator: Evaluator,
    position: Position,
}

impl Policy {
    /// `weights` must fit `rules`.
    pub fn new(rules: Rules, weights: &Weights) -> Policy {
        Policy { evaluator: Evaluator::new(weights), position: Position::new(rules, Simd::detect()) }
    }

    /// How likely each of the empty `cells` is to be played, the likeliest first.
    pub fn shares(&mut self, board: &Board, cells: CellSet) -> Vec<(Cell, f64)> {
        let mut rated = RatedMoves::new();
        self.position.set(board);
        self.evaluator.rate(&self.position, &cells, &mut rated);
        rated.sort_by_key(|&(_, logit)| -logit);
        let weight = |logit: i32| (f64::from(logit - rated[0].1) / f64::from(POLICY_ONE)).exp();
        let sum: f64 = rated.iter().map(|&(_, logit)| weight(logit)).sum();
        rated.iter().map(|&(cell, logit)| (cell, weight(logit) / sum)).collect()
    }

    /// For the side to move.
    pub fn score(&mut self, board: &Board) -> Score {
        self.position.set(board);
        self.evaluator.score(&self.position)
    }
}
