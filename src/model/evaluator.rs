//! The incremental score and policy, for weights of any width.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::accumulator::Accumulator;
use super::features::RecentMoves;
use super::mesh::{LineSums, Mesh};
use super::network::Network;
use super::score::Score;
use super::tables::{colours, with_width};
use super::weights::Weights;
use crate::game::{Cell, CellSet, Side};
use crate::position::{Position, Spot, Threats};
use crate::simd::{Lanes, Simd};

/// Moves, each with its logit in [`super::tables::POLICY_ONE`]s.
pub type RatedMoves = ArrayVec<(Cell, i32), { Cell::MAX_SIZE * Cell::MAX_SIZE }>;

/// Sums the weights of a [`Position`]'s patterns, from the changes that its moves logged.
///
/// Each sum catches up only when it is wanted, so forced moves and searches of fours cost nothing
/// here, and a leaf pays nothing for the policy.
pub struct Evaluator(Box<dyn Evaluate>);

impl Evaluator {
    /// An evaluator for positions whose rules the weights fit.
    pub fn new(weights: &Weights) -> Evaluator {
        with_width!(weights.lanes(), L => {
            let (of, apart) = (|mover| Arc::new(Network::<L>::new(weights, mover)), colours(weights.rules().row()) > 1);
            let first = of(Side::First);
            let second = if apart { of(Side::Second) } else { Arc::clone(&first) };
            Evaluator(Box::new([first, second].map(Accumulators::new)))
        })
    }
}

impl Deref for Evaluator {
    type Target = dyn Evaluate;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl DerefMut for Evaluator {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.0
    }
}

/// What an [`Evaluator`] does, whatever its width.
pub trait Evaluate: Send + Sync {
    /// The score for the side to move.
    fn score(&mut self, position: &Position) -> Score;
    /// Replaces `moves` with `cells`, as the policy rates them for the side to move.
    fn rate(&mut self, position: &Position, cells: &CellSet, moves: &mut RatedMoves);
    /// From scratch, the score of a board that has only these `spots` as `mover` sees them, in this threat `state`.
    fn score_of(&self, mover: Side, spots: &[(Cell, Spot)], state: usize) -> Score;
    /// An evaluator for another thread, which shares the weights.
    fn fork(&self) -> Evaluator;
}

/// What is kept for one side as the mover.
struct Accumulators<const L: usize> {
    network: Arc<Network<L>>,
    patterns: Accumulator<Lanes<L>>,
    value_lines: Option<Accumulator<LineSums<L>>>,
    policy_lines: Option<Accumulator<LineSums<L>>>,
}

impl<const L: usize> Accumulators<L> {
    fn new(network: Arc<Network<L>>) -> Accumulators<L> {
        let layers = network.layers.as_ref();
        Accumulators {
            patterns: Accumulator::new(Lanes::ZERO),
            value_lines: layers.map(|layers| Accumulator::new(layers.value.empty_board())),
            policy_lines: layers.map(|layers| Accumulator::new(layers.policy.empty_board())),
            network,
        }
    }
}

impl<const L: usize> Evaluate for [Accumulators<L>; 2] {
    fn score(&mut self, position: &Position) -> Score {
        let mover = position.to_move();
        let Accumulators { network, patterns, value_lines, .. } = &mut self[mover];
        let network = &**network;
        position.simd().run(
            #[inline(always)]
            |simd| {
                let sum = *patterns.catch_up(
                    position,
                    #[inline(always)]
                    |sum, change| {
                        let [old, new] = change.seen_by(mover);
                        *sum = simd
                            .add(*sum, simd.subtract(network.pattern(new, simd), network.pattern(old, simd)));
                    },
                );
                let mesh = network.layers.as_ref().map(|layers| &layers.value);
                let lines = line_sums(value_lines, mesh, position, simd);
                let forcing = if lines.is_some() { position.forcing_cells() } else { CellSet::EMPTY };
                let forcing = forcing.iter().map(|cell| (cell, position.spot(cell)));
                network.score(sum, position.threat_state(), lines, forcing, simd)
            },
        )
    }

    fn rate(&mut self, position: &Position, cells: &CellSet, moves: &mut RatedMoves) {
        let Accumulators { network, policy_lines, .. } = &mut self[position.to_move()];
        let (network, recent) = (&**network, RecentMoves::of(position));
        let threats = (position.threat_state(), position.is_threatened());
        moves.clear();
        position.simd().run(
            #[inline(always)]
            |simd| {
                let mesh = network.layers.as_ref().map(|layers| &layers.policy);
                let lines = line_sums(policy_lines, mesh, position, simd);
                for cell in cells.iter() {
                    let (place, distances) = ((cell, position.spot(cell)), recent.distances(cell).into());
                    moves.push((cell, network.move_logit(place, distances, threats, lines, simd)));
                }
            },
        );
    }

