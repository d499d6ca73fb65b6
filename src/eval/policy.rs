//! The move policy: a learned guess at which move a search would choose.

use super::patterns::boxed;
use super::{Code, Position, Threats};
use crate::game::Cell;

/// The policy value that stands for one logit.
pub const POLICY_ONE: i32 = 128;

/// Each mood has a table for the mover's code and one for the other side's.
const MOODS: usize = 2;
const DISTANCES: usize = 16;
/// The number of code tables, which come first in [`Policy::table`].
pub const CODE_TABLES: usize = 2 * MOODS;
/// Where the entries for the distances to the last two moves start.
pub const NEARNESS: usize = CODE_TABLES * Code::SLOTS;
/// The length of [`Policy::table`].
pub const POLICY_SLOTS: usize = NEARNESS + DISTANCES * DISTANCES;

/// A move's logit is the sum of three entries of one table; [`Features::slots`] says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// In [`POLICY_ONE`] to the logit.
    pub table: Box<[i16; POLICY_SLOTS]>,
}

impl Policy {
    pub(super) fn zero() -> Policy {
        Policy { table: boxed(0) }
    }

    /// The logit of playing `cell`.
    #[inline(always)]
    pub fn logit(&self, view: &View<'_>, cell: Cell) -> i32 {
        let [a, b, c] = view.features(cell).slots(view.mood);
        i32::from(self.table[a]) + i32::from(self.table[b]) + i32::from(self.table[c])
    }
}

/// Whether the mover is free to attack, or must think of defence first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    /// The other side has no winning combination ready.
    Free,
    /// It has one.
    Pressed,
}

/// What the policy sees of one move: both sides' codes and its distances to the last two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u32);

impl Features {
    /// The entries of [`Policy::table`] that add up to the move's logit.
    #[inline(always)]
    pub fn slots(self, mood: Mood) -> [usize; 3] {
        let (bits, tables) = (self.0 as usize, mood as usize * 2 * Code::SLOTS);
        [
            tables + bits % Code::SLOTS,
            tables + Code::SLOTS + (bits >> 12) % Code::SLOTS,
            NEARNESS + (bits >> 24),
        ]
    }
}

/// A position as the policy sees it. The search and the tuner both read moves through this.
pub struct View<'a> {
    position: &'a Position,
    /// Which pair of code tables applies.
    pub mood: Mood,
    recent: [usize; 2],
}

impl<'a> View<'a> {
    /// The view for the side to move.
    #[inline(always)]
    pub fn of(position: &'a Position) -> View<'a> {
        let winning = Threats::OPEN_FOUR | Threats::FOUR_THREE | Threats::DOUBLE_THREE;
        let mood =
            if position.threats(!position.to_move()).has(winning) { Mood::Pressed } else { Mood::Free };
        // Before the first moves, a cell far off the board stands in for them.
        let recent = |age| position.recent(age).map_or(27 * Cell::STRIDE, Cell::index);
        View { position, mood, recent: [recent(0), recent(1)] }
    }

    /// The features of playing `cell`.
    #[inline(always)]
    pub fn features(&self, cell: Cell) -> Features {
        let mover = self.position.to_move();
        let code = |side| self.position.code(cell, side).index() as u32;
        let distance = |to: usize| u32::from(DISTANCE[cell.index().wrapping_sub(to) % Cell::SLOTS]);
        Features(
            code(mover)
                | code(!mover) << 12
                | distance(self.recent[0]) << 24
                | distance(self.recent[1]) << 28,
        )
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
