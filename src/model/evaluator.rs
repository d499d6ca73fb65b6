//! The incremental score and policy, for weights of any width.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::accumulator::Accumulator;
use super::crossings::{CrossingLog, crossing_changes};
use super::features::RecentMoves;
use super::line_accumulator::{LineAccumulator, Lines, Site};
use super::messages::ForcingCells;
use super::network::Network;
use super::score::Score;
use super::signals::Field;
use super::tables::{colours, with_width};
use super::weights::Weights;
use crate::game::{Cell, CellSet, Side};
use crate::position::{Change, Position, Spot, Threats};
use crate::simd::{Channels, Simd};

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
        with_width!(weights.channels(), L => {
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
    /// From scratch, the score of a board that has only these `sites`, in reading order and as `mover` sees them, in
    /// this threat `state`.
    fn score_of(&self, mover: Side, sites: &[Site], state: usize) -> Score;
    /// An evaluator for another thread, which shares the weights.
    fn fork(&self) -> Evaluator;
}

/// Most positions are leaves, which are wanted for one mover only. So each mover has its own sums.
struct Accumulators<const L: usize> {
    views: [View<L>; 2],
    log: CrossingLog,
    forcing: ForcingCells<L>,
    field: Field<L>,
}

/// The weights and sums for one side to move.
struct View<const L: usize> {
    network: Arc<Network<L>>,
    patterns: Accumulator<Channels<L>>,
    value_lines: Option<Accumulator<Lines<L>>>,
    policy_lines: Option<Accumulator<Lines<L>>>,
}

impl<const L: usize> Accumulators<L> {
    fn new(networks: [Arc<Network<L>>; 2]) -> Accumulators<L> {
        let view = |network: Arc<Network<L>>| {
            let layers = network.layers.as_ref();
            View {
                patterns: Accumulator::new(Channels::ZERO),
                value_lines: layers.map(|layers| Accumulator::new(layers.value.empty_board())),
                policy_lines: layers.map(|layers| Accumulator::new(layers.policy.empty_board())),
                network,
            }
        };
        let forcing = ForcingCells::new(networks[0].classes);
        Accumulators { views: networks.map(view), log: CrossingLog::new(), forcing, field: Field::new() }
    }
}

impl<const L: usize> Evaluate for Accumulators<L> {
    fn score(&mut self, position: &Position) -> Score {
        let (mover, log, forcing) = (position.to_move(), &mut self.log, &mut self.forcing);
        let View { network, patterns, value_lines, .. } = &mut self.views[mover];
        let line_accumulator = network.layers.as_ref().map(|layers| &layers.value);
        position.simd().run(
            #[inline(always)]
            |simd| {
                let sum = patterns.catch_up(
                    position,
                    #[inline(always)]
                    |sum, ply| network.update(sum, mover, position.frames()[ply].changes(), simd),
                );
                let lines = lines(value_lines, line_accumulator, log, position, simd);
                let cells = if lines.is_some() { position.forcing_cells() } else { CellSet::EMPTY };
                let sites = cells.iter().map(
                    #[inline(always)]
                    |cell| Site::of(position, cell),
                );
                network.score(*sum, position.threat_state(), lines, sites, forcing, simd)
            },
        )
    }

    fn rate(&mut self, position: &Position, cells: &CellSet, moves: &mut RatedMoves) {
        let Accumulators { views, log, field, .. } = self;
        let View { network, policy_lines, .. } = &mut views[position.to_move()];
        let (layers, recent) = (network.layers.as_ref(), RecentMoves::of(position));
        let threatened = position.is_threatened();
        moves.clear();
        position.simd().run(
            #[inline(always)]
            |simd| {
                let lines = lines(policy_lines, layers.map(|layers| &layers.policy), log, position, simd);
                let mut context = None;
                if let Some((layers, lines)) = layers.zip(lines) {
                    let max_pool =
                        field.fill((&layers.policy, lines), &layers.signals, position, cells, simd);
                    context = Some(layers.contexts.of(position.threat_state(), max_pool, simd));
                }
                for cell in cells.iter() {
                    let (spot, distances) = (position.spot(cell), recent.distances(cell).into());
                    let logit = network.move_logit(
                        spot,
                        distances,
                        threatened,
                        field.at(cell),
                        context.as_ref(),
                        simd,
                    );
                    moves.push((cell, logit));
                }
            },
        );
    }

    fn score_of(&self, mover: Side, sites: &[Site], state: usize) -> Score {
        let (network, simd, mut sum) = (&*self.views[mover].network, Simd::Portable, Channels::ZERO);
        // Sites have the mover first, as a position's changes have the first player.
        let arrivals =
            sites.iter().map(|site| Change { cell: site.cell, old: Spot::default(), new: site.spot });
        network.update(&mut sum, Side::First, &arrivals.collect::<Vec<_>>(), simd);
        let lines = network.layers.as_ref().map(|layers| {
            let mut lines = layers.value.empty_board();
            for &Site { cell, spot, .. } in sites {
                let (changes, count) = crossing_changes(cell, [0; 8], spot.crossings(network.classes), simd);
                layers.value.update(&mut lines, Side::First, &changes[..count], simd);
            }
            lines
        });
        let is_forcing = |spot: Spot| {
            spot.codes
                .into_iter()
                .zip([mover, !mover])
                .any(|(code, side)| network.classes.threats(code, side).has(Threats::FORCING))
        };
        let forcing = sites.iter().copied().filter(|site| is_forcing(site.spot));
        network.score(sum, state, lines.as_ref(), forcing, &mut ForcingCells::new(network.classes), simd)
    }

    fn fork(&self) -> Evaluator {
        Evaluator(Box::new(Accumulators::new(self.views.each_ref().map(|view| Arc::clone(&view.network)))))
    }
}

/// The lines of `line accumulator` for the side to move, if the weights have one.
#[inline(always)]
fn lines<'a, const L: usize>(
    accumulator: &'a mut Option<Accumulator<Lines<L>>>,
    line_accumulator: Option<&LineAccumulator<L>>,
    log: &mut CrossingLog,
    position: &Position,
    simd: Simd,
) -> Option<&'a Lines<L>> {
    let line_accumulator = line_accumulator?;
    Some(accumulator.as_mut()?.catch_up(
        position,
        #[inline(always)]
        |lines, ply| line_accumulator.update(lines, position.to_move(), log.of(position, ply, simd), simd),
    ))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::{Board, Symmetry};
    use crate::model::tables::CHANNEL_COUNTS;
    use crate::testing::{all_rules, cells, random_board, random_weights, rng};

    #[test]
    fn the_incremental_score_and_policy_equal_a_rebuild() {
        let mut rng = rng(4);
        for (rules, channels) in all_rules().into_iter().zip(CHANNEL_COUNTS.into_iter().cycle()) {
            let mut evaluator = Evaluator::new(&random_weights(rules, channels, &mut rng));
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
                let sites: Vec<_> = cells.iter().map(|cell| Site::of(&position, cell)).collect();
                assert_eq!(
                    evaluator.score(&position),
                    evaluator.score_of(position.to_move(), &sites, position.threat_state())
                );
                let [mut kept, mut afresh] = Default::default();
                evaluator.rate(&position, &cells, &mut kept);
                evaluator.fork().rate(other, &cells, &mut afresh);
                assert!(kept == afresh && kept.len() == cells.len());
            }
        }
    }

    /// No command prints the policy, so the other checks of the golden files cannot see it.
    #[test]
    fn stored_weights_keep_their_policy() {
        let weights = Weights::from_bytes(include_bytes!("../../tests/golden/v3/peaks.weights")).unwrap();
        let (mut position, mut rated) = (Position::new(weights.rules(), Simd::detect()), RatedMoves::new());
        position.set(&Board::from_moves(weights.rules(), &cells("c3 b2")).unwrap());
        Evaluator::new(&weights).rate(&position, &cells("a1 d2 c4 e5").into_iter().collect(), &mut rated);
        assert_eq!(rated.iter().map(|&(_, logit)| logit).collect::<Vec<_>>(), [-498, -267, -106, -571]);
    }

    #[test]
    fn scores_are_equal_under_all_eight_symmetries_and_on_every_path() {
        let mut rng = rng(5);
        for (rules, channels) in all_rules().into_iter().zip([16, 32, 64].into_iter().cycle()) {
            let weights = random_weights(rules, channels, &mut rng);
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
