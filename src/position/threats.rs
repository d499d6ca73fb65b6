//! What a stone would threaten, read from its four shapes.

use std::ops::BitOr;

use super::shape::Shape;

/// A set of threats: those of one cell, or all that a side holds on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats(pub u8);

impl Threats {
    /// An open three.
    pub const THREE: Threats = Threats(1);
    /// An open three, with a follow-up on another line.
    pub const THREE_PLUS: Threats = Threats(1 << 1);
    /// A four.
    pub const FOUR: Threats = Threats(1 << 2);
    /// A four, with a follow-up on another line.
    pub const FOUR_PLUS: Threats = Threats(1 << 3);
    /// A four and an open three.
    pub const FOUR_THREE: Threats = Threats(1 << 4);
    /// An open four, or two fours: no one stone stops the five.
    pub const OPEN_FOUR: Threats = Threats(1 << 5);
    /// A winning row.
    pub const FIVE: Threats = Threats(1 << 6);
    /// Two open threes.
    pub const DOUBLE_THREE: Threats = Threats(1 << 7);

    /// What that bit means for black in renju: the move may be forbidden. One that surely is has no other.
    pub const SUSPECT: Threats = Threats::DOUBLE_THREE;

    /// An open three or a four: either must be answered.
    pub const FORCING: Threats = Threats(Threats::THREE.0 | Threats::FOUR.0);

    /// The number of values of [`Threats::state`].
    pub const STATES: usize = 256;

    /// The threats of a stone that makes these shapes. A `restricted` one is black's in renju.
    pub fn of(shapes: [Shape; 4], restricted: bool) -> Threats {
        let count = |test: fn(&Shape) -> bool| shapes.iter().filter(|shape| test(shape)).count();
        let fours = count(|shape| shape.needs == 1);
        let threes = count(|shape| shape.needs == 2 && shape.open);
        let lively = count(|shape| shape.needs <= 2 || (shape.needs == 3 && shape.open));
        if restricted && count(|shape| shape.needs == 0) > 0 {
            return Threats::FIVE;
        } else if restricted && (fours > 1 || count(|shape| shape.forbidden) > 0) {
            return Threats::SUSPECT;
        }
        [
            (Threats::THREE, threes > 0),
            (Threats::THREE_PLUS, threes > 0 && lively > 1),
            (Threats::FOUR, fours > 0),
            (Threats::FOUR_PLUS, fours > 0 && lively > 1),
            (Threats::FOUR_THREE, fours > 0 && threes > 0),
            (Threats::OPEN_FOUR, fours + count(|shape| shape.needs == 1 && shape.open) > 1),
            (Threats::FIVE, count(|shape| shape.needs == 0) > 0),
            (Threats::DOUBLE_THREE, threes > 1),
        ]
        .into_iter()
        .filter(|&(_, made)| made)
        .fold(Threats::default(), |all, (threat, _)| all | threat)
    }

    /// Whether any of `wanted` is here.
    #[inline]
    pub fn has(self, wanted: Threats) -> bool {
        self.0 & wanted.0 != 0
    }

    /// Who holds which threats, as an index: each side's strongest, and whether it has a double three.
    #[inline]
    pub fn state(mover: Threats, waiter: Threats) -> usize {
        let summary =
            |Threats(bits)| (8 - (bits & 0x7F_u8).leading_zeros()) as usize + usize::from(bits >> 7) * 8;
        summary(mover) * 16 + summary(waiter)
    }
}

impl BitOr for Threats {
    type Output = Threats;

    #[inline]
    fn bitor(self, other: Threats) -> Threats {
        Threats(self.0 | other.0)
    }
}
