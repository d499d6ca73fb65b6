//! The policy's signals in floats, forwards and backwards.

use super::gradient::Pass;
use super::line_accumulator::{Lines, Sum};
use super::links::Link;
use super::max_pool::{MaxPool, MaxPoolGradient};
use super::rivals::MOST_WEIGHED;
use super::samples::CellRows;
use super::vector::Vector;
use crate::model::Table;
use crate::model::tables::{LineTables, Net};

const TABLES: LineTables = Net::Policy.line_tables();

/// The signals of one sample at a time.
pub struct Signals<const L: usize> {
    /// Each forcing cell's rectified vector.
    senders: Vec<Vector<L>>,
    /// The same through each of its lines' gates.
    beams: Vec<Sum<L>>,
}

impl<const L: usize> Signals<L> {
    /// With room for so many forcing cells.
    #[inline(always)]
    pub fn new(senders: usize) -> Signals<L> {
        Signals { senders: vec![Vector::ZERO; senders], beams: vec![Sum::new(Vector::ZERO); 4 * senders] }
    }

    /// Adds the signals to the moves' `vectors`, and gives their max pool.
    #[inline(always)]
    pub fn forward(
        &mut self,
        pass: &Pass<'_, L>,
        lines: &Lines<L>,
        (forcing, links): (&[CellRows], &[Link]),
        vectors: &mut [Vector<L>; MOST_WEIGHED],
    ) -> MaxPool<L> {
        let mut max_pool = MaxPool::NONE;
        let gates = pass.weights::<256>(Table::SignalGates);
        for ((cell, signal), beams) in
            forcing.iter().zip(&mut self.senders).zip(self.beams.as_chunks_mut::<4>().0)
        {
            *signal = lines.cell(pass, TABLES, cell).rectified();
            max_pool.raise(*signal);
            for (beam, gate) in beams.iter_mut().zip(cell.gates) {
                *beam = Sum::new(*signal * gates[usize::from(gate)]);
            }
        }
        for &Link { beam, row, target } in links {
            vectors[usize::from(target)] +=
                self.beams[usize::from(beam)].value * pass.weight(Table::SignalArms, row);
        }
        max_pool
    }

    /// Passes back the loss's `gradients` in the vectors of the moves that have a bit in `learning`, and in the max pool.
    #[inline(always)]
    pub fn backward(
        &mut self,
        pass: &mut Pass<'_, L>,
        lines: &mut Lines<L>,
        (forcing, links): (&[CellRows], &[Link]),
        (learning, gradients): (u64, &[Vector<L>; MOST_WEIGHED]),
        mut by_max_pool: MaxPoolGradient<L>,
    ) {
        for &Link { beam, row, target } in links {
            if learning >> target & 1 == 1 {
                let (beam, gradient) = (&mut self.beams[usize::from(beam)], gradients[usize::from(target)]);
                beam.gradients += gradient * pass.weight(Table::SignalArms, row);
                *pass.gradient(Table::SignalArms, row) += gradient * beam.value;
            }
        }
        pass.touch(Table::SignalGates, 256);
        for ((cell, &signal), beams) in forcing.iter().zip(&self.senders).zip(self.beams.as_chunks::<4>().0) {
            let mut by_signal = by_max_pool.take(signal);
            let (gates, by_gates) =
                (pass.weights::<256>(Table::SignalGates), pass.gradients::<256>(Table::SignalGates));
            for (&gate, beam) in cell.gates.iter().zip(beams) {
                by_signal += beam.gradients * gates[usize::from(gate)];
                by_gates[usize::from(gate)] += beam.gradients * signal;
            }
            lines.learn_cell(pass, TABLES, cell, by_signal.where_positive(signal));
        }
    }
}
