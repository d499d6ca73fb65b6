//! The policy's context in floats, forwards and backwards.

use super::gradient::Pass;
use super::vector::Vector;
use crate::model::Table;
use crate::simd::Simd;

/// For each part of a context, the table that reads the threat state and the one that reads the peak.
const TABLES: [[Table; 2]; 2] =
    [[Table::PolicyStates, Table::PeakShift], [Table::PolicyOutput, Table::PeakOutput]];

/// How the vectors of one sample's moves become logits, or the loss's slopes in that.
#[derive(Clone, Copy)]
pub struct Context<const L: usize> {
    /// Added to each vector before it is rectified.
    pub shift: Vector<L>,
    /// Each lane's share of the logit.
    pub output: Vector<L>,
}

impl<const L: usize> Context<L> {
    pub const ZERO: Context<L> = Context { shift: Vector::ZERO, output: Vector::ZERO };

    #[inline(always)]
    pub fn of(pass: &Pass<'_, L>, state: usize, peak: Vector<L>, simd: Simd) -> Context<L> {
        let mut parts = [Vector::ZERO, Vector(std::array::from_fn(|lane| [1.0, -1.0][lane % 2]))];
        for (part, [by_state, by_peak]) in parts.iter_mut().zip(TABLES) {
            *part += pass.weight(by_state, state);
            for (lane, value) in part.0.iter_mut().enumerate() {
                *value += simd.sum((pass.weight(by_peak, lane) * peak).0);
            }
        }
        Context { shift: parts[0], output: parts[1] }
    }

    /// Passes these slopes back, and gives the one in the `peak`.
    #[inline(always)]
    pub fn backward(self, pass: &mut Pass<'_, L>, state: usize, peak: Vector<L>) -> Vector<L> {
        let mut in_peak = Vector::ZERO;
        for (slopes, [by_state, by_peak]) in [self.shift, self.output].into_iter().zip(TABLES) {
            *pass.slope(by_state, state) += slopes;
            for (lane, &slope) in slopes.0.iter().enumerate() {
                in_peak += pass.weight(by_peak, lane) * slope;
                *pass.slope(by_peak, lane) += peak * slope;
            }
        }
        in_peak
    }
}
