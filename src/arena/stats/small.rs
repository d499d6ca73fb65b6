//! Bounds on a score that hold for a few pairs, where the normal curve does not (Gaffke's bound).
//!
//! The pairs and one more that is lost get weights drawn evenly from all that sum to 1. The lower bound is
//! a quantile of their weighted mean. After a clean sweep that is the usual exact bound.

use super::scale::SCORES;

/// The chance on each side of a 95% interval.
pub const TAIL: f64 = 0.025;

/// The lowest true score that `counts` leave plausible.
pub fn lower_bound(counts: [u64; 5]) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let middle = (low + high) / 2.0;
        if p_value(counts, middle) < TAIL { low = middle } else { high = middle }
    }
    low
}

/// The chance that the weighted mean is at most `score`, by Varsi's recurrence for a cut simplex.
pub fn p_value(mut counts: [u64; 5], score: f64) -> f64 {
    counts[0] += 1;
    let gaps = || (0..5).flat_map(|i| std::iter::repeat_n(SCORES[i] - score, counts[i] as usize));
    // Entry `k` is the chance that the first `k + 1` pairs above `score` outweigh those below so far.
    let mut above: Vec<(f64, f64)> = gaps().filter(|&gap| gap > 0.0).map(|gap| (gap, 1.0)).collect();
    for below in gaps().filter(|&gap| gap < 0.0) {
        let mut fewer = 0.0;
        for (gap, chance) in &mut above {
            *chance = (*gap * *chance - below * fewer) / (*gap - below);
            fewer = *chance;
        }
    }
    1.0 - above.last().map_or(0.0, |&(_, chance)| chance)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::rng;

    #[test]
    fn wins_and_losses_alone_give_the_clopper_pearson_bound() {
        for (counts, bound) in
            [([0, 0, 0, 0, 4], 0.3976), ([3, 0, 0, 0, 7], 0.3475), ([15, 0, 0, 0, 5], 0.0866)]
        {
            assert!((lower_bound(counts) - bound).abs() < 1e-4, "{counts:?}: {}", lower_bound(counts));
        }
    }

    #[test]
    fn the_recurrence_agrees_with_drawing_the_weights() {
        let (pairs, mut rng) = ([0.0, 0.25, 0.5, 0.5, 0.75, 1.0, 1.0], rng(3));
        let mut lead = || pairs.iter().map(|score| (0.6 - score) * rng.random::<f64>().ln()).sum::<f64>();
        let share = (0..40_000).filter(|_| lead() <= 0.0).count() as f64 / 40_000.0;
        assert!((p_value([0, 1, 2, 1, 2], 0.6) - share).abs() < 0.01, "{share}");
    }
}
