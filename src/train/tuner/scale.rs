//! The sigmoid scale: what search score was worth one logit of the real result.

use super::loss::result_for;
use super::vector::sigmoid;
use crate::data::games::Game;
use crate::game::Side;
use crate::model::Score;

const LOWEST: i32 = 50;
const HIGHEST: i32 = 800;
/// Scores are grouped this finely.
const STEP: i32 = 4;
/// Fewer scores than this say too little.
const ENOUGH: u64 = 200;
/// Points are counted in whole parts, so that the order of a sum changes nothing.
const PARTS_OF_POINT: f32 = 1024.0;

/// What `game` gave `side` or, if it was cut short, what its last score promised. Without such games the fit would
/// see only the leads that became wins, and make every score too large for the search's margins.
pub fn points_for(side: Side, game: &Game) -> f32 {
    result_for(side, game.end).unwrap_or_else(|| {
        let last = f32::from(game.moves.last().map_or(0, |played| played.score)) / Score::PER_LOGIT as f32;
        let is_to_move = side == Side::after(game.opening.len() + game.moves.len());
        sigmoid(if is_to_move { -last } else { last })
    })
}

/// Positions and their points, by the size of their search score, for the side that it favours.
#[derive(Clone)]
pub struct Outcomes(Vec<[u64; 2]>);

impl Outcomes {
    pub fn new() -> Outcomes {
        Outcomes(vec![[0; 2]; (Score::BEST_GUESS.get() / STEP + 1) as usize])
    }

    pub fn add(&mut self, score: Score, points: f32) {
        if score != Score::ZERO && !score.is_decisive() {
            let [positions, parts] = &mut self.0[(score.get().abs() / STEP) as usize];
            *positions += 1;
            *parts += (PARTS_OF_POINT * if score > Score::ZERO { points } else { 1.0 - points }) as u64;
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
