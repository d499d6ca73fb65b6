//! Cells, and the four directions through them.

use std::fmt;

/// A cell: column `x` and row `y`, from 0 at the top left. It is written as a letter and a number from 1.
///
/// ```
/// use rowsmith::Cell;
///
/// let cell: Cell = "h8".parse()?;
/// assert_eq!(Cell::at(7, 7), Some(cell));
/// assert_eq!((cell.x(), cell.to_string()), (7, "h8".to_owned()));
/// # Ok::<(), rowsmith::Error>(())
/// ```
// Rows lie 32 apart whatever the board's size, so a step in any direction is one addition and a
// row of bytes is one vector register.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The side of the largest board.
    pub const MAX_SIZE: usize = 22;
    /// The distance between the indices of two cells in one column.
    pub(crate) const STRIDE: usize = 32;
    /// The length of an array that any [`Cell::index`] fits without a bounds check.
    pub(crate) const SLOTS: usize = 1024;
    /// The rows, columns and diagonals of the largest board.
    pub(crate) const LINES: usize = 6 * Cell::MAX_SIZE - 2;

    /// The cell at column `x`, row `y`. For numbers from outside, use [`super::Rules::cell`].
    #[inline]
    pub(crate) const fn new(x: usize, y: usize) -> Cell {
        debug_assert!(x < Cell::MAX_SIZE && y < Cell::MAX_SIZE);
        Cell((y * Cell::STRIDE + x) as u16)
    }

    /// The cell at column `x`, row `y`, if the largest board has it.
    pub fn at(x: usize, y: usize) -> Option<Cell> {
        (x.max(y) < Cell::MAX_SIZE).then(|| Cell::new(x, y))
    }

    /// The inverse of [`Cell::index`].
    #[inline]
    pub(crate) const fn from_index(index: usize) -> Cell {
        Cell(index as u16)
    }

    /// Its place in an array of [`Cell::SLOTS`].
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Cell::SLOTS
    }

    /// The column.
    #[inline]
    pub const fn x(self) -> usize {
        self.index() % Cell::STRIDE
    }

    /// The row.
    #[inline]
    pub const fn y(self) -> usize {
        self.index() / Cell::STRIDE
    }

    /// The numbers of its four lines, in the order of [`Direction::ALL`]. Row `y` is line `y`.
    #[inline(always)]
    pub(crate) const fn lines(self) -> [usize; 4] {
        const SIZE: usize = Cell::MAX_SIZE;
        let (x, y) = (self.x(), self.y());
        [y, SIZE + x, 3 * SIZE - 1 + x - y, 4 * SIZE - 1 + x + y]
    }

    /// Each of those lines, with how far along it the cell lies.
    #[inline(always)]
    pub(crate) const fn places(self) -> [(usize, u32); 4] {
        let ([across, down, falling, rising], x, y) = (self.lines(), self.x() as u32, self.y() as u32);
        [(across, x), (down, y), (falling, x), (rising, x)]
    }

    /// The steps to the `other` cell, in any of the eight directions.
    #[inline]
    pub(crate) fn distance(self, other: Cell) -> usize {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }

    /// Whether one row of `length` can hold this cell and the `other`.
    #[inline(always)]
    pub(crate) fn is_in_line(self, other: Cell, length: usize) -> bool {
        let (dx, dy) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        ((dx == 0) | (dy == 0) | (dx == dy)) & (dx.max(dy) < length)
    }

    /// The cell `steps` along `direction`, which the caller knows to be on the board.
    #[cfg(test)]
    pub(crate) const fn along(self, direction: Direction, steps: i32) -> Cell {
        Cell((self.0 as i32 + steps * direction.index_step()) as u16)
    }
}

/// Pos notation: (7, 7) is `h8`.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.x() as u8), self.y() + 1))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One of the four lines through a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Left to right.
    Across,
    /// Top to bottom.
    Down,
    /// Top left to bottom right.
    Falling,
    /// Bottom left to top right.
    Rising,
}

impl Direction {
    /// All four.
    pub const ALL: [Direction; 4] =
        [Direction::Across, Direction::Down, Direction::Falling, Direction::Rising];

    /// The change in column and row of one step.
    #[inline]
    pub const fn delta(self) -> (i32, i32) {
        match self {
            Direction::Across => (1, 0),
            Direction::Down => (0, 1),
            Direction::Falling => (1, 1),
            Direction::Rising => (1, -1),
        }
    }

    /// The change in a cell's index of one step.
    #[inline]
    pub const fn index_step(self) -> i32 {
        let (dx, dy) = self.delta();
        dy * Cell::STRIDE as i32 + dx
    }
}