    fn score_of(&self, mover: Side, spots: &[(Cell, Spot)], state: usize) -> Score {
        let (network, simd) = (&*self[mover].network, Simd::Portable);
        let sum =
            spots.iter().fold(Lanes::ZERO, |sum, &(_, spot)| simd.add(sum, network.pattern(spot, simd)));
        let lines = network.layers.as_ref().map(|layers| {
            let mut sums = layers.value.empty_board();
            for &(cell, spot) in spots {
                layers.value.update(&mut sums, network.classes, cell, [Spot::default(), spot], simd);
            }
            sums
        });
        let is_forcing = |spot: Spot| {
            spot.codes
                .into_iter()
                .zip([mover, !mover])
                .any(|(code, side)| network.classes.threats(code, side).has(Threats::FORCING))
        };
        network.score(
            sum,
            state,
            lines.as_ref(),
            spots.iter().copied().filter(|&(_, spot)| is_forcing(spot)),
            simd,
        )
    }

    fn fork(&self) -> Evaluator {
        Evaluator(Box::new(self.each_ref().map(|side| Accumulators::new(Arc::clone(&side.network)))))
    }
}

#[inline(always)]
fn line_sums<'a, const L: usize>(
    accumulator: &'a mut Option<Accumulator<LineSums<L>>>,
    mesh: Option<&Mesh<L>>,
    position: &Position,
    simd: Simd,
) -> Option<&'a LineSums<L>> {
    let (mesh, mover, patterns) = (mesh?, position.to_move(), position.patterns());
    Some(accumulator.as_mut()?.catch_up(
        position,
        #[inline(always)]
        |sums, change| mesh.update(sums, patterns, change.cell, change.seen_by(mover), simd),
    ))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::{Board, Symmetry};
    use crate::model::tables::LANE_COUNTS;
    use crate::testing::{all_rules, random_board, random_weights, rng};

    #[test]
    fn the_incremental_score_and_policy_equal_a_rebuild() {
        let mut rng = rng(4);
        for (rules, lanes) in all_rules().into_iter().zip(LANE_COUNTS.into_iter().cycle()) {
            let mut evaluator = Evaluator::new(&random_weights(rules, lanes, &mut rng));
            let game = random_board(rules, rules.area(), &mut rng);
            let (mut position, mut board) = (Position::new(rules, Simd::detect()), Board::new(rules));
            let mut others: Vec<_> = Simd::available().map(|simd| Position::new(rules, simd)).collect();
            for round in 0..60 {
                let empty: Vec<Cell> = board.empty_cells().iter().collect();
                match rng.random_range(0..3) {
                    0 => drop(board.undo()),
                    1 if board.outcome().is_none() => {
                        board.play(empty[rng.random_range(0..empty.len())]).unwrap()
                    }
                    _ => {
                        board =
                            Board::from_moves(rules, &game.moves()[..rng.random_range(0..game.moves().len())])
                                .unwrap()
                    }
                }
                let paths = others.len();
                let (other, cells) = (&mut others[round % paths], board.empty_cells());
                [&mut position, other].into_iter().for_each(|position| position.set(&board));
                let spots: Vec<_> = cells.iter().map(|cell| (cell, position.spot(cell))).collect();
                assert_eq!(
                    evaluator.score(&position),
                    evaluator.score_of(position.to_move(), &spots, position.threat_state())
                );
                let [mut kept, mut afresh] = Default::default();
                evaluator.rate(&position, &cells, &mut kept);
                evaluator.fork().rate(other, &cells, &mut afresh);
                assert!(kept == afresh && kept.len() == cells.len());
            }
        }
    }

    #[test]
    fn scores_are_equal_under_all_eight_symmetries_and_on_every_path() {
        let mut rng = rng(5);
        for (rules, lanes) in all_rules().into_iter().zip([16, 32, 64].into_iter().cycle()) {
            let weights = random_weights(rules, lanes, &mut rng);
            let game = random_board(rules, rules.area() / 3, &mut rng);
            let score = |symmetry: Symmetry, simd| {
                let moves: Vec<Cell> =
                    game.moves().iter().map(|&cell| symmetry.apply(cell, rules.size())).collect();
                let mut position = Position::new(rules, simd);
                position.set(&Board::from_moves(rules, &moves).unwrap());
                Evaluator::new(&weights).score(&position)
            };
            let mut scores: Vec<Score> = rules
                .size()
                .symmetries()
                .flat_map(|s| Simd::available().map(move |simd| score(s, simd)))
                .collect();
            scores.dedup();
            assert_eq!(scores.len(), 1, "{rules}");
            assert_ne!(scores[0], Score::ZERO);
        }
    }
}
