//! The evaluation in floats, forwards and backwards.

use super::gradient::Gradient;
use super::layout::{BIAS, BLOCKS, HEAD, INPUTS, OUTPUT, STATES, VALUE};
use super::maths::Block;
use super::model::Model;
use super::sums::Sums;
use crate::game::Cell;
use crate::model::mesh::{LINES, Mesh};
use crate::model::weights::LANES;
use crate::model::{HIDDEN, POOL_DIVISOR};
use crate::position::{Position, Spot};

/// The hidden units, as blocks.
type Hidden = [Block; HIDDEN / LANES];

const POOL_SHARE: f32 = 1.0 / POOL_DIVISOR as f32;
/// Where the engine's totals saturate.
const POOL_LIMIT: f32 = i16::MAX as f32 / Mesh::ONE as f32;

/// A position's way through the evaluation.
#[derive(Default)]
pub struct Forward {
    /// The head's inputs. The first is the sum of the patterns.
    pub inputs: [Block; INPUTS],
    pub logit: f32,
    hidden: Hidden,
    /// For the mesh's two totals, what is left below their limit.
    room: [Block; 2],
    /// The forcing cells, with their vectors.
    cells: Vec<((Cell, Spot), Block)>,
}

/// The evaluation, ready to be run.
pub struct Value<'a> {
    blocks: &'a [Block; BLOCKS],
    /// How many of the head's inputs the model has.
    inputs: usize,
    /// The head's weights by input and lane, so that going forward needs no sums across a vector.
    by_lane: [[Hidden; LANES]; INPUTS],
}

impl<'a> Value<'a> {
    pub fn new(model: &'a Model) -> Value<'a> {
        let blocks = &*model.blocks;
        let of_lane = |first: usize, lane| {
            std::array::from_fn(|half| Block::from_fn(|unit| blocks[first + half * LANES + unit].0[lane]))
        };
        Value {
            blocks,
            inputs: if model.has_context { INPUTS } else { model.has_head.into() },
            by_lane: std::array::from_fn(|input| {
                std::array::from_fn(|lane| of_lane(HEAD + input * HIDDEN, lane))
            }),
        }
    }

    #[inline(always)]
    pub fn forward(&self, position: &Position, sums: &Sums, forward: &mut Forward) {
        forward.inputs[0] = self.blocks[STATES + position.threat_state()];
        forward.inputs[0].add(&sums.patterns.value, 1.0);
        if self.inputs == INPUTS {
            self.pool(position, sums, forward);
        }
        let mut units: Hidden = std::array::from_fn(|half| self.blocks[BIAS + half]);
        for (weights, input) in self.by_lane.iter().zip(&forward.inputs).take(self.inputs) {
            for (weights, &lane) in weights.iter().zip(&input.0) {
                for (unit, weights) in units.iter_mut().zip(weights) {
                    unit.add(weights, lane);
                }
            }
        }
        let mut shares = Block::ZERO;
        for (half, units) in units.iter().enumerate() {
            forward.hidden[half] = units.where_positive(units);
            shares.add(&forward.hidden[half].product(&self.blocks[OUTPUT + half]), 1.0);
        }
        forward.logit = forward.inputs[0].0[0] + shares.sum();
    }

    /// The totals of the mesh's lines and of its forcing cells.
    #[inline(always)]
    fn pool(&self, position: &Position, sums: &Sums, forward: &mut Forward) {
        let bias = self.blocks[VALUE.bias].where_positive(&self.blocks[VALUE.bias]);
        let (mut lines, mut cells) = (bias.times((LINES - sums.live.len()) as f32), Block::ZERO);
        for line in sums.live.iter() {
            let line = &sums.value.sums[line].value;
            lines.add(&line.where_positive(line), 1.0);
        }
        forward.cells.clear();
        for cell in position.forcing_cells().iter() {
            let spot = position.spot(cell);
            let vector = sums.value.cell(self.blocks, cell, spot);
            cells.add(&vector.where_positive(&vector), 1.0);
            forward.cells.push(((cell, spot), vector));
        }
        for (pool, total) in [lines, cells].iter().enumerate() {
            forward.room[pool] = total.with(total, |total, _| POOL_LIMIT - total);
            let kept = |total, _| if total < POOL_LIMIT { total } else { POOL_LIMIT };
            forward.inputs[1 + pool] = total.with(total, kept).times(POOL_SHARE);
        }
        forward.inputs[1].add(&bias, -POOL_SHARE * LINES as f32);
    }

    /// Adds the gradient of a loss whose slope in the logit is `slope`.
    #[inline(always)]
    pub fn backward(
        &self,
        state: usize,
        forward: &Forward,
        slope: f32,
        sums: &mut Sums,
        gradient: &mut Gradient,
    ) {
        let mut by_input = [Block::ZERO; INPUTS];
        by_input[0].0[0] = slope;
        for (half, units) in forward.hidden.iter().enumerate().filter(|_| self.inputs > 0) {
            let by_unit = self.blocks[OUTPUT + half].times(slope).where_positive(units);
            gradient.at(OUTPUT + half).add(units, slope);
            gradient.at(BIAS + half).add(&by_unit, 1.0);
            for (input, by_input) in by_input.iter_mut().enumerate().take(self.inputs) {
                let (value, mut total) = (forward.inputs[input], *by_input);
                for (unit, &slope) in (HEAD + input * HIDDEN + half * LANES..).zip(&by_unit.0) {
                    gradient.at(unit).add(&value, slope);
                    total.add(&self.blocks[unit], slope);
                }
                *by_input = total;
            }
        }
        gradient.at(STATES + state).add(&by_input[0], 1.0);
        sums.patterns.slopes.add(&by_input[0], 1.0);
        if self.inputs < INPUTS {
            return;
        }

        let by_line = by_input[1].times(POOL_SHARE).where_positive(&forward.room[0]);
        let mut by_bias = by_line.times((LINES - sums.live.len()) as f32);
        by_bias.add(&by_input[1], -POOL_SHARE * LINES as f32);
        gradient.at(VALUE.bias).add(&by_bias.where_positive(&self.blocks[VALUE.bias]), 1.0);
        for line in sums.live.iter() {
            let line = &mut sums.value.sums[line];
            line.slopes.add(&by_line.where_positive(&line.value), 1.0);
        }
        let by_cell = by_input[2].times(POOL_SHARE).where_positive(&forward.room[1]);
        for (cell, vector) in &forward.cells {
            sums.value.learn_cell(self.blocks, *cell, &by_cell.where_positive(vector), gradient);
        }
    }
}
