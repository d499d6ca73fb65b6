//! The weights as floats, and the way back to integers.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::layout::*;
use super::maths::Block;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::model::mesh::{CLASS_PAIRS, Mesh};
use crate::model::policy::POLICY_ONE;
use crate::model::weights::{ByRole, LANE_ONE, LANES};
use crate::model::{Context, HIDDEN, Head, Layer, Weights};
use crate::position::boxed;

/// The float twin of [`Weights`].
#[derive(Clone)]
pub struct Model {
    pub blocks: Box<[Block; BLOCKS]>,
    pub has_head: bool,
    pub has_context: bool,
}

const LANE: f32 = LANE_ONE as f32;
const HEAD_ONE: f32 = Head::ONE as f32;

/// The largest random weights of a new context: a crossing, a gate, and the head's for the mesh.
const NEW_CROSSING: f32 = 0.03;
const NEW_GATE: f32 = 0.2;
const NEW_INPUT: f32 = 0.3;

/// A kind of weight: its name, and the integer that stands for 1.
type Unit = (&'static str, f32);

/// Hands `visit` each 16-bit weight, with its block and lane in a model.
fn each_weight(weights: &mut Weights, visit: &mut impl FnMut(&mut i16, (usize, usize), Unit)) {
    let mut table = |values: &mut dyn Iterator<Item = &mut i16>, start: usize, unit: Unit| {
        values.enumerate().for_each(|(at, value)| visit(value, (start + at / LANES, at % LANES), unit));
    };
    let mut by_role = |both: &mut [ByRole], [mover, waiter]: [usize; 2], unit: Unit| {
        table(&mut both.iter_mut().flat_map(|both| &mut both.mover), mover, unit);
        table(&mut both.iter_mut().flat_map(|both| &mut both.waiter), waiter, unit);
    };
    let in_mesh = ("mesh", Mesh::ONE as f32);
    by_role(&mut *weights.patterns, PATTERNS, ("pattern", LANE));
    if let Some(Context { value, policy, distances, states, .. }) = &mut weights.context {
        for (mesh, at) in [(&mut *value, VALUE), (&mut *policy, POLICY)] {
            by_role(&mut *mesh.codes, at.codes, in_mesh);
            by_role(&mut *mesh.crossings, at.crossings, in_mesh);
        }
        for (mesh, at) in [(value, VALUE), (policy, POLICY)] {
            table(&mut mesh.gates.iter_mut().flatten(), at.gates, ("gate", Mesh::GATE_ONE as f32));
            table(&mut mesh.bias.iter_mut(), at.bias, in_mesh);
        }
        table(&mut distances.iter_mut().flatten(), MOVE_DISTANCES, in_mesh);
        table(&mut states.iter_mut().flatten(), MOVE_STATES, in_mesh);
    }
    table(&mut weights.states.iter_mut().flatten(), STATES, ("threat state", LANE));
    if let Some(head) = &mut weights.head {
        table(&mut head.output.iter_mut(), OUTPUT, ("head", HEAD_ONE));
        let of_context = weights.context.iter_mut().flat_map(|context| &mut context.inputs);
        let layers: Vec<&mut Layer> = [&mut head.input].into_iter().chain(of_context).collect();
        for (input, layer) in layers.into_iter().enumerate() {
            for (unit, lane) in (0..HIDDEN).flat_map(|unit| (0..LANES).map(move |lane| (unit, lane))) {
                visit(
                    &mut layer[lane / 2][unit][lane % 2],
                    (HEAD + input * HIDDEN + unit, lane),
                    ("head", HEAD_ONE),
                );
            }
        }
    }
    for (slot, value) in weights.policy.table.iter_mut().enumerate() {
        visit(value, policy_place(slot), ("policy", POLICY_ONE as f32));
    }
}

impl Model {
    /// The same weights; [`Model::quantise`] gives them back exactly.
    pub fn of(weights: &Weights) -> Model {
        let mut blocks: Box<[Block; BLOCKS]> = boxed(Block::ZERO);
        each_weight(&mut weights.clone(), &mut |value, (block, lane), (_, one)| {
            blocks[block].0[lane] = f32::from(*value) / one;
        });
        for (unit, &bias) in weights.head.iter().flat_map(|head| &head.bias).enumerate() {
            blocks[BIAS + unit / LANES].0[unit % LANES] = bias as f32 / (LANE * HEAD_ONE);
        }
        Model { blocks, has_head: weights.head.is_some(), has_context: weights.context.is_some() }
    }

    /// The nearest integer weights, or the first that does not fit.
    pub fn quantise(&self, rules: Rules) -> Result<Weights> {
        let mut weights = Weights::zero(rules);
        weights.head = self.has_head.then(Head::default);
        weights.context = self.has_context.then(Context::zero);
        let mut fits = Ok(());
        each_weight(&mut weights, &mut |value, (block, lane), (name, one)| {
            if fits.is_ok() {
                fits = round(self.blocks[block].0[lane], one, name).map(|rounded| *value = rounded);
            }
        });
        for (unit, bias) in weights.head.iter_mut().flat_map(|head| &mut head.bias).enumerate() {
            *bias = round(self.blocks[BIAS + unit / LANES].0[unit % LANES], LANE * HEAD_ONE, "head")?;
        }
        fits.map(|()| weights)
    }

    /// Gives vector lanes a head and a context if they lack them, or drops all but one lane.
    pub fn set_lanes(&mut self, lanes: usize, rng: &mut ChaCha8Rng) {
        if lanes == 1 {
            (0..MOVES).chain(STATES..HEAD).for_each(|block| self.blocks[block].0[1..].fill(0.0));
            CONTEXT.chain(HEAD..BLOCKS).for_each(|block| self.blocks[block] = Block::ZERO);
        }
        if lanes > 1 && !self.has_head {
            self.add_head(rng);
        }
        if lanes > 1 && !self.has_context {
            self.add_context(rng);
        }
        (self.has_head, self.has_context) = (lanes > 1, lanes > 1);
    }

    /// A new head is random, since equal units would stay equal. They come in opposite pairs that
    /// ignore lane 0.
    fn add_head(&mut self, rng: &mut ChaCha8Rng) {
        for unit in (0..HIDDEN).step_by(2) {
            let input = Block::from_fn(|lane| if lane == 0 { 0.0 } else { rng.random_range(-0.4..0.4) });
            let (bias, output) = (rng.random_range(-0.3..0.3), if unit % 4 == 0 { 0.25 } else { -0.25 });
            for (unit, sign) in [(unit, 1.0), (unit + 1, -1.0)] {
                self.blocks[HEAD + unit] = input.times(sign);
                self.blocks[BIAS + unit / LANES].0[unit % LANES] = bias;
                self.blocks[OUTPUT + unit / LANES].0[unit % LANES] = output * sign;
            }
        }
    }

    /// New meshes are random too, and small enough to leave the scores about as they were.
    fn add_context(&mut self, rng: &mut ChaCha8Rng) {
        let mut scatter = |blocks: &mut [Block], size: f32| {
            blocks.fill_with(|| Block::from_fn(|_| rng.random_range(-size..size)));
        };
        for mesh in [VALUE, POLICY] {
            for start in mesh.crossings {
                scatter(&mut self.blocks[start + 1..start + CLASS_PAIRS], NEW_CROSSING);
            }
            scatter(&mut self.blocks[mesh.gates..mesh.bias], NEW_GATE);
        }
        scatter(&mut self.blocks[HEAD + HIDDEN..BIAS], NEW_INPUT);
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
