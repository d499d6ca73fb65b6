//! The policy's context in floats, forwards and backwards.

use super::gradient::Pass;
use super::vector::Vector;
use crate::model::Table;
use crate::simd::Simd;

/// For each part of a context, the table that reads the threat state and the one that reads the max pool.
const TABLES: [[Table; 2]; 2] =
    [[Table::PolicyStates, Table::MaxPoolShift], [Table::PolicyOutput, Table::MaxPoolOutput]];

/// How the vectors of one sample's moves become logits, or the loss's gradients in that.
#[derive(Clone, Copy)]
pub struct Context<const L: usize> {
    /// Added to each vector before it is rectified.
    pub shift: Vector<L>,
    /// Each channel's share of the logit.
    pub output: Vector<L>,
}

impl<const L: usize> Context<L> {
    pub const ZERO: Context<L> = Context { shift: Vector::ZERO, output: Vector::ZERO };

    #[inline(always)]
    pub fn of(pass: &Pass<'_, L>, state: usize, max_pool: Vector<L>, simd: Simd) -> Context<L> {
        let mut parts = [Vector::ZERO, Vector(std::array::from_fn(|channel| [1.0, -1.0][channel % 2]))];
        for (part, [by_state, by_max_pool]) in parts.iter_mut().zip(TABLES) {
            *part += pass.weight(by_state, state);
            for (channel, value) in part.0.iter_mut().enumerate() {
                *value += simd.sum((pass.weight(by_max_pool, channel) * max_pool).0);
            }
        }
        Context { shift: parts[0], output: parts[1] }
    }

    /// Passes these gradients back, and gives the one in the `max pool`.
    #[inline(always)]
    pub fn backward(self, pass: &mut Pass<'_, L>, state: usize, max_pool: Vector<L>) -> Vector<L> {
        let mut in_max_pool = Vector::ZERO;
        for (gradients, [by_state, by_max_pool]) in [self.shift, self.output].into_iter().zip(TABLES) {
            *pass.gradient(by_state, state) += gradients;
            for (channel, &gradient) in gradients.0.iter().enumerate() {
                in_max_pool += pass.weight(by_max_pool, channel) * gradient;
                *pass.gradient(by_max_pool, channel) += max_pool * gradient;
            }
        }
        in_max_pool
    }
}
