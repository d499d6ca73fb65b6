//! The Texel tuner: fits weights so that sigmoid(evaluation) predicts how games went, and the
//! policy so that it predicts their moves.
//!
//! The result is the same at any thread count and memory budget, and on any processor: gradients
//! are summed in fixed chunks in a fixed order, and no arithmetic comes from the platform's libm.

mod adam;
mod context;
mod dataset;
mod descent;
mod fork;
mod gradient;
mod head;
mod index;
mod line_accumulator;
mod links;
mod loss;
mod max_pool;
mod messages;
mod optimiser;
mod parameters;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
mod rivals;
mod samples;
mod scale;
mod sharing;
mod signals;
mod survey;
#[cfg(test)]
mod tests;
mod validation;
mod value;
mod vector;

use std::time::Instant;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::learn::settings::TuneConfig;
use crate::model::tables::{Net, with_width};
use crate::model::{Evaluator, Weights};
use crate::stop::Stop;
pub use dataset::{Dataset, KnownSurveys};
use descent::Descent;
pub use fork::Cost;
pub use loss::Validation;
use loss::{Losses, Target};
use parameters::Parameters;
pub use validation::Gain;
use validation::Measured;

/// Rounding moves the engine's logits by a few hundredths, and a sum that wraps by many whole ones.
const MOST_DRIFT: f32 = 1.0;
/// The pieces of the held-out games on which that is checked.
const CHECKED_PIECES: usize = 2;
/// The held-out games that one thread measures at a time.
const GAMES_IN_TASK: usize = 16;

/// What tuning gives.
pub struct Tuned {
    /// The fitted weights, with no origin yet.
    pub weights: Weights,
    /// The epoch that made them, from 1.
    pub epoch: u32,
    /// The mean squared error over that epoch.
    pub training_loss: f64,
    /// Their fit to the held-out games.
    pub validation: Validation,
    /// The time that the epochs took.
    pub seconds: f64,
}

/// A tuning job over one set of games.
pub struct Tuner<'a> {
    data: &'a Dataset,
    config: &'a TuneConfig,
    target: Target,
    stop: &'a Stop,
}

impl<'a> Tuner<'a> {
    /// Fits the sigmoid scale, which says what the games' search scores mean.
    pub fn new(data: &'a Dataset, config: &'a TuneConfig, stop: &'a Stop) -> Tuner<'a> {
        let target = Target {
            result_share: config.result_share as f32,
            lookahead: config.lookahead as f32,
            scale: data.training_survey().outcomes.fit_scale(),
        };
        Tuner { data, config, target, stop }
    }

    /// The search score that is worth one logit in these games.
    pub fn scale(&self) -> f64 {
        self.target.scale.into()
    }

    /// The samples that [`Tuner::tune`] will pass over.
    pub fn work(&self) -> u64 {
        self.data.training_samples() * u64::from(self.config.epochs)
    }

    /// Fits weights, starting from `start`. `progress` is told the samples done so far.
    pub fn tune(&self, start: &Weights, seed: u64, progress: &(dyn Fn(u64) + Sync)) -> Result<Tuned> {
        self.best_from(self.config.epochs, start, seed, progress)
    }

    /// The same, but gives the epoch that fits the held-out games best, and not the last.
    pub fn best_epoch(&self, start: &Weights, seed: u64, progress: &(dyn Fn(u64) + Sync)) -> Result<Tuned> {
        self.best_from(1, start, seed, progress)
    }

    fn best_from(
        &self,
        first: u32,
        start: &Weights,
        seed: u64,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tuned> {
        let (mut best, mut began, mut seconds) = (None::<Tuned>, Instant::now(), 0.0);
        let mut zero = Weights::zero_with_channels(self.data.rules(), self.config.channels as usize);
        zero.search.clone_from(&start.search);
        with_width!(zero.channels(), L => {
            let after_epoch = |epoch, nets: [&Parameters<L>; 2], losses: &Losses| {
                seconds += began.elapsed().as_secs_f64();
                if epoch >= first {
                    let mut weights = zero.clone();
                    nets.iter().try_for_each(|net| net.quantise(&mut weights))?;
                    let validation = self.validate_rounded(&weights)?;
                    if best.as_ref().is_none_or(|best| validation.total() < best.validation.total()) {
                        let training_loss = losses.mean(losses.squared_error);
                        best = Some(Tuned { weights, epoch, training_loss, validation, seconds });
                    }
                }
                began = Instant::now();
                Ok(())
            };
            let descent = Descent::<L>::new(self.data, self.config, self.target, self.stop);
            // Inside the pool, work is handed to threads that are awake.
            rayon::scope(|_| descent.descend(start, seed, progress, after_epoch))?;
        });
        Ok(Tuned { seconds, ..best.expect("there is at least one epoch") })
    }

    /// Also checks that the engine's integers agree with the floats.
    fn validate_rounded(&self, weights: &Weights) -> Result<Validation> {
        let Measured { losses, drift, .. } = self.measure(weights, Some(&Evaluator::new(weights)))?;
        if drift > MOST_DRIFT {
            return Err(Error::failure(format!(
                "a sum of the tuned weights overflows the engine's integers, which puts it {drift:.1} logits off; lower the learning rate"
            )));
        }
        Ok(losses.into())
    }

    /// Whether `tuned` predict the held-out games better than `start`.
    pub fn gain(&self, start: &Weights, tuned: &Tuned) -> Result<Gain> {
        Ok(Gain::between(&self.measure(start, None)?, &self.measure(&tuned.weights, None)?))
    }

    /// How well `weights` predict the held-out games.
    pub fn validate(&self, weights: &Weights) -> Result<Validation> {
        Ok(self.measure(weights, None)?.losses.into())
    }

    fn measure(&self, weights: &Weights, engine: Option<&Evaluator>) -> Result<Measured> {
        let pieces = self.data.validation_pieces();
        with_width!(weights.channels(), L => {
            let nets = Net::BOTH.map(|net| Parameters::<L>::of(weights, net));
            let of_piece = |nth: usize| {
                self.stop.check()?;
                let (piece, engine) = (self.data.piece(pieces[nth])?, engine.filter(|_| nth < CHECKED_PIECES));
                let of_games = |games| Measured::of(&nets, engine.map(|engine| engine.fork()), games, self.target, self.data.rules());
                Ok(fork::each(piece.par_chunks(GAMES_IN_TASK), of_games).into_iter().fold(Measured::default(), Measured::plus))
            };
            let parts = fork::each(0..pieces.len(), of_piece);
            parts.into_iter().try_fold(Measured::default(), |sum, part: Result<_>| Ok(sum.plus(part?)))
        })
    }
}
