//! Scores, their spread, and the Elo scale.

/// Standard errors on each side of a 95% interval.
pub const Z95: f64 = 1.959964;
/// Elo per unit of the logit of the expected score.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The score of a pair in each of the five classes.
pub const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// The mean and variance of a pair's score, given the share of each class.
pub fn moments(shares: [f64; 5]) -> (f64, f64) {
    let mean: f64 = (0..5).map(|i| shares[i] * SCORES[i]).sum();
    (mean, (0..5).map(|i| shares[i] * (SCORES[i] - mean) * (SCORES[i] - mean)).sum())
}

/// The expected score of a player who is `elo` stronger.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// Wilson's 95% interval for the share that `hits` are of `trials`.
pub fn wilson(hits: f64, trials: f64) -> [f64; 2] {
    let half_width = Z95 * (hits * (trials - hits) / trials + Z95 * Z95 / 4.0).sqrt();
    [-half_width, half_width]
        .map(|side| ((hits + Z95 * Z95 / 2.0 + side) / (trials + Z95 * Z95)).clamp(0.0, 1.0))
}
