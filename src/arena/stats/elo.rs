//! Elo, normalized Elo and the likelihood of superiority, from counts of pairs.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::gaffke;
use super::scale::{ELO_PER_LOGIT, SCORES, Stopping, moments, normal_share};

/// The mean of the pairs is taken to follow the normal curve once there are so many,
const MANY_PAIRS: u64 = 80;
/// and three classes have so many each. With fewer, the interval of that curve holds less than 94%.
const MANY_IN_A_CLASS: u64 = 10;
/// The usual interval of normalized Elo is for level players. It holds 94% until the variance is so much larger.
const NEARLY_LEVEL: f64 = 1.075;

/// How many colour-swapped pairs gave the first player 0, 0.5, 1, 1.5 and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairCounts(pub [u64; 5]);

/// A figure with its 95% interval. A part that the games leave unbounded or unknown is absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure itself.
    pub value: Option<f64>,
    /// The lower end of its interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

impl Estimate {
    /// Whether the whole interval lies above `mark`, below it or on it. `None` if the games cannot tell.
    pub fn compared_to(self, mark: f64) -> Option<Ordering> {
        match (self.low, self.high) {
            (Some(low), _) if low > mark => Some(Ordering::Greater),
            (_, Some(high)) if high < mark => Some(Ordering::Less),
            (Some(low), Some(high)) if low == high => Some(Ordering::Equal),
            _ => None,
        }
    }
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

    /// The first player's advantage in Elo, after a fixed number of pairs. Its interval holds 0 unless
    /// [`Self::superiority`] is beyond 2.5% or 97.5%.
    pub fn elo(self) -> Estimate {
        self.elo_after(Stopping::Fixed)
    }

    /// The same, however the match was stopped.
    pub fn elo_after(self, stopping: Stopping) -> Estimate {
        let high = self.reversed().lowest_elo(stopping).map(|low| -low);
        Estimate { value: self.score().and_then(elo_of), low: self.lowest_elo(stopping), high }
    }

    fn lowest_elo(self, stopping: Stopping) -> Option<f64> {
        let score = self.score().filter(|_| !self.all_split())?;
        let normal = score - stopping.errors() * self.deviation().unwrap_or(0.0) / self.root_of_total();
        if score == 1.0 {
            elo_of(libm::pow(stopping.tail(), 1.0 / self.total() as f64))
        } else if self.is_normal() {
            elo_of(normal)
        } else {
            elo_of(gaffke::lowest_score(self.0, stopping.tail())).filter(|_| normal > 0.0)
        }
    }

    /// The advantage in units of its own spread, which compares across rules and openings.
    pub fn normalized_elo(self, stopping: Stopping) -> Estimate {
        let in_elo = |deviations: f64| SQRT_2 * ELO_PER_LOGIT * deviations;
        let Some(value) = self.deviation().map(|_| lead_in_deviations(self.shares())) else {
            return Estimate::default();
        };
        let [low, high] = if self.is_normal() && variance_of_lead(self.shares()) < NEARLY_LEVEL {
            [-1.0, 1.0].map(|side| value + side * stopping.errors() / self.root_of_total())
        } else if self.0 < self.reversed().0 {
            // Either player's side gets the same draws.
            let [low, high] = gaffke::bounds_of(lead_in_deviations, self.reversed().0, stopping.tail());
            [-high, -low]
        } else {
            gaffke::bounds_of(lead_in_deviations, self.0, stopping.tail())
        };
        Estimate { value: Some(in_elo(value)), low: Some(in_elo(low)), high: Some(in_elo(high)) }
    }

