//! The extent of a board, and the ways to turn it onto itself.

use std::fmt;

use super::{Cell, CellSet, Direction};

/// A board's columns and rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Size {
    /// The board that holds every cell.
    pub(crate) const LARGEST: Size = Size::square(Cell::MAX_SIZE);

    /// A board of `side` by `side`.
    pub const fn square(side: usize) -> Size {
        Size { width: side, height: side }
    }

    /// Whether the sides are equal.
    pub(crate) fn is_square(self) -> bool {
        self.width == self.height
    }

    /// The lesser of width and height.
    pub(crate) fn shorter(self) -> usize {
        self.width.min(self.height)
    }

    /// The greater of width and height.
    pub(crate) fn longer(self) -> usize {
        self.width.max(self.height)
    }

    /// The side of a square, or else the width and the height with `between` them.
    pub(crate) fn brief(self, between: char) -> String {
        let Size { width, height } = self;
        if self.is_square() { width.to_string() } else { format!("{width}{between}{height}") }
    }

    /// The cell at column `x`, row `y` (from 0), if that is on the board.
    pub(crate) fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let is_inside = (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y);
        is_inside.then(|| Cell::new(x as usize, y as usize))
    }

    /// The cell `steps` along `direction` from `cell`, if that is on the board.
    pub(crate) fn step(self, cell: Cell, direction: Direction, steps: i32) -> Option<Cell> {
        let (dx, dy) = direction.delta();
        self.cell(cell.x() as i64 + i64::from(dx * steps), cell.y() as i64 + i64::from(dy * steps))
    }

    /// The middle cell; where a side is even, the right or the lower one.
    pub(crate) fn centre(self) -> Cell {
        Cell::new(self.width / 2, self.height / 2)
    }

    /// With one more column or row where the count is even, so that the centre lies in the very middle. The largest
    /// side has no room for that.
    pub(crate) fn frame(self) -> Size {
        let [width, height] = [self.width, self.height].map(|side| (side | 1).min(Cell::MAX_SIZE));
        Size { width, height }
    }

    /// Every cell of the board.
    pub(crate) fn cells(self) -> CellSet {
        CellSet::from_rows(|y| if y < self.height { (1 << self.width) - 1 } else { 0 })
    }

    /// The eight symmetries of a square, or the four of another rectangle; the identity first.
    pub(crate) fn symmetries(self) -> impl Iterator<Item = Symmetry> + Clone {
        (0..if self.is_square() { 8 } else { 4 }).map(Symmetry)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rotation or reflection of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// It moves no cell.
    pub const IDENTITY: Symmetry = Symmetry(0);

    /// Its place among [`Size::symmetries`].
    pub fn number(self) -> u8 {
        self.0
    }

    /// This and then the `next`, as one.
    pub fn then(self, next: Symmetry) -> Symmetry {
        let swaps_flips = self.0 & 4 != 0 && matches!(next.0 & 3, 1 | 2);
        Symmetry(self.0 ^ next.0 ^ if swaps_flips { 3 } else { 0 })
    }

    /// Where `cell` lands on a board of `size`, of which this is a symmetry.
    pub fn apply(self, cell: Cell, size: Size) -> Cell {
        let flip =
            |value: usize, side: usize, bit: u8| if self.0 & bit == 0 { value } else { side - 1 - value };
        let (x, y) = (flip(cell.x(), size.width, 1), flip(cell.y(), size.height, 2));
        if self.0 & 4 == 0 { Cell::new(x, y) } else { Cell::new(y, x) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_symmetries_in_turn_are_one() {
        for size in [Size::square(7), Size { width: 6, height: 5 }] {
            for (first, next) in
                size.symmetries().flat_map(|first| size.symmetries().map(move |next| (first, next)))
            {
                let cell = Cell::new(0, 1);
                assert_eq!(first.then(next).apply(cell, size), next.apply(first.apply(cell, size), size));
            }
        }
    }

    #[test]
    fn the_symmetries_of_a_frame_keep_the_centre() {
        for size in [Size::square(15), Size::square(20), Size { width: 12, height: 9 }] {
            let (frame, centre) = (size.frame(), size.centre());
            assert!(frame.symmetries().all(|symmetry| symmetry.apply(centre, frame) == centre), "{size}");
        }
        assert_eq!(Size::LARGEST.frame(), Size::LARGEST);
    }
}
