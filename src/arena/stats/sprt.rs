//! The generalized sequential probability ratio test on pairs, in its maximum-likelihood form.

use std::array::from_fn;
use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::elo::PairCounts;
use super::scale::{ELO_PER_LOGIT, SCORES, expected_score, moments};

/// The widest bound that the fit is known to handle.
const MAX_BOUND: f64 = 1500.0;
/// Stands in for a count of zero, so that every class keeps some likelihood.
const NEARLY_NONE: f64 = 0.001;

/// The kind of Elo that the bounds are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Normalized Elo: a test takes about as many pairs whatever the rules and openings
    Normalized,
    /// Ordinary Elo
    Logistic,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Model::Normalized { "normalized" } else { "logistic" })
    }
}

/// What a test has concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The advantage is the lower bound rather than the upper.
    H0,
    /// The advantage is the upper bound rather than the lower.
    H1,
    /// More pairs are needed.
    #[serde(rename = "undecided")]
    Undecided,
}

/// A test of "the advantage is `elo0`" (H0) against "it is `elo1`" (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    model: Model,
}

impl Sprt {
    /// A test that wrongly accepts H1 at the rate `alpha`, and wrongly accepts H0 at the rate `beta`.
    pub fn new([elo0, elo1]: [f64; 2], [alpha, beta]: [f64; 2], model: Model) -> Result<Sprt, String> {
        if !(-MAX_BOUND <= elo0 && elo0 < elo1 && elo1 <= MAX_BOUND) {
            return Err(format!("SPRT bounds must rise and lie within ±{MAX_BOUND}, unlike {elo0},{elo1}"));
        }
        if !(alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0) {
            return Err(format!(
                "alpha and beta must be above 0 with a sum below 1, unlike {alpha} and {beta}"
            ));
        }
        Ok(Sprt { elo0, elo1, alpha, beta, model })
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn thresholds(self) -> [f64; 2] {
        [self.beta / (1.0 - self.alpha), (1.0 - self.beta) / self.alpha].map(libm::log)
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(self, pairs: PairCounts) -> f64 {
        if pairs.total() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(NEARLY_NONE));
        let total: f64 = counts.iter().sum();
        let shares = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => fit(shares, SCORES.map(|score| score - expected_score(elo))),
            Model::Normalized => fit_normalized(shares, elo),
        });
        (0..5).map(|i| counts[i] * libm::log(h1[i] / h0[i])).sum()
    }

    /// The verdict on these pairs. The caller asks after every pair and stops at the first decision.
    pub fn verdict(self, pairs: PairCounts) -> Verdict {
        let [lower, upper] = self.thresholds();
        match self.llr(pairs) {
            llr if llr >= upper => Verdict::H1,
            llr if llr <= lower => Verdict::H0,
            _ => Verdict::Undecided,
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}] in {} Elo", self.elo0, self.elo1, self.model)?;
        if f.alternate() { write!(f, " with alpha {} and beta {}", self.alpha, self.beta) } else { Ok(()) }
    }
}

/// The likeliest distribution, given the observed `shares`, under which the mean of `f` is zero.
fn fit(shares: [f64; 5], f: [f64; 5]) -> [f64; 5] {
    let tilted = |x: f64| from_fn(|i| shares[i] / (1.0 + x * f[i]));
    let mut low = -1.0 / f.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / f.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        if middle == low || middle == high {
            break;
        }
        let mean: f64 = tilted(middle).iter().zip(f).map(|(share, f)| share * f).sum();
        if mean > 0.0 { low = middle } else { high = middle }
    }
    tilted((low + high) / 2.0)
}