    /// The likelihood, from 0 to 1, that the first player is the stronger.
    pub fn superiority(self) -> Option<f64> {
        let lead = self.score()? - 0.5;
        if self.is_normal() {
            return Some(normal_share(lead_in_deviations(self.shares()) * self.root_of_total()));
        }
        let [if_weaker, if_stronger] = [self, self.reversed()].map(|pairs| gaffke::p_value(pairs.0, 0.5));
        // Lopsided pairs can tip the share against the score, by less than is worth reporting.
        let sides = [if lead < 0.0 { 0.0 } else { 0.5 }, if lead > 0.0 { 1.0 } else { 0.5 }];
        let share = (if_stronger / (if_weaker + if_stronger)).clamp(sides[0], sides[1]);
        // The two chances sum to a little over 1, which must not carry the share past the interval's end.
        let tail = Stopping::Fixed.tail();
        let inside = tail + 1e-6;
        Some(if if_weaker.min(if_stronger) < tail { share } else { share.clamp(inside, 1.0 - inside) })
    }

    fn is_normal(self) -> bool {
        self.total() >= MANY_PAIRS && self.0.iter().filter(|&&count| count >= MANY_IN_A_CLASS).count() >= 3
    }

    fn shares(self) -> [f64; 5] {
        self.0.map(|count| count as f64 / self.total() as f64)
    }

    /// The standard deviation of a pair's score, unless all pairs ended alike.
    fn deviation(self) -> Option<f64> {
        let varies = self.0.iter().filter(|&&count| count > 0).count() > 1;
        varies.then(|| moments(self.shares()).1.sqrt())
    }

    fn root_of_total(self) -> f64 {
        (self.total() as f64).sqrt()
    }
}

/// How many of a pair's standard deviations the mean score is above a half.
pub(super) fn lead_in_deviations(shares: [f64; 5]) -> f64 {
    let (mean, variance) = moments(shares);
    (mean - 0.5) / variance.sqrt()
}

/// The variance of that lead, times the number of pairs. It is 1 between level players. Beyond, the
/// deviation's own error adds to it.
fn variance_of_lead(shares: [f64; 5]) -> f64 {
    let ((mean, variance), lead) = (moments(shares), lead_in_deviations(shares));
    let influence = |gap: f64| gap - lead * (gap * gap - 1.0) / 2.0;
    (0..5).map(|i| shares[i] * influence((SCORES[i] - mean) / variance.sqrt()).powi(2)).sum()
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
            let (elo, normalized) = (counts.elo(), counts.normalized_elo(Stopping::Fixed));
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
        assert_eq!((none.elo(), none.normalized_elo(Stopping::Fixed)), Default::default());
        assert_eq!((none.score(), none.superiority(), none.all_split()), (None, None, false));
    }

    #[test]
    fn a_clean_sweep_gives_a_bound() {
        let (won, lost) = (PairCounts([0, 0, 0, 0, 100]), PairCounts([100, 0, 0, 0, 0]));
        assert_eq!([won, lost].map(|counts| counts.elo().to_string()), ["at least +570", "at most -570"]);
        assert_eq!(won.normalized_elo(Stopping::Fixed), Estimate::default());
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
        for counts in (1..=9).flat_map(results).chain(results(8).map(|few| PairCounts(few.0.map(|n| 10 * n))))
        {
            let (elo, chance) = (counts.elo(), counts.superiority().unwrap());
            assert_eq!(elo.compared_to(0.0) == Some(Ordering::Greater), chance > 0.975, "{counts:?}");
            assert_eq!(elo.compared_to(0.0) == Some(Ordering::Less), chance < 0.025, "{counts:?}");
            assert!(counts.score().unwrap() > 0.5 || chance <= 0.5, "{counts:?}");
            assert!(counts.score().unwrap() < 0.5 || chance >= 0.5, "{counts:?}");
        }
    }

    #[test]
    fn among_few_pairs_a_better_result_never_shows_less() {
        for counts in (1..=6).flat_map(results).filter(|counts| counts.elo().low.is_some()) {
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
        assert_eq!((split.superiority(), split.normalized_elo(Stopping::Fixed).value), (Some(0.5), None));
        assert!(split.all_split());
    }
}
