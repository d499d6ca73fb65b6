//! The weights as floats, in logits, and the way back to integers.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::maths::Block;
use crate::error::{Error, Result};
use crate::eval::policy::{CODE_TABLES, NEARNESS, POLICY_ONE, POLICY_SLOTS};
use crate::eval::weights::{LANE_ONE, LANES};
use crate::eval::{Code, HIDDEN, Head, Threats, Weights, boxed};
use crate::game::Rules;

// Every parameter lies in one array of blocks, so that one gradient and one optimiser serve all.
/// By code: its weights for the side to move.
pub const MOVER: usize = 0;
/// By code: its weights for the other side.
pub const WAITER: usize = Code::SLOTS;
/// By code: its entry in each of the policy's code tables.
pub const MOVES: usize = 2 * Code::SLOTS;
/// The policy's distance entries.
pub const DISTANCES: usize = 3 * Code::SLOTS;
/// By threat state.
pub const STATES: usize = DISTANCES + (POLICY_SLOTS - NEARNESS) / LANES;
/// By hidden unit: its input weights.
pub const INPUT: usize = STATES + Threats::STATES;
/// The hidden units' biases.
pub const BIAS: usize = INPUT + HIDDEN;
/// Their output weights.
pub const OUTPUT: usize = BIAS + HIDDEN / LANES;
/// All of them, rounded up to whole words of a bit set.
pub const BLOCKS: usize = (OUTPUT + HIDDEN / LANES).next_multiple_of(64);

/// The block and lane of a slot of the engine's policy table.
#[inline(always)]
pub fn policy_place(slot: usize) -> (usize, usize) {
    if slot < NEARNESS {
        (MOVES + slot % Code::SLOTS, slot / Code::SLOTS % CODE_TABLES)
    } else {
        (DISTANCES + (slot - NEARNESS) / LANES, slot % LANES)
    }
}

/// The float twin of [`Weights`].
#[derive(Clone)]
pub struct Model {
    pub blocks: Box<[Block; BLOCKS]>,
    pub has_head: bool,
}

const LANE: f32 = LANE_ONE as f32;
const HEAD: f32 = Head::ONE as f32;

impl Model {
    /// The same weights; [`Model::quantise`] gives them back exactly.
    pub fn of(weights: &Weights) -> Model {
        let mut blocks: Box<[Block; BLOCKS]> = boxed(Block::ZERO);
        let lanes = |weight: &[i16; LANES]| Block(weight.map(|lane| f32::from(lane) / LANE));
        for (code, both) in weights.patterns.iter().enumerate() {
            (blocks[MOVER + code], blocks[WAITER + code]) = (lanes(&both.mover), lanes(&both.waiter));
        }
        for (state, weight) in weights.states.iter().enumerate() {
            blocks[STATES + state] = lanes(weight);
        }
        for (slot, &value) in weights.policy.table.iter().enumerate() {
            let (block, lane) = policy_place(slot);
            blocks[block].0[lane] = f32::from(value) / POLICY_ONE as f32;
        }
        if let Some(head) = &weights.head {
            for unit in 0..HIDDEN {
                blocks[INPUT + unit] =
                    Block::from_fn(|lane| f32::from(head.input[lane / 2][unit][lane % 2]) / HEAD);
                blocks[BIAS + unit / LANES].0[unit % LANES] = head.bias[unit] as f32 / (LANE * HEAD);
                blocks[OUTPUT + unit / LANES].0[unit % LANES] = f32::from(head.output[unit]) / HEAD;
            }
        }
        Model { blocks, has_head: weights.head.is_some() }
    }

    /// Adds a head or drops it. A new head is random, since equal units would stay equal. Its
    /// units come in opposite pairs that ignore lane 0, so it starts out changing no score.
    pub fn set_lanes(&mut self, lanes: usize, rng: &mut ChaCha8Rng) {
        match (self.has_head, lanes > 1) {
            (false, true) => {
                for unit in (0..HIDDEN).step_by(2) {
                    let input =
                        Block::from_fn(|lane| if lane == 0 { 0.0 } else { rng.random_range(-0.4..0.4) });
                    let (bias, output) =
                        (rng.random_range(-0.3..0.3), if unit % 4 == 0 { 0.25 } else { -0.25 });
                    for (unit, sign) in [(unit, 1.0), (unit + 1, -1.0)] {
                        self.blocks[INPUT + unit] = Block(input.0.map(|weight| weight * sign));
                        self.blocks[BIAS + unit / LANES].0[unit % LANES] = bias;
                        self.blocks[OUTPUT + unit / LANES].0[unit % LANES] = output * sign;
                    }
                }
            }
            (true, false) => {
                (MOVER..MOVES).chain(STATES..INPUT).for_each(|block| self.blocks[block].0[1..].fill(0.0));
                self.blocks[INPUT..].fill(Block::ZERO);
            }
            _ => {}
        }
        self.has_head = lanes > 1;
    }

    /// The nearest integer weights, or the first that does not fit.
    pub fn quantise(&self, rules: Rules) -> Result<Weights> {
        let mut weights = Weights::zero(rules);
        let lanes = |block: usize, name: &str| {
            let mut weight = [0; LANES];
            for (lane, &value) in weight.iter_mut().zip(&self.blocks[block].0) {
                *lane = round(value, LANE, name)?;
            }
            Ok(weight)
        };
        for (code, both) in weights.patterns.iter_mut().enumerate() {
            (both.mover, both.waiter) = (lanes(MOVER + code, "pattern")?, lanes(WAITER + code, "pattern")?);
        }
        for (state, weight) in weights.states.iter_mut().enumerate() {
            *weight = lanes(STATES + state, "threat state")?;
        }
        for (slot, value) in weights.policy.table.iter_mut().enumerate() {
            let (block, lane) = policy_place(slot);
            *value = round(self.blocks[block].0[lane], POLICY_ONE as f32, "policy")?;
        }
        if self.has_head {
            let head = weights.head.insert(Head::default());
            for unit in 0..HIDDEN {
                for (lane, &value) in self.blocks[INPUT + unit].0.iter().enumerate() {
                    head.input[lane / 2][unit][lane % 2] = round(value, HEAD, "head")?;
                }
                head.bias[unit] =
                    round(self.blocks[BIAS + unit / LANES].0[unit % LANES], LANE * HEAD, "head")?;
                head.output[unit] = round(self.blocks[OUTPUT + unit / LANES].0[unit % LANES], HEAD, "head")?;
            }
        }
        Ok(weights)
    }
}

/// Checks that a lane of a position's summed weights fits the engine's integers, which would wrap.
pub fn check_sum(lane: f32) -> Result<()> {
    round::<i16>(lane, LANE, "position's summed").map(drop)
}

fn round<T: TryFrom<i64>>(value: f32, one: f32, name: &str) -> Result<T> {
    let fits = T::try_from((value * one).round() as i64).ok().filter(|_| value.is_finite());
    fits.ok_or_else(|| {
        Error::failure(format!(
            "a {name} weight of {value} overflows when quantised; lower the learning rate"
        ))
    })
}
