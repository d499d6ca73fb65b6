//! The stones alone, line by line.

use super::patterns::MAX_SPAN;
use super::{Patterns, Threats};
use crate::game::{Cell, Direction, Side};

/// Every line of the board by its number; see [`Patterns`]. A stone is placed in a few instructions,
/// and what a cell would make is looked up afresh each time.
#[derive(Clone)]
pub struct Rings(pub(super) [u64; Cell::LINES]);

/// What a stone on some cell would make.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub threats: Threats,
    /// Where one more stone would then make a five with it.
    pub fives: Spokes,
    /// Where one more would make a four, on a line that is no four yet.
    pub fours: Spokes,
}

/// Some cells on the four lines through a centre: bit `16 * direction + MAX_SPAN + steps` for each.
#[derive(Clone, Copy)]
pub struct Spokes {
    pub(super) centre: Cell,
    pub(super) bits: u64,
}

impl Rings {
    /// Places a stone of `side` on an empty cell, or takes it off again.
    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell, side: Side) {
        self.flip(cell, 1 << !side as u32);
    }

    #[inline(always)]
    pub(super) fn flip(&mut self, cell: Cell, bits: u64) {
        for (ring, place) in cell.places() {
            self.0[ring] ^= bits << (2 * place);
        }
    }

    /// A bit for each side that may use `cell`.
    #[inline(always)]
    pub(super) fn users(&self, cell: Cell) -> u64 {
        self.0[cell.y()] >> (2 * cell.x()) & 3
    }

    #[inline(always)]
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.users(cell) == 3
    }

    #[inline(always)]
    pub fn prospect(&self, patterns: &Patterns, cell: Cell, side: Side) -> Prospect {
        let (mut classes, mut fives, mut fours) = (0, 0, 0);
        for (direction, (ring, place)) in cell.places().into_iter().enumerate() {
            let (class, [to_five, to_four]) = patterns.sequels(self.0[ring], place, side);
            classes |= u16::from(class) << (4 * direction);
            fives |= u64::from(to_five) << (16 * direction);
            fours |= u64::from(to_four) << (16 * direction);
        }
        let spokes = |bits| Spokes { centre: cell, bits };
        Prospect { threats: patterns.crux(classes).threats[side], fives: spokes(fives), fours: spokes(fours) }
    }
}

impl Iterator for Spokes {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        let bit = (self.bits != 0).then_some(self.bits.trailing_zeros())?;
        self.bits &= self.bits - 1;
        Some(reached(self.centre, bit))
    }
}

/// For each bit of [`Spokes`], how far that cell's index lies.
const OFFSETS: [i16; 64] = {
    let mut offsets = [0; 64];
    let mut bit = 0;
    while bit < 64 {
        offsets[bit] = ((bit as i32 % 16 - MAX_SPAN) * Direction::ALL[bit / 16].index_step()) as i16;
        bit += 1;
    }
    offsets
};

#[inline(always)]
pub(super) fn reached(from: Cell, bit: u32) -> Cell {
    Cell::from_index(from.index().wrapping_add_signed(OFFSETS[bit as usize % 64].into()))
}
