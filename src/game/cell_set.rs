//! Sets of cells as bitboards.

use std::ops::{BitAnd, BitOr, Sub};

use super::Cell;

/// Each word holds two rows; a twelfth rounds the set up to three vector registers.
const WORDS: usize = 12;

/// A set of cells, one bit each at [`Cell::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet([u64; WORDS]);

impl CellSet {
    /// No cells.
    pub const EMPTY: CellSet = CellSet([0; WORDS]);

    /// The set whose row `y` is the bit mask `row(y)`.
    #[inline(always)]
    pub fn from_rows(row: impl Fn(usize) -> u32) -> CellSet {
        let mut set = CellSet::EMPTY;
        for word in 0..Cell::MAX_SIZE / 2 {
            set.0[word] = u64::from(row(2 * word)) | u64::from(row(2 * word + 1)) << 32;
        }
        set
    }

    /// The bit mask of row `y`.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.0.get(y / 2).map_or(0, |word| (word >> (32 * (y % 2))) as u32)
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    /// Adds `cell`.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    /// Takes `cell` out.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    /// The number of cells.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The cells in reading order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        let words = self.0;
        let mut unread = (0..WORDS).fold(0_u32, |mask, i| mask | u32::from(words[i] != 0) << i);
        let (mut at, mut bits) = (0, 0);
        std::iter::from_fn(move || {
            if bits == 0 {
                at = unread.trailing_zeros() as usize;
                bits = *words.get(at)?;
                unread &= unread - 1;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(Cell::from_index(at * 64 + bit))
        })
    }

    /// These cells and their eight neighbours. The caller cuts the result to its board.
    #[inline(always)]
    pub fn grown(&self) -> CellSet {
        let wide = self.0.map(|word| word | word << 1 | word >> 1);
        CellSet(std::array::from_fn(|i| {
            let above = if i > 0 { wide[i - 1] >> 32 } else { 0 };
            let below = if i + 1 < WORDS { wide[i + 1] << 32 } else { 0 };
            wide[i] | wide[i].rotate_left(32) | above | below
        }))
    }

    #[inline(always)]
    fn combine(self, other: CellSet, words: impl Fn(u64, u64) -> u64) -> CellSet {
        CellSet(std::array::from_fn(|i| words(self.0[i], other.0[i])))
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn bitor(self, other: CellSet) -> CellSet {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn bitand(self, other: CellSet) -> CellSet {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for CellSet {
    type Output = CellSet;

    #[inline(always)]
    fn sub(self, other: CellSet) -> CellSet {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn growing_a_cell_gives_its_neighbours_everywhere() {
        let board = Rules::freestyle(22).unwrap().cells();
        for cell in board.iter() {
            let touching =
                |other: &Cell| other.x().abs_diff(cell.x()) <= 1 && other.y().abs_diff(cell.y()) <= 1;
            let expected: CellSet = board.iter().filter(touching).collect();
            assert_eq!(CellSet::from_iter([cell]).grown() & board, expected, "{cell}");
        }
        assert_eq!(board.iter().count(), 484);
    }
}
