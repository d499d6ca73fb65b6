//! The evaluation in floats, forwards and backwards.

use super::gradient::Pass;
use super::head::Head;
use super::line_accumulator::{Lines, Sum};
use super::loss::Losses;
use super::max_pool::MaxPool;
use super::messages::ForcingCells;
use super::samples::Stint;
use super::vector::Vector;
use crate::game::Cell;
use crate::model::Table;
use crate::model::tables::{LINE_ONE, LineTables, Net, POOL_DIVISOR};
use crate::simd::Simd;

const TABLES: LineTables = Net::Value.line_tables();
const POOL_SHARE: f32 = 1.0 / POOL_DIVISOR as f32;
/// Where the engine's totals saturate.
const POOL_LIMIT: f32 = i16::MAX as f32 / LINE_ONE as f32;

/// Evaluates each sample of `stint`, adds its logit to `logits`, and learns from it.
#[inline(always)]
pub fn run<const L: usize>(
    mut pass: Pass<'_, L>,
    stint: &Stint<'_>,
    losses: &mut Losses,
    logits: &mut Vec<f32>,
    simd: Simd,
) {
    let (pass, sequence) = (&mut pass, stint.sequence);
    let (mut patterns, mut lines) = (Sum::new(Vector::ZERO), Lines::new(pass, TABLES));
    let mut forcing = ForcingCells::new(pass, sequence.forcing.longest());
    for at in stint.samples.start..=stint.samples.end {
        let (of_patterns, of_crossings) = stint.changes(at);
        patterns.value += pass.exchange(Table::Patterns, of_patterns, patterns.gradients);
        lines.advance(pass, TABLES, of_crossings);
        let Some(sample) = sequence.samples[..stint.samples.end].get(at) else {
            return lines.finish(pass, TABLES);
        };

        let sum = patterns.value + pass.weight(Table::States, sample.state);
        let cells = (sequence.forcing.of(at), sequence.neighbours.of(at));
        let mut pool = Pool { room: [Vector::ZERO; 2], max_pool: MaxPool::NONE };
        let (mut head, mut logit) = (Head::new(sample.state), sum.0[0]);
        if pass.has_layers {
            forcing.forward(pass, &lines, cells);
            let [of_lines, of_cells, max_pool] =
                pool.forward(pass, &lines, &forcing.vectors[..cells.0.len()]);
            head.inputs = [sum, of_lines, of_cells, max_pool];
            logit += head.forward(pass, simd);
        }
        logits.push(logit);
        let gradient = losses.add_value(logit, sample.target, sample.result);
        if !pass.learns {
            continue;
        }

        let mut by_sum = Vector::ZERO;
        if pass.has_layers {
            let [by_patterns, by_pool @ ..] = head.backward(pass, gradient);
            pool.backward(pass, &mut lines, &mut forcing.vectors[..cells.0.len()], by_pool);
            forcing.backward(pass, &mut lines, cells);
            by_sum = by_patterns;
        }
        by_sum += Vector::FIRST * gradient;
        *pass.gradient(Table::States, sample.state) += by_sum;
        patterns.gradients += by_sum;
    }
}

/// The totals of the line accumulator's rectified lines and of its forcing cells, and the max pool of those cells, for one sample.
struct Pool<const L: usize> {
    /// What is left below each total's limit.
    room: [Vector<L>; 2],
    max_pool: MaxPool<L>,
}

impl<const L: usize> Pool<L> {
    #[inline(always)]
    fn forward(&mut self, pass: &Pass<'_, L>, lines: &Lines<L>, cells: &[Sum<L>]) -> [Vector<L>; 3] {
        let bias = pass.weight(TABLES.bias, 0_u8).rectified();
        let (mut of_lines, mut of_cells) = (Vector::ZERO, Vector::ZERO);
        for [one, other] in lines.all().as_chunks().0 {
            of_lines += one.value.rectified() + other.value.rectified();
        }
        for cell in cells {
            of_cells += cell.value.rectified();
            self.max_pool.raise(cell.value);
        }
        let room = |total: f32| POOL_LIMIT - total;
        let capped = |total: f32| if total < POOL_LIMIT { total } else { POOL_LIMIT };
        self.room = [of_lines.map(room), of_cells.map(room)];
        let of_lines = of_lines.map(capped) - bias * Cell::LINES as f32;
        [of_lines * POOL_SHARE, of_cells.map(capped) * POOL_SHARE, self.max_pool.input()]
    }

    #[inline(always)]
    fn backward(
        &self,
        pass: &mut Pass<'_, L>,
        lines: &mut Lines<L>,
        cells: &mut [Sum<L>],
        gradients: [Vector<L>; 3],
    ) {
        let [by_lines, by_cells, by_max_pool] = gradients;
        let by_line = by_lines.where_positive(self.room[0]) * POOL_SHARE;
        let by_bias = by_lines * (-POOL_SHARE * Cell::LINES as f32);
        let bias = pass.weight(TABLES.bias, 0_u8);
        *pass.gradient(TABLES.bias, 0_u8) += by_bias.where_positive(bias);
        // Left to itself, the compiler vectorises across the lines for AVX-512, with slow gathers.
        for line in lines.all_mut().iter_mut().map(std::hint::black_box) {
            line.gradients += by_line.where_positive(line.value);
        }
        let by_cell = by_cells.where_positive(self.room[1]) * POOL_SHARE;
        let mut by_max_pool = self.max_pool.backward(by_max_pool);
        for cell in cells.iter_mut().map(std::hint::black_box) {
            cell.gradients = (by_cell + by_max_pool.take(cell.value)).where_positive(cell.value);
        }
    }
}
