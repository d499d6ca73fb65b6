//! The policy in floats, forwards and backwards.

use super::context::Context;
use super::gradient::Pass;
use super::line_accumulator::Lines;
use super::loss::Losses;
use super::max_pool::MaxPool;
use super::rivals::MOST_WEIGHED;
use super::samples::Stint;
use super::signals::Signals;
use super::vector::{Vector, exp, ones};
use crate::model::Table;
use crate::model::tables::{LineTables, Net};
use crate::simd::Simd;

const TABLES: LineTables = Net::Policy.line_tables();
/// A move that is this unlikely has nothing to teach.
pub const NEGLIGIBLE: f32 = 1e-3;

/// Rates the moves of each sample of `stint`, adds their logits to `all_logits`, and learns from them.
#[inline(always)]
pub fn run<const L: usize>(
    mut pass: Pass<'_, L>,
    stint: &Stint<'_>,
    losses: &mut Losses,
    all_logits: &mut Vec<f32>,
    simd: Simd,
) {
    let (pass, sequence) = (&mut pass, stint.sequence);
    let (mut lines, mut vectors) = (Lines::new(pass, TABLES), [Vector::<L>::ZERO; MOST_WEIGHED]);
    let mut signals = Signals::new(sequence.forcing.longest());
    for at in stint.samples.start..=stint.samples.end {
        lines.advance(pass, TABLES, stint.changes(at).1);
        let Some(sample) = sequence.samples[..stint.samples.end].get(at) else {
            return lines.finish(pass, TABLES);
        };

        let (moves, column) = (sequence.moves.of(at), usize::from(sample.threatened));
        let (mut logits, mut top) = (Vector([f32::MIN; MOST_WEIGHED]), f32::MIN);
        let senders = (sequence.forcing.of(at), sequence.links.of(at));
        let (mut max_pool, mut context) = (MaxPool::NONE, Context::ZERO);
        if pass.has_layers {
            for (cell, vector) in moves.iter().zip(&mut vectors) {
                *vector =
                    lines.cell(pass, TABLES, cell) + pass.weight(Table::PolicyDistances, cell.distances);
            }
            max_pool = signals.forward(pass, &lines, senders, &mut vectors);
            context = Context::of(pass, sample.state, max_pool.input(), simd);
        }
        for ((cell, logit), vector) in moves.iter().zip(&mut logits.0).zip(&mut vectors) {
            let by_code = |role: usize| pass.weight_at(Table::MoveCodes, cell.codes[role], column);
            *logit = by_code(0) + by_code(1) + pass.weight_at(Table::MoveDistances, cell.distances, 0);
            if pass.has_layers {
                *vector = (*vector + context.shift).rectified();
                *logit += simd.sum((*vector * context.output).0);
            }
            top = if *logit > top { *logit } else { top };
        }
        all_logits.extend_from_slice(&logits.0[..moves.len()]);
        let odds = logits.map(
            #[inline(always)]
            |logit| exp((logit - top).max(-60.0)),
        );
        let odds = odds * Vector(sample.stands_for);
        let chances = odds * (1.0 / simd.sum(odds.0));
        losses.add_policy(&chances.0);
        if !pass.learns {
            continue;
        }

        let (gradients, mut by_context) = (gradients(chances, simd), Context::ZERO);
        let learning = (0..MOST_WEIGHED).fold(0, |bits, nth| bits | u64::from(gradients[nth] != 0.0) << nth);
        for nth in ones(learning) {
            let (cell, gradient) = (&moves[nth], gradients[nth]);
            for &code in &cell.codes {
                pass.gradient(Table::MoveCodes, code).0[column] += gradient;
            }
            pass.gradient(Table::MoveDistances, cell.distances).0[0] += gradient;
            if pass.has_layers {
                let by_vector = (context.output * gradient).where_positive(vectors[nth]);
                lines.learn_cell(pass, TABLES, cell, by_vector);
                *pass.gradient(Table::PolicyDistances, cell.distances) += by_vector;
                by_context.shift += by_vector;
                by_context.output += vectors[nth] * gradient;
                vectors[nth] = by_vector;
            }
        }
        if pass.has_layers && learning != 0 {
            let by_max_pool = max_pool.backward(by_context.backward(pass, sample.state, max_pool.input()));
            signals.backward(pass, &mut lines, senders, (learning, &vectors), by_max_pool);
        }
    }
}

/// The loss's gradient in each move's logit, without the [`NEGLIGIBLE`] rivals. They must still add up to zero:
/// otherwise every weight that all moves share is pushed one way for ever.
#[inline(always)]
fn gradients(chances: Vector<MOST_WEIGHED>, simd: Simd) -> [f32; MOST_WEIGHED] {
    let mut gradients = chances.map(|chance| if chance < NEGLIGIBLE { 0.0 } else { chance }).0;
    gradients[0] = 0.0;
    gradients[0] = -simd.sum(gradients);
    gradients
}
