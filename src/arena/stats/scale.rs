//! Scores, their spread, and the Elo scale.

use std::f64::consts::SQRT_2;

/// Elo per unit of the logit of the expected score.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The score of a pair in each of the five classes.
pub const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// What chose the number of pairs, which decides how wide a 95% interval must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopping {
    /// It was set beforehand.
    Fixed,
    /// An SPRT, which stops on luck. At z standard errors, the bound that the score drifts from brings a miss
    /// with a chance of up to exp(-z^2/2), and the other as often as a fixed match does. So it takes the
    /// interval that would hold 99% there.
    Tested,
}

impl Stopping {
    /// The chance that is left beyond each end of an interval.
    pub(super) fn tail(self) -> f64 {
        if self == Stopping::Fixed { 0.025 } else { 0.005 }
    }

    /// The standard errors that leave that much.
    pub(super) fn errors(self) -> f64 {
        if self == Stopping::Fixed { 1.959964 } else { 2.575829 }
    }
}

/// The mean and variance of a pair's score, given the share of each class.
pub fn moments(shares: [f64; 5]) -> (f64, f64) {
    let mean: f64 = (0..5).map(|i| shares[i] * SCORES[i]).sum();
    (mean, (0..5).map(|i| shares[i] * (SCORES[i] - mean) * (SCORES[i] - mean)).sum())
}

/// The expected score of a player who is `elo` stronger.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// The share of the normal curve below so many standard errors.
pub fn normal_share(errors: f64) -> f64 {
    libm::erfc(-errors / SQRT_2) / 2.0
}

/// The point of a range up to which `is_below` holds.
pub fn bisect([mut low, mut high]: [f64; 2], is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if is_below(middle) { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}
