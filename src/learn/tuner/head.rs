//! The evaluation's hidden units in floats, forwards and backwards.

use super::gradient::Pass;
use super::vector::{Vector, ones};
use crate::model::Table;
use crate::model::tables::{HIDDEN, UNITS_IN_ROW};
use crate::simd::Simd;

/// The head's inputs, or the loss's gradients in them.
pub type Inputs<const L: usize> = [Vector<L>; Table::HEAD.len()];

/// The head of one sample.
pub struct Head<const L: usize> {
    pub inputs: Inputs<L>,
    state: usize,
    /// Before they are rectified.
    units: [f32; HIDDEN],
}

impl<const L: usize> Head<L> {
    #[inline(always)]
    pub fn new(state: usize) -> Head<L> {
        Head { inputs: [Vector::ZERO; _], state, units: [0.0; _] }
    }

    /// Its share of the logit.
    #[inline(always)]
    pub fn forward(&mut self, pass: &Pass<'_, L>, simd: Simd) -> f32 {
        let mut logit = 0.0;
        for unit in 0..HIDDEN {
            let (mut products, (row, channel)) = (pass.weight(Table::HeadBias, unit), self.place(unit));
            for (&table, &input) in Table::HEAD.iter().zip(&self.inputs) {
                products += pass.weight(table, unit) * input;
            }
            self.units[unit] = simd.sum(products.0) + pass.weight_at(Table::StateBias, row, channel);
            logit += self.units[unit].max(0.0) * self.output(pass, unit);
        }
        logit
    }

    /// Passes back the loss's `gradient` in that share.
    #[inline(always)]
    pub fn backward(&self, pass: &mut Pass<'_, L>, gradient: f32) -> Inputs<L> {
        let mut by_input = [Vector::ZERO; _];
        for unit in ones((0..HIDDEN).fold(0, |bits, unit| bits | u64::from(self.units[unit] > 0.0) << unit)) {
            let (by_unit, by_output) = (gradient * self.output(pass, unit), gradient * self.units[unit]);
            let (row, channel) = self.place(unit);
            pass.gradient(Table::HeadOutput, unit).0[0] += by_output;
            pass.gradient(Table::StateOutput, row).0[channel] += by_output;
            pass.gradient(Table::HeadBias, unit).0[0] += by_unit;
            pass.gradient(Table::StateBias, row).0[channel] += by_unit;
            for (nth, table) in Table::HEAD.into_iter().enumerate() {
                by_input[nth] += pass.weight(table, unit) * by_unit;
                *pass.gradient(table, unit) += self.inputs[nth] * by_unit;
            }
        }
        by_input
    }

    #[inline(always)]
    fn output(&self, pass: &Pass<'_, L>, unit: usize) -> f32 {
        let (row, channel) = self.place(unit);
        pass.weight_at(Table::HeadOutput, unit, 0) + pass.weight_at(Table::StateOutput, row, channel)
    }

    /// The row and channel of `unit` in the tables by threat state.
    #[inline(always)]
    fn place(&self, unit: usize) -> (usize, usize) {
        ((self.state * HIDDEN + unit) / UNITS_IN_ROW, unit % UNITS_IN_ROW)
    }
}
