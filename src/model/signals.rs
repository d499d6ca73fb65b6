//! Signals, through which the policy learns which cells a move lies in line with.
//!
//! A line accumulator's line is one sum, wherever on it a cell lies. But the best moves build on, or break up, a forcing
//! move a step or two away. So each cell that has one sends its vector along its eight arms.

use super::line_accumulator::{LineAccumulator, Lines, Site};
use super::rows::vectors;
use super::tables::Table;
use super::weights::Weights;
use crate::game::{Cell, CellSet, Direction, Side};
use crate::position::{Arm, Position, REACH, boxed};
use crate::simd::{Channels, Simd};

/// How far past the board's cells a signal can land.
const MARGIN: usize = REACH * (Cell::STRIDE + 1);

/// The weights of the signals, for one side to move.
pub struct Signals<const L: usize> {
    gates: Box<[Channels<L>; 256]>,
    arms: Box<[Channels<L>; REACH * Arm::SLOTS]>,
}

/// The policy's vectors for the moves of one position.
pub struct Field<const L: usize> {
    /// By cell, with room around the board for the signals that miss it.
    vectors: Box<[Channels<L>; Cell::SLOTS + 2 * MARGIN]>,
    /// The forcing cells, with their vectors before any signal.
    senders: Vec<(Site, Channels<L>)>,
}

impl<const L: usize> Field<L> {
    pub fn new() -> Field<L> {
        Field { vectors: boxed(Channels::ZERO), senders: Vec::new() }
    }

    /// Works out the vectors of `cells`, and gives the max pool of the signals. Other cells' vectors then mean nothing.
    #[inline(always)]
    pub fn fill(
        &mut self,
        (line_accumulator, lines): (&LineAccumulator<L>, &Lines<L>),
        signals: &Signals<L>,
        position: &Position,
        cells: &CellSet,
        simd: Simd,
    ) -> Channels<L> {
        let forcing = position.forcing_cells();
        for cell in (*cells - forcing).iter() {
            self.vectors[MARGIN + cell.index()] =
                line_accumulator.cell(lines, &Site::of(position, cell), simd);
        }
        let mut max_pool = Channels::ZERO;
        self.senders.clear();
        for cell in forcing.iter() {
            let site = Site::of(position, cell);
            let vector = line_accumulator.cell(lines, &site, simd);
            self.vectors[MARGIN + cell.index()] = vector;
            self.senders.push((site, vector));
            max_pool = simd.max(max_pool, vector);
        }
        for (site, vector) in &self.senders {
            signals.send(site, *vector, &mut self.vectors[site.cell.index()..][..=2 * MARGIN], simd);
        }
        max_pool
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> Channels<L> {
        self.vectors[MARGIN + cell.index()]
    }
}

impl<const L: usize> Signals<L> {
    pub fn new(weights: &Weights, mover: Side) -> Signals<L> {
        Signals {
            gates: vectors(weights.rows_for(Table::SignalGates, mover)),
            arms: vectors(weights.rows_for(Table::SignalArms, mover)),
        }
    }

    /// Adds the rectified `vector` of `site` to its arms, through a gate for the line and one for the step.
    /// The site lies in the middle of the vectors `around` it.
    #[inline(always)]
    fn send(&self, site: &Site, vector: Channels<L>, around: &mut [Channels<L>], simd: Simd) {
        let (signal, pairs) = (simd.rectify(vector), site.spot.class_pairs());
        for (direction, step) in Direction::ALL.map(Direction::index_step).into_iter().enumerate() {
            let along = simd.gate(signal, self.gates[pairs[direction]]);
            for (arm, step) in site.n_tuples[direction].arms().into_iter().zip([-step, step]) {
                for nth in 0..REACH {
                    let sum = &mut around[(MARGIN as i32 + (nth as i32 + 1) * step) as usize];
                    *sum = simd.add(*sum, simd.gate(along, self.arms[arm.step_index(nth)]));
                }
            }
        }
    }
}
