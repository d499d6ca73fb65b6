//! What each empty square is worth, and which squares need no search.

use super::grid::{EVERYWHERE, Grid, Lines, Square, Squares, members, several};
use super::position::{Needs, Position};

/// The weight of a completed line. Each missing stone halves it.
const COMPLETE: u32 = 128;

/// One side's open lines, weighed square by square.
pub struct Survey {
    /// The weight of all the lines: the potential of Erdős and Selfridge.
    potential: u32,
    /// The weight of the lines through each square.
    pub weights: [u16; 64],
    /// The empty squares on any line.
    pub live: Squares,
}

impl Survey {
    #[inline]
    pub fn new(grid: &Grid, needs: &Needs, empty: Squares) -> Survey {
        let mut survey = Survey { potential: 0, weights: [0; 64], live: 0 };
        for stones in 1..=grid.length {
            let weight = COMPLETE >> stones;
            grid.for_each(needs.lacking(stones), |squares| {
                survey.potential += weight;
                survey.live |= squares & empty;
                let mut gaps = squares & empty;
                for _ in 0..stones {
                    survey.weights[super::grid::first(gaps)] += weight as u16;
                    gaps &= gaps - 1;
                }
            });
        }
        survey
    }

    /// Whether the other side, to move, can block every line.
    ///
    /// By taking the heaviest square each turn it keeps the potential from ever rising to a complete line's.
    pub fn is_blockable(&self) -> bool {
        self.potential < COMPLETE
    }

    /// The squares that would leave this side's lines too heavy to be [blockable](Self::is_blockable).
    pub fn promising(&self) -> Squares {
        let enough = |square: Square| self.potential + u32::from(self.weights[square]) >= COMPLETE;
        members(self.live).fold(0, |set, square| set | u64::from(enough(square)) << square)
    }
}

/// The squares that lie on every one of `lines` through `square`. Any of them is as good a move as `square`.
#[inline]
pub fn dominators(grid: &Grid, lines: Lines, square: Square) -> Squares {
    let mut common = EVERYWHERE;
    grid.for_each(lines & grid.through[square], |squares| common &= squares);
    common
}

/// Closes the attacker's lines through twins: two empty squares that lie on just the same lines.
///
/// A defender who only blocks answers one twin with the other, at no cost.
pub fn pair_off_twins(grid: &Grid, position: &mut Position) {
    loop {
        let open = position.attacker.open();
        let (mut once, mut twice) = (0, 0);
        grid.for_each(open, |squares| {
            twice |= once & squares;
            once |= squares;
        });
        let lone = position.empty & once & !twice;
        if !several(lone) {
            return;
        }
        for square in members(lone) {
            let line = open & grid.through[square];
            if several(grid.cover(line) & lone) {
                position.attacker.close(line);
            }
        }
        if position.attacker.open() == open {
            return;
        }
    }
}
