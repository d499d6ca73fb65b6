//! The optimiser of one net. All that it knows of a table comes from the table's declaration.

use std::ops::Range;

use rayon::prelude::*;

use super::adam::{Moments, Stride};
use super::fork;
use super::gradient::{STRETCH, SparseGradient};
use super::parameters::Parameters;
use super::sharing::Sharing;
use super::survey::Survey;
use super::vector::{Vector, ones};
use crate::error::{Error, Result};
use crate::game::Row;
use crate::model::tables::{Key, colours};
use crate::position::{Code, Patterns};
use crate::simd::Simd;

const WARM_UP_STEPS: f32 = 16.0;
/// Steps between shared steps. Those move every code, so they cost more than the others.
const SHARING_INTERVAL: u32 = 4;
/// A shared step moves all of a position's codes the same way, and a line accumulator adds up many more of them.
const LINE_DAMPING: f32 = 6.0;
/// The rows that one thread updates at a time.
const TASK_ROWS: usize = 8 * STRETCH;

pub struct Optimiser<const L: usize> {
    moments: Vec<Moments<L>>,
    strides: Vec<Stride>,
    /// The sum of each row's gradients since the last shared step.
    recent: Vec<Vector<L>>,
    /// For each table by code, with its rows.
    sharing: Vec<(Range<usize>, Sharing<L>)>,
    steps: u32,
}

impl<const L: usize> Optimiser<L> {
    /// A pattern that the `survey` never met stays as it was.
    pub fn new(parameters: &Parameters<L>, row: Row, survey: &Survey) -> Optimiser<L> {
        let (patterns, mut strides, mut sharing) = (Patterns::of(row), Vec::new(), Vec::new());
        let occurs = |code: Code| (0..2).any(|role| survey.mean_uses(2 * code.index() + role) > 0.0);
        for table in parameters.net.tables() {
            let (spec, [rows, _]) = (table.spec(), table.shape(row, parameters.channels));
            let Some(step) = spec.step_at(parameters.channels) else { continue };
            let by_colour = rows / colours(row);
            if matches!(spec.key, Key::Code | Key::Pattern) {
                let takes_part =
                    |code| if patterns.is_blank(code) { spec.key == Key::Code } else { occurs(code) };
                for first in (strides.len()..strides.len() + rows).step_by(by_colour) {
                    sharing.push((first..first + by_colour, Sharing::new(patterns, takes_part)));
                }
            }
            let step = |index: usize| match spec.key {
                _ if table.is_blank(row, index) => 0.0,
                // A pattern that a position has on forty cells moves the score forty times as far for each step.
                Key::Pattern if survey.mean_uses(index % by_colour) > 0.0 => {
                    step / (1.0 + 4.0 * survey.mean_uses(index % by_colour))
                }
                Key::Pattern => 0.0,
                _ => step,
            };
            strides.extend((0..rows).map(|index| Stride {
                step: step(index),
                bound: spec.bound,
                ..Stride::default()
            }));
        }
        let rows = strides.len();
        Optimiser {
            moments: vec![Moments::NEW; rows],
            strides,
            recent: vec![Vector::ZERO; rows],
            sharing,
            steps: 0,
        }
    }

    /// One step down the sum of `gradients`, which are added in their order, at these rates of a row's own
    /// step and of the shared one. The rates are held back while Adam's averages form.
    pub fn step(
        &mut self,
        parameters: &mut Parameters<L>,
        gradients: &[SparseGradient<L>],
        rates: [f32; 2],
    ) -> Result<()> {
        self.steps += 1;
        let [rate, shared_rate] = rates.map(|rate| rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0));
        let tasks = (
            parameters.rows.par_chunks_mut(TASK_ROWS),
            self.moments.par_chunks_mut(TASK_ROWS),
            self.strides.par_chunks_mut(TASK_ROWS),
            self.recent.par_chunks_mut(TASK_ROWS),
        );
        let are_finite =
            fork::each(tasks.into_par_iter().enumerate(), |(task, (rows, moments, strides, recent))| {
                Simd::detect().run(
                    #[inline(always)]
                    |simd| {
                        let (mut sums, mut check) = ([Vector::ZERO; STRETCH], Vector::ZERO);
                        for first in (0..rows.len()).step_by(STRETCH) {
                            let mut touched = 0;
                            for gradient in gradients {
                                touched |= gradient.add_to((task * TASK_ROWS + first) / STRETCH, &mut sums);
                            }
                            for bit in ones(touched) {
                                let (at, sum) =
                                    (first + bit, std::mem::replace(&mut sums[bit], Vector::ZERO));
                                let direction = moments[at].direction(sum, &mut strides[at]);
                                strides[at].advance(&mut rows[at], direction, rate);
                                recent[at] += sum;
                                check += direction;
                            }
                        }
                        simd.sum(check.0).is_finite()
                    },
                )
            });
        if are_finite.contains(&false) {
            let (net, steps) = (parameters.net, self.steps);
            return Err(Error::failure(format!(
                "tuning diverged: the {net:?} net's gradient is not a number at step {steps}; lower the learning rate"
            )));
        }
        if self.steps.is_multiple_of(SHARING_INTERVAL) && shared_rate > 0.0 {
            self.share(
                parameters,
                if parameters.channels > 1 { shared_rate / LINE_DAMPING } else { shared_rate },
            );
        }
        Ok(())
    }

    fn share<'a>(&'a mut self, parameters: &mut Parameters<L>, rate: f32) {
        let (mut rows, mut recent, mut done, strides) =
            (&mut parameters.rows[..], &mut self.recent[..], 0, &self.strides);
        let table = |(range, sharing): &'a mut (Range<usize>, Sharing<L>)| {
            let [rows, recent] = [&mut rows, &mut recent].map(|rest| {
                &mut rest.split_off_mut(..range.end - done).expect("tables lie in order")
                    [range.start - done..]
            });
            done = range.end;
            (sharing, rows, recent, &strides[range.clone()])
        };
        let tables: Vec<_> = self.sharing.iter_mut().map(table).collect();
        fork::each(tables, |(sharing, rows, recent, strides)| {
            Simd::detect().run(
                #[inline(always)]
                |_| sharing.step(rows, recent, strides, rate),
            )
        });
    }
}
