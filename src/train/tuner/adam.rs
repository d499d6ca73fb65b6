//! Adam, for sparse gradients: a parameter that a batch does not touch does not move.

use rayon::prelude::*;

use super::gradient::Gradient;
use super::layout::*;
use super::maths::{Block, ones};
use super::model::Model;
use crate::model::mesh::CLASS_PAIRS;
use crate::model::weights::LANES;
use crate::position::Code;
use crate::simd::Simd;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.995;
/// Gradients are sums over a batch. Below this size they move a parameter less than in full, which
/// keeps one sighting of a rare pattern from counting as much as a thousand of a common one.
const FLOOR: f32 = 0.1;
/// No parameter is pushed further than this from zero, in logits.
const BOUND: f32 = 8.0;
/// A gate is a fraction, and a mesh's bias must fit its integers when all the lines are added up.
const FRACTION_BOUND: f32 = 0.98;
/// Blocks that one thread updates at a time.
const STRETCH: usize = 512;

/// The policy's logits lie further apart than the evaluation's: alone, and when a mesh shares the work.
const POLICY_PACES: [f32; 2] = [4.0, 1.5];
/// For codes and for crossings. The head reads only a fraction of its mesh, so that one takes longer steps.
const MESH_PACES: [(MeshAt, [f32; 2]); 2] = [(VALUE, [6.0, 10.0]), (POLICY, [1.2, 2.0])];
/// For the gates, and what else goes into a move's vector.
const CONTEXT_PACE: f32 = 4.0;
/// For the head and the threat states.
const HEAD_PACE: f32 = 1.5;

/// What Adam remembers of one block's gradients.
#[derive(Clone, Copy)]
pub struct Moments {
    mean: Block,
    square: Block,
    /// The weight that the two averages have gathered so far, which corrects their start at zero.
    gathered: [f32; 2],
}

impl Moments {
    pub const NEW: Moments = Moments { mean: Block::ZERO, square: Block::ZERO, gathered: [0.0; 2] };

    /// Takes in a gradient, and gives the way down for a rate of 1.
    #[inline(always)]
    pub fn direction(&mut self, gradient: &Block) -> Block {
        let mix = |old: f32, new: f32, decay: f32| old * decay + new * (1.0 - decay);
        self.gathered = [mix(self.gathered[0], 1.0, MEAN_DECAY), mix(self.gathered[1], 1.0, SQUARE_DECAY)];
        let [by_mean, by_square] = [1.0 / self.gathered[0], 1.0 / self.gathered[1]];
        let mut direction = Block::ZERO;
        for lane in 0..LANES {
            // The tiny term keeps a fading mean from becoming subnormal, which is slow.
            self.mean.0[lane] = mix(self.mean.0[lane], gradient.0[lane], MEAN_DECAY) + 1e-18 - 1e-18;
            self.square.0[lane] =
                mix(self.square.0[lane], gradient.0[lane] * gradient.0[lane] + 1e-18, SQUARE_DECAY);
            direction.0[lane] =
                -self.mean.0[lane] * by_mean / ((self.square.0[lane] * by_square).sqrt() + FLOOR);
        }
        direction
    }
}

/// Moves `block` by `rate` times `direction`, within the bounds of its place `at` in the model.
#[inline(always)]
pub fn advance(block: &mut Block, at: usize, direction: &Block, rate: f32) {
    let is_fraction = (VALUE.gates..=VALUE.bias).contains(&at) || (POLICY.gates..=POLICY.bias).contains(&at);
    let bound = if is_fraction { FRACTION_BOUND } else { BOUND };
    let moved = block.with(direction, |value, direction| value + direction * rate);
    let capped = moved.with(&moved, |value, _| if value < bound { value } else { bound });
    *block = capped.with(&capped, |value, _| if value > -bound { value } else { -bound });
}

/// How fast each block learns, as a multiple of the rate.
fn paces(mean_uses: &[f32], has_context: bool) -> Vec<f32> {
    let mut paces = vec![1.0; BLOCKS];
    // A pattern that a position has on forty cells moves the score forty times as far for each step.
    for (pace, &uses) in paces.iter_mut().zip(mean_uses) {
        *pace = if uses > 0.0 { 1.0 / (1.0 + 4.0 * uses) } else { 0.0 };
    }
    let policy = POLICY_PACES[usize::from(has_context)];
    paces[MOVES..CONTEXT.start].fill(policy);
    paces[NEAR_MOVES..STATES].fill(policy);
    for (mesh, [by_code, by_crossing]) in MESH_PACES {
        paces[mesh.codes[0]..][..2 * Code::SLOTS].fill(by_code);
        for blank in mesh.crossings {
            paces[blank] = 0.0;
            paces[blank + 1..blank + CLASS_PAIRS].fill(by_crossing);
        }
        paces[mesh.gates..mesh.bias].fill(CONTEXT_PACE);
    }
    paces[MOVE_DISTANCES..NEAR_MOVES].fill(CONTEXT_PACE);
    paces[STATES..].fill(HEAD_PACE);
    paces
}

/// The optimiser of the whole model.
pub struct Adam {
    moments: Vec<Moments>,
    pub paces: Vec<f32>,
    /// The sum of each block's gradients since [`super::sharing`] last took it.
    pub recent: Vec<Block>,
}

impl Adam {
    pub fn new(model: &Model, mean_uses: &[f32]) -> Adam {
        Adam {
            paces: paces(mean_uses, model.has_context),
            moments: vec![Moments::NEW; BLOCKS],
            recent: vec![Block::ZERO; BLOCKS],
        }
    }

    /// One step down the sum of `gradients`, which are added in their order.
    pub fn step(&mut self, model: &mut Model, gradients: &[&Gradient], rate: f32) {
        let stretches = (
            model.blocks.par_chunks_mut(STRETCH),
            self.moments.par_chunks_mut(STRETCH),
            self.recent.par_chunks_mut(STRETCH),
        );
        stretches.into_par_iter().enumerate().for_each(|(stretch, (blocks, moments, recent))| {
            Simd::detect().run(
                #[inline(always)]
                |_| {
                    let (start, mut sums) = (stretch * STRETCH, [Block::ZERO; 64]);
                    for first in (0..blocks.len()).step_by(64) {
                        for bit in ones(add_up(gradients, start + first, &mut sums)) {
                            let (at, sum) = (first + bit, std::mem::take(&mut sums[bit]));
                            recent[at].add(&sum, 1.0);
                            advance(
                                &mut blocks[at],
                                start + at,
                                &moments[at].direction(&sum),
                                rate * self.paces[start + at],
                            );
                        }
                    }
                },
            );
        });
    }
}

/// Adds each gradient's 64 blocks from `first` to `sums`, and gives a bit for each that any touched.
#[inline(always)]
fn add_up(gradients: &[&Gradient], first: usize, sums: &mut [Block; 64]) -> u64 {
    let mut touched = 0;
    for gradient in gradients {
        let here = gradient.touched_from(first);
        for bit in ones(here) {
            sums[bit].add(&gradient.blocks[first + bit], 1.0);
        }
        touched |= here;
    }
    touched
}
