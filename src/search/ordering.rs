//! The order in which a node tries its moves: the policy, corrected by what worked in this game.

use arrayvec::ArrayVec;

use super::params::{PLY, Params};
use crate::game::{Cell, CellSet};
use crate::model::{Evaluator, RatedMoves};
use crate::position::Position;
use crate::simd::Simd;

/// History scores stay within plus or minus this.
const HISTORY_FULL: i32 = 1 << 12;
/// What a cutoff earns for each ply of its depth.
const HISTORY_STEP: i32 = 96;
const FOLLOW_UPS: usize = 1 << 13;

/// Which moves have caused cutoffs.
pub(super) struct History {
    /// By side and cell.
    scores: [[i16; Cell::SLOTS]; 2],
    /// By side and the move that it answered.
    counters: [[Option<Cell>; Cell::SLOTS]; 2],
    /// By the number of stones.
    killers: [Option<Cell>; Cell::SLOTS],
    /// By [`follow_up_row`] plus the cell. The rows overlap, but each is used only near its stones.
    follow_ups: [i16; FOLLOW_UPS],
}

impl History {
    pub const EMPTY: History = History {
        scores: [[0; Cell::SLOTS]; 2],
        counters: [[None; Cell::SLOTS]; 2],
        killers: [None; Cell::SLOTS],
        follow_ups: [0; FOLLOW_UPS],
    };

    /// Notes that `best` failed high at `depth` after the moves in `failed` had not.
    pub fn reward(&mut self, position: &Position, best: Cell, failed: &[Cell], depth: i32) {
        let (side, row) = (position.to_move(), follow_up_row(position));
        let bonus = (depth * HISTORY_STEP / PLY).clamp(HISTORY_STEP / 3, HISTORY_FULL / 4);
        for (cell, by) in [(best, bonus)].into_iter().chain(failed.iter().map(|&cell| (cell, -bonus))) {
            nudge(&mut self.scores[side][cell.index()], by, HISTORY_FULL);
            // A pair of moves is seen less often, so it learns faster.
            nudge(&mut self.follow_ups[(row + cell.index()) % FOLLOW_UPS], 2 * by, HISTORY_FULL);
        }
        self.killers[position.stone_count()] = Some(best);
        if let Some(last) = position.recent(0) {
            self.counters[side][last.index()] = Some(best);
        }
    }
}

/// Moves `score` by `step`, and by less the nearer it is to `limit` on that side: history gravity.
#[inline]
pub(super) fn nudge(score: &mut i16, step: i32, limit: i32) {
    *score += (step - i32::from(*score) * step.abs() / limit) as i16;
}

/// A hash of the side to move and its own last move.
#[inline(always)]
fn follow_up_row(position: &Position) -> usize {
    let key = 2 * position.recent(1).map_or(0, Cell::index) as u32 + position.to_move() as u32;
    (key.wrapping_mul(0x9E37_79B1) >> 16) as usize
}

/// Moves, handed out best first. Most nodes take only a few, so they are picked, not sorted.
pub(super) struct MoveList {
    /// Each move's worth, with its cell in the low bits.
    keys: ArrayVec<i32, { Cell::MAX_SIZE * Cell::MAX_SIZE }>,
    last: i32,
}

const CELL_BITS: u32 = Cell::SLOTS.ilog2();

impl MoveList {
    #[inline]
    pub fn new() -> MoveList {
        MoveList { keys: ArrayVec::new(), last: i32::MAX }
    }

    /// Replaces the list with `cells`.
    pub fn fill(
        &mut self,
        cells: CellSet,
        position: &Position,
        evaluator: &mut Evaluator,
        history: &History,
        params: &Params,
    ) {
        self.keys.clear();
        self.last = i32::MAX;
        let mut rated = RatedMoves::new();
        evaluator.rate(position, &cells, &mut rated);
        let (side, row) = (position.to_move(), follow_up_row(position));
        let killer = history.killers[position.stone_count()];
        let counter = position.recent(0).and_then(|last| history.counters[side][last.index()]);
        for &(cell, logit) in &rated {
            let learned = i32::from(history.scores[side][cell.index()]) * params.history_weight
                + i32::from(history.follow_ups[(row + cell.index()) % FOLLOW_UPS]) * params.follow_up_weight;
            let bonus = match Some(cell) {
                cell if cell == killer => params.killer_bonus,
                cell if cell == counter => params.counter_bonus,
                _ => 0,
            };
            let worth = logit + (learned >> HISTORY_FULL.ilog2()) + bonus;
            self.keys.push(worth << CELL_BITS | cell.index() as i32);
        }
    }

    /// The best move not yet handed out, and its worth in policy units.
    #[inline]
    pub fn next(&mut self, simd: Simd) -> Option<(Cell, i32)> {
        let (keys, last) = (self.keys.as_slice(), self.last);
        self.last = simd.run(
            #[inline(always)]
            |_| keys.iter().fold(i32::MIN, |best, &key| best.max(if key < last { key } else { i32::MIN })),
        );
        (self.last != i32::MIN)
            .then(|| (Cell::from_index(self.last as usize % Cell::SLOTS), self.last >> CELL_BITS))
    }
}
