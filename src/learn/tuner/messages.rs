//! The forcing cells' vectors and the messages between them in floats, forwards and backwards.

use std::hint::black_box;

use super::gradient::Pass;
use super::line_accumulator::{Lines, Sum};
use super::samples::CellRows;
use super::vector::Vector;
use crate::model::neighbours::Neighbours;
use crate::model::tables::{LineTables, Net, Table};

const TABLES: LineTables = Net::Value.line_tables();

/// The forcing cells of one sample at a time.
pub struct ForcingCells<const L: usize> {
    /// Each cell's vector with its neighbours' messages. Whatever reads one sets its gradient.
    pub vectors: Vec<Sum<L>>,
    /// Without them, and rectified.
    own: Vec<Vector<L>>,
    sent: Vec<Sum<L>>,
    /// The layer by the channel that it gives, and by the one that it reads. With both, no pass sums across a vector.
    by_output: Box<[Vector<L>; L]>,
    by_input: Box<[Vector<L>; L]>,
}

impl<const L: usize> ForcingCells<L> {
    /// With room for so many `cells`.
    #[inline(always)]
    pub fn new(pass: &Pass<'_, L>, cells: usize) -> ForcingCells<L> {
        let by_output = if pass.has_layers { *pass.weights(Table::MessageLayer) } else { [Vector::ZERO; L] };
        let column = |input: usize| Vector(std::array::from_fn(|output| by_output[output].0[input]));
        ForcingCells {
            vectors: vec![Sum::new(Vector::ZERO); cells],
            own: vec![Vector::ZERO; cells],
            sent: vec![Sum::new(Vector::ZERO); cells],
            by_input: Box::new(std::array::from_fn(column)),
            by_output: Box::new(by_output),
        }
    }

    /// Works out the vectors of `cells`.
    #[inline(always)]
    pub fn forward(
        &mut self,
        pass: &Pass<'_, L>,
        lines: &Lines<L>,
        (cells, neighbours): (&[CellRows], &[Neighbours]),
    ) {
        let (vectors, sent, bias) =
            (&mut self.vectors[..], &mut self.sent[..], pass.weight(Table::MessageBias, 0_u8));
        for (place, cell) in cells.iter().enumerate() {
            let vector = lines.cell(pass, TABLES, cell);
            (vectors[place], self.own[place]) = (Sum::new(vector), vector.rectified());
            sent[place] = Sum::new(bias + product(&self.by_input, &self.own[place]));
        }
        for &Neighbours { places, arrangements, bearings } in neighbours {
            for (own, other) in [(0, 1), (1, 0)] {
                let gate = pass.weight(Table::Arrangements, arrangements[own])
                    + pass.weight(Table::Bearings, bearings[own]);
                vectors[usize::from(places[own])].value += sent[usize::from(places[other])].value * gate;
            }
        }
    }

    /// Passes their gradients back.
    #[inline(always)]
    pub fn backward(
        &mut self,
        pass: &mut Pass<'_, L>,
        lines: &mut Lines<L>,
        (cells, neighbours): (&[CellRows], &[Neighbours]),
    ) {
        let (vectors, sent) = (&self.vectors[..], &mut self.sent[..]);
        for &Neighbours { places, arrangements, bearings } in neighbours {
            for (own, other) in [(0, 1), (1, 0)] {
                let gate = pass.weight(Table::Arrangements, arrangements[own])
                    + pass.weight(Table::Bearings, bearings[own]);
                let (gradient, message) =
                    (vectors[usize::from(places[own])].gradients, &mut sent[usize::from(places[other])]);
                let by_gate = gradient * message.value;
                message.gradients += gradient * gate;
                *pass.gradient(Table::Arrangements, arrangements[own]) += by_gate;
                *pass.gradient(Table::Bearings, bearings[own]) += by_gate;
            }
        }
        let mut by_bias = Vector::ZERO;
        for (place, cell) in cells.iter().enumerate() {
            let through = product(&self.by_output, &sent[place].gradients).where_positive(self.own[place]);
            lines.learn_cell(pass, TABLES, cell, vectors[place].gradients + through);
            by_bias += sent[place].gradients;
        }
        *pass.gradient(Table::MessageBias, 0_u8) += by_bias;
        pass.touch(Table::MessageLayer, L);
        // Four rows at a time stay in registers while the cells go by.
        for (first, rows) in
            (0..).step_by(4).zip(pass.gradients::<L>(Table::MessageLayer).as_chunks_mut::<4>().0)
        {
            let [mut a, mut b, mut c, mut d] = *rows;
            for (&own, message) in self.own.iter().zip(&sent[..cells.len()]) {
                let by = &black_box(message).gradients.0[first..first + 4];
                (a, b, c, d) = (a + own * by[0], b + own * by[1], c + own * by[2], d + own * by[3]);
            }
            *rows = [a, b, c, d];
        }
    }
}

/// The sum of `rows`, each times its channel of `shares`.
#[inline(always)]
fn product<const L: usize>(rows: &[Vector<L>; L], shares: &Vector<L>) -> Vector<L> {
    // From memory, a channel is spread over a register by the load itself.
    let (shares, mut sum) = (black_box(shares).0.as_chunks::<4>().0, Vector::ZERO);
    for (&[a, b, c, d], by) in rows.as_chunks::<4>().0.iter().zip(shares) {
        sum += (a * by[0] + b * by[1]) + (c * by[2] + d * by[3]);
    }
    sum
}
