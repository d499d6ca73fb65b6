//! The incremental score.

use std::sync::Arc;

use super::position::Frame;
use super::weights::{ByRole, add, subtract};
use super::{Position, Score, Threats, Weights};
use crate::game::{Rules, Side};

/// Sums the weights of a [`Position`]'s codes, from the changes that its moves logged.
///
/// It catches up only when asked for a score, so forced moves and searches of fours cost it nothing.
pub struct Evaluator {
    weights: Arc<Weights>,
    /// For each number of stones, each side's sum over the board.
    sums: Vec<[ByRole; 2]>,
    /// The hash of the stones that each sum is for.
    hashes: Vec<u64>,
}

impl Evaluator {
    /// An evaluator for positions under `rules`, which the weights must fit.
    pub fn new(rules: Rules, weights: Arc<Weights>) -> Evaluator {
        debug_assert_eq!(weights.check_fits(rules), Ok(()));
        let plies = rules.area() + 1;
        Evaluator { weights, sums: vec![Default::default(); plies], hashes: vec![0; plies] }
    }

    /// The weights in use.
    #[inline]
    pub fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    /// The score for the side to move.
    pub fn score(&mut self, position: &Position) -> Score {
        let simd = position.simd();
        simd.run(
            #[inline(always)]
            || {
                self.catch_up(position.frames());
                let (mover, sums) = (position.to_move(), &self.sums[position.stone_count()]);
                let state = Threats::state(position.threats(mover), position.threats(!mover));
                let patterns = add(sums[mover].mover, &sums[!mover].waiter);
                self.weights.score(add(patterns, &self.weights.states[state]), simd)
            },
        )
    }

    #[inline(always)]
    fn catch_up(&mut self, frames: &[Frame]) {
        // The empty board always matches: its hash and its sums are zero.
        let known = (0..frames.len()).rfind(|&ply| self.hashes[ply] == frames[ply].hash).unwrap_or(0);
        let mut sums = self.sums[known];
        let table = &*self.weights.patterns;
        for (ply, frame) in frames.iter().enumerate().skip(known + 1) {
            for change in frame.changes() {
                for side in Side::BOTH {
                    let (old, new) = (&table[change.old()[side].index()], &table[change.new[side].index()]);
                    sums[side].mover = add(sums[side].mover, &subtract(new.mover, &old.mover));
                    sums[side].waiter = add(sums[side].waiter, &subtract(new.waiter, &old.waiter));
                }
            }
            (self.sums[ply], self.hashes[ply]) = (sums, frame.hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::eval::Simd;
    use crate::eval::explain::sum_from_scratch;
    use crate::game::{Board, Cell, Symmetry};
    use crate::testing::{all_rules, random_board, random_weights, rng};

    #[test]
    fn the_incremental_score_equals_a_portable_rebuild() {
        let mut rng = rng(4);
        for (rules, lanes) in all_rules().into_iter().zip([16, 1, 16].into_iter().cycle()) {
            let weights = Arc::new(random_weights(rules, lanes, &mut rng));
            let game = random_board(rules, rules.area(), &mut rng);
            let mut position = Position::new(rules, Simd::detect());
            let mut evaluator = Evaluator::new(rules, Arc::clone(&weights));
            for _ in 0..100 {
                let empty: Vec<Cell> = position.empty_cells().iter().collect();
                match rng.random_range(0..3) {
                    0 if position.stone_count() > 0 => position.undo(),
                    1 if !empty.is_empty() => position.play(empty[rng.random_range(0..empty.len())]),
                    _ => position.set(
                        &Board::from_moves(rules, &game.moves()[..rng.random_range(0..game.moves().len())])
                            .unwrap(),
                    ),
                }
                assert_eq!(
                    evaluator.score(&position),
                    weights.score(sum_from_scratch(&weights, &position), Simd::PORTABLE)
                );
            }
        }
    }

    #[test]
    fn scores_are_equal_under_all_eight_symmetries_and_on_both_paths() {
        let mut rng = rng(5);
        for rules in all_rules() {
            let weights = Arc::new(random_weights(rules, 16, &mut rng));
            let game = random_board(rules, rules.area() / 3, &mut rng);
            let score = |symmetry: Symmetry, simd| {
                let moves: Vec<Cell> =
                    game.moves().iter().map(|&cell| symmetry.apply(cell, rules.size())).collect();
                let mut position = Position::new(rules, simd);
                position.set(&Board::from_moves(rules, &moves).unwrap());
                Evaluator::new(rules, Arc::clone(&weights)).score(&position)
            };
            let mut scores: Vec<Score> =
                Symmetry::all().flat_map(|s| [score(s, Simd::detect()), score(s, Simd::PORTABLE)]).collect();
            scores.dedup();
            assert_eq!(scores.len(), 1, "{rules}");
            assert_ne!(scores[0], Score::ZERO);
        }
    }
}
