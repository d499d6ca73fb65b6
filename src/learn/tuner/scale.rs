//! The sigmoid scale: what search score was worth one logit of the real result.

use super::vector::sigmoid;
use crate::data::games::Game;
use crate::game::Side;
use crate::model::Score;

const LOWEST: i32 = 50;
const HIGHEST: i32 = 800;
/// Scores are grouped this finely.
const STEP: i32 = 4;
/// Fewer scores with a result than this say too little.
const ENOUGH: u64 = 200;
/// Points are counted in whole parts, so that the order of a sum changes nothing.
const PARTS_OF_POINT: f32 = 1024.0;

/// The points that the last score of `game` promised `side`.
pub fn promise_for(side: Side, game: &Game) -> f32 {
    let last = f32::from(game.moves.last().map_or(0, |played| played.score)) / Score::PER_LOGIT as f32;
    let is_to_move = side == Side::after(game.opening.len() + game.moves.len());
    sigmoid(if is_to_move { -last } else { last })
}

/// What came of some positions.
#[derive(Clone)]
pub struct Outcomes {
    /// Positions and their points, by the size of their search score, for the side that it favours.
    groups: Vec<[u64; 2]>,
    /// Those of them whose game has a result.
    with_result: u64,
}

impl Outcomes {
    pub fn new() -> Outcomes {
        Outcomes { groups: vec![[0; 2]; (Score::BEST_GUESS.get() / STEP + 1) as usize], with_result: 0 }
    }

    /// A game that was cut short counts as its `promise`. Without such games the fit would see only the leads
    /// that became wins, and make every score too large for the search's margins.
    pub fn add(&mut self, score: Score, result: Option<f32>, promise: f32) {
        if score != Score::ZERO && !score.is_decisive() {
            let points = result.unwrap_or(promise);
            let [positions, parts] = &mut self.groups[(score.get().abs() / STEP) as usize];
            *positions += 1;
            *parts += (PARTS_OF_POINT * if score > Score::ZERO { points } else { 1.0 - points }) as u64;
            self.with_result += u64::from(result.is_some());
        }
    }

    pub fn merge(&mut self, other: &Outcomes) {
        let own = self.groups.as_flattened_mut().iter_mut();
        own.zip(other.groups.as_flattened()).for_each(|(sum, part)| *sum += part);
        self.with_result += other.with_result;
    }

    /// The scale with the least squared error. Games played by `zero` have no scores to fit, and
    /// get the scale that weights are tuned to.
    pub fn fit_scale(&self) -> f32 {
        if self.with_result < ENOUGH {
            return Score::PER_LOGIT as f32;
        }
        let error = |scale: i32| -> f64 {
            let groups = self.groups.iter().zip(0..).filter(|([positions, _], _)| *positions > 0);
            let errors = groups.map(|(&[positions, parts], group)| {
                let predicted = f64::from(sigmoid((group * STEP + STEP / 2) as f32 / scale as f32));
                // The sum of (predicted - result)^2, less the part that no scale can change.
                predicted * (predicted * positions as f64 - 2.0 * parts as f64 / f64::from(PARTS_OF_POINT))
            });
            errors.sum()
        };
        let errors = (LOWEST..=HIGHEST).step_by(2).map(|scale| (error(scale), scale));
        errors.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Score::PER_LOGIT, |(_, scale)| scale) as f32
    }
}
