//! What wins.

use std::fmt;

use super::{Cell, CellSet, Direction, Side, Size};

/// What wins. Weights fit any rules with the same row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// Stones in a row, from 3 to 7.
    pub length: usize,
    /// What a longer row, or a shut one, is worth.
    pub kind: RowKind,
}

/// The conditions on a row, beyond its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowKind {
    /// A longer row wins too.
    OrMore,
    /// A longer row does not win.
    Exact,
    /// Exact for black, who also has forbidden moves. White's longer row wins.
    Renju,
    /// Exact, and not shut in at both ends by enemy stones. The edge shuts nothing.
    Caro,
    /// As caro, but a longer row wins, shut or not.
    Caro6,
}

impl RowKind {
    /// Every kind.
    pub const ALL: [RowKind; 5] =
        [RowKind::OrMore, RowKind::Exact, RowKind::Renju, RowKind::Caro, RowKind::Caro6];

    /// Its number in Gomocup's `INFO rule`.
    pub fn number(self) -> u8 {
        match self {
            RowKind::OrMore => 0,
            RowKind::Exact => 1,
            RowKind::Renju => 4,
            RowKind::Caro6 => 8,
            RowKind::Caro => 9,
        }
    }

    /// The inverse of [`RowKind::number`]. Yixin-Board and Rapfi also take 2 for renju.
    pub fn numbered(number: i64) -> Option<RowKind> {
        let number = if number == 2 { 4 } else { number };
        RowKind::ALL.into_iter().find(|kind| i64::from(kind.number()) == number)
    }
}

impl Row {
    /// Whether a longer row of `side` fails to win.
    pub fn is_exact(self, side: Side) -> bool {
        match self.kind {
            RowKind::OrMore | RowKind::Caro6 => false,
            RowKind::Exact | RowKind::Caro => true,
            RowKind::Renju => side == Side::First,
        }
    }

    /// Whether enemy stones at both ends spoil a row.
    pub fn can_be_shut(self) -> bool {
        matches!(self.kind, RowKind::Caro | RowKind::Caro6)
    }

    /// Whether `side` wins with an unbroken `run` of stones, which is `shut` by enemy stones at both ends.
    pub fn is_won_by(self, side: Side, run: usize, shut: bool) -> bool {
        if run == self.length {
            !(shut && self.can_be_shut())
        } else {
            run > self.length && !self.is_exact(side)
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = self.length;
        match self.kind {
            RowKind::OrMore => write!(f, "{length} or more in a row"),
            RowKind::Exact => write!(f, "exactly {length} in a row"),
            RowKind::Renju => write!(f, "{length} in a row, with forbidden moves for black"),
            RowKind::Caro => write!(f, "exactly {length} in a row, not shut at both ends"),
            RowKind::Caro6 => write!(f, "{length} in a row not shut at both ends, or more"),
        }
    }
}

/// An unbroken line of one side's stones.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub length: usize,
    /// The cells just before and after it, where the board has them.
    pub ends: [Option<Cell>; 2],
}

impl Run {
    /// The run of `stones` through `cell`, which counts as one of them.
    #[inline]
    pub fn through(cell: Cell, direction: Direction, stones: &CellSet, size: Size) -> Run {
        let [back, forth] = [-1, 1].map(|sense| {
            let onward = (1..).map_while(|steps| size.step(cell, direction, steps * sense));
            onward.take_while(|&next| stones.contains(next)).count() as i32
        });
        let ends = [-back - 1, forth + 1].map(|steps| size.step(cell, direction, steps));
        Run { length: (back + 1 + forth) as usize, ends }
    }
}
