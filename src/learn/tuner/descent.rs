//! Gradient descent on all threads.
//!
//! The two nets share no weights, so each descends by itself, and needs nothing from the other's core.
//! Meanwhile the next games are turned into samples. Further threads share out the chunks of a batch.

use std::cmp::Reverse;
use std::mem;
use std::sync::Mutex;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::dataset::{Dataset, WINDOW};
use super::gradient::{DenseGradient, Pass, SparseGradient};
use super::loss::{Losses, Target};
use super::optimiser::Optimiser;
use super::parameters::{Parameters, with_channels};
use super::rivals::Draw;
use super::samples::{Extractor, Sequence, Stint};
use super::{fork, policy, value};
use crate::data::games::Game;
use crate::error::Result;
use crate::learn::settings::TuneConfig;
use crate::model::Weights;
use crate::model::tables::Net;
use crate::simd::Simd;
use crate::stop::Stop;

/// The range of the limit on the samples in one chunk of a batch. The chunks do not depend on the threads.
const CHUNK: [u64; 2] = [40, 160];
/// Small chunks take more work, but shorten the chain that no number of cores can. So they are as large as
/// keeps an epoch's chain within so many samples.
const CHAIN: u64 = 90_000;
/// A large batch gets a higher limit, at which it fills so many chunks.
const MAX_CHUNKS: u64 = 64;
/// Samples that are extracted together, rounded up to whole batches. More would not stay in the cache.
const GROUP: u64 = 2048;

/// Runs one net on `sequence`, and adds to `gradient` if there is one.
pub fn run<const L: usize>(
    parameters: &Parameters<L>,
    sequence: &Sequence,
    mut gradient: Option<&mut DenseGradient<L>>,
    losses: &mut Losses,
    logits: &mut Vec<f32>,
) {
    sequence
        .stints()
        .for_each(|stint| run_stint(parameters, &stint, gradient.as_deref_mut(), losses, logits));
}

fn run_stint<const L: usize>(
    parameters: &Parameters<L>,
    stint: &Stint<'_>,
    gradient: Option<&mut DenseGradient<L>>,
    losses: &mut Losses,
    logits: &mut Vec<f32>,
) {
    let (simd, mover) = (Simd::detect(), stint.sequence.mover);
    match parameters.net {
        Net::Value => simd.run(
            #[inline(always)]
            |simd| value::run(Pass::new(parameters, mover, gradient), stint, losses, logits, simd),
        ),
        Net::Policy => simd.run(
            #[inline(always)]
            |simd| policy::run(Pass::new(parameters, mover, gradient), stint, losses, logits, simd),
        ),
    }
}

/// One thread's room to work in.
struct Scratch<const L: usize> {
    extractor: Extractor,
    gradient: DenseGradient<L>,
    logits: Vec<f32>,
}

/// What the nets share while they are tuned.
pub struct Descent<'a, const L: usize> {
    data: &'a Dataset,
    config: &'a TuneConfig,
    target: Target,
    stop: &'a Stop,
    /// The most samples in a chunk.
    chunk: usize,
    /// By thread, each made when it is first wanted.
    scratch: Vec<Mutex<Option<Scratch<L>>>>,
}

/// One net on its way down.
struct Learner<const L: usize> {
    parameters: Parameters<L>,
    optimiser: Optimiser<L>,
    /// One for each chunk of a batch.
    gradients: Vec<SparseGradient<L>>,
    /// Over this epoch.
    losses: Losses,
    samples_done: u64,
}

