//! What a position should predict, and how far off the predictions are.

use super::maths::sigmoid;
use super::replay::result_for;
use super::{Calibration, Validation};
use crate::data::games::Game;
use crate::game::Side;

/// How a game's labels become the results that its positions should predict.
#[derive(Clone, Copy)]
pub struct Target {
    /// The share of the game's result; the rest is the search scores'.
    pub result_share: f32,
    /// Of that rest, the share that a position takes from the next one, and so on down the game.
    pub lookahead: f32,
    /// The search score that is one logit.
    pub scale: f32,
}

impl Target {
    /// One for each searched move.
    pub fn of(self, game: &Game) -> Vec<f32> {
        let (mut targets, mut next) = (vec![0.0; game.moves.len()], None);
        for (ply, played) in game.moves.iter().enumerate().rev() {
            let blend =
                |own: f32, other: Option<f32>, share| other.map_or(own, |other| own + share * (other - own));
            let searched = blend(sigmoid(f32::from(played.score) / self.scale), next, self.lookahead);
            let result = result_for(Side::after(game.opening.len() + ply), game);
            (targets[ply], next) = (blend(searched, result, self.result_share), Some(1.0 - searched));
        }
        targets
    }
}

/// Sums of errors over some samples.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub samples: u64,
    pub squared_error: f64,
    pub surprise: f64,
    pub hits: u64,
    /// The largest size of any lane of any sum, in the units of the patterns'.
    pub peak: f32,
    /// For each tenth of the predictions: positions, predicted and real results.
    tenths: [[f64; 3]; 10],
}

impl Fit {
    /// Counts one position's evaluation.
    #[inline(always)]
    pub fn add(&mut self, predicted: f32, target: f32, result: Option<f32>) {
        self.samples += 1;
        self.squared_error += f64::from((predicted - target) * (predicted - target));
        if let Some(result) = result {
            let tenth = &mut self.tenths[((predicted * 10.0) as usize).min(9)];
            *tenth = [tenth[0] + 1.0, tenth[1] + f64::from(predicted), tenth[2] + f64::from(result)];
        }
    }

    pub fn plus(mut self, other: &Fit) -> Fit {
        self.samples += other.samples;
        self.squared_error += other.squared_error;
        self.surprise += other.surprise;
        self.hits += other.hits;
        self.peak = self.peak.max(other.peak);
        self.tenths
            .as_flattened_mut()
            .iter_mut()
            .zip(other.tenths.as_flattened())
            .for_each(|(sum, part)| *sum += part);
        self
    }

    pub fn loss(&self) -> f64 {
        self.squared_error / self.samples.max(1) as f64
    }
}

impl From<Fit> for Validation {
    fn from(fit: Fit) -> Validation {
        let samples = fit.samples.max(1) as f64;
        let means = |[count, predicted, real]: [f64; 3]| Calibration {
            positions: count as u64,
            predicted: predicted / count,
            real: real / count,
        };
        Validation {
            loss: fit.loss(),
            policy_loss: fit.surprise / samples,
            policy_accuracy: fit.hits as f64 / samples,
            calibration: fit.tenths.into_iter().filter(|&[count, ..]| count > 0.0).map(means).collect(),
        }
    }
}
