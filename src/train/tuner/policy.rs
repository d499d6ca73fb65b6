//! The policy in floats, forwards and backwards.

use super::gradient::Pass;
use super::loss::Losses;
use super::mesh::Lines;
use super::samples::{MOST_WEIGHED, Sequence};
use super::signals::Signals;
use super::vector::{Vector, exp, ones};
use crate::model::Table;
use crate::model::tables::{MeshTables, Net};
use crate::simd::Simd;

const MESH: MeshTables = Net::Policy.mesh();
/// A move that is this unlikely has nothing to teach.
pub const NEGLIGIBLE: f32 = 1e-3;

/// Rates the moves of each sample of `sequence`, adds their logits to `all_logits`, and learns from them.
#[inline(always)]
pub fn run<const L: usize>(
    mut pass: Pass<'_, L>,
    sequence: &Sequence,
    losses: &mut Losses,
    all_logits: &mut Vec<f32>,
    simd: Simd,
) {
    // A vector's even lanes speak for the move, and its odd ones against.
    let (pass, signs) = (&mut pass, Vector(std::array::from_fn(|lane| [1.0, -1.0][lane % 2])));
    let (mut lines, mut vectors) = (Lines::new(pass, MESH), [Vector::<L>::ZERO; MOST_WEIGHED]);
    let mut signals = Signals::default();
    for at in 0..=sequence.samples.len() {
        lines.advance(pass, MESH, sequence, at);
        let Some(sample) = sequence.samples.get(at) else { break };

        let (moves, column) = (sequence.moves.of(at), usize::from(sample.threatened));
        let (mut logits, mut top) = (Vector([f32::MIN; MOST_WEIGHED]), f32::MIN);
        let senders = (sequence.forcing.of(at), sequence.links.of(at));
        if pass.has_layers {
            let by_state = pass.weight(Table::PolicyStates, sample.state);
            for (cell, vector) in moves.iter().zip(&mut vectors) {
                *vector = lines.cell(pass, MESH, cell)
                    + pass.weight(Table::PolicyDistances, cell.distances)
                    + by_state;
            }
            signals.forward(pass, &lines, senders, &mut vectors);
        }
        for ((cell, logit), vector) in moves.iter().zip(&mut logits.0).zip(&vectors) {
            let by_code = |role: usize| pass.weight_at(Table::MoveCodes, cell.codes[role], column);
            *logit = by_code(0) + by_code(1) + pass.weight_at(Table::MoveDistances, cell.distances, 0);
            if pass.has_layers {
                *logit += simd.sum((vector.rectified() * signs).0);
            }
            top = if *logit > top { *logit } else { top };
        }
        all_logits.extend_from_slice(&logits.0[..moves.len()]);
        let odds = logits.map(
            #[inline(always)]
            |logit| exp((logit - top).max(-60.0)),
        );
        let chances = odds * (1.0 / simd.sum(odds.0));
        losses.add_policy(&chances.0);
        if !pass.learns {
            continue;
        }

        let (slopes, mut by_state) = ((chances - Vector::FIRST).0, Vector::ZERO);
        let learning =
            (0..MOST_WEIGHED).fold(0, |bits, nth| bits | u64::from(slopes[nth].abs() >= NEGLIGIBLE) << nth);
        for nth in ones(learning) {
            let (cell, slope) = (&moves[nth], slopes[nth]);
            for &code in &cell.codes {
                pass.slope(Table::MoveCodes, code).0[column] += slope;
            }
            pass.slope(Table::MoveDistances, cell.distances).0[0] += slope;
            if pass.has_layers {
                let by_vector = (signs * slope).where_positive(vectors[nth]);
                lines.learn_cell(pass, MESH, cell, by_vector);
                *pass.slope(Table::PolicyDistances, cell.distances) += by_vector;
                by_state += by_vector;
                vectors[nth] = by_vector;
            }
        }
        if pass.has_layers {
            *pass.slope(Table::PolicyStates, sample.state) += by_state;
            signals.backward(pass, &mut lines, senders, (learning, &vectors));
        }
    }
}
