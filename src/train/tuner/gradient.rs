//! The losses and their gradients: the tuner's inner loop.
//!
//! The evaluation descends the cross-entropy of its prediction. The squared error, which is what is
//! reported, aims at the same prediction, but its gradient vanishes when one is confidently wrong.

use super::maths::{Block, exp, ones, sigmoid};
use super::model::{BIAS, BLOCKS, INPUT, Model, OUTPUT, STATES, policy_place};
use super::samples::{MAX_MOVES, Piece, Sample};
use super::{Calibration, Validation};
use crate::eval::weights::LANES;
use crate::eval::{HIDDEN, Simd, boxed};

/// The hidden units, as blocks.
type Hidden = [Block; HIDDEN / LANES];

/// How a sample's labels become the result that it should predict.
#[derive(Clone, Copy)]
pub struct Target {
    /// The share of the game's result; the rest is the search score's.
    pub result_share: f32,
    /// The search score that is one logit.
    pub scale: f32,
}

impl Target {
    #[inline(always)]
    pub fn of(self, sample: &Sample) -> f32 {
        let searched = sigmoid(sample.score.get() as f32 / self.scale);
        sample.result.map_or(searched, |result| searched + self.result_share * (result - searched))
    }
}

/// Sums of errors over some samples.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    samples: u64,
    pub squared_error: f64,
    pub surprise: f64,
    hits: u64,
    /// The largest size of any lane of any sample's sum.
    pub peak: f32,
    /// For each tenth of the predictions: positions, predicted and real results.
    tenths: [[f64; 3]; 10],
}

impl Fit {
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

/// The gradient of one chunk's cross-entropies. Few blocks are not zero.
#[derive(Clone)]
pub struct Gradient {
    pub blocks: Box<[Block; BLOCKS]>,
    /// Bytes, not bits, so that marking a block does not wait on the last mark.
    pub touched: Box<[u8; BLOCKS]>,
}

impl Gradient {
    pub fn new() -> Gradient {
        Gradient { blocks: boxed(Block::ZERO), touched: boxed(0) }
    }

