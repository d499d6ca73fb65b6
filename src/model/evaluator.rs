//! The incremental score and policy, for weights of any width.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::accumulator::Accumulator;
use super::features::RecentMoves;
use super::mesh::{LineSums, Lines, Mesh};
use super::network::{Layers, Network};
use super::score::Score;
use super::tables::{colours, with_width};
use super::weights::Weights;
use crate::game::{Cell, CellSet, Side};
use crate::position::{Change, Position, Spot, Threats};
use crate::simd::{Pair, Simd};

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
            Evaluator(Box::new(Accumulators::new([first, second])))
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

/// Each sum is kept for both movers at once, so a move is applied to it only once.
struct Accumulators<const L: usize> {
    networks: [Arc<Network<L>>; 2],
    patterns: Accumulator<Pair<L>>,
    value_lines: Option<Accumulator<LineSums<L>>>,
    policy_lines: Option<Accumulator<LineSums<L>>>,
}

impl<const L: usize> Accumulators<L> {
    fn new(networks: [Arc<Network<L>>; 2]) -> Accumulators<L> {
        let lines = |meshes: Option<_>| meshes.map(Mesh::empty_board).map(Accumulator::new);
        Accumulators {
            patterns: Accumulator::new(Pair::ZERO),
            value_lines: lines(meshes(&networks, |layers| &layers.value)),
            policy_lines: lines(meshes(&networks, |layers| &layers.policy)),
            networks,
        }
    }
}

impl<const L: usize> Evaluate for Accumulators<L> {
    fn score(&mut self, position: &Position) -> Score {
        let (Accumulators { networks, patterns, value_lines, .. }, mover) = (self, position.to_move());
        position.simd().run(
            #[inline(always)]
            |simd| {
                let sum = patterns.catch_up(
                    position,
                    #[inline(always)]
                    |sum, changes| Network::update([&networks[0], &networks[1]], sum, changes, simd),
                );
                let lines = lines(value_lines, meshes(networks, |layers| &layers.value), position, simd);
                let forcing = if lines.is_some() { position.forcing_cells() } else { CellSet::EMPTY };
                let forcing = forcing.iter().map(|cell| (cell, position.spot(cell)));
                networks[mover].score(sum.half(mover as usize), position.threat_state(), lines, forcing, simd)
            },
        )
    }

    fn rate(&mut self, position: &Position, cells: &CellSet, moves: &mut RatedMoves) {
        let Accumulators { networks, policy_lines, .. } = self;
        let (network, recent) = (&*networks[position.to_move()], RecentMoves::of(position));
        let threats = (position.threat_state(), position.is_threatened());
        moves.clear();
        position.simd().run(
            #[inline(always)]
            |simd| {
                let lines = lines(policy_lines, meshes(networks, |layers| &layers.policy), position, simd);
                for cell in cells.iter() {
                    let (place, distances) = ((cell, position.spot(cell)), recent.distances(cell).into());
                    moves.push((cell, network.move_logit(place, distances, threats, lines, simd)));
                }
            },
        );
    }

    fn score_of(&self, mover: Side, spots: &[(Cell, Spot)], state: usize) -> Score {
        let (network, simd, mut sum) = (&*self.networks[mover], Simd::Portable, Pair::ZERO);
        let arrival =
            |&(cell, spot): &(Cell, Spot)| Change { cell, old: Spot::default(), new: spot.seen_by(mover) };
        let changes: Vec<Change> = spots.iter().map(arrival).collect();
        Network::update([&self.networks[0], &self.networks[1]], &mut sum, &changes, simd);
        let sums = meshes(&self.networks, |layers| &layers.value).map(|meshes| {
            let mut sums = Mesh::empty_board(meshes);
            Mesh::update(meshes, &mut sums, network.classes, &changes, simd);
            sums
        });
        let is_forcing = |spot: Spot| {
            spot.codes
                .into_iter()
                .zip([mover, !mover])
                .any(|(code, side)| network.classes.threats(code, side).has(Threats::FORCING))
        };
        network.score(
            sum.half(mover as usize),
            state,
            sums.as_ref().map(|sums| Lines(sums, mover)),
            spots.iter().copied().filter(|&(_, spot)| is_forcing(spot)),
            simd,
        )
    }

    fn fork(&self) -> Evaluator {
        Evaluator(Box::new(Accumulators::new(self.networks.clone())))
    }
}

/// Both sides' meshes of one net, if the weights have any.
#[inline(always)]
fn meshes<const L: usize>(
    [first, second]: &[Arc<Network<L>>; 2],
    of_net: impl Fn(&Layers<L>) -> &Mesh<L>,
) -> Option<[&Mesh<L>; 2]> {
    Some([of_net(first.layers.as_ref()?), of_net(second.layers.as_ref()?)])
}

#[inline(always)]
fn lines<'a, const L: usize>(
    accumulator: &'a mut Option<Accumulator<LineSums<L>>>,
    meshes: Option<[&Mesh<L>; 2]>,
    position: &Position,
    simd: Simd,
) -> Option<Lines<'a, L>> {
    let meshes = meshes?;
    let sums = accumulator.as_mut()?.catch_up(
        position,
        #[inline(always)]
        |sums, changes| Mesh::update(meshes, sums, position.patterns(), changes, simd),
    );
    Some(Lines(sums, position.to_move()))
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
