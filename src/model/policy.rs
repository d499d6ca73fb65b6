//! The move policy: a learned guess at which move a search would choose.

use super::Context;
use super::mesh::LineSums;
use crate::game::Cell;
use crate::position::boxed;
use crate::position::{Code, Position, Threats};
use crate::simd::Simd;

/// The policy value that stands for one logit.
pub const POLICY_ONE: i32 = 128;

/// Each mood has a table for the mover's code and one for the other side's.
const MOODS: usize = 2;
const DISTANCES: usize = 16;
/// The length of a table by the distances to the last two moves.
pub const DISTANCE_PAIRS: usize = DISTANCES * DISTANCES;
/// The number of code tables, which come first in [`Policy::table`].
pub const CODE_TABLES: usize = 2 * MOODS;
/// Where the entries for the distances to the last two moves start.
pub const NEARNESS: usize = CODE_TABLES * Code::SLOTS;
/// The length of [`Policy::table`].
pub const POLICY_SLOTS: usize = NEARNESS + DISTANCE_PAIRS;

/// A move's logit is three entries of one table, which [`View::slots`] names, plus a context's share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    /// In [`POLICY_ONE`] to the logit.
    pub table: Box<[i16; POLICY_SLOTS]>,
}

impl Policy {
    pub(super) fn zero() -> Policy {
        Policy { table: boxed(0) }
    }
}

/// The policy, ready to rate the moves of one position.
pub struct Guide<'a> {
    pub(super) policy: &'a Policy,
    pub(super) context: Option<(&'a Context, &'a LineSums)>,
    pub(super) view: View<'a>,
    pub(super) simd: Simd,
}

impl Guide<'_> {
    /// The logit of playing `cell`.
    #[inline(always)]
    pub fn logit(&self, cell: Cell) -> i32 {
        let (view, table, simd) = (&self.view, &self.policy.table, self.simd);
        let [a, b, c] = view.slots(cell);
        let mut logit = i32::from(table[a]) + i32::from(table[b]) + i32::from(table[c]);
        if let Some((context, sums)) = self.context {
            let vector = context.policy.cell(sums, cell, view.position.spot(cell), simd);
            logit += context.move_logit(vector, view.distances(cell), view.state, simd);
        }
        logit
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

impl Mood {
    /// The mood of the side to move.
    #[inline(always)]
    pub fn of(position: &Position) -> Mood {
        let winning = Threats::OPEN_FOUR | Threats::FOUR_THREE | Threats::DOUBLE_THREE;
        if position.threats(!position.to_move()).has(winning) { Mood::Pressed } else { Mood::Free }
    }
}

/// A position as the policy sees it. The search and the tuner both read moves through this.
pub struct View<'a> {
    position: &'a Position,
    /// Which pair of code tables applies.
    mood: Mood,
    state: usize,
    recent: [usize; 2],
}

impl<'a> View<'a> {
    /// The view for the side to move.
    #[inline(always)]
    pub fn of(position: &'a Position) -> View<'a> {
        // Before the first moves, a cell far off the board stands in for them.
        let recent = |age| position.recent(age).map_or(27 * Cell::STRIDE, Cell::index);
        View {
            position,
            mood: Mood::of(position),
            state: position.threat_state(),
            recent: [recent(0), recent(1)],
        }
    }

    /// The distances from `cell` to the last two moves, as one index.
    #[inline(always)]
    pub fn distances(&self, cell: Cell) -> usize {
        let distance = |to: usize| usize::from(DISTANCE[cell.index().wrapping_sub(to) % Cell::SLOTS]);
        (distance(self.recent[0]) + DISTANCES * distance(self.recent[1])) % DISTANCE_PAIRS
    }

    /// The entries of [`Policy::table`] for playing `cell`: both sides' codes, and its distances.
    #[inline(always)]
    pub fn slots(&self, cell: Cell) -> [usize; 3] {
        let ([own, other], tables) = (self.position.spot(cell).codes, self.mood as usize * 2 * Code::SLOTS);
        [tables + own.index(), tables + Code::SLOTS + other.index(), NEARNESS + self.distances(cell)]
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
