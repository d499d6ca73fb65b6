//! Sums over the board in floats, forwards and backwards, as a sequence goes on.
//!
//! The sums are kept incrementally, as in the engine, and so is the gradient: each sum keeps a running
//! total of its gradients, and a weight gets the difference between that total when it goes and when it came.

use super::gradient::{Pass, Tallies};
use super::samples::{CellRows, CrossingChange};
use super::vector::Vector;
use crate::game::Cell;
use crate::model::tables::LineTables;

/// A sum of weights.
#[derive(Clone, Copy)]
pub struct Sum<const L: usize> {
    pub value: Vector<L>,
    /// The total of the loss's gradients in that value, over the sequence so far.
    pub gradients: Vector<L>,
}

impl<const L: usize> Sum<L> {
    #[inline(always)]
    pub fn new(value: Vector<L>) -> Sum<L> {
        Sum { value, gradients: Vector::ZERO }
    }
}

/// The lines of one line accumulator, with room for any byte as a line's number.
pub struct Lines<const L: usize>([Sum<L>; 256]);

impl<const L: usize> Lines<L> {
    /// Those of the empty board.
    #[inline(always)]
    pub fn new(pass: &Pass<'_, L>, tables: LineTables) -> Lines<L> {
        Lines([Sum::new(if pass.has_layers { pass.weight(tables.bias, 0_u8) } else { Vector::ZERO }); _])
    }

    #[inline(always)]
    pub fn all(&self) -> &[Sum<L>] {
        &self.0[..Cell::LINES]
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [Sum<L>] {
        &mut self.0[..Cell::LINES]
    }

    /// Makes some `changes` of crossings.
    #[inline(always)]
    pub fn advance(&mut self, pass: &mut Pass<'_, L>, tables: LineTables, changes: &[CrossingChange]) {
        if !pass.has_layers {
            return;
        }
        let weights = pass.weights::<512>(tables.crossings);
        if pass.learns {
            let (tallies, (fours, rest)) = (pass.tallies(), changes.as_chunks::<4>());
            for four in fours {
                self.learn_changes(four, weights, tallies);
            }
            self.learn_changes(rest, weights, tallies);
        } else {
            for change in changes {
                let [goes, comes] = change.rows();
                self.0[change.line()].value += weights[comes] - weights[goes];
            }
        }
    }

    /// Completes the gradient, once the board is empty again.
    #[inline(always)]
    pub fn finish(&self, pass: &mut Pass<'_, L>, tables: LineTables) {
        if pass.has_layers && pass.learns {
            pass.settle(tables.crossings);
            pass.touch(tables.gates, 256);
            // The bias was in every line all along.
            let mut gradients = Vector::ZERO;
            for line in self.all() {
                gradients += line.gradients;
            }
            *pass.gradient(tables.bias, 0_u8) += gradients;
        }
    }

    /// Makes up to four `changes`, and enters each in its own part of the `tallies`.
    #[inline(always)]
    fn learn_changes(
        &mut self,
        changes: &[CrossingChange],
        weights: &[Vector<L>; 512],
        tallies: &mut Tallies<L>,
    ) {
        for (change, part) in changes.iter().zip(0..4) {
            let (line, [goes, comes]) = (&mut self.0[change.line()], change.rows());
            let gradients = line.gradients;
            line.value += weights[comes] - weights[goes];
            tallies[goes][part] += gradients;
            tallies[comes][part] -= gradients;
        }
    }

    /// A cell's vector: its codes, its n-tuples, and its rectified lines through their gates.
    #[inline(always)]
    pub fn cell(&self, pass: &Pass<'_, L>, tables: LineTables, cell: &CellRows) -> Vector<L> {
        let (gates, [a, b, c, d]) = (pass.weights::<256>(tables.gates), cell.n_tuples);
        let codes = pass.weight(tables.codes, cell.codes[0]) + pass.weight(tables.codes, cell.codes[1]);
        let n_tuples = (pass.weight(tables.n_tuples, a) + pass.weight(tables.n_tuples, b))
            + (pass.weight(tables.n_tuples, c) + pass.weight(tables.n_tuples, d));
        // Written out, since the compiler keeps a loop's sum in memory.
        let lines = (self.gated(gates, cell, 0) + self.gated(gates, cell, 1))
            + (self.gated(gates, cell, 2) + self.gated(gates, cell, 3));
        codes + n_tuples + lines
    }

    #[inline(always)]
    fn gated(&self, gates: &[Vector<L>; 256], cell: &CellRows, direction: usize) -> Vector<L> {
        self.0[usize::from(cell.lines[direction])].value.rectified()
            * gates[usize::from(cell.gates[direction])]
    }

    /// Passes the loss's `gradient` in that vector back.
    #[inline(always)]
    pub fn learn_cell(
        &mut self,
        pass: &mut Pass<'_, L>,
        tables: LineTables,
        cell: &CellRows,
        gradient: Vector<L>,
    ) {
        for n_tuple in cell.n_tuples {
            *pass.gradient(tables.n_tuples, n_tuple) += gradient;
        }
        for &code in &cell.codes {
            *pass.gradient(tables.codes, code) += gradient;
        }
        let (gates, by_gates) = (pass.weights::<256>(tables.gates), pass.gradients::<256>(tables.gates));
        for direction in 0..4 {
            let (line, gate) =
                (&mut self.0[usize::from(cell.lines[direction])], usize::from(cell.gates[direction]));
            let through = gradient.where_positive(line.value);
            by_gates[gate] += through * line.value;
            line.gradients += through * gates[gate];
        }
    }
}
