//! The mesh, through which patterns on one line of the board learn of each other.
//!
//! A code says what one stone would make. An attack is made of several stones, each forcing on one
//! line while it builds on another. So every line of the board sums the weights of its cells'
//! crossings, and a cell can then read the sums of its four lines.

use super::rows::{ByRole, vectors};
use super::tables::Net;
use super::weights::Weights;
use crate::game::{Cell, Side};
use crate::position::{Change, Code, Patterns, Spot};
use crate::simd::{Lanes, Pair, Simd};

/// Each line's sum, by the side to move.
pub type LineSums<const L: usize> = [Pair<L>; Cell::LINES];

/// The sums as one mover sees them.
#[derive(Clone, Copy)]
pub struct Lines<'a, const L: usize>(pub &'a LineSums<L>, pub Side);

/// One side's weights of a mesh. The evaluation has one and the policy another.
pub struct Mesh<const L: usize> {
    bias: Lanes<L>,
    crossings: ByRole<L, 256>,
    codes: ByRole<L, { Code::SLOTS }>,
    gates: Box<[Lanes<L>; 256]>,
}

impl<const L: usize> Mesh<L> {
    pub fn new(weights: &Weights, net: Net, side: Side) -> Mesh<L> {
        let (tables, rows) = (net.mesh(), |table| weights.rows_for(table, side));
        Mesh {
            bias: rows(tables.bias).next().map_or(Lanes::ZERO, Lanes::of),
            crossings: ByRole::for_owner(weights, tables.crossings, side),
            codes: ByRole::for_mover(weights, tables.codes, side),
            gates: vectors(rows(tables.gates)),
        }
    }

    /// The sums of the empty board.
    pub fn empty_board([first, second]: [&Mesh<L>; 2]) -> LineSums<L> {
        [Pair([first.bias.0, second.bias.0]); _]
    }

    /// Brings `sums` up to date with `changes`.
    #[inline(always)]
    pub fn update(
        meshes: [&Mesh<L>; 2],
        sums: &mut LineSums<L>,
        patterns: &Patterns,
        changes: &[Change],
        simd: Simd,
    ) {
        let tables = [meshes[0].crossings.pairs(), meshes[1].crossings.pairs()];
        for change in changes {
            let (old, new, lines) =
                (change.old.crossings(patterns), change.new.crossings(patterns), change.cell.lines());
            for direction in 0..4 {
                let gain = |side: usize| {
                    let [old, new] = [usize::from(old[side][direction]), usize::from(new[side][direction])];
                    simd.subtract_pairs(tables[side][new], tables[side][old])
                };
                let sum = &mut sums[lines[direction]];
                *sum = simd.add_pairs(*sum, simd.add_pairs(gain(0), gain(1).swapped()));
            }
        }
    }

    /// The total of the lines' rectified sums, less that of the empty board.
    #[inline(always)]
    pub fn pool_lines(&self, Lines(sums, mover): Lines<'_, L>, simd: Simd) -> Lanes<L> {
        let mut total = Lanes::ZERO;
        for [one, other] in sums.as_chunks::<2>().0 {
            let [one, other] = [one.half(mover as usize), other.half(mover as usize)];
            total = simd.saturating_add(total, simd.saturating_add(simd.rectify(one), simd.rectify(other)));
        }
        simd.subtract(total, simd.multiply(simd.rectify(self.bias), Lanes([Cell::LINES as i16; L])))
    }

    /// The vector of a cell that the mover sees as `spot`: its codes, and its lines through their gates.
    #[inline(always)]
    pub fn cell(&self, Lines(sums, mover): Lines<'_, L>, cell: Cell, spot: Spot, simd: Simd) -> Lanes<L> {
        let mut vector = self.codes.sum(spot.code_indices(), simd);
        for (&line, &pair) in cell.lines().iter().zip(&spot.class_pairs()) {
            vector =
                simd.add(vector, simd.gate(simd.rectify(sums[line].half(mover as usize)), self.gates[pair]));
        }
        vector
    }
}
