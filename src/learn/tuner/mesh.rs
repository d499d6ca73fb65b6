//! Sums over the board in floats, forwards and backwards, as a sequence goes on.
//!
//! The sums are kept incrementally, as in the engine, and so is the gradient: each sum keeps a running
//! total of its slopes, and a weight gets the difference between that total when it goes and when it came.

use super::gradient::Pass;
use super::samples::{CellRows, Sequence};
use super::vector::Vector;
use crate::game::Cell;
use crate::model::tables::MeshTables;

/// A sum of weights.
#[derive(Clone, Copy)]
pub struct Sum<const L: usize> {
    pub value: Vector<L>,
    /// The total of the loss's slopes in that value, over the sequence so far.
    pub slopes: Vector<L>,
}

impl<const L: usize> Sum<L> {
    #[inline(always)]
    pub fn new(value: Vector<L>) -> Sum<L> {
        Sum { value, slopes: Vector::ZERO }
    }
}

/// The lines of one mesh.
pub struct Lines<const L: usize>(pub [Sum<L>; Cell::LINES]);

impl<const L: usize> Lines<L> {
    /// Those of the empty board.
    #[inline(always)]
    pub fn new(pass: &Pass<'_, L>, tables: MeshTables) -> Lines<L> {
        Lines([Sum::new(if pass.has_layers { pass.weight(tables.bias, 0_u8) } else { Vector::ZERO }); _])
    }

    /// Moves on to sample `at` of `sequence`. One past the last, that completes the gradient.
    #[inline(always)]
    pub fn advance(&mut self, pass: &mut Pass<'_, L>, tables: MeshTables, sequence: &Sequence, at: usize) {
        if !pass.has_layers {
            return;
        }
        let changes = sequence.crossings.of(at);
        let row = |crossing: u8, role: u8| 2 * usize::from(crossing) + usize::from(role & 1);
        if at < sequence.samples.len() {
            let weights = pass.weights::<512>(tables.crossings);
            for &[line, role, goes, comes] in changes {
                self.0[usize::from(line)].value += weights[row(comes, role)] - weights[row(goes, role)];
            }
        }
        if pass.learns && at > 0 {
            let gradient = pass.slopes::<512>(tables.crossings);
            for &[line, role, goes, comes] in changes {
                let slopes = self.0[usize::from(line)].slopes;
                gradient[row(goes, role)] += slopes;
                gradient[row(comes, role)] -= slopes;
            }
        }
        if pass.learns && at == sequence.samples.len() {
            // The bias was in every line all along.
            let mut slopes = Vector::ZERO;
            for line in &self.0 {
                slopes += line.slopes;
            }
            *pass.slope(tables.bias, 0_u8) += slopes;
        }
    }

    /// A cell's vector: its codes, its strips, and its rectified lines through their gates.
    #[inline(always)]
    pub fn cell(&self, pass: &Pass<'_, L>, tables: MeshTables, cell: &CellRows) -> Vector<L> {
        let mut vector = pass.weight(tables.codes, cell.codes[0]) + pass.weight(tables.codes, cell.codes[1]);
        for strip in cell.strips {
            vector += pass.weight(tables.strips, strip.index());
        }
        for (&line, &gate) in cell.lines.iter().zip(&cell.gates) {
            vector += self.0[usize::from(line)].value.rectified() * pass.weight(tables.gates, gate);
        }
        vector
    }

    /// Passes the loss's `slope` in that vector back.
    #[inline(always)]
    pub fn learn_cell(
        &mut self,
        pass: &mut Pass<'_, L>,
        tables: MeshTables,
        cell: &CellRows,
        slope: Vector<L>,
    ) {
        for strip in cell.strips {
            *pass.slope(tables.strips, strip.index()) += slope;
        }
        for &code in &cell.codes {
            *pass.slope(tables.codes, code) += slope;
        }
        for (&line, &gate) in cell.lines.iter().zip(&cell.gates) {
            let line = &mut self.0[usize::from(line)];
            let through = slope.where_positive(line.value);
            line.slopes += through * pass.weight(tables.gates, gate);
            *pass.slope(tables.gates, gate) += through * line.value;
        }
    }
}
