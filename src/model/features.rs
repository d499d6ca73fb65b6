//! How near a move is to the last two. The model's other features come straight from the position.

use crate::game::Cell;
use crate::position::Position;

/// The last two moves of a position.
#[derive(Clone, Copy)]
pub struct RecentMoves([usize; 2]);

impl RecentMoves {
    /// Before the first moves, a cell far off the board stands in for them.
    #[inline(always)]
    pub fn of(position: &Position) -> RecentMoves {
        RecentMoves([0, 1].map(|age| position.recent(age).map_or(27 * Cell::STRIDE, Cell::index)))
    }

    /// The class of the distance from `cell` to the last move, plus 16 times that to the move before.
    #[inline(always)]
    pub fn distances(self, cell: Cell) -> u8 {
        let distance = |to: usize| DISTANCE[cell.index().wrapping_sub(to) % Cell::SLOTS];
        distance(self.0[0]) | distance(self.0[1]) << 4
    }
}

/// By the difference of two cells' indices: 1 to 14 for each offset within four steps, up to
/// symmetry, and 0 for anything further.
const DISTANCE: [u8; Cell::SLOTS] = {
    let mut table = [0; Cell::SLOTS];
    let mut offset = 0_i32;
    while offset < 81 {
        let (dx, dy) = (offset % 9 - 4, offset / 9 - 4);
        let (long, short) = if dx.abs() > dy.abs() { (dx.abs(), dy.abs()) } else { (dy.abs(), dx.abs()) };
        let slot = (dy * Cell::STRIDE as i32 + dx).rem_euclid(Cell::SLOTS as i32);
        table[slot as usize] = (long * (long + 1) / 2 + short) as u8;
        offset += 1;
    }
    table
};
