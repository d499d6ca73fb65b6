//! The mesh, through which patterns on one line of the board learn of each other.
//!
//! A code says what one stone would make. An attack is made of several stones, each forcing on one
//! line while it builds on another. So every line of the board sums the weights of its cells'
//! crossings, and a cell can then read the sums of its four lines.

use super::weights::{ByRole, Lanes};
use crate::game::Cell;
use crate::position::boxed;
use crate::position::{Code, Patterns, Spot};
use crate::simd::Simd;

/// The rows, columns and diagonals of the largest board.
pub const LINES: usize = 6 * Cell::MAX_SIZE - 2;
/// The length of a table by two classes.
pub const CLASS_PAIRS: usize = 256;

/// The row, the column and the two diagonals through `cell`, in the order of the directions.
#[inline(always)]
pub fn lines_through(cell: Cell) -> [usize; 4] {
    const SIZE: usize = Cell::MAX_SIZE;
    let (x, y) = (cell.x(), cell.y());
    [y, SIZE + x, 3 * SIZE - 1 + x - y, 4 * SIZE - 1 + x + y]
}

/// Each line's sum, with one side as the mover.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct LineSums([Lanes; LINES]);

/// The weights of a mesh. The evaluation has one and the policy another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mesh {
    /// The sum of a line with no crossings.
    pub bias: Lanes,
    /// What a crossing adds to its line. The blank one, 0, stays zero.
    pub crossings: Box<[ByRole; CLASS_PAIRS]>,
    /// What a cell's codes add to its vector.
    pub codes: Box<[ByRole; Code::SLOTS]>,
    /// How much of a line's sum a cell takes in, by both sides' classes there.
    pub gates: Box<[Lanes; CLASS_PAIRS]>,
}

impl Mesh {
    /// The value that stands for 1.
    pub const ONE: i32 = 256;
    /// The same in a gate.
    pub const GATE_ONE: i32 = 1 << 15;

    /// All weights zero.
    pub fn zero() -> Mesh {
        Mesh {
            bias: Lanes::default(),
            crossings: boxed(ByRole::default()),
            codes: boxed(ByRole::default()),
            gates: boxed(Lanes::default()),
        }
    }

    /// The sums of the empty board.
    pub(super) fn start(&self) -> LineSums {
        LineSums([self.bias; LINES])
    }

    /// Brings `sums` up to date with a `cell` that was `old` and is `new`, both as the mover sees them.
    #[inline(always)]
    pub(super) fn shift(
        &self,
        sums: &mut LineSums,
        patterns: &Patterns,
        cell: Cell,
        [old, new]: [Spot; 2],
        simd: Simd,
    ) {
        let (old, new, lines) = (old.crossings(patterns), new.crossings(patterns), lines_through(cell));
        for direction in 0..4 {
            let of = |crossings: &[u8; 4]| &self.crossings[usize::from(crossings[direction])];
            let gained = simd.add(of(new[0]).mover, of(new[1]).waiter);
            let lost = simd.add(of(old[0]).mover, of(old[1]).waiter);
            let sum = &mut sums.0[lines[direction]];
            *sum = simd.add(*sum, simd.subtract(gained, lost));
        }
    }

    /// The total of the lines' rectified sums, less that of the empty board.
    #[inline(always)]
    pub(super) fn pool_lines(&self, sums: &LineSums, simd: Simd) -> Lanes {
        let mut total = Lanes::default();
        for &[one, other] in sums.0.as_chunks::<2>().0 {
            total = simd.saturating_add(total, simd.saturating_add(simd.rectify(one), simd.rectify(other)));
        }
        simd.subtract(total, simd.multiply(simd.rectify(self.bias), [LINES as i16; _]))
    }

    /// The vector of a cell that the mover sees as `spot`: its codes, and its lines through their gates.
    #[inline(always)]
    pub(super) fn cell(&self, sums: &LineSums, cell: Cell, spot: Spot, simd: Simd) -> Lanes {
        let [own, other] = spot.codes;
        let mut vector = simd.add(self.codes[own.index()].mover, self.codes[other.index()].waiter);
        for (&line, &pair) in lines_through(cell).iter().zip(&spot.class_pairs()) {
            vector = simd.add(vector, simd.gate(simd.rectify(sums.0[line]), self.gates[pair]));
        }
        vector
    }
}
