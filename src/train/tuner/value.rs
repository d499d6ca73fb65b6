//! The evaluation in floats, forwards and backwards.

use super::gradient::Pass;
use super::loss::Losses;
use super::mesh::{Lines, Sum};
use super::samples::{CellRows, Sequence};
use super::vector::{Vector, ones};
use crate::game::Cell;
use crate::model::Table;
use crate::model::tables::{HIDDEN, MESH_ONE, MeshTables, Net, POOL_DIVISOR};
use crate::simd::Simd;

const MESH: MeshTables = Net::Value.mesh();
const POOL_SHARE: f32 = 1.0 / POOL_DIVISOR as f32;
/// Where the engine's totals saturate.
const POOL_LIMIT: f32 = i16::MAX as f32 / MESH_ONE as f32;

/// The head's inputs, or the loss's slopes in them.
type Inputs<const L: usize> = [Vector<L>; Table::HEAD.len()];

/// Evaluates each sample of `sequence`, adds its logit to `logits`, and learns from it.
#[inline(always)]
pub fn run<const L: usize>(
    mut pass: Pass<'_, L>,
    sequence: &Sequence,
    losses: &mut Losses,
    logits: &mut Vec<f32>,
    simd: Simd,
) {
    let pass = &mut pass;
    let (mut patterns, mut lines, mut vectors) =
        (Sum::new(Vector::ZERO), Lines::new(pass, MESH), Vec::with_capacity(64));
    for at in 0..=sequence.samples.len() {
        for &[goes, comes] in sequence.patterns.of(at) {
            patterns.value += pass.weight(Table::Patterns, comes) - pass.weight(Table::Patterns, goes);
        }
        if pass.learns && at > 0 {
            for &[goes, comes] in sequence.patterns.of(at) {
                *pass.slope(Table::Patterns, goes) += patterns.slopes;
                *pass.slope(Table::Patterns, comes) -= patterns.slopes;
            }
        }
        lines.advance(pass, MESH, sequence, at);
        let Some(sample) = sequence.samples.get(at) else { break };

        let sum = patterns.value + pass.weight(Table::States, sample.state);
        let mut pool =
            Pool { cells: sequence.forcing.of(at), vectors: &mut vectors, room: [Vector::ZERO; 2] };
        let (mut inputs, mut units, mut logit) = ([sum; _], [0.0; HIDDEN], sum.0[0]);
        if pass.has_layers {
            [inputs[1], inputs[2]] = pool.forward(pass, &lines);
            logit += head_forward(pass, &inputs, &mut units, simd);
        }
        logits.push(logit);
        let slope = losses.add_value(logit, sample.target, sample.result);
        if !pass.learns {
            continue;
        }

        let mut by_sum = Vector::ZERO;
        if pass.has_layers {
            let [by_patterns, by_lines, by_cells] = head_backward(pass, &inputs, &units, slope);
            pool.backward(pass, &mut lines, [by_lines, by_cells]);
            by_sum = by_patterns;
        }
        by_sum += Vector::FIRST * slope;
        *pass.slope(Table::States, sample.state) += by_sum;
        patterns.slopes += by_sum;
    }
}

/// The head's share of the logit. It leaves the hidden `units`, before they are rectified.
#[inline(always)]
fn head_forward<const L: usize>(
    pass: &Pass<'_, L>,
    inputs: &Inputs<L>,
    units: &mut [f32; HIDDEN],
    simd: Simd,
) -> f32 {
    let mut logit = 0.0;
    for (unit, sum) in units.iter_mut().enumerate() {
        let mut products = pass.weight(Table::HeadBias, unit);
        for (&table, &input) in Table::HEAD.iter().zip(inputs) {
            products += pass.weight(table, unit) * input;
        }
        *sum = simd.sum(products.0);
        logit += sum.max(0.0) * pass.weight_at(Table::HeadOutput, unit, 0);
    }
    logit
}

#[inline(always)]
fn head_backward<const L: usize>(
    pass: &mut Pass<'_, L>,
    inputs: &Inputs<L>,
    units: &[f32; HIDDEN],
    slope: f32,
) -> Inputs<L> {
    let mut by_input = [Vector::ZERO; _];
    for unit in ones((0..HIDDEN).fold(0, |bits, unit| bits | u64::from(units[unit] > 0.0) << unit)) {
        let by_unit = slope * pass.weight_at(Table::HeadOutput, unit, 0);
        pass.slope(Table::HeadOutput, unit).0[0] += slope * units[unit];
        pass.slope(Table::HeadBias, unit).0[0] += by_unit;
        for input in 0..Table::HEAD.len() {
            by_input[input] += pass.weight(Table::HEAD[input], unit) * by_unit;
            *pass.slope(Table::HEAD[input], unit) += inputs[input] * by_unit;
        }
    }
    by_input
}

/// The totals of the mesh's rectified lines and of its forcing cells, for one sample.
struct Pool<'a, const L: usize> {
    cells: &'a [CellRows],
    vectors: &'a mut Vec<Vector<L>>,
    /// What is left below each total's limit.
    room: [Vector<L>; 2],
}

impl<const L: usize> Pool<'_, L> {
    #[inline(always)]
    fn forward(&mut self, pass: &Pass<'_, L>, lines: &Lines<L>) -> [Vector<L>; 2] {
        let bias = pass.weight(MESH.bias, 0_u8).rectified();
        let (mut of_lines, mut of_cells) = (Vector::ZERO, Vector::ZERO);
        for [one, other] in lines.0.as_chunks().0 {
            of_lines += one.value.rectified() + other.value.rectified();
        }
        self.vectors.clear();
        for cell in self.cells {
            let vector = lines.cell(pass, MESH, cell);
            of_cells += vector.rectified();
            self.vectors.push(vector);
        }
        let room = |total: f32| POOL_LIMIT - total;
        let capped = |total: f32| if total < POOL_LIMIT { total } else { POOL_LIMIT };
        self.room = [of_lines.map(room), of_cells.map(room)];
        [(of_lines.map(capped) - bias * Cell::LINES as f32) * POOL_SHARE, of_cells.map(capped) * POOL_SHARE]
    }

    #[inline(always)]
    fn backward(&self, pass: &mut Pass<'_, L>, lines: &mut Lines<L>, [by_lines, by_cells]: [Vector<L>; 2]) {
        let by_line = by_lines.where_positive(self.room[0]) * POOL_SHARE;
        let by_bias = by_lines * (-POOL_SHARE * Cell::LINES as f32);
        let bias = pass.weight(MESH.bias, 0_u8);
        *pass.slope(MESH.bias, 0_u8) += by_bias.where_positive(bias);
        // Left to itself, the compiler vectorises across the lines for AVX-512, with slow gathers.
        for line in lines.0.iter_mut().map(std::hint::black_box) {
            line.slopes += by_line.where_positive(line.value);
        }
        let by_cell = by_cells.where_positive(self.room[1]) * POOL_SHARE;
        for (cell, &vector) in self.cells.iter().zip(self.vectors.iter()) {
            lines.learn_cell(pass, MESH, cell, by_cell.where_positive(vector));
        }
    }
}
