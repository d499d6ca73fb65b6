//! The evaluation's hidden units.

use super::tables::{HEAD_ONE, HIDDEN, Table};
use super::weights::Weights;
use crate::game::Side;
use crate::position::{Threats, boxed};
use crate::simd::{Aligned, Channels, Layer, Simd};

/// The head's weights for one side to move.
pub struct Head {
    layers: [Layer<HIDDEN>; Table::HEAD.len()],
    /// By threat state, each unit's bias and then its share of the score.
    units: Box<[Aligned<[[i32; HIDDEN]; 2]>; Threats::STATES]>,
}

impl Head {
    pub fn new(weights: &Weights, mover: Side) -> Head {
        let values = |table| weights.rows_for(table, mover).flatten().copied().collect::<Vec<i32>>();
        let [bias, output, state_bias, state_output] =
            [Table::HeadBias, Table::HeadOutput, Table::StateBias, Table::StateOutput].map(values);
        let mut units: Box<[_; Threats::STATES]> = boxed(Aligned([[0; HIDDEN]; 2]));
        for (Aligned(units), first) in units.iter_mut().zip((0..).step_by(HIDDEN)) {
            *units = [
                std::array::from_fn(|unit| bias[unit].wrapping_add(state_bias[first + unit] * HEAD_ONE)),
                std::array::from_fn(|unit| output[unit] + state_output[first + unit]),
            ];
        }
        Head { layers: Table::HEAD.map(|table| Layer::of(&values(table))), units }
    }

    /// What it adds to the score in this threat `state`. That and its `inputs` are scaled as the sum of the patterns.
    #[inline(always)]
    pub fn share<const L: usize>(
        &self,
        inputs: [Channels<L>; Table::HEAD.len()],
        state: usize,
        simd: Simd,
    ) -> i32 {
        let [mut units, output] = self.units[state].0;
        for (layer, input) in self.layers.iter().zip(inputs) {
            units = simd.feed(units, layer, input);
        }
        let share = |(&unit, &weight): (&i32, &i32)| (unit.max(0) >> HEAD_ONE.ilog2()).wrapping_mul(weight);
        units.iter().zip(&output).map(share).fold(0, i32::wrapping_add) >> HEAD_ONE.ilog2()
    }
}
