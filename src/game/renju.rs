//! Renju's forbidden moves, straight from their definition.

use super::row::Run;
use super::{Cell, CellSet, Direction, Size};

/// A position as black's restrictions see it.
#[derive(Clone, Copy)]
pub struct Renju {
    pub size: Size,
    pub black: CellSet,
    pub white: CellSet,
}

impl Renju {
    /// Whether a black stone on the empty `cell` makes no five, but an overline, two fours or two threes.
    pub fn forbids(&self, cell: Cell) -> bool {
        let after = self.with_black(cell);
        let directions = || Direction::ALL.into_iter();
        !self.makes_five(cell)
            && (directions().any(|direction| self.run(cell, direction).length > 5)
                || directions().map(|direction| after.fours(cell, direction)).sum::<usize>() > 1
                || directions().filter(|&direction| after.has_three(cell, direction)).count() > 1)
    }

    fn makes_five(&self, cell: Cell) -> bool {
        Direction::ALL.into_iter().any(|direction| self.run(cell, direction).length == 5)
    }

    /// The fours that the stone on `cell` is part of. One line can hold two, as in `X.XXX.X`.
    fn fours(&self, cell: Cell, direction: Direction) -> usize {
        if self.has_open_four(cell, direction) { 1 } else { self.completions(cell, direction, 5).count() }
    }

    fn has_open_four(&self, cell: Cell, direction: Direction) -> bool {
        self.run(cell, direction).length == 4 && self.completions(cell, direction, 5).count() == 2
    }

    /// A three counts only if an allowed move, which makes no five, turns it into an open four.
    fn has_three(&self, cell: Cell, direction: Direction) -> bool {
        self.completions(cell, direction, 4).any(|gap| {
            self.with_black(gap).has_open_four(cell, direction) && !self.makes_five(gap) && !self.forbids(gap)
        })
    }

    /// The empty cells that would put the stone on `cell` in a run of exactly `length`.
    fn completions(&self, cell: Cell, direction: Direction, length: usize) -> impl Iterator<Item = Cell> {
        let ends = self.run(cell, direction).ends.into_iter().flatten();
        ends.filter(move |&gap| !self.white.contains(gap) && self.run(gap, direction).length == length)
    }

    fn run(&self, cell: Cell, direction: Direction) -> Run {
        Run::through(cell, direction, &self.black, self.size)
    }

    fn with_black(mut self, cell: Cell) -> Renju {
        self.black.insert(cell);
        self
    }
}
