//! What each empty square is worth, and which squares need no search.

use super::grid::{EVERYWHERE, Grid, Lines, Square, Squares, each_line, first, members};
use super::line_state::Needs;

/// The weight of a completed line. Each missing stone halves it.
pub const COMPLETE: u16 = 128;

/// One side's open lines, weighed square by square.
///
/// The sum of the weights is the potential of Erdős and Selfridge. If it is less than that of one complete
/// line on the other side's turn, that side keeps it so for ever by always taking the heaviest square.
pub struct Survey {
    pub potential: u16,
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
            each_line(needs.lacking(stones), |line| {
                let mut gaps = grid.squares[line] & empty;
                survey.potential += weight;
                survey.live |= gaps;
                // A count that the processor can predict.
                for _ in 0..stones {
                    survey.weights[first(gaps)] += weight;
                    gaps &= gaps - 1;
                }
            });
        }
        survey
    }

    /// Those of `squares` on which one more stone would leave the lines blockable.
    #[inline]
    pub fn harmless(&self, squares: Squares) -> Squares {
        let is_harmless = |square: Square| self.potential + self.weights[square] < COMPLETE;
        members(squares).fold(0, |set, square| set | u64::from(is_harmless(square)) << square)
    }
}

/// The squares that lie on every one of `lines` through `square`. Any of them is as good a move as `square`.
#[inline]
pub fn dominators(grid: &Grid, lines: Lines, square: Square) -> Squares {
    let mut common = EVERYWHERE;
    each_line(lines & grid.through[square], |line| common &= grid.squares[line]);
    common
}
