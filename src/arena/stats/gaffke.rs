//! Bounds that hold for few, lopsided or nearly uniform pairs, where the normal curve does not (Gaffke's bound).
//!
//! The pairs and one more, as unfavourable as can be, get weights drawn evenly from all that sum to 1.
//! A bound is a quantile of the figure under those weights. For wins and losses alone that is the usual
//! exact bound on a share.

use std::array::from_fn;
use std::f64::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::scale::{SCORES, Stopping, bisect, normal_share};

/// How many sets of weights [`bounds_of`] draws.
const DRAWS: usize = 2000;

/// The lowest true score under which `counts` have at least the chance `tail`.
pub fn lowest_score(counts: [u64; 5], tail: f64) -> f64 {
    bisect([0.0, 1.0], |score| p_value(counts, score) < tail)
}

/// The 95% interval for the share that `hits` are of `trials`.
pub fn share_interval(hits: u64, trials: u64) -> [f64; 2] {
    let lowest = |hits| lowest_score([trials - hits, 0, 0, 0, hits], Stopping::Fixed.tail());
    [lowest(hits), 1.0 - lowest(trials - hits)]
}

/// The chance that the weighted mean is at most `score`.
///
/// That is the chance that a sum of five gamma variables is negative, which Barndorff-Nielsen's
/// saddlepoint formula gives in the same time for any number of pairs.
pub fn p_value(mut counts: [u64; 5], score: f64) -> f64 {
    counts[0] += 1;
    let gaps = || (0..5).filter(|&i| counts[i] > 0).map(|i| (counts[i] as f64, SCORES[i] - score));
    let sum = |term: &dyn Fn(f64) -> f64| gaps().map(|(count, gap)| count * term(gap)).sum::<f64>();
    let highest = gaps().fold(0.0, |highest, (_, gap)| gap.max(highest));
    if highest == 0.0 {
        return 1.0;
    }
    let tilt = bisect([-1.0 / score, 1.0 / highest], |tilt| sum(&|gap| gap / (1.0 - tilt * gap)) < 0.0);
    let root = (2.0 * sum(&|gap| libm::log1p(-tilt * gap))).max(0.0).sqrt().copysign(tilt);
    let deviation = sum(&|gap| (gap / (1.0 - tilt * gap)).powi(2)).sqrt();
    let correction = if root.abs() < 1e-3 {
        // The limit of the other, which is 0/0 at the mean.
        sum(&|gap| (gap / deviation).powi(3)) / 3.0
    } else {
        libm::log(tilt * deviation / root) / root
    };
    normal_share(root + correction)
}

/// The bounds on any `figure` of the classes' shares, with `tail` beyond each. The same counts get the same draws.
pub fn bounds_of(figure: impl Fn([f64; 5]) -> f64, counts: [u64; 5], tail: f64) -> [f64; 2] {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let draw = |_| {
        let (weights, extra) = (counts.map(|count| gamma(count, &mut rng)), gamma(1, &mut rng));
        let total = weights.iter().sum::<f64>() + extra;
        let with_extra = |class| figure(from_fn(|i| (weights[i] + f64::from(i == class) * extra) / total));
        (0..5).map(with_extra).fold((f64::MAX, f64::MIN), |(low, high), next| (low.min(next), high.max(next)))
    };
    let (mut lows, mut highs): (Vec<f64>, Vec<f64>) = (0..DRAWS).map(draw).unzip();
    // A fifth of the tail is kept back for the luck of the draws themselves.
    let beyond = (0.8 * tail * DRAWS as f64) as usize - 1;
    let nth = |draws: &mut [f64], place| *draws.select_nth_unstable_by(place, f64::total_cmp).1;
    [nth(&mut lows, beyond), nth(&mut highs, DRAWS - 1 - beyond)]
}

/// The sum of `count` exponential variables, by Marsaglia and Tsang's method.
fn gamma(count: u64, rng: &mut ChaCha8Rng) -> f64 {
    if count == 0 {
        return 0.0;
    }
    let shape = count as f64 - 1.0 / 3.0;
    loop {
        let [radius, angle, trial] = from_fn(|_| 1.0 - rng.random::<f64>());
        let normal = (-2.0 * libm::log(radius)).sqrt() * libm::cos(TAU * angle);
        let cube = (1.0 + normal / (9.0 * shape).sqrt()).powi(3);
        if cube > 0.0 && libm::log(trial) < normal * normal / 2.0 + shape * (1.0 - cube + libm::log(cube)) {
            return shape * cube;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::scale::moments;
    use super::*;
    use crate::testing::rng;

    #[test]
    fn a_share_gets_the_interval_of_clopper_and_pearson() {
        for (hits, trials, expected) in [
            (4, 4, [0.3976, 1.0]),
            (7, 10, [0.3475, 0.9333]),
            (5, 20, [0.0866, 0.4910]),
            (0, 50, [0.0, 0.0711]),
        ] {
            let found = share_interval(hits, trials);
            assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 0.003), "{hits}: {found:?}");
        }
    }

    #[test]
    fn the_formula_agrees_with_drawing_the_weights() {
        let (pairs, mut rng) = ([0.0, 0.25, 0.5, 0.5, 0.75, 1.0, 1.0], rng(3));
        for score in [0.35, 4.0 / 7.0, 0.6] {
            let mut lead = || pairs.iter().map(|pair| (score - pair) * rng.random::<f64>().ln()).sum::<f64>();
            let share = (0..40_000).filter(|_| lead() <= 0.0).count() as f64 / 40_000.0;
            assert!((p_value([0, 1, 2, 1, 2], score) - share).abs() < 0.01, "{score}: {share}");
        }
        let counts = [3, 1, 40, 0, 16];
        let [drawn, _] = bounds_of(|shares| moments(shares).0, counts, 0.025);
        assert!((drawn - lowest_score(counts, 0.025)).abs() < 0.008, "{drawn}");
    }
}
