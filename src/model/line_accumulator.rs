//! A line accumulator sums weights along each line of the board, and gives each cell a vector from its four sums.

use super::crossings::CrossingChange;
use super::rows::{ByRole, vectors};
use super::tables::Net;
use super::weights::Weights;
use crate::game::{Cell, Side};
use crate::position::{Code, NTuple, Position, Spot};
use crate::simd::{Aligned, Channels, Simd};

/// Each line's sum, for one side to move.
pub type Lines<const L: usize> = Aligned<[Channels<L>; Cell::LINES]>;

/// An empty cell, as the mover sees it.
#[derive(Clone, Copy)]
pub struct Site {
    pub cell: Cell,
    pub spot: Spot,
    pub n_tuples: [NTuple; 4],
}

impl Site {
    #[inline(always)]
    pub fn of(position: &Position, cell: Cell) -> Site {
        Site { cell, spot: position.spot(cell), n_tuples: position.n_tuples(cell) }
    }
}

/// A line accumulator's weights for one side to move. The evaluation has one line accumulator and the policy another.
pub struct LineAccumulator<const L: usize> {
    bias: Channels<L>,
    crossings: ByRole<L, 256>,
    codes: ByRole<L, { Code::SLOTS }>,
    n_tuples: Box<[Channels<L>; NTuple::SLOTS]>,
    gates: Box<[Channels<L>; 256]>,
}

impl<const L: usize> LineAccumulator<L> {
    pub fn new(weights: &Weights, net: Net, mover: Side) -> LineAccumulator<L> {
        let (tables, rows) = (net.line_tables(), |table| weights.rows_for(table, mover));
        LineAccumulator {
            bias: rows(tables.bias).next().map_or(Channels::ZERO, Channels::of),
            crossings: ByRole::new(rows(tables.crossings)),
            codes: ByRole::new(rows(tables.codes)),
            n_tuples: vectors(rows(tables.n_tuples)),
            gates: vectors(rows(tables.gates)),
        }
    }

    /// The sums of the empty board.
    pub fn empty_board(&self) -> Lines<L> {
        Aligned([self.bias; _])
    }

    /// Brings the `lines` of `mover` up to date with `changes`.
    #[inline(always)]
    pub fn update(&self, lines: &mut Lines<L>, mover: Side, changes: &[CrossingChange], simd: Simd) {
        for &[line, side, goes, comes] in changes {
            let (sum, role) = (&mut lines.0[usize::from(line)], usize::from(side & 1) ^ mover as usize);
            let gain =
                simd.subtract(self.crossings.get(comes.into(), role), self.crossings.get(goes.into(), role));
            *sum = simd.add(*sum, gain);
        }
    }

    /// The total of the lines' rectified sums, less that of the empty board.
    #[inline(always)]
    pub fn pool_lines(&self, lines: &Lines<L>, simd: Simd) -> Channels<L> {
        let mut total = Channels::ZERO;
        for &[one, other] in lines.0.as_chunks::<2>().0 {
            total = simd.saturating_add(total, simd.saturating_add(simd.rectify(one), simd.rectify(other)));
        }
        simd.subtract(total, simd.multiply(simd.rectify(self.bias), Channels([Cell::LINES as i16; L])))
    }

    /// The vector of a cell: its codes, its n-tuples, and its lines through their gates.
    #[inline(always)]
    pub fn cell(&self, lines: &Lines<L>, &Site { cell, spot, n_tuples }: &Site, simd: Simd) -> Channels<L> {
        let mut vector = self.codes.sum(spot.code_indices(), simd);
        for n_tuple in n_tuples {
            vector = simd.add(vector, self.n_tuples[n_tuple.index()]);
        }
        for (&line, &pair) in cell.lines().iter().zip(&spot.class_pairs()) {
            vector = simd.add(vector, simd.gate(simd.rectify(lines.0[line]), self.gates[pair]));
        }
        vector
    }
}
