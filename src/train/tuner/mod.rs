//! The Texel tuner: fits weights so that sigmoid(evaluation) predicts how games went, and the
//! policy so that it predicts their moves.
//!
//! The result is the same at any thread count and memory budget, and on any processor: gradients
//! are summed in fixed chunks in a fixed order, and no arithmetic comes from the platform's libm.

mod adam;
mod dataset;
mod gradient;
mod maths;
mod model;
mod samples;
mod scale;
mod sharing;
#[cfg(test)]
mod tests;

use std::time::Instant;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::config::TuneConfig;
use crate::error::Result;
use crate::eval::Weights;
use crate::stop::Stop;
use adam::Adam;
pub use dataset::Dataset;
use gradient::{Fit, Gradient, Pass, Target};
use model::Model;
use samples::{Piece, Sample};
use sharing::Sharing;

/// Samples in one chunk of a batch, at least. The number of chunks does not depend on the threads.
const CHUNK: usize = 256;
const MAX_CHUNKS: usize = 16;
const WARM_UP_BATCHES: f32 = 16.0;
/// Pieces that are shuffled together, and so must be in memory at once.
const WINDOW: usize = 64;

/// How well some weights predict held-out games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// The mean squared error of the expected result.
    pub loss: f64,
    /// The policy's cross-entropy, among the played move and its sampled rivals.
    pub policy_loss: f64,
    /// How often the policy prefers the played move to all those rivals.
    pub policy_accuracy: f64,
    /// Positions grouped by predicted result, in tenths, with how their games really ended.
    pub calibration: Vec<Calibration>,
}

impl Validation {
    /// Both losses together. Where every game is drawn, only the policy has anything to learn.
    pub fn total(&self) -> f64 {
        self.loss + self.policy_loss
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
        let target = Target { result_share: config.result_share as f32, scale: data.outcomes().fit_scale() };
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
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut model = Model::of(start);
        model.set_lanes(self.config.lanes as usize, &mut rng);
        let mut descent = Descent::new(self, model);

        let began = Instant::now();
        let mut last = Fit::default();
        for _ in 0..self.config.epochs {
            // Inside the pool, a batch is handed to threads that are awake.
            last = rayon::scope(|_| descent.epoch(&mut rng, progress))?;
        }
        let seconds = began.elapsed().as_secs_f64();

        let mut weights = descent.model.quantise(self.data.rules())?;
        weights.search.clone_from(&start.search);
        let fit = self.measure(&weights)?;
        model::check_sum(fit.peak)?;
        Ok(Tuned { validation: fit.into(), weights, training_loss: last.loss(), seconds })
    }

    /// How well `weights` predict the held-out games.
    pub fn validate(&self, weights: &Weights) -> Result<Validation> {
        self.measure(weights).map(Into::into)
    }

    fn measure(&self, weights: &Weights) -> Result<Fit> {
        let model = Model::of(weights);
        let pass = Pass::new(&model, self.target);
        let fit_of = |&piece: &usize| {
            self.stop.check()?;
            Ok(pass.measure(&*self.data.piece(piece)?))
        };
        let fits: Vec<Fit> = self.data.validation_pieces().par_iter().map(fit_of).collect::<Result<_>>()?;
        Ok(fits.iter().fold(Fit::default(), Fit::plus))
    }
}

/// The state of gradient descent.
struct Descent<'a> {
    tuner: &'a Tuner<'a>,
    model: Model,
    adam: Adam,
    sharing: Sharing,
    /// One for each chunk of a batch.
    gradients: Vec<Gradient>,
    done: u64,
}

impl<'a> Descent<'a> {
    fn new(tuner: &'a Tuner<'a>, model: Model) -> Descent<'a> {
        let chunks = (tuner.config.batch as usize / CHUNK).clamp(1, MAX_CHUNKS);
        let uses = tuner.data.mean_uses();
        let sharing = Sharing::new(tuner.data.rules(), &uses);
        Descent {
            tuner,
            model,
            adam: Adam::new(&uses),
            sharing,
            gradients: vec![Gradient::new(); chunks],
            done: 0,
        }
    }

    fn epoch(&mut self, rng: &mut ChaCha8Rng, progress: &(dyn Fn(u64) + Sync)) -> Result<Fit> {
        let Tuner { data, config, stop, .. } = self.tuner;
        let mut order = data.training_pieces();
        order.shuffle(rng);
        let mut fit = Fit::default();
        for window in order.chunks(WINDOW) {
            let pieces: Vec<_> = window.par_iter().map(|&piece| data.piece(piece)).collect::<Result<_>>()?;
            let mut samples: Vec<(&Piece, &Sample)> = pieces
                .iter()
                .flat_map(|piece| piece.samples.iter().map(move |sample| (&**piece, sample)))
                .collect();
            samples.shuffle(rng);
            for batch in samples.chunks(config.batch as usize) {
                stop.check()?;
                fit = fit.plus(&self.step(batch));
            }
            progress(self.done);
        }
        Ok(fit)
    }

    fn step(&mut self, batch: &[(&Piece, &Sample)]) -> Fit {
        let config = self.tuner.config;
        let pass = Pass::new(&self.model, self.tuner.target);
        let chunks = batch.par_chunks(batch.len().div_ceil(self.gradients.len()));
        let fits: Vec<Fit> =
            chunks.zip(&mut self.gradients).map(|(chunk, gradient)| pass.learn(chunk, gradient)).collect();
        let gradients = &self.gradients[..fits.len()];

        // The rate rises while Adam's averages form, then falls in a straight line to nothing.
        let warmth = ((self.done / u64::from(config.batch) + 1) as f32 / WARM_UP_BATCHES).min(1.0);
        let left = warmth * (1.0 - self.done as f32 / self.tuner.work() as f32);
        self.adam.step(&mut self.model, gradients, config.learning_rate as f32 * left);
        self.sharing.step(&mut self.model, &mut self.adam, config.shared_rate as f32 * left);
        self.done += batch.len() as u64;
        fits.iter().fold(Fit::default(), Fit::plus)
    }
}
