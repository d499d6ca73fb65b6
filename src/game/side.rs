//! The two players.

use std::ops::{Index, IndexMut, Not};

/// A player, named by turn order because the contests disagree on colours: the first player is
/// X in Toto, white in Connect Five and black under Gomocup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    /// Plays the first stone.
    #[default]
    First,
    /// Plays the second stone.
    Second,
}

impl Side {
    /// Both sides, in turn order.
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    /// The side to move once `stones` stones have been played in turn.
    pub(crate) fn after(stones: usize) -> Side {
        Side::BOTH[stones % 2]
    }
}

impl Not for Side {
    type Output = Side;

    #[inline]
    fn not(self) -> Side {
        match self {
            Side::First => Side::Second,
            Side::Second => Side::First,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
