//! What a match's pairs say about strength: Elo with its interval, and the sequential test.
//!
//! Logarithms come from `libm`, so that a verdict, and with it a training run, is the same everywhere.

mod elo;
mod ratings;
mod sprt;

pub use elo::{Estimate, PairCounts};
pub use ratings::{Meeting, ratings};
pub use sprt::{Model, Sprt, Verdict};

/// Standard errors on each side of a 95% interval.
const Z95: f64 = 1.959964;
/// Elo per unit of the logit of the expected score.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The score of a pair in each of the five classes.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The mean and variance of a pair's score, given the share of each class.
fn moments(shares: [f64; 5]) -> (f64, f64) {
    let mean: f64 = (0..5).map(|i| shares[i] * SCORES[i]).sum();
    (mean, (0..5).map(|i| shares[i] * (SCORES[i] - mean) * (SCORES[i] - mean)).sum())
}

/// The expected score of a player who is `elo` stronger.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}
