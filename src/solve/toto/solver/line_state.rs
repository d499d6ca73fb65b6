//! A position as the proof search sees it: the lines that each side can still complete.

use super::grid::{Grid, Lines, Square, Squares, members, squares_of};
use crate::game::{Board, Side};

/// How many more stones one side needs on each line, or 0 where the line is blocked.
///
/// The counts are bit-sliced: word `i` holds bit `i` of every count, so a move is a few logical operations.
#[derive(Clone, Copy)]
pub struct Needs([Lines; 3]);

impl Needs {
    fn new(grid: &Grid, own: Squares, other: Squares) -> Needs {
        let mut needs = Needs([0, 1, 2].map(|bit| if grid.length >> bit & 1 == 1 { grid.lines } else { 0 }));
        members(other).for_each(|square| needs.close(grid.through[square]));
        members(own).for_each(|square| needs.advance(grid.through[square]));
        needs
    }

    /// The lines that can still be completed.
    #[inline]
    pub fn open(&self) -> Lines {
        self.0[0] | self.0[1] | self.0[2]
    }

    /// The lines that lack exactly `stones`, from 1 to 7.
    #[inline]
    pub fn lacking(&self, stones: u8) -> Lines {
        let agrees = |bit: usize| if stones >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        agrees(0) & agrees(1) & agrees(2)
    }

    /// Gives up `lines`.
    #[inline]
    fn close(&mut self, lines: Lines) {
        self.0 = self.0.map(|bits| bits & !lines);
    }

    /// Counts one more stone on `lines`.
    #[inline]
    fn advance(&mut self, lines: Lines) {
        let mut borrow = lines & self.open();
        for bits in &mut self.0 {
            *bits ^= borrow;
            borrow &= *bits;
        }
    }
}

/// A position in which one side, the attacker, is asked to win, and a draw suits the defender.
///
/// It does not say whose turn it is: the search knows.
#[derive(Clone, Copy)]
pub struct LineState {
    pub attacker: Needs,
    pub defender: Needs,
    pub empty: Squares,
    /// Symmetries known to leave the stones as they are, a bit for each.
    pub symmetries: u8,
}

impl LineState {
    pub fn new(grid: &Grid, board: &Board, attacker: Side) -> LineState {
        let [own, other] = [attacker, !attacker].map(|side| squares_of(board.stones(side)));
        LineState {
            attacker: Needs::new(grid, own, other),
            defender: Needs::new(grid, other, own),
            empty: squares_of(board.empty_cells()),
            symmetries: grid.symmetries(own) & grid.symmetries(other),
        }
    }

    /// The position after the attacker takes `square`.
    #[inline]
    pub fn attacked(mut self, grid: &Grid, square: Square) -> LineState {
        self.attacker.advance(grid.through[square]);
        self.defender.close(grid.through[square]);
        self.empty &= !(1 << square);
        self.symmetries &= grid.fixing[square];
        self
    }

    /// The position after the defender takes `square`.
    #[inline]
    pub fn defended(self, grid: &Grid, square: Square) -> LineState {
        self.swapped().attacked(grid, square).swapped()
    }

    /// The same stones, with the roles exchanged.
    #[inline]
    pub fn swapped(self) -> LineState {
        LineState { attacker: self.defender, defender: self.attacker, ..self }
    }

    /// The lines that either side can still complete.
    #[inline]
    pub fn open(&self) -> Lines {
        self.attacker.open() | self.defender.open()
    }

    /// The most moves that the side to move can still make.
    pub fn turns(&self) -> u8 {
        self.empty.count_ones().div_ceil(2) as u8
    }

    /// The empty squares on `lines`.
    #[inline]
    pub fn gaps(&self, grid: &Grid, lines: Lines) -> Squares {
        grid.cover(lines) & self.empty
    }

    /// Closes the lines that neither side could complete in `moves`.
    #[inline]
    pub fn trim(&mut self, grid: &Grid, moves: u8) {
        for stones in moves + 1..=grid.length {
            self.attacker.close(self.attacker.lacking(stones));
            self.defender.close(self.defender.lacking(stones));
        }
    }

    /// A hash of the open lines and their empty squares. Stones on no open line leave no trace,
    /// so many positions share one entry in the table.
    #[inline]
    pub fn key(&self, grid: &Grid) -> u64 {
        const ODD: u128 = 0x9E37_79B9_7F4A_7C15;
        let (attacker, defender) = (self.attacker.open(), self.defender.open());
        let live = self.gaps(grid, self.open());
        let words =
            [attacker as u64, (attacker >> 64) as u64, defender as u64, (defender >> 64) as u64, live];
        words.into_iter().fold(ODD as u64, |key, word| {
            let product = u128::from(key ^ word) * ODD;
            product as u64 ^ (product >> 64) as u64
        })
    }
}
