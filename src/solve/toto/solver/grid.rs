//! The geometry of one Toto variant, as bit sets: its squares and its winning lines.

use crate::game::{Cell, CellSet, Direction, Rules};

/// A cell's bit number in [`Squares`].
pub type Square = usize;
/// A set of cells, in rows of [`WIDTH`] bits whatever the board's size.
pub type Squares = u64;
/// A set of winning lines. The most there can be is 120, with three in a row on 7x7.
pub type Lines = u128;

const WIDTH: usize = 7;
/// Every square of the largest board.
pub const EVERYWHERE: Squares = (1 << (WIDTH * WIDTH)) - 1;

pub fn square_of(cell: Cell) -> Square {
    cell.y() * WIDTH + cell.x()
}

pub fn cell_of(square: Square) -> Cell {
    Cell::new(square % WIDTH, square / WIDTH)
}

pub fn squares_of(cells: CellSet) -> Squares {
    cells.iter().fold(0, |set, cell| set | 1 << square_of(cell))
}

/// The first member of a set that is not empty.
#[inline]
pub fn first(set: Squares) -> Square {
    set.trailing_zeros() as usize % 64
}

/// Whether a set has two members or more.
#[inline]
pub fn several(set: Squares) -> bool {
    set & set.wrapping_sub(1) != 0
}

/// The members of a set, lowest first.
#[inline]
pub fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| first(set))?;
        set &= set - 1;
        Some(member)
    })
}

/// Calls `visit` with the number of each of `lines`.
#[inline]
pub fn each_line(lines: Lines, mut visit: impl FnMut(usize)) {
    for line in members(lines as u64) {
        visit(line);
    }
    for line in members((lines >> 64) as u64) {
        visit(64 + line);
    }
}

/// Which squares lie on which lines.
pub struct Grid {
    /// The squares of each line. Those of one row, column or diagonal are numbered in order.
    pub squares: [Squares; 128],
    /// The lines through each square.
    pub through: [Lines; 64],
    /// Where each symmetry takes each square.
    images: [[u8; 8]; 64],
    /// The symmetries that leave each square in place, a bit for each.
    pub fixing: [u8; 64],
    /// Every line.
    pub lines: Lines,
    /// The stones in a winning line.
    pub length: u8,
}

impl Grid {
    pub fn new(rules: Rules) -> Grid {
        let length = rules.row().length;
        let mut grid = Grid {
            squares: [0; 128],
            through: [0; 64],
            images: [[0; 8]; 64],
            fixing: [0; 64],
            lines: 0,
            length: length as u8,
        };
        for direction in Direction::ALL {
            for edge in rules.cells().iter().filter(|&cell| rules.step(cell, direction, -1).is_none()) {
                let track: Vec<Cell> = (0..).map_while(|steps| rules.step(edge, direction, steps)).collect();
                track
                    .windows(length)
                    .for_each(|line| grid.add_line(squares_of(line.iter().copied().collect())));
            }
        }
        for cell in rules.cells().iter() {
            for (index, symmetry) in rules.size().symmetries().enumerate() {
                let image = symmetry.apply(cell, rules.size());
                grid.images[square_of(cell)][index] = square_of(image) as u8;
                grid.fixing[square_of(cell)] |= u8::from(image == cell) << index;
            }
        }
        grid
    }

    fn add_line(&mut self, squares: Squares) {
        let line = self.lines.count_ones() as usize;
        self.squares[line] = squares;
        self.lines |= 1 << line;
        members(squares).for_each(|square| self.through[square] |= 1 << line);
    }

    /// The squares on any of `lines`.
    #[inline]
    pub fn cover(&self, lines: Lines) -> Squares {
        let mut cover = 0;
        each_line(lines, |line| cover |= self.squares[line]);
        cover
    }

    /// Where the given symmetries take `square`.
    #[inline]
    pub fn orbit(&self, square: Square, symmetries: u8) -> Squares {
        members(symmetries.into()).fold(0, |orbit, index| orbit | 1 << self.images[square][index % 8])
    }

    /// The symmetries that map `set` onto itself.
    pub fn symmetries(&self, set: Squares) -> u8 {
        let keeps = |&index: &usize| members(set).all(|square| set >> self.images[square][index] & 1 == 1);
        (0..8).filter(keeps).fold(0, |symmetries, index| symmetries | 1 << index)
    }
}