impl<'a, const L: usize> Descent<'a, L> {
    pub fn new(data: &'a Dataset, config: &'a TuneConfig, target: Target, stop: &'a Stop) -> Descent<'a, L> {
        let chunk = (CHAIN * config.batch / data.training_samples()).clamp(CHUNK[0], CHUNK[1]);
        Descent {
            chunk: chunk.max(config.batch / MAX_CHUNKS) as usize,
            data,
            config,
            target,
            stop,
            scratch: (0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect(),
        }
    }

    /// Makes all the epochs from `start`. `after_epoch` gets each one's number, both nets, and the evaluation's losses over it.
    pub fn descend(
        &self,
        start: &Weights,
        seed: u64,
        progress: &(dyn Fn(u64) + Sync),
        mut after_epoch: impl FnMut(u32, [&Parameters<L>; 2], &Losses) -> Result<()>,
    ) -> Result<()> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let start = with_channels(start, self.config.channels as usize, &mut rng);
        let learner = |net| {
            let parameters = Parameters::of(&start, net);
            let optimiser = Optimiser::new(&parameters, start.rules().row(), self.data.training_survey());
            Learner {
                parameters,
                optimiser,
                gradients: Vec::new(),
                losses: Losses::default(),
                samples_done: 0,
            }
        };
        let (mut value, mut policy) = fork::join(|| learner(Net::Value), || learner(Net::Policy));
        let (mut current, mut next) = (Vec::new(), Vec::new());
        let group_games = (GROUP.next_multiple_of(self.config.batch) * self.data.training_games())
            .div_ceil(self.data.training_samples());

        for epoch in 1..=self.config.epochs {
            let (mut order, draw) = (self.data.training_pieces(), Draw::to_learn(rng.random()));
            order.shuffle(&mut rng);
            value.losses = Losses::default();
            for window in order.chunks(WINDOW) {
                let pieces = fork::each(window, |&piece| self.data.piece(piece));
                let pieces: Vec<_> = pieces.into_iter().collect::<Result<_>>()?;
                let mut games: Vec<&Game> = pieces.iter().flat_map(|piece| piece.iter()).collect();
                games.shuffle(&mut rng);
                let groups = (games.len() / group_games as usize).max(1);
                // Each round learns from the group that the last one extracted.
                let mut ready = 0;
                for group in games.chunks(games.len().div_ceil(groups)).chain([&[][..]]) {
                    let (of_value, (of_policy, ())) = fork::join(
                        || self.learn(&mut value, &current[..ready]),
                        || {
                            fork::join(
                                || self.learn(&mut policy, &current[..ready]),
                                || self.extract(group, draw, &mut next),
                            )
                        },
                    );
                    of_value.and(of_policy)?;
                    (current, next, ready) = (next, current, group.len());
                    progress(value.samples_done);
                }
            }
            after_epoch(epoch, [&value.parameters, &policy.parameters], &value.losses)?;
        }
        Ok(())
    }

    /// Puts the sequences of `games` at the start of `sequences`, whose memory is used again.
    fn extract(&self, games: &[&Game], draw: Draw, sequences: &mut Vec<[Sequence; 2]>) {
        sequences.resize_with(games.len().max(sequences.len()), Default::default);
        // The longest game gets the most room. Otherwise every place would grow to hold the longest.
        let mut spare: Vec<_> = sequences.iter_mut().map(mem::take).collect();
        spare.sort_by_key(|both| Reverse(samples(both)));
        let mut places: Vec<usize> = (0..sequences.len()).collect();
        places.sort_by_cached_key(|&place| Reverse(games.get(place).map(|game| game.positions())));
        places.into_iter().zip(spare).for_each(|(place, both)| sequences[place] = both);

        fork::each((games, sequences), |(game, both)| {
            self.with_scratch(|scratch| scratch.extractor.extract(game, self.target, draw, both));
        });
    }

    fn learn(&self, learner: &mut Learner<L>, games: &[[Sequence; 2]]) -> Result<()> {
        let Learner { parameters, optimiser, gradients, losses, samples_done } = learner;
        let TuneConfig { batch, epochs, learning_rate, shared_rate, .. } = *self.config;
        // A game's two sides stay in one batch: what luck adds to one's errors it takes from the other's.
        for games in split(games, batch as usize) {
            self.stop.check()?;
            let stints: Vec<_> = games.as_flattened().iter().flat_map(Sequence::stints).collect();
            let chunks = pack(&stints, self.chunk);
            gradients.resize_with(chunks.len().max(gradients.len()), Default::default);
            let parts = fork::each((&chunks, &mut *gradients), |(chunk, sparse)| {
                self.gradient(parameters, chunk, sparse)
            });

            // The rates fall in a straight line to nothing.
            let left = 1.0 - *samples_done as f64 / (self.data.training_samples() * u64::from(epochs)) as f64;
            optimiser.step(
                parameters,
                &gradients[..chunks.len()],
                [learning_rate, shared_rate].map(|rate| (rate * left) as f32),
            )?;
            for part in &parts {
                losses.merge(part);
                *samples_done += part.samples;
            }
        }
        Ok(())
    }

    fn gradient(
        &self,
        parameters: &Parameters<L>,
        chunk: &[Stint<'_>],
        sparse: &mut SparseGradient<L>,
    ) -> Losses {
        self.with_scratch(|Scratch { gradient, logits, .. }| {
            let mut losses = Losses::default();
            for stint in chunk {
                run_stint(parameters, stint, Some(gradient), &mut losses, logits);
                logits.clear();
            }
            Simd::detect().run(
                #[inline(always)]
                |_| sparse.take(gradient),
            );
            losses
        })
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch<L>) -> T) -> T {
        let mut scratch =
            self.scratch[rayon::current_thread_index().unwrap_or(0)].lock().expect("no thread panicked");
        let extractor = || Extractor::new(self.data.rules(), self.config.channels as usize, self.chunk);
        work(scratch.get_or_insert_with(|| Scratch {
            extractor: extractor(),
            gradient: Default::default(),
            logits: Vec::new(),
        }))
    }
}

fn samples([first, second]: &[Sequence; 2]) -> usize {
    first.samples.len() + second.samples.len()
}

/// Cuts `games` into equal parts of about `size` samples each.
fn split(games: &[[Sequence; 2]], size: usize) -> Vec<&[[Sequence; 2]]> {
    let total: usize = games.iter().map(samples).sum();
    let (parts, mut passed) = (((total + size / 2) / size).max(1), 0);
    // A game goes to the part in which its middle lies.
    let part_of = |game| {
        passed += samples(game);
        ((passed - samples(game).div_ceil(2)) * parts / total.max(1)).min(parts - 1)
    };
    let (numbers, mut rest): (Vec<usize>, _) = (games.iter().map(part_of).collect(), games);
    numbers.chunk_by(PartialEq::eq).filter_map(|part| rest.split_off(..part.len())).collect()
}

/// Joins neighbouring `stints` while they have no more than `most` samples.
fn pack<'a, 'b>(mut stints: &'a [Stint<'b>], most: usize) -> Vec<&'a [Stint<'b>]> {
    let next = || {
        let totals = stints.iter().scan(0, |total, stint| {
            *total += stint.samples.len();
            Some(*total)
        });
        let count = totals.take_while(|&total| total <= most).count();
        stints.split_off(..count.max(1))
    };
    std::iter::from_fn(next).collect()
}
