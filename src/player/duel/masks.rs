//! The board as one bit mask a line, on which fours and threats are counted with a few shifts.

use std::sync::LazyLock;

use crate::game::{Board, Cell, CellSet, Rules, Side};

const LINES: usize = Cell::LINES;
/// The inverse of [`Cell::places`].
static CELL_AT: LazyLock<[[Cell; Cell::MAX_SIZE]; LINES]> = LazyLock::new(|| {
    let mut cells = [[Cell::default(); Cell::MAX_SIZE]; LINES];
    for cell in Rules::CONNECT5.cells().iter() {
        cell.places().into_iter().for_each(|(line, place)| cells[line][place as usize] = cell);
    }
    cells
});

/// The worth of a four, in the units of [`LineMasks::gain`].
pub const FOUR: i32 = 100;
/// The worth of room for a four, by the stones already in it. An open three has room for two fours
/// and can become only one, so three stones count for well under half.
const WORTH: [i32; 5] = [0, 1, 6, 35, FOUR];

/// A Connect Five position, for counting points.
#[derive(Clone, PartialEq, Eq)]
pub struct LineMasks {
    stones: [[u32; LINES]; 2],
    empty: [u32; LINES],
}

impl LineMasks {
    pub fn new(board: &Board) -> LineMasks {
        let lines_of = |cells: CellSet| {
            let mut lines = [0; LINES];
            cells.iter().flat_map(places).for_each(|(line, bit)| lines[line] |= bit);
            lines
        };
        LineMasks {
            stones: Side::BOTH.map(|side| lines_of(board.stones(side))),
            empty: lines_of(board.empty_cells()),
        }
    }

    /// The position with a stone of `side` on the empty `cell`.
    pub fn after(&self, cell: Cell, side: Side) -> LineMasks {
        let mut next = self.clone();
        for (line, bit) in places(cell) {
            next.stones[side][line] |= bit;
            next.empty[line] &= !bit;
        }
        next
    }

    pub fn empty_cells(&self) -> CellSet {
        CellSet::from_rows(|y| self.empty[y])
    }

    /// How many more fours `side` has than its opponent.
    pub fn lead(&self, side: Side) -> i32 {
        let fours =
            |side: Side| -> u32 { self.stones[side].iter().map(|&own| rooms(own, 0)[4].count_ones()).sum() };
        fours(side) as i32 - fours(!side) as i32
    }

    /// What a stone of `side` on `cell` adds to its fours, made and likely, and takes from the opponent's.
    pub fn gain(&self, cell: Cell, side: Side) -> i32 {
        let on_line = |(line, bit): (usize, u32)| {
            let (own, other, empty) = (self.stones[side][line], self.stones[!side][line], self.empty[line]);
            worth(own | bit, empty ^ bit) - worth(own, empty) + worth(other, empty)
                - worth(other, empty ^ bit)
        };
        places(cell).into_iter().map(on_line).sum()
    }

    /// The cells on which `side` would make five.
    pub fn fives(&self, side: Side) -> CellSet {
        self.gaps(side, 4)
    }

    /// The cells on which `side` would threaten five.
    pub fn threats(&self, side: Side) -> CellSet {
        self.gaps(side, 3)
    }

    /// In how many places `side` could still make five, given enough moves.
    pub fn room_for_five(&self, side: Side) -> u32 {
        let on_line =
            |line: usize| windows::<6>(self.stones[side][line] | self.empty[line], 0)[5].count_ones();
        (0..LINES).map(on_line).sum()
    }

    /// The empty cells of every five in a row that holds `count` stones of `side` and no others.
    fn gaps(&self, side: Side, count: usize) -> CellSet {
        let mut cells = CellSet::EMPTY;
        for line in (0..LINES).filter(|&line| self.stones[side][line].count_ones() as usize >= count) {
            let starts = windows::<6>(self.stones[side][line], self.empty[line])[count];
            let mut gaps = (0..5).fold(0, |covered, step| covered | starts << step) & self.empty[line];
            while gaps != 0 {
                cells.insert(CELL_AT[line][gaps.trailing_zeros() as usize]);
                gaps &= gaps - 1;
            }
        }
        cells
    }
}

/// The four lines through `cell`, and its bit in each.
fn places(cell: Cell) -> [(usize, u32); 4] {
    cell.places().map(|(line, place)| (line, 1 << place))
}

/// Entry `n` marks the first cell of every `N - 1` in a row of which `n` are `own` and the rest `empty`.
fn windows<const N: usize>(own: u32, empty: u32) -> [u32; N] {
    let mut starts = [0; N];
    starts[0] = u32::MAX;
    for step in 0..N - 1 {
        let one_fewer = |n: usize| n.checked_sub(1).map_or(0, |fewer| starts[fewer]);
        starts = std::array::from_fn(|n| starts[n] & empty >> step | one_fewer(n) & own >> step);
    }
    starts
}

/// The windows of four that would be exactly four when filled: no stone of `own` adjoins them.
fn rooms(own: u32, empty: u32) -> [u32; 5] {
    windows(own, empty).map(|starts| starts & !(own << 1) & !(own >> 4))
}

fn worth(own: u32, empty: u32) -> i32 {
    rooms(own, empty).into_iter().zip(WORTH).map(|(starts, each)| starts.count_ones() as i32 * each).sum()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{random_board, rng};

    #[test]
    fn counts_agree_with_the_referee() {
        let mut fours_seen = 0;
        for seed in 0..40 {
            let board = random_board(Rules::CONNECT5, 10 * seed as usize, &mut rng(seed));
            let masks = LineMasks::new(&board);
            assert_eq!(masks.empty_cells(), board.empty_cells());
            for side in Side::BOTH {
                let fives: CellSet =
                    board.empty_cells().iter().filter(|&cell| board.wins_at(cell, side)).collect();
                assert_eq!(masks.fives(side), fives);
                assert_eq!(masks.lead(side), board.fours(side) as i32 - board.fours(!side) as i32);
                fours_seen += board.fours(side);
                for cell in (board.empty_cells() - masks.threats(side) - fives).iter() {
                    assert_eq!(masks.after(cell, side).fives(side), fives, "{cell} is a threat");
                }
            }
        }
        assert!(fours_seen > 100);
    }

    #[test]
    fn gains_add_up_to_the_lead_on_a_full_board() {
        let mut masks = LineMasks::new(&Board::new(Rules::CONNECT5));
        assert_eq!(masks.room_for_five(Side::First), 2 * 20 * 16 + 2 * 16 * 16);
        let (mut total, mut rng) = (0, rng(1));
        for cell in Rules::CONNECT5.cells().iter() {
            let side = Side::after(rng.random_range(0..2));
            total += [1, -1][side] * masks.gain(cell, side);
            masks = masks.after(cell, side);
        }
        assert_ne!(total, 0);
        assert_eq!(total, FOUR * masks.lead(Side::First));
    }
}
