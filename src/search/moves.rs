//! Rated moves, and lists that hand them out best first.

use arrayvec::ArrayVec;
use bytemuck::cast;

use crate::game::{Cell, CellSet};
use crate::model::{Evaluator, RatedMoves, Score};
use crate::position::{Position, Threats};
use crate::simd::Simd;

const CELL_BITS: u32 = Cell::SLOTS.ilog2();
const WORTH_SHIFT: u32 = CELL_BITS + u8::BITS;
/// Moves that lie further behind the policy's best, some 40 logits, are all alike. That leaves room for any bonus.
const MOST_BEHIND: i32 = 5000;
/// The moves that are compared at once.
const BLOCK: usize = 16;

/// A move's worth in policy units, above the threats that it makes and its cell. So moves sort by worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move(i32);

impl Move {
    /// Below every move.
    const NONE: Move = Move(i32::MIN);

    /// The move on `cell`, whose logit lies `behind` the best.
    #[inline]
    pub fn new(position: &Position, cell: Cell, behind: i32) -> Move {
        let threats = i32::from(position.threats_at(cell, position.to_move()).0);
        Move(-behind.min(MOST_BEHIND) << WORTH_SHIFT | threats << CELL_BITS | cell.index() as i32)
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize % Cell::SLOTS)
    }

    #[inline]
    pub fn threats(self) -> Threats {
        Threats((self.0 >> CELL_BITS) as u8)
    }

    #[inline]
    pub fn worth(self) -> i32 {
        self.0 >> WORTH_SHIFT
    }
}

/// Moves, handed out best first. Most nodes take only a few, so they are picked, not sorted.
pub(super) struct MoveList {
    /// Padded to whole blocks.
    moves: ArrayVec<Move, { (Cell::MAX_SIZE * Cell::MAX_SIZE).next_multiple_of(BLOCK) }>,
    last: Move,
}

impl MoveList {
    #[inline]
    pub fn new() -> MoveList {
        MoveList { moves: ArrayVec::new(), last: Move::NONE }
    }

    /// Replaces the list with `moves`, each worth its cell's `bonus` more.
    #[inline]
    pub fn fill(&mut self, moves: impl Iterator<Item = Move>, bonus: impl Fn(Cell) -> i32) {
        self.moves.clear();
        self.moves.extend(moves.map(|rated| Move(rated.0 + (bonus(rated.cell()) << WORTH_SHIFT))));
        self.moves.extend((self.moves.len()..self.moves.len().next_multiple_of(BLOCK)).map(|_| Move::NONE));
        self.last = Move(i32::MAX);
    }

    /// The same with `cells`, as the policy rates them.
    #[inline]
    pub fn rate(
        &mut self,
        cells: CellSet,
        position: &Position,
        evaluator: &mut Evaluator,
        bonus: impl Fn(Cell) -> i32,
    ) {
        let mut rated = RatedMoves::new();
        evaluator.rate(position, &cells, &mut rated);
        let top = rated.iter().fold(i32::MIN, |top, &(_, logit)| top.max(logit));
        self.fill(rated.iter().map(|&(cell, logit)| Move::new(position, cell, top - logit)), bonus);
    }

    /// The best move not yet handed out.
    #[inline]
    pub fn next(&mut self, simd: Simd) -> Option<Move> {
        let (blocks, last) = (self.moves.as_chunks::<BLOCK>().0, self.last.0);
        self.last = Move(simd.run(
            #[inline(always)]
            |_| {
                let mut best = [i32::MIN; BLOCK];
                for block in blocks {
                    for (best, &Move(key)) in best.iter_mut().zip(block) {
                        *best = (*best).max(if key < last { key } else { i32::MIN });
                    }
                }
                best.into_iter().fold(i32::MIN, i32::max)
            },
        ));
        (self.last != Move::NONE).then_some(self.last)
    }
}

