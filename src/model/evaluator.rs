//! The incremental score and policy.

use std::sync::Arc;

use super::mesh::{LineSums, Mesh};
use super::policy::{Guide, View};
use super::trail::Trail;
use super::weights::Lanes;
use super::{Score, Weights};
use crate::game::Rules;
use crate::position::Position;
use crate::simd::Simd;

/// Sums the weights of a [`Position`]'s patterns, from the changes that its moves logged.
///
/// Each sum catches up only when it is wanted, so forced moves and searches of fours cost nothing
/// here, and a leaf pays nothing for the policy.
pub struct Evaluator {
    weights: Arc<Weights>,
    patterns: Trail<Lanes>,
    /// With a context: the lines of the evaluation's mesh, and of the policy's.
    lines: Option<Box<[Trail<LineSums>; 2]>>,
}

impl Evaluator {
    /// An evaluator for positions under `rules`, which the weights must fit.
    pub fn new(rules: Rules, weights: Arc<Weights>) -> Evaluator {
        debug_assert_eq!(weights.check_fits(rules), Ok(()));
        let meshes = weights.context.as_ref().map(|context| [&context.value, &context.policy]);
        let lines = meshes.map(|meshes| Box::new(meshes.map(|mesh| Trail::new(mesh.start()))));
        Evaluator { weights, patterns: Trail::new(Lanes::default()), lines }
    }

    /// The weights in use.
    #[inline]
    pub fn weights(&self) -> &Arc<Weights> {
        &self.weights
    }

    /// The score for the side to move.
    pub fn score(&mut self, position: &Position) -> Score {
        let (weights, mover) = (&*self.weights, position.to_move());
        position.simd().run(
            #[inline(always)]
            |simd| {
                let sum = *self.patterns.catch_up(
                    position,
                    #[inline(always)]
                    |sum, change| {
                        let [old, new] = change.seen_by(mover);
                        *sum = simd
                            .add(*sum, simd.subtract(weights.of_spot(new, simd), weights.of_spot(old, simd)));
                    },
                );
                let state = position.threat_state();
                let (Some(context), Some([trail, _])) = (&weights.context, self.lines.as_deref_mut()) else {
                    return weights.score(sum, state, None, std::iter::empty(), simd);
                };
                let lines = line_sums(trail, &context.value, position, simd);
                let forcing = position.forcing_cells().iter().map(|cell| (cell, position.spot(cell)));
                weights.score(sum, state, Some(lines), forcing, simd)
            },
        )
    }

    /// The policy for the side to move. Call this, and use it, inside [`Simd::run`].
    #[inline(always)]
    pub fn guide<'a>(&'a mut self, position: &'a Position, simd: Simd) -> Guide<'a> {
        let context = match (&self.weights.context, self.lines.as_deref_mut()) {
            (Some(context), Some([_, trail])) => {
                Some((context, line_sums(trail, &context.policy, position, simd)))
            }
            _ => None,
        };
        Guide { policy: &self.weights.policy, context, view: View::of(position), simd }
    }
}

#[inline(always)]
fn line_sums<'a>(
    trail: &'a mut Trail<LineSums>,
    mesh: &Mesh,
    position: &Position,
    simd: Simd,
) -> &'a LineSums {
    let (mover, patterns) = (position.to_move(), position.patterns());
    trail.catch_up(
        position,
        #[inline(always)]
        |sums, change| mesh.shift(sums, patterns, change.cell, change.seen_by(mover), simd),
    )
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    use crate::game::{Board, Cell, Symmetry};
    use crate::model::explain::{score_from_scratch, spots_of};
    use crate::testing::{all_rules, random_board, random_weights, rng};

    #[test]
    fn the_incremental_score_and_policy_equal_a_rebuild() {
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
                    score_from_scratch(&weights, &spots_of(&position), position.threat_state())
                );
                let mut afresh = Evaluator::new(rules, Arc::clone(&weights));
                let guides =
                    [evaluator.guide(&position, position.simd()), afresh.guide(&position, Simd::PORTABLE)];
                assert!(
                    position.empty_cells().iter().all(|cell| guides[0].logit(cell) == guides[1].logit(cell))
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
