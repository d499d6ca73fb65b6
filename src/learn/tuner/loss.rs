//! What a position should predict, and how far off the predictions are.
//!
//! The evaluation descends the cross-entropy of its prediction. The squared error, which is what is
//! reported, aims at the same prediction, but its gradient vanishes when one is confidently wrong.

use serde::{Deserialize, Serialize};

use super::vector::sigmoid;
use crate::data::games::{Branch, End, Game};
use crate::game::Side;

/// What `end` is to `side`: 1, a half or 0; none for a game that was cut short.
pub fn result_for(side: Side, end: End) -> Option<f32> {
    match end {
        End::Won(winner) => Some(f32::from(winner == side)),
        End::Drawn => Some(0.5),
        End::CutShort => None,
    }
}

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
    /// One for each searched move, branch by branch.
    pub fn of(self, game: &Game) -> Vec<f32> {
        game.branches().flat_map(|branch| self.along(branch)).collect()
    }

    fn along(self, branch: Branch<'_>) -> Vec<f32> {
        let (mut targets, mut next) = (vec![0.0; branch.moves.len()], None);
        for (ply, played) in branch.moves.iter().enumerate().rev() {
            let blend =
                |own: f32, other: Option<f32>, share| other.map_or(own, |other| own + share * (other - own));
            let searched = blend(sigmoid(f32::from(played.score) / self.scale), next, self.lookahead);
            let result = result_for(Side::after(branch.from + branch.unscored.len() + ply), branch.end);
            (targets[ply], next) = (blend(searched, result, self.result_share), Some(1.0 - searched));
        }
        targets
    }
}

/// How well some weights predict held-out games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// The mean squared error of the expected result.
    pub loss: f64,
    /// The cross-entropy of the same predictions, which is what the tuner descends. Early runs lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cross_entropy: Option<f64>,
    /// The policy's cross-entropy, among the played move and its sampled rivals.
    pub policy_loss: f64,
    /// How often the policy prefers the played move to all those rivals.
    pub policy_accuracy: f64,
    /// Positions grouped by predicted result, in tenths, with how their games really ended.
    pub calibration: Vec<Calibration>,
}

impl Validation {
    /// Both cross-entropies together. Where every game is drawn, only the policy has anything to learn.
    pub fn total(&self) -> f64 {
        self.cross_entropy.unwrap_or_default() + self.policy_loss
    }
}

/// Positions with about the same predicted result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// How many.
    pub positions: u64,
    /// Their mean predicted result.
    pub predicted: f64,
    /// Their mean real result.
    pub real: f64,
}

/// Sums of errors over some samples. Each net fills its own.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub samples: u64,
    pub cross_entropy: f64,
    pub squared_error: f64,
    /// Samples in which the played move had the highest logit.
    pub hits: u64,
    /// For each tenth of the predictions: positions, predicted and real results.
    tenths: [[f64; 3]; 10],
}

impl Losses {
    /// Counts one position's evaluation, and gives the cross-entropy's gradient in its `logit`.
    #[inline(always)]
    pub fn add_value(&mut self, logit: f32, target: f32, result: Option<f32>) -> f32 {
        let predicted = sigmoid(logit);
        self.samples += 1;
        self.cross_entropy +=
            f64::from(logit.max(0.0) - logit * target - libm::logf(predicted.max(1.0 - predicted)));
        self.squared_error += f64::from((predicted - target) * (predicted - target));
        if let Some(result) = result {
            let tenth = &mut self.tenths[((predicted * 10.0) as usize).min(9)];
            *tenth = [tenth[0] + 1.0, tenth[1] + f64::from(predicted), tenth[2] + f64::from(result)];
        }
        predicted - target
    }

    /// Counts the `chances` that the policy gave to one position's moves, the played one first.
    #[inline(always)]
    pub fn add_policy(&mut self, chances: &[f32]) {
        self.samples += 1;
        self.cross_entropy -= f64::from(libm::logf(chances[0]));
        self.hits += u64::from(chances.iter().filter(|&&chance| chance >= chances[0]).count() == 1);
    }

    pub fn merge(&mut self, other: &Losses) {
        self.samples += other.samples;
        self.cross_entropy += other.cross_entropy;
        self.squared_error += other.squared_error;
        self.hits += other.hits;
        let parts = other.tenths.as_flattened();
        self.tenths.as_flattened_mut().iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
    }

    /// `sum` for each sample.
    pub fn mean(&self, sum: f64) -> f64 {
        sum / self.samples.max(1) as f64
    }
}

impl From<[Losses; 2]> for Validation {
    fn from([value, policy]: [Losses; 2]) -> Validation {
        let means = |[count, predicted, real]: [f64; 3]| Calibration {
            positions: count as u64,
            predicted: predicted / count,
            real: real / count,
        };
        Validation {
            loss: value.mean(value.squared_error),
            cross_entropy: Some(value.mean(value.cross_entropy)),
            policy_loss: policy.mean(policy.cross_entropy),
            policy_accuracy: policy.mean(policy.hits as f64),
            calibration: value.tenths.into_iter().filter(|&[count, ..]| count > 0.0).map(means).collect(),
        }
    }
}
