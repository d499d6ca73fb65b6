//! What both sides could make on one cell.

use super::{Code, Patterns};
use crate::game::Side;

/// The classes and codes of one cell, for two sides. All zero under a stone.
///
/// A position stores the first player's first; [`Spot::seen_by`] puts the mover's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    /// Four bits for each direction, and sixteen for each side.
    pub classes: u32,
    /// Each side's code.
    pub codes: [Code; 2],
}

impl Spot {
    #[inline(always)]
    pub fn new(patterns: &Patterns, classes: u32) -> Spot {
        Spot {
            classes,
            codes: [patterns.crux(classes as u16).code, patterns.crux((classes >> 16) as u16).code],
        }
    }

    /// The same spot with `side` first.
    #[inline(always)]
    pub fn seen_by(self, side: Side) -> Spot {
        let turn = 16 * side as u32;
        let codes = (u32::from(self.codes[0].0) | u32::from(self.codes[1].0) << 16).rotate_right(turn);
        Spot {
            classes: self.classes.rotate_right(turn),
            codes: [Code(codes as u16), Code((codes >> 16) as u16)],
        }
    }

    /// The same spot with nothing for one of its two sides.
    pub fn without(self, patterns: &Patterns, place: usize) -> Spot {
        Spot::new(patterns, self.classes & !(0xFFFF << (16 * place)))
    }

    /// Each side's [`Code::index`].
    #[inline(always)]
    pub fn code_indices(self) -> [usize; 2] {
        [self.codes[0].index(), self.codes[1].index()]
    }

    /// For each side and direction, the cell's crossing.
    #[inline(always)]
    pub fn crossings(self, patterns: &Patterns) -> [u8; 8] {
        let [first, second] =
            [patterns.crux(self.classes as u16), patterns.crux((self.classes >> 16) as u16)];
        bytemuck::cast([first.crossings, second.crossings])
    }

    /// For each direction, sixteen times one side's class plus the other's.
    #[inline(always)]
    pub fn class_pairs(self) -> [usize; 4] {
        let (own, other) = (self.classes as usize & 0xFFFF, self.classes as usize >> 16);
        let (even, odd) = ((own & 0x0F0F) << 4 | other & 0x0F0F, own & 0xF0F0 | other >> 4 & 0x0F0F);
        [even & 0xFF, odd & 0xFF, even >> 8, odd >> 8]
    }
}
