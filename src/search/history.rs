//! What has worked in this game, which corrects the policy's order of moves.

use super::params::{PLY, Params};
use super::path::Path;
use crate::game::Cell;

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
    pub fn reward(&mut self, path: &Path, best: Cell, failed: &[Cell], depth: i32) {
        let (side, row) = (path.to_move(), follow_up_row(path));
        let bonus = (depth * HISTORY_STEP / PLY).clamp(HISTORY_STEP / 3, HISTORY_FULL / 4);
        for (cell, by) in [(best, bonus)].into_iter().chain(failed.iter().map(|&cell| (cell, -bonus))) {
            nudge(&mut self.scores[side][cell.index()], by, HISTORY_FULL);
            // A pair of moves is seen less often, so it learns faster.
            nudge(&mut self.follow_ups[(row + cell.index()) % FOLLOW_UPS], 2 * by, HISTORY_FULL);
        }
        self.killers[path.stone_count()] = Some(best);
        if let Some(last) = path.recent(0) {
            self.counters[side][last.index()] = Some(best);
        }
    }

    /// What that adds to the worth of a move at the end of `path`, in policy units.
    #[inline]
    pub fn bonuses<'a>(&'a self, path: &Path, params: &'a Params) -> impl Fn(Cell) -> i32 + use<'a> {
        let (side, row) = (path.to_move(), follow_up_row(path));
        let killer = self.killers[path.stone_count()];
        let counter = path.recent(0).and_then(|last| self.counters[side][last.index()]);
        move |cell| {
            let learned = i32::from(self.scores[side][cell.index()]) * params.history_weight
                + i32::from(self.follow_ups[(row + cell.index()) % FOLLOW_UPS]) * params.follow_up_weight;
            let bonus = match Some(cell) {
                cell if cell == killer => params.killer_bonus,
                cell if cell == counter => params.counter_bonus,
                _ => 0,
            };
            (learned >> HISTORY_FULL.ilog2()) + bonus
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
fn follow_up_row(path: &Path) -> usize {
    let key = 2 * path.recent(1).map_or(0, Cell::index) as u32 + path.to_move() as u32;
    (key.wrapping_mul(0x9E37_79B1) >> 16) as usize
}
