//! The mesh, through which patterns on one line of the board learn of each other.
//!
//! A code says what one stone would make. An attack is made of several stones, each forcing on one
//! line while it builds on another. So every line of the board sums the weights of its cells'
//! crossings, and a cell can then read the sums of its four lines.

use super::tables::Net;
use super::weights::Weights;
use crate::game::{Cell, Side};
use crate::position::{Code, Patterns, Spot, boxed};
use crate::simd::{Lanes, Simd};

/// A weight for the side to move and one for the other side, in the same cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct ByRole<const L: usize>(pub [Lanes<L>; 2]);

impl<const L: usize> ByRole<L> {
    /// Two `rows` to an entry. The padding to `N` spares its readers their bounds checks.
    pub fn table<'a, const N: usize>(rows: impl Iterator<Item = &'a [i32]>) -> Box<[ByRole<L>; N]> {
        let mut entries: Box<[_; N]> = boxed(ByRole([Lanes::ZERO; 2]));
        let places = entries.iter_mut().flat_map(|both| &mut both.0);
        places.zip(rows).for_each(|(to, from)| *to = Lanes::of(from));
        entries
    }

    /// The mover's entry for `own` plus the other side's for `other`.
    #[inline(always)]
    pub fn sum(table: &[ByRole<L>], [own, other]: [usize; 2], simd: Simd) -> Lanes<L> {
        simd.add(table[own].0[0], table[other].0[1])
    }
}

/// One of `rows` to an entry, and zeros after them.
pub fn vectors<'a, const L: usize, const N: usize>(
    rows: impl Iterator<Item = &'a [i32]>,
) -> Box<[Lanes<L>; N]> {
    let mut entries: Box<[_; N]> = boxed(Lanes::ZERO);
    entries.iter_mut().zip(rows).for_each(|(to, from)| *to = Lanes::of(from));
    entries
}

/// Each line's sum, with one side as the mover.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct LineSums<const L: usize>([Lanes<L>; Cell::LINES]);

/// The weights of a mesh. The evaluation has one and the policy another.
pub struct Mesh<const L: usize> {
    bias: Lanes<L>,
    crossings: Box<[ByRole<L>; 256]>,
    codes: Box<[ByRole<L>; Code::SLOTS]>,
    gates: Box<[Lanes<L>; 256]>,
}

impl<const L: usize> Mesh<L> {
    pub fn new(weights: &Weights, net: Net, mover: Side) -> Mesh<L> {
        let (tables, rows) = (net.mesh(), |table| weights.rows_for(table, mover));
        Mesh {
            bias: rows(tables.bias).next().map_or(Lanes::ZERO, Lanes::of),
            crossings: ByRole::table(rows(tables.crossings)),
            codes: ByRole::table(rows(tables.codes)),
            gates: vectors(rows(tables.gates)),
        }
    }

    /// The sums of the empty board.
    pub fn empty_board(&self) -> LineSums<L> {
        LineSums([self.bias; _])
    }

    /// Brings `sums` up to date with a `cell` that was `old` and is `new`, both as the mover sees them.
    #[inline(always)]
    pub fn update(
        &self,
        sums: &mut LineSums<L>,
        patterns: &Patterns,
        cell: Cell,
        [old, new]: [Spot; 2],
        simd: Simd,
    ) {
        let (old, new, lines) = (old.crossings(patterns), new.crossings(patterns), cell.lines());
        for direction in 0..4 {
            let of = |[own, other]: [&[u8; 4]; 2]| [own[direction].into(), other[direction].into()];
            let gained = ByRole::sum(&*self.crossings, of(new), simd);
            let sum = &mut sums.0[lines[direction]];
            *sum = simd.add(*sum, simd.subtract(gained, ByRole::sum(&*self.crossings, of(old), simd)));
        }
    }

    /// The total of the lines' rectified sums, less that of the empty board.
    #[inline(always)]
    pub fn pool_lines(&self, sums: &LineSums<L>, simd: Simd) -> Lanes<L> {
        let mut total = Lanes::ZERO;
        for &[one, other] in sums.0.as_chunks::<2>().0 {
            total = simd.saturating_add(total, simd.saturating_add(simd.rectify(one), simd.rectify(other)));
        }
        simd.subtract(total, simd.multiply(simd.rectify(self.bias), Lanes([Cell::LINES as i16; L])))
    }

    /// The vector of a cell that the mover sees as `spot`: its codes, and its lines through their gates.
    #[inline(always)]
    pub fn cell(&self, sums: &LineSums<L>, cell: Cell, spot: Spot, simd: Simd) -> Lanes<L> {
        let mut vector = ByRole::sum(&*self.codes, spot.code_indices(), simd);
        for (&line, &pair) in cell.lines().iter().zip(&spot.class_pairs()) {
            vector = simd.add(vector, simd.gate(simd.rectify(sums.0[line]), self.gates[pair]));
        }
        vector
    }
}
