//! The Texel tuner: fits weights so that sigmoid(evaluation) predicts how games went, and the
//! policy so that it predicts their moves.
//!
//! The result is the same at any thread count and memory budget, and on any processor: gradients
//! are summed in fixed chunks in a fixed order, and no arithmetic comes from the platform's libm.

mod adam;
mod context;
mod dataset;
mod descent;
mod gradient;
mod head;
mod links;
mod loss;
mod mesh;
mod optimiser;
mod parameters;
mod peak;
mod policy;
#[cfg(test)]
mod reference;
mod replay;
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
pub use dataset::Dataset;
use descent::Descent;
use loss::Target;
pub use loss::Validation;
use parameters::Parameters;
use validation::Measured;

/// Rounding moves the engine's logits by a few hundredths, and a sum that wraps by many whole ones.
const MOST_DRIFT: f32 = 1.0;

/// What tuning gives.
pub struct Tuned {
    /// The fitted weights, with no origin yet.
    pub weights: Weights,
    /// The mean squared error over the last epoch.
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
        let began = Instant::now();
        let mut weights = Weights::zero_with_lanes(self.data.rules(), self.config.lanes as usize);
        weights.search.clone_from(&start.search);
        let (last, seconds) = with_width!(weights.lanes(), L => {
            let descent = Descent::<L>::new(self.data, self.config, self.target, self.stop);
            // Inside the pool, work is handed to threads that are awake.
            let (nets, last) = rayon::scope(|_| descent.descend(start, seed, progress))?;
            let seconds = began.elapsed().as_secs_f64();
            nets.iter().try_for_each(|net| net.quantise(&mut weights))?;
            (last, seconds)
        });
        let Measured { losses, drift } = self.measure(&weights)?;
        if drift > MOST_DRIFT {
            return Err(Error::failure(format!(
                "a sum of the tuned weights overflows the engine's integers, which puts it {drift:.1} logits off; lower the learning rate"
            )));
        }
        Ok(Tuned {
            validation: losses.into(),
            weights,
            training_loss: last.mean(last.squared_error),
            seconds,
        })
    }

    /// How well `weights` predict the held-out games.
    pub fn validate(&self, weights: &Weights) -> Result<Validation> {
        Ok(self.measure(weights)?.losses.into())
    }

    fn measure(&self, weights: &Weights) -> Result<Measured> {
        let (pieces, engine) = (self.data.validation_pieces(), Evaluator::new(weights));
        with_width!(weights.lanes(), L => {
            let nets = Net::BOTH.map(|net| Parameters::<L>::of(weights, net));
            let of_piece = |&piece: &usize| {
                self.stop.check()?;
                Ok(Measured::of(&nets, engine.fork(), &self.data.piece(piece)?, self.target, self.data.rules()))
            };
            let parts: Vec<Measured> = pieces.par_iter().map(of_piece).collect::<Result<_>>()?;
            Ok(parts.into_iter().fold(Measured::default(), Measured::plus))
        })
    }
}
