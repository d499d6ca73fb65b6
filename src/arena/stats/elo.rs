//! Elo, normalized Elo and the likelihood of superiority, from counts of pairs.

use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::scale::{ELO_PER_LOGIT, Z95, moments};

/// How many colour-swapped pairs gave the first player 0, 0.5, 1, 1.5 and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairCounts(pub [u64; 5]);

/// A figure with its 95% interval. A part that the games leave unbounded or unknown is absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl PairCounts {
    /// The number of pairs.
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// The first player's share of the points.
    pub fn score(self) -> Option<f64> {
        let half_points: u64 = self.0.iter().zip(0..).map(|(count, class)| count * class).sum();
        (self.total() > 0).then(|| half_points as f64 / (4 * self.total()) as f64)
    }

    /// Whether there are pairs and each ended one point all, which tells nothing about strength.
    pub fn all_split(self) -> bool {
        self.total() > 0 && self.0[2] == self.total()
    }

    /// The first player's advantage in Elo.
    pub fn elo(self) -> Estimate {
        let Some(score) = self.score() else { return Estimate::default() };
        let (low, high) = match self.deviation() {
            Some(deviation) => {
                let margin = Z95 * deviation / self.root_of_total();
                (elo_of(score - margin), elo_of(score + margin))
            }
            // The weakest player who would still win every pair one time in forty, or the reverse.
            None => {
                let bound = elo_of(libm::pow(0.025, 1.0 / self.total() as f64));
                (bound.filter(|_| score == 1.0), bound.filter(|_| score == 0.0).map(|bound| -bound))
            }
        };
        Estimate { value: elo_of(score), low, high }
    }

    /// The advantage in units of its own spread, which compares across rules and openings.
    pub fn normalized_elo(self) -> Estimate {
        let (Some(score), Some(deviation)) = (self.score(), self.deviation()) else {
            return Estimate::default();
        };
        let value = SQRT_2 * ELO_PER_LOGIT * (score - 0.5) / deviation;
        let margin = SQRT_2 * ELO_PER_LOGIT * Z95 / self.root_of_total();
        Estimate { value: Some(value), low: Some(value - margin), high: Some(value + margin) }
    }

    /// The likelihood, from 0 to 1, that the first player is the stronger.
    pub fn superiority(self) -> Option<f64> {
        let lead = self.score()? - 0.5;
        Some(match self.deviation() {
            Some(deviation) => (1.0 + libm::erf(lead * self.root_of_total() / (deviation * SQRT_2))) / 2.0,
            None if lead == 0.0 => 0.5,
            // With no spread to measure, this is the sign test: one won pair is 75%, not certainty.
            None => 0.5 + lead.signum() * (0.5 - libm::pow(0.5, self.total() as f64 + 1.0)),
        })
    }

    /// The standard deviation of a pair's score, unless all pairs ended alike.
    fn deviation(self) -> Option<f64> {
        let varies = self.0.iter().filter(|&&count| count > 0).count() > 1;
        varies.then(|| moments(self.0.map(|count| count as f64 / self.total() as f64)).1.sqrt())
    }

    fn root_of_total(self) -> f64 {
        (self.total() as f64).sqrt()
    }
}

fn elo_of(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| ELO_PER_LOGIT * libm::log(score / (1.0 - score)))
}

/// As `+44 [-2, +91]`, `+512 [+301, open]` or `at least +570`. A precision sets the decimals.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(0);
        let show = |end: Option<f64>| end.map_or("open".into(), |end| format!("{end:+.decimals$}"));
        match (self.value, self.low, self.high) {
            (None, None, None) => write!(f, "unknown"),
            (None, low, None) => write!(f, "at least {}", show(low)),
            (None, _, high) => write!(f, "at most {}", show(high)),
            (value, None, None) => write!(f, "{} (no interval)", show(value)),
            (value, low, high) => write!(f, "{} [{}, {}]", show(value), show(low), show(high)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_values_hold() {
        for (counts, expected) in [
            ([34, 54, 63, 64, 75], [55.58, 28.28, 83.58, 57.94, 28.28, 100.0]),
            ([332, 433, 498, 333, 334], [-8.64, -18.98, 1.68, -9.17, 10.96, 5.05]),
            ([10, 0, 50, 0, 20], [43.66, -2.21, 91.10, 51.23, 53.83, 96.89]),
        ] {
            let counts = PairCounts(counts);
            let (elo, normalized) = (counts.elo(), counts.normalized_elo());
            let margin = normalized.high.zip(normalized.low).map(|(high, low)| (high - low) / 2.0);
            let percent = counts.superiority().map(|share| 100.0 * share);
            let found = [elo.value, elo.low, elo.high, normalized.value, margin, percent];
            for (found, expected) in found.into_iter().zip(expected) {
                assert!((found.unwrap() - expected).abs() < 0.01, "{counts:?}: {found:?}, not {expected}");
            }
        }
    }

    #[test]
    fn no_pairs_give_no_figures() {
        let none = PairCounts::default();
        assert_eq!((none.elo(), none.normalized_elo()), Default::default());
        assert_eq!((none.score(), none.superiority(), none.all_split()), (None, None, false));
    }

    #[test]
    fn a_clean_sweep_gives_a_bound() {
        let (won, lost) = (PairCounts([0, 0, 0, 0, 100]), PairCounts([100, 0, 0, 0, 0]));
        assert_eq!([won, lost].map(|counts| counts.elo().to_string()), ["at least +570", "at most -570"]);
        assert_eq!(won.normalized_elo(), Estimate::default());
        assert_eq!(PairCounts([0, 0, 0, 0, 1]).superiority(), Some(0.75));
        assert_eq!(PairCounts([0, 0, 1, 0, 9]).elo().to_string(), "+512 [+311, open]");
    }

    #[test]
    fn split_pairs_give_no_interval() {
        let split = PairCounts([0, 0, 100, 0, 0]);
        assert_eq!(split.elo(), Estimate { value: Some(0.0), low: None, high: None });
        assert_eq!((split.superiority(), split.normalized_elo().value), (Some(0.5), None));
        assert!(split.all_split());
    }
}
