//! The sigmoid scale: what search score was worth one logit of the real result.

use super::vector::sigmoid;
use crate::model::Score;

const LOWEST: i32 = 50;
const HIGHEST: i32 = 800;
/// Scores are grouped this finely.
const STEP: i32 = 4;
/// Fewer scores than this say too little.
const ENOUGH: u64 = 200;

/// Positions and their half-points, by the size of their search score, for the side that it favours.
#[derive(Clone)]
pub struct Outcomes(Vec<[u64; 2]>);

impl Outcomes {
    pub fn new() -> Outcomes {
        Outcomes(vec![[0; 2]; (Score::BEST_GUESS.get() / STEP + 1) as usize])
    }

    pub fn add(&mut self, score: Score, result: Option<f32>) {
        if let Some(result) = result.filter(|_| score != Score::ZERO && !score.is_decisive()) {
            let [positions, half_points] = &mut self.0[(score.get().abs() / STEP) as usize];
            *positions += 1;
            *half_points += (2.0 * if score > Score::ZERO { result } else { 1.0 - result }) as u64;
        }
    }

    pub fn merge(&mut self, other: &Outcomes) {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(sum, part)| *sum += part);
    }

    /// The scale with the least squared error. Games played by `zero` have no scores to fit, and
    /// get the scale that weights are tuned to.
    pub fn fit_scale(&self) -> f32 {
        if self.0.iter().map(|[positions, _]| positions).sum::<u64>() < ENOUGH {
            return Score::PER_LOGIT as f32;
        }
        let error = |scale: i32| -> f64 {
            let groups = self.0.iter().zip(0..).filter(|([positions, _], _)| *positions > 0);
            let errors = groups.map(|(&[positions, half_points], group)| {
                let predicted = f64::from(sigmoid((group * STEP + STEP / 2) as f32 / scale as f32));
                // The sum of (predicted - result)^2, less the part that no scale can change.
                predicted * (predicted * positions as f64 - half_points as f64)
            });
            errors.sum()
        };
        let errors = (LOWEST..=HIGHEST).step_by(2).map(|scale| (error(scale), scale));
        errors.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Score::PER_LOGIT, |(_, scale)| scale) as f32
    }
}