/// The moves that a node may try.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    pub likely: CellSet,
    /// Tried only when all the likely ones have lost.
    pub unlikely: CellSet,
    /// When the node must defend: the score of every move in neither set, with plies counted from the node.
    pub otherwise: Option<Score>,
}

/// The policy's favourites among a node's [`Choices`]. They fit a cache line, and few nodes look further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shortlist {
    moves: [Move; Shortlist::MOVES],
    /// Whether those are all the choices.
    pub is_whole: bool,
    /// As in [`Choices`].
    pub otherwise: Option<Score>,
}

impl Shortlist {
    /// The length of [`Shortlist::pack`].
    pub const WORDS: usize = 7;
    const MOVES: usize = 2 * Shortlist::WORDS - 1;

    pub fn of(choices: &Choices, position: &Position, evaluator: &mut Evaluator) -> Shortlist {
        let (mut list, mut moves) = (MoveList::new(), [Move::NONE; _]);
        list.rate(choices.likely, position, evaluator, |_| 0);
        let best_first = std::iter::from_fn(|| list.next(position.simd()));
        moves.iter_mut().zip(best_first).for_each(|(to, from)| *to = from);
        let is_whole = choices.likely.len() <= Shortlist::MOVES && choices.unlikely.is_empty();
        Shortlist { moves, is_whole, otherwise: choices.otherwise }
    }

    /// The best first.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().take_while(|&rated| rated != Move::NONE)
    }

    #[inline]
    pub fn pack(&self) -> [u64; Shortlist::WORDS] {
        let rest = self.otherwise.map_or(0, Score::get) << 1 | i32::from(self.is_whole);
        cast(std::array::from_fn::<_, { Shortlist::MOVES + 1 }, _>(|at| {
            self.moves.get(at).map_or(rest, |m| m.0)
        }))
    }

    #[inline]
    pub fn unpack(words: [u64; Shortlist::WORDS]) -> Shortlist {
        let [moves @ .., rest]: [i32; Shortlist::MOVES + 1] = cast(words);
        let otherwise = Some(Score::new(rest >> 1)).filter(|score| score.is_loss());
        Shortlist { moves: moves.map(Move), is_whole: rest & 1 == 1, otherwise }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::Rules;
    use crate::testing::{random_board, random_weights, rng};

    #[test]
    fn a_shortlist_holds_the_best_moves_in_order_and_survives_packing() {
        let (mut rng, rules) = (rng(33), Rules::freestyle(22).unwrap());
        let mut evaluator = Evaluator::new(&random_weights(rules, 16, &mut rng));
        for simd in Simd::available().collect::<Vec<_>>().into_iter().cycle().take(60) {
            let mut position = Position::new(rules, simd);
            position.set(&random_board(rules, rng.random_range(0..60), &mut rng));
            let one_in = [1, 30, 200][rng.random_range(0..3)];
            let likely: CellSet =
                position.empty_cells().iter().filter(|_| rng.random_ratio(1, one_in)).collect();
            let otherwise = rng.random_bool(0.5).then(|| Score::loss_in(rng.random_range(2..40)));
            let choices = Choices { likely, unlikely: CellSet::EMPTY, otherwise };
            let shortlist = Shortlist::of(&choices, &position, &mut evaluator);

            let mut rated = RatedMoves::new();
            evaluator.rate(&position, &likely, &mut rated);
            let logit = |cell| rated.iter().find(|rated| rated.0 == cell).unwrap().1;
            let mut best: Vec<_> = likely.iter().map(logit).collect();
            best.sort_by_key(|&logit| -logit);
            best.truncate(Shortlist::MOVES);
            assert_eq!(shortlist.moves().map(|listed| logit(listed.cell())).collect::<Vec<_>>(), best);
            assert_eq!(shortlist.is_whole, best.len() == likely.len());
            assert_eq!(Shortlist::unpack(shortlist.pack()), shortlist);
        }
    }
}
