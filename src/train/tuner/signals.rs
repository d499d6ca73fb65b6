//! The policy's signals in floats, forwards and backwards.
//!
//! The engine sends every signal, in straight code. A sample weighs only some of its moves, so the tuner lists
//! the signals that reach those, and follows the list.

use super::gradient::Pass;
use super::mesh::{Lines, Sum};
use super::samples::{CellRows, MAX_MOVES};
use super::vector::{Vector, ones};
use crate::game::{Cell, Direction};
use crate::model::Table;
use crate::model::tables::{MeshTables, Net};
use crate::position::{REACH, boxed};

const MESH: MeshTables = Net::Policy.mesh();

/// One signal that reaches one of a sample's moves.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Four times the sender's place among the forcing cells, plus the direction.
    beam: u16,
    /// In [`Table::SignalArms`].
    row: u16,
    /// The move's place among the sample's.
    target: u8,
}

/// Finds the links of samples.
pub struct Linker {
    targets: Box<[u8; Cell::SLOTS]>,
    links: Vec<Link>,
}

impl Linker {
    pub fn new() -> Linker {
        Linker { targets: boxed(0), links: Vec::new() }
    }

    /// Those from the `forcing` cells to `moves`.
    #[inline(always)]
    pub fn link(&mut self, forcing: &[CellRows], moves: &[CellRows]) -> &[Link] {
        /// A strip's cells, less the one in the middle.
        const ARMS: u64 = ((1 << (2 * REACH + 1)) - 1) ^ (1 << REACH);
        let mut on_line = [0_u32; Cell::LINES];
        for (rows, target) in moves.iter().zip(0..) {
            self.targets[rows.cell.index()] = target;
            rows.cell
                .places()
                .into_iter()
                .for_each(|(line, place)| on_line[line] |= 1 << (place + REACH as u32));
        }
        self.links.clear();
        for (sender, rows) in forcing.iter().enumerate() {
            let places = rows.cell.places();
            let reached = places
                .iter()
                .rfold(0, |bits, &(line, place)| bits << 16 | u64::from(on_line[line] >> place) & ARMS);
            self.links.extend(ones(reached).map(|bit| {
                let (direction, steps) = (bit / 16, (bit % 16) as i32 - REACH as i32);
                let arm = rows.strips[direction].arms()[usize::from(steps > 0)];
                Link {
                    beam: (4 * sender + direction) as u16,
                    row: (REACH * arm.index()) as u16 + steps.unsigned_abs() as u16 - 1,
                    target: self.targets[rows.cell.along(Direction::ALL[direction], steps).index()],
                }
            }));
        }
        &self.links
    }
}

/// The signals of one sample at a time.
#[derive(Default)]
pub struct Signals<const L: usize> {
    /// Each forcing cell's rectified vector.
    senders: Vec<Vector<L>>,
    /// The same through each of its lines' gates.
    beams: Vec<Sum<L>>,
}

impl<const L: usize> Signals<L> {
    /// Adds the signals to the moves' `vectors`.
    #[inline(always)]
    pub fn forward(
        &mut self,
        pass: &Pass<'_, L>,
        lines: &Lines<L>,
        (forcing, links): (&[CellRows], &[Link]),
        vectors: &mut [Vector<L>; MAX_MOVES],
    ) {
        self.senders.clear();
        self.beams.clear();
        for cell in forcing {
            let signal = lines.cell(pass, MESH, cell).rectified();
            self.senders.push(signal);
            for gate in cell.gates {
                self.beams.push(Sum::new(signal * pass.weight(Table::SignalGates, gate)));
            }
        }
        for &Link { beam, row, target } in links {
            vectors[usize::from(target)] +=
                self.beams[usize::from(beam)].value * pass.weight(Table::SignalArms, row);
        }
    }

    /// Passes back the loss's `slopes` in the vectors of the moves that have a bit in `learning`.
    #[inline(always)]
    pub fn backward(
        &mut self,
        pass: &mut Pass<'_, L>,
        lines: &mut Lines<L>,
        (forcing, links): (&[CellRows], &[Link]),
        (learning, slopes): (u64, &[Vector<L>; MAX_MOVES]),
    ) {
        for &Link { beam, row, target } in links {
            if learning >> target & 1 == 1 {
                let (beam, slope) = (&mut self.beams[usize::from(beam)], slopes[usize::from(target)]);
                beam.slopes += slope * pass.weight(Table::SignalArms, row);
                *pass.slope(Table::SignalArms, row) += slope * beam.value;
            }
        }
        for ((cell, &signal), beams) in forcing.iter().zip(&self.senders).zip(self.beams.as_chunks::<4>().0) {
            let mut by_signal = Vector::ZERO;
            for (&gate, beam) in cell.gates.iter().zip(beams) {
                by_signal += beam.slopes * pass.weight(Table::SignalGates, gate);
                *pass.slope(Table::SignalGates, gate) += beam.slopes * signal;
            }
            lines.learn_cell(pass, MESH, cell, by_signal.where_positive(signal));
        }
    }
}
