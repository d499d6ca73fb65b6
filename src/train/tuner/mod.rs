//! The Texel tuner: fits weights so that sigmoid(evaluation) predicts how games went, and the
//! policy so that it predicts their moves.
//!
//! The result is the same at any thread count and memory budget, and on any processor: gradients
//! are summed in fixed chunks in a fixed order, and no arithmetic comes from the platform's libm.

mod adam;
mod dataset;
mod fit;
mod gradient;
mod layout;
mod maths;
mod model;
mod moves;
mod pass;
mod replay;
mod scale;
mod sharing;
mod sums;
mod survey;
#[cfg(test)]
mod tests;
mod value;

use std::time::Instant;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::config::TuneConfig;
use crate::data::games::Game;
use crate::error::Result;
use crate::model::Weights;
use crate::stop::Stop;
use adam::Adam;
pub use dataset::Dataset;
use fit::{Fit, Target};
use model::Model;
use pass::{Desk, Pass};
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
        let pass = Pass::new(&model, self.target, 0);
        let fit_of = |desk: &mut Desk, &piece: &usize| {
            self.stop.check()?;
            Ok(pass.run(&*self.data.piece(piece)?, desk))
        };
        let (pieces, desk) = (self.data.validation_pieces(), || Desk::new(self.data.rules()));
        let fits: Vec<Fit> =
            pieces.par_iter().with_min_len(8).map_init(desk, fit_of).collect::<Result<_>>()?;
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
    desks: Vec<Desk>,
    batches: u32,
    done: u64,
}

impl<'a> Descent<'a> {
    fn new(tuner: &'a Tuner<'a>, model: Model) -> Descent<'a> {
        let chunks = (tuner.config.batch as usize / CHUNK).clamp(1, MAX_CHUNKS);
        let uses = tuner.data.training_survey().mean_uses();
        let (adam, sharing) = (Adam::new(&model, &uses), Sharing::new(tuner.data.rules(), &model, &uses));
        Descent {
            tuner,
            model,
            adam,
            sharing,
            desks: (0..chunks).map(|_| Desk::new(tuner.data.rules())).collect(),
            batches: 0,
            done: 0,
        }
    }

    fn epoch(&mut self, rng: &mut ChaCha8Rng, progress: &(dyn Fn(u64) + Sync)) -> Result<Fit> {
        let Tuner { data, config, stop, .. } = self.tuner;
        let mut order = data.training_pieces();
        order.shuffle(rng);
        // Games are learned whole, so a batch is the number of them that has about its positions.
        let per_batch = (u64::from(config.batch) * data.training_games()).div_ceil(data.training_samples());
        let (draw, mut fit) = (rng.random(), Fit::default());
        for window in order.chunks(WINDOW) {
            let pieces: Vec<_> = window.par_iter().map(|&piece| data.piece(piece)).collect::<Result<_>>()?;
            let mut games: Vec<&Game> = pieces.iter().flat_map(|piece| piece.iter()).collect();
            games.shuffle(rng);
            for batch in games.chunks(per_batch as usize) {
                stop.check()?;
                fit = fit.plus(&self.step(batch, draw));
            }
            progress(self.done);
        }
        Ok(fit)
    }

    fn step(&mut self, batch: &[&Game], draw: u32) -> Fit {
        let config = self.tuner.config;
        let pass = Pass::new(&self.model, self.tuner.target, draw);
        let chunks = batch.par_chunks(batch.len().div_ceil(self.desks.len()));
        let fits: Vec<Fit> =
            chunks.zip(&mut self.desks).map(|(chunk, desk)| pass.run(chunk.iter().copied(), desk)).collect();
        let gradients: Vec<_> = self.desks[..fits.len()].iter().map(Desk::gradient).collect();
        let fit = fits.iter().fold(Fit::default(), Fit::plus);

        // The rate rises while Adam's averages form, then falls in a straight line to nothing.
        self.batches += 1;
        let warmth = (self.batches as f32 / WARM_UP_BATCHES).min(1.0);
        let left = warmth * (1.0 - self.done as f32 / self.tuner.work() as f32);
        self.adam.step(&mut self.model, &gradients, config.learning_rate as f32 * left);
        self.sharing.step(&mut self.model, &mut self.adam, config.shared_rate as f32 * left);
        self.done += fit.samples;
        fit
    }
}