    /// A bit for each of the 64 blocks from `first` that is touched.
    #[inline(always)]
    pub fn touched_from(&self, first: usize) -> u64 {
        let eights = self.touched[first..first + 64].as_chunks::<8>().0.iter();
        // The product gathers the low bit of each byte into the top byte.
        eights.rfold(0, |bits, &eight| {
            bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    #[inline(always)]
    fn clear(&mut self) {
        for first in (0..BLOCKS).step_by(64) {
            ones(self.touched_from(first)).for_each(|bit| self.blocks[first + bit] = Block::ZERO);
        }
        self.touched.fill(0);
    }

    #[inline(always)]
    fn at(&mut self, block: usize) -> &mut Block {
        self.touched[block] = 1;
        &mut self.blocks[block]
    }
}

/// A sample's way through the model.
struct Forward {
    sum: Block,
    hidden: Hidden,
    logit: f32,
}

/// The model, ready to be run on samples.
pub struct Pass<'a> {
    blocks: &'a [Block; BLOCKS],
    /// The head's input weights by lane, so that going forward needs no sums across a vector.
    by_lane: Option<[Hidden; LANES]>,
    target: Target,
}

impl<'a> Pass<'a> {
    pub fn new(model: &'a Model, target: Target) -> Pass<'a> {
        let blocks = &*model.blocks;
        let of_lane = |lane| {
            std::array::from_fn(|half| Block::from_fn(|unit| blocks[INPUT + half * LANES + unit].0[lane]))
        };
        Pass { blocks, by_lane: model.has_head.then(|| std::array::from_fn(of_lane)), target }
    }

    /// The evaluation, in logits.
    #[cfg(test)]
    pub fn logit(&self, piece: &Piece, sample: &Sample) -> f32 {
        self.forward(piece, sample).logit
    }

    /// Replaces `gradient` with that of `samples`.
    pub fn learn(&self, samples: &[(&Piece, &Sample)], gradient: &mut Gradient) -> Fit {
        Simd::detect().run(
            #[inline(always)]
            || {
                gradient.clear();
                let mut fit = Fit { samples: samples.len() as u64, ..Fit::default() };
                for group in samples.chunks(16) {
                    fetch(group);
                    for &(piece, sample) in group {
                        let forward = self.forward(piece, sample);
                        let predicted = sigmoid(forward.logit);
                        let error = predicted - self.target.of(sample);
                        fit.squared_error += f64::from(error * error);
                        self.backward(piece, sample, &forward, error, gradient);
                        self.learn_move(piece, sample, gradient);
                    }
                }
                fit
            },
        )
    }

    /// Every measure of fit, over one piece.
    pub fn measure(&self, piece: &Piece) -> Fit {
        let mut fit = Fit { samples: piece.samples.len() as u64, ..Fit::default() };
        for sample in &piece.samples {
            let forward = self.forward(piece, sample);
            fit.peak = forward.sum.0.iter().fold(fit.peak, |peak, lane| peak.max(lane.abs()));
            let predicted = sigmoid(forward.logit);
            let error = predicted - self.target.of(sample);
            fit.squared_error += f64::from(error * error);
            let chances = self.move_chances(piece, sample);
            fit.surprise -= libm::log(chances[0].into());
            fit.hits += u64::from(chances[1..].iter().all(|&rival| rival < chances[0]));
            if let Some(result) = sample.result {
                let tenth = &mut fit.tenths[((predicted * 10.0) as usize).min(9)];
                *tenth = [tenth[0] + 1.0, tenth[1] + f64::from(predicted), tenth[2] + f64::from(result)];
            }
        }
        fit
    }

    #[inline(always)]
    fn forward(&self, piece: &Piece, sample: &Sample) -> Forward {
        let mut sum = self.blocks[STATES + usize::from(sample.state)];
        for term in piece.terms(sample) {
            sum.add(&self.blocks[term.block()], term.count());
        }
        let Some(by_lane) = &self.by_lane else {
            return Forward { sum, hidden: Hidden::default(), logit: sum.0[0] };
        };
        let (mut hidden, mut shares) = (Hidden::default(), Block::ZERO);
        for (half, units) in hidden.iter_mut().enumerate() {
            let mut inputs = self.blocks[BIAS + half];
            for (weights, &lane) in by_lane.iter().zip(&sum.0) {
                inputs.add(&weights[half], lane);
            }
            *units = Block::from_fn(|unit| if inputs.0[unit] > 0.0 { inputs.0[unit] } else { 0.0 });
            shares =
                Block::from_fn(|unit| shares.0[unit] + units.0[unit] * self.blocks[OUTPUT + half].0[unit]);
        }
        Forward { sum, hidden, logit: sum.0[0] + shares.sum() }
    }

    /// Adds the gradient of a loss whose slope in the logit is `slope`.
    #[inline(always)]
    fn backward(
        &self,
        piece: &Piece,
        sample: &Sample,
        forward: &Forward,
        slope: f32,
        gradient: &mut Gradient,
    ) {
        let mut by_sum = Block::from_fn(|lane| if lane == 0 { slope } else { 0.0 });
        if self.by_lane.is_some() {
            for (half, units) in forward.hidden.iter().enumerate() {
                let output = &self.blocks[OUTPUT + half];
                let by_unit =
                    Block::from_fn(|unit| if units.0[unit] > 0.0 { output.0[unit] * slope } else { 0.0 });
                gradient.at(OUTPUT + half).add(units, slope);
                gradient.at(BIAS + half).add(&by_unit, 1.0);
                for (unit, &slope) in (INPUT + half * LANES..).zip(&by_unit.0) {
                    gradient.at(unit).add(&forward.sum, slope);
                    by_sum.add(&self.blocks[unit], slope);
                }
            }
        }
        gradient.at(STATES + usize::from(sample.state)).add(&by_sum, 1.0);
        for term in piece.terms(sample) {
            gradient.at(term.block()).add(&by_sum, term.count());
        }
    }

    /// The policy's softmax over a sample's moves, padded with next to nothing.
    #[inline(always)]
    fn move_chances(&self, piece: &Piece, sample: &Sample) -> [f32; MAX_MOVES] {
        let entry = |slot| {
            let (block, lane) = policy_place(slot);
            self.blocks[block].0[lane]
        };
        let mut chances = [-80.0; MAX_MOVES];
        for (logit, features) in chances.iter_mut().zip(piece.moves(sample)) {
            let [a, b, c] = features.slots(sample.mood);
            *logit = entry(a) + entry(b) + entry(c);
        }
        // Weights are bounded, so no logit is large enough to need shifting first.
        let mut total = Block::ZERO;
        for part in chances.as_chunks_mut::<LANES>().0 {
            part.iter_mut().for_each(|value| *value = exp(*value));
            total.add(&Block(*part), 1.0);
        }
        let share = 1.0 / total.sum();
        chances.iter_mut().for_each(|value| *value *= share);
        chances
    }

    #[inline(always)]
    fn learn_move(&self, piece: &Piece, sample: &Sample, gradient: &mut Gradient) {
        let mut slopes = self.move_chances(piece, sample);
        slopes[0] -= 1.0;
        for (slope, features) in slopes.iter().zip(piece.moves(sample)) {
            for slot in features.slots(sample.mood) {
                let (block, lane) = policy_place(slot);
                gradient.at(block).0[lane] += slope;
            }
        }
    }
}

/// Reads a little of each cache line of some shuffled samples, so that their misses overlap.
#[inline(always)]
fn fetch(samples: &[(&Piece, &Sample)]) {
    for &(piece, sample) in samples {
        let (terms, moves) = (piece.terms(sample), piece.moves(sample));
        for share in 0..3 {
            let within = |len: usize| len.saturating_sub(1) * share / 2;
            std::hint::black_box((terms.get(within(terms.len())).copied(), moves[within(moves.len())]));
        }
    }
}
