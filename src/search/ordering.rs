//! The order in which a node tries its moves: the policy, corrected by what worked in this game.

use arrayvec::ArrayVec;

use super::params::{PLY, Params};
use crate::eval::policy::{Policy, View};
use crate::eval::{Position, Simd};
use crate::game::{Cell, CellSet};

/// History scores stay within plus or minus this.
const HISTORY_FULL: i32 = 1 << 12;
/// What a cutoff earns for each ply of its depth.
const HISTORY_STEP: i32 = 96;

/// Which moves have caused cutoffs.
pub(super) struct History {
    /// By side and cell.
    scores: [[i16; Cell::SLOTS]; 2],
    /// By side and the move that it answered.
    counters: [[Option<Cell>; Cell::SLOTS]; 2],
    /// By the number of stones.
    killers: [Option<Cell>; Cell::SLOTS],
}

impl History {
    pub const EMPTY: History = History {
        scores: [[0; Cell::SLOTS]; 2],
        counters: [[None; Cell::SLOTS]; 2],
        killers: [None; Cell::SLOTS],
    };

    /// Notes that `best` failed high at `depth` after the moves in `failed` had not.
    pub fn reward(&mut self, position: &Position, best: Cell, failed: &[Cell], depth: i32) {
        let side = position.to_move();
        let bonus = (depth * HISTORY_STEP / PLY).clamp(HISTORY_STEP / 3, HISTORY_FULL / 4);
        let mut nudge = |cell: Cell, by: i32| {
            let score = &mut self.scores[side][cell.index()];
            *score += (by - i32::from(*score) * bonus / HISTORY_FULL) as i16;
        };
        nudge(best, bonus);
        failed.iter().for_each(|&cell| nudge(cell, -bonus));
        self.killers[position.stone_count()] = Some(best);
        if let Some(last) = position.recent(0) {
            self.counters[side][last.index()] = Some(best);
        }
    }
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
        policy: &Policy,
        history: &History,
        params: &Params,
    ) {
        self.keys.clear();
        self.last = i32::MAX;
        position.simd().run(
            #[inline(always)]
            || {
                let (view, side) = (View::of(position), position.to_move());
                let key = |cell: Cell, bonus: i32| {
                    let learned = i32::from(history.scores[side][cell.index()]) * params.history_weight;
                    let worth = policy.logit(&view, cell) + (learned >> HISTORY_FULL.ilog2()) + bonus;
                    worth << CELL_BITS | cell.index() as i32
                };
                let mut rest = cells;
                let killer = history.killers[position.stone_count()];
                let counter = position.recent(0).and_then(|last| history.counters[side][last.index()]);
                for (cell, bonus) in [(killer, params.killer_bonus), (counter, params.counter_bonus)] {
                    if let Some(cell) = cell.filter(|&cell| rest.contains(cell)) {
                        rest.remove(cell);
                        self.keys.push(key(cell, bonus));
                    }
                }
                for cell in rest.iter() {
                    self.keys.push(key(cell, 0));
                }
            },
        );
    }

    /// The best move not yet handed out, and its worth in policy units.
    #[inline]
    pub fn next(&mut self, simd: Simd) -> Option<(Cell, i32)> {
        let (keys, last) = (self.keys.as_slice(), self.last);
        self.last = simd.run(
            #[inline(always)]
            || keys.iter().fold(i32::MIN, |best, &key| best.max(if key < last { key } else { i32::MIN })),
        );
        (self.last != i32::MIN)
            .then(|| (Cell::from_index(self.last as usize % Cell::SLOTS), self.last >> CELL_BITS))
    }
}
