//! Elo, normalized Elo and the likelihood of superiority, from counts of pairs.

use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::scale::{ELO_PER_LOGIT, Z95, moments};
use super::small::{self, TAIL};

/// From this many pairs on, their mean is taken to follow the normal curve.
const MANY_PAIRS: u64 = 30;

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

    /// The same pairs from the second player's side.
    pub fn reversed(mut self) -> PairCounts {
        self.0.reverse();
        self
    }

    /// The first player's advantage in Elo. Its interval holds 0 unless [`Self::superiority`] is beyond
    /// 2.5% or 97.5%.
    pub fn elo(self) -> Estimate {
        let high = self.reversed().lowest_elo().map(|low| -low);
        Estimate { value: self.score().and_then(elo_of), low: self.lowest_elo(), high }
    }

    fn lowest_elo(self) -> Option<f64> {
        let score = self.score().filter(|_| !self.all_split())?;
        let normal = score - Z95 * self.deviation().unwrap_or(0.0) / self.root_of_total();
        if self.is_normal() || score == 1.0 {
            // Nothing shows more than winning every pair would.
            elo_of(normal.min(libm::pow(TAIL, 1.0 / self.total() as f64)))
        } else {
            elo_of(small::lower_bound(self.0)).filter(|_| normal > 0.0)
        }
    }

    /// The advantage in units of its own spread, which compares across rules and openings. A few pairs
    /// tell too little of that spread for an interval.
    pub fn normalized_elo(self) -> Estimate {
        let (Some(score), Some(deviation)) = (self.score(), self.deviation()) else {
            return Estimate::default();
        };
        let value = SQRT_2 * ELO_PER_LOGIT * (score - 0.5) / deviation;
        let margin = SQRT_2 * ELO_PER_LOGIT * Z95 / self.root_of_total();
        let end = |margin: f64| self.is_normal().then_some(value + margin);
        Estimate { value: Some(value), low: end(-margin), high: end(margin) }
    }

    /// The likelihood, from 0 to 1, that the first player is the stronger.
    pub fn superiority(self) -> Option<f64> {
        let lead = self.score()? - 0.5;
        if let Some(deviation) = self.deviation().filter(|_| self.is_normal()) {
            return Some((1.0 + libm::erf(lead * self.root_of_total() / (deviation * SQRT_2))) / 2.0);
        }
        let [if_weaker, if_stronger] = [self, self.reversed()].map(|pairs| small::p_value(pairs.0, 0.5));
        // Lopsided pairs can tip the share against the score, by less than is worth reporting.
        let sides = [if lead < 0.0 { 0.0 } else { 0.5 }, if lead > 0.0 { 1.0 } else { 0.5 }];
        let share = (if_stronger / (if_weaker + if_stronger)).clamp(sides[0], sides[1]);
        // The two chances sum to a little over 1, which must not carry the share past the interval's end.
        let inside = TAIL + 1e-6;
        Some(if if_weaker.min(if_stronger) < TAIL { share } else { share.clamp(inside, 1.0 - inside) })
    }

    fn is_normal(self) -> bool {
        self.total() >= MANY_PAIRS && self.deviation().is_some()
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
        assert_eq!(PairCounts([0, 0, 0, 0, 4]).elo().to_string(), "at least -72");
        assert_eq!(PairCounts([0, 0, 1, 0, 9]).elo().high, None);
        assert!(PairCounts([0, 0, 1, 0, 99]).elo().low <= won.elo().low);
    }

    /// Every result of `pairs` pairs.
    fn results(pairs: u64) -> impl Iterator<Item = PairCounts> {
        (0..(pairs + 1).pow(4)).filter_map(move |code| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|digit| code / (pairs + 1).pow(digit) % (pairs + 1));
            Some(PairCounts([a, b, c, d, pairs.checked_sub(a + b + c + d)?]))
        })
    }

    #[test]
    fn the_interval_and_the_chance_of_being_stronger_agree_at_every_count() {
        for counts in (1..=12).chain([MANY_PAIRS]).flat_map(results) {
            let (elo, chance) = (counts.elo(), counts.superiority().unwrap());
            assert_eq!(elo.low.is_some_and(|low| low > 0.0), chance > 0.975, "{counts:?}");
            assert_eq!(elo.high.is_some_and(|high| high < 0.0), chance < 0.025, "{counts:?}");
            assert!(counts.score().unwrap() > 0.5 || chance <= 0.5, "{counts:?}");
            assert!(counts.score().unwrap() < 0.5 || chance >= 0.5, "{counts:?}");
        }
    }

    #[test]
    fn among_few_pairs_a_better_result_never_shows_less() {
        for counts in (1..=8).flat_map(results).filter(|counts| counts.elo().low.is_some()) {
            for class in (0..4).filter(|&class| counts.0[class] > 0) {
                let mut better = counts;
                (better.0[class], better.0[class + 1]) = (counts.0[class] - 1, counts.0[class + 1] + 1);
                assert!(better.elo().low.is_none_or(|low| Some(low) >= counts.elo().low), "{counts:?}");
                assert!(better.superiority() >= counts.superiority(), "{counts:?}");
            }
        }
        // +4 =1 -1 against +8 =0 -0.
        assert!(PairCounts([0, 0, 1, 1, 1]).elo().low < PairCounts([0, 0, 0, 0, 4]).elo().low);
    }

    #[test]
    fn split_pairs_give_no_interval() {
        let split = PairCounts([0, 0, 100, 0, 0]);
        assert_eq!(split.elo(), Estimate { value: Some(0.0), low: None, high: None });
        assert_eq!((split.superiority(), split.normalized_elo().value), (Some(0.5), None));
        assert!(split.all_split());
    }
}
