//! The weights that judge a pattern by what else lies on its lines.

use super::HIDDEN;
use super::head::Layer;
use super::mesh::{LineSums, Mesh};
use super::policy::{DISTANCE_PAIRS, POLICY_ONE};
use super::weights::{LANE_ONE, Lanes};
use crate::game::Cell;
use crate::position::{Spot, Threats, boxed};
use crate::simd::Simd;

/// The head reads the mesh's totals divided by this, which brings them to the size of its other input.
pub const POOL_DIVISOR: i32 = 8;

/// A mesh for the evaluation and one for the policy, with the weights that read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// The evaluation's mesh.
    pub value: Mesh,
    /// The head's weights for the total of that mesh's lines, and for the total of its forcing cells.
    pub inputs: [Layer; 2],
    /// The policy's mesh.
    pub policy: Mesh,
    /// What a move's distances to the last two moves add to its vector.
    pub distances: Box<[Lanes; DISTANCE_PAIRS]>,
    /// What the threat state adds to it.
    pub states: Box<[Lanes; Threats::STATES]>,
}

impl Context {
    /// All weights zero, which changes no score and no move.
    pub fn zero() -> Context {
        Context {
            value: Mesh::zero(),
            inputs: Default::default(),
            policy: Mesh::zero(),
            distances: boxed(Lanes::default()),
            states: boxed(Lanes::default()),
        }
    }

    /// Adds the mesh's share to the head's hidden `units`. `forcing` are the cells where either side
    /// could make a three or a four.
    #[inline(always)]
    pub(super) fn feed(
        &self,
        mut units: [i32; HIDDEN],
        sums: &LineSums,
        forcing: impl Iterator<Item = (Cell, Spot)>,
        simd: Simd,
    ) -> [i32; HIDDEN] {
        const SHIFT: u32 = (POOL_DIVISOR * Mesh::ONE / LANE_ONE).ilog2();
        let mut cells = Lanes::default();
        for (cell, spot) in forcing {
            cells = simd.saturating_add(cells, simd.rectify(self.value.cell(sums, cell, spot, simd)));
        }
        for (layer, total) in self.inputs.iter().zip([self.value.pool_lines(sums, simd), cells]) {
            units = simd.feed(units, layer, std::array::from_fn(|lane| total[lane] >> SHIFT));
        }
        units
    }

    /// The mesh's share of a move's logit, from the cell's `vector`: its even lanes speak for the
    /// move and its odd ones against.
    #[inline(always)]
    pub(super) fn move_logit(&self, vector: Lanes, distances: usize, state: usize, simd: Simd) -> i32 {
        let lanes = simd.rectify(simd.add(simd.add(vector, self.distances[distances]), self.states[state]));
        simd.alternating_sum(lanes) >> (Mesh::ONE / POLICY_ONE).ilog2()
    }
}