/// The likeliest distribution with exactly this normalized Elo.
fn fit_normalized(shares: [f64; 5], elo: f64) -> [f64; 5] {
    let t = elo / (SQRT_2 * ELO_PER_LOGIT);
    // This start has the wanted strength already. From a uniform one there is no root beyond 231 Elo.
    let wins = (1.0 + t / (1.0 + t * t).sqrt()) / 2.0;
    let mut current = [1.0 - wins, 0.0, 0.0, 0.0, wins];
    for _ in 0..100 {
        let (mean, variance) = moments(current);
        let f = |a: f64| a - 0.5 - t * (variance + (a - mean) * (a - mean)) / (2.0 * variance.sqrt());
        let previous = std::mem::replace(&mut current, fit(shares, SCORES.map(f)));
        if (0..5).all(|i| (current[i] - previous[i]).abs() < 1e-9) {
            break;
        }
    }
    current
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::Model::{Logistic, Normalized};
    use super::*;
    use crate::testing::rng;

    fn test(bounds: [f64; 2], model: Model) -> Sprt {
        Sprt::new(bounds, [0.05; 2], model).unwrap()
    }

    /// Feeds a test pairs of the classes that `next` gives, up to its verdict.
    fn run(sprt: Sprt, mut next: impl FnMut() -> usize) -> (Verdict, u64) {
        let mut pairs = PairCounts::default();
        while sprt.verdict(pairs) == Verdict::Undecided {
            pairs.0[next()] += 1;
        }
        (sprt.verdict(pairs), pairs.total())
    }

    #[test]
    fn the_reference_values_hold() {
        for (counts, model, bounds, expected) in [
            ([365, 16618, 36229, 16974, 390], Normalized, [0.0, 2.0], 2.2504),
            ([127, 4883, 10712, 5150, 104], Normalized, [-1.75, 0.25], 3.0102),
            ([0, 0, 0, 0, 5550], Normalized, [0.0, 5.0], 111.7976),
            ([223, 9863, 21279, 10037, 246], Logistic, [0.5, 2.5], -3.0741),
            ([871, 26175, 55983, 26678, 821], Logistic, [0.0, 2.0], -4.9787),
            ([0, 0, 0, 0, 100], Normalized, [0.0, 5.0], 2.0144),
            ([0, 0, 0, 0, 100], Logistic, [0.0, 5.0], 1.4288),
            ([100, 0, 0, 0, 0], Normalized, [0.0, 5.0], -2.0558),
            ([100, 0, 0, 0, 0], Logistic, [0.0, 5.0], -1.4495),
            ([0, 0, 100, 0, 0], Normalized, [0.0, 5.0], -0.0375),
            ([0, 0, 100, 0, 0], Logistic, [0.0, 5.0], -1.4416),
            ([10, 0, 50, 0, 20], Normalized, [0.0, 10.0], 0.5996),
            ([10, 0, 50, 0, 20], Logistic, [0.0, 10.0], 0.6840),
            ([34, 54, 63, 64, 75], Normalized, [0.0, 300.0], -84.1457),
            ([0; 5], Normalized, [0.0, 5.0], 0.0),
        ] {
            let llr = test(bounds, model).llr(PairCounts(counts));
            assert!((llr - expected).abs() < 0.001, "{counts:?} {model}: {llr}, not {expected}");
        }
        assert!((test([0.0, 5.0], Logistic).thresholds()[1] - 2.9444).abs() < 0.001);
    }

    #[test]
    fn one_sided_matches_stop_where_they_should() {
        assert_eq!(run(test([0.0, 5.0], Normalized), || 4), (Verdict::H1, 147));
        assert_eq!(run(test([0.0, 5.0], Logistic), || 4), (Verdict::H1, 207));
        assert_eq!(run(test([0.0, 5.0], Logistic), || 2), (Verdict::H0, 204));
        assert_eq!(test([0.0, 5.0], Normalized).verdict(PairCounts([0, 0, 7000, 0, 0])), Verdict::Undecided);
    }

    #[test]
    fn the_ratio_is_finite_for_any_counts_and_bounds() {
        let mut rng = rng(1);
        for _ in 0..500 {
            let counts = PairCounts(from_fn(|_| rng.random_range(0..2) * rng.random_range(0..10_000)));
            let elo0 = rng.random_range(-MAX_BOUND..MAX_BOUND);
            for model in [Normalized, Logistic] {
                let sprt = test([elo0, rng.random_range(elo0..MAX_BOUND)], model);
                assert!(sprt.llr(counts).is_finite(), "{sprt} {counts:?}");
            }
        }
    }

    #[test]
    fn senseless_settings_are_refused() {
        for bounds in [[5.0, 0.0], [0.0, 0.0], [0.0, f64::NAN], [0.0, 1e9]] {
            assert!(Sprt::new(bounds, [0.05; 2], Logistic).is_err());
        }
        for rates in [[0.0, 0.05], [0.5, 0.5]] {
            assert!(Sprt::new([0.0, 5.0], rates, Logistic).is_err());
        }
    }

    #[test]
    fn simulated_tests_on_a_bound_are_wrong_one_time_in_twenty() {
        const RUNS: u32 = 400;
        let mut rng = rng(2);
        // Independent games with no draws: a pair's deviation is sqrt(s (1 - s) / 2), so this score
        // is the one whose normalized Elo is `elo`.
        let normalized = |elo: f64| (1.0 + elo / elo.hypot(2.0 * ELO_PER_LOGIT)) / 2.0;
        for (model, score) in [(Logistic, expected_score as fn(f64) -> f64), (Normalized, normalized)] {
            for (elo, wrong) in [(0.0, Verdict::H1), (50.0, Verdict::H0)] {
                let mut pair = || (0..2).map(|_| 2 * usize::from(rng.random_bool(score(elo)))).sum();
                let errors =
                    (0..RUNS).filter(|_| run(test([0.0, 50.0], model), &mut pair).0 == wrong).count();
                println!("{model}, true Elo {elo}: {errors} wrong verdicts in {RUNS}");
                // 5% and two standard errors.
                assert!((1..=28).contains(&errors), "{model} at {elo}: {errors} of {RUNS}");
            }
        }
    }
}
