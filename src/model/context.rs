//! What the whole position says about each of its moves.
//!
//! A move's own vector knows only its lines. But a good three is a poor move while a better attack waits
//! elsewhere, so the threat state and the max pool of the forcing cells change how every vector is read.

use super::rows::vectors;
use super::tables::{HEAD_ONE, LINE_ONE, POLICY_ONE, Table, VALUE_ONE};
use super::weights::Weights;
use crate::game::Side;
use crate::position::Threats;
use crate::simd::{Channels, Layer, Simd};

/// The weights that give a [`Context`], for one side to move.
pub struct Contexts<const L: usize> {
    state_shifts: Box<[Channels<L>; Threats::STATES]>,
    state_outputs: Box<[Channels<L>; Threats::STATES]>,
    max_pool_shift: Layer<L>,
    max_pool_output: Layer<L>,
}

/// How the vectors of one position's moves become logits.
#[derive(Clone, Copy)]
pub struct Context<const L: usize> {
    /// Added to each vector before it is rectified.
    shift: Channels<L>,
    /// Each channel's share of the logit.
    output: Channels<L>,
}

impl<const L: usize> Contexts<L> {
    pub fn new(weights: &Weights, mover: Side) -> Contexts<L> {
        let rows = |table| weights.rows_for(table, mover);
        let layer = |table| Layer::of(&rows(table).flatten().copied().collect::<Vec<i32>>());
        let signs = Channels(std::array::from_fn(|channel| [HEAD_ONE, -HEAD_ONE][channel % 2] as i16));
        let mut state_outputs: Box<[_; _]> = vectors(rows(Table::PolicyOutput));
        state_outputs.iter_mut().for_each(|output| *output = Simd::Portable.add(*output, signs));
        Contexts {
            state_shifts: vectors(rows(Table::PolicyStates)),
            state_outputs,
            max_pool_shift: layer(Table::MaxPoolShift),
            max_pool_output: layer(Table::MaxPoolOutput),
        }
    }

    /// That of a position in this threat `state`, whose forcing cells have this `max pool`.
    #[inline(always)]
    pub fn of(&self, state: usize, max_pool: Channels<L>, simd: Simd) -> Context<L> {
        let shift = Channels::narrowed(
            simd.feed([0; L], &self.max_pool_shift, max_pool),
            VALUE_ONE * HEAD_ONE / LINE_ONE,
        );
        let output = Channels::narrowed(simd.feed([0; L], &self.max_pool_output, max_pool), VALUE_ONE);
        Context {
            shift: simd.add(self.state_shifts[state], shift),
            output: simd.add(self.state_outputs[state], output),
        }
    }
}

impl<const L: usize> Context<L> {
    /// What a move's `vector` adds to its logit.
    #[inline(always)]
    pub fn share(&self, vector: Channels<L>, simd: Simd) -> i32 {
        let channels = simd.rectify(simd.add(vector, self.shift));
        simd.dot(channels, self.output) >> (LINE_ONE * HEAD_ONE / POLICY_ONE).ilog2()
    }
}
