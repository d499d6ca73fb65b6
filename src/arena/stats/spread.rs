//! How far fitted ratings may be from the true ones.
//!
//! This is the sandwich estimate, from the observed spread of the pairs, with what it lacks when pairs are
//! few, lopsided or on shared openings. The simulations of `coverage` are the reason for each part.

use super::fit::{Fit, Link, Matrix, product};
use super::scale::SCORES;

/// A few pairs may all end alike by luck. So each player's spread gets this many more, as varied as can be.
const UNSEEN_PAIRS: f64 = 3.0;
/// What the openings add to the spread is itself unsure: as if there were this many more of them.
const UNSEEN_OPENINGS: f64 = 10.0;

/// Luck's effect on a gap is reckoned to second order, which overstates it beyond this variance.
const WIDEST_VARIANCE: f64 = 3.0;
/// The imaginary games weigh most where real points are rarest, and there the truth may lie far beyond
/// them. So an interval reaches further by this many times what they have moved a rating.
const REACH: f64 = 5.0;

/// The errors of a fit, in logits.
pub struct Spread<'a> {
    fit: &'a Fit<'a>,
    /// The ratings' covariance if each pair is luck of its own.
    independent: Matrix,
    /// What is added because players who are alike fare alike on one opening.
    shared: Matrix,
    /// How far the imaginary games have moved each rating.
    shrinkage: Vec<f64>,
    /// How far luck moves each rating on average: it widens a lopsided gap more than it narrows it.
    inflation: Vec<f64>,
}

impl<'a> Spread<'a> {
    pub fn new(fit: &'a Fit<'a>) -> Spread<'a> {
        let variance = |link: &Link| {
            let (expected, counts) = (link.expected, link.pairs.0);
            let seen: f64 = (0..5).map(|i| counts[i] as f64 * (SCORES[i] - expected).powi(2)).sum();
            // The unseen pairs are shared out like the imaginary ones, which vary more the more lopsided a link is.
            let unseen = 2.0 * UNSEEN_PAIRS * expected * (1.0 - expected) + (0.5 - expected).powi(2) * 2.0;
            seen + fit.imaginary_pairs(link) * unseen
        };
        let independent = fit.covariance(&fit.by_player(variance));
        let inflation = fit.moved_by(|link @ &Link { ends: [a, b], expected, .. }| {
            (expected - 0.5)
                * fit.information(link)
                * variance_in(&independent, a, Some(b)).min(WIDEST_VARIANCE)
        });
        Spread {
            fit,
            independent,
            inflation,
            shared: fit.covariance(&shared_by_opening(fit)),
            shrinkage: fit.moved_by(|link| fit.imaginary_surplus(link)),
        }
    }

    /// The standard error of a rating against `origin`'s, or else against the mean.
    fn error(&self, player: usize, origin: Option<usize>) -> f64 {
        (variance_in(&self.independent, player, origin) + variance_in(&self.shared, player, origin)).sqrt()
    }

    /// How far below and above that rating its interval ends, at so many `errors`.
    ///
    /// A lopsided score hangs on a few lost games. Fewer are as likely as more, and move a rating further.
    /// So the margins are even on the scale of a root of that count: the square root toward fewer, and the
    /// cube root toward more, which is the safer for each.
    pub fn margins(&self, player: usize, origin: Option<usize>, errors: f64) -> [Option<f64>; 2] {
        if origin == Some(player) {
            return [Some(0.0); 2];
        }
        let even = errors * self.error(player, origin);
        let relative = |all: &[f64]| all[player] - origin.map_or(0.0, |origin| all[origin]);
        let (shrinkage, inflation) = (relative(&self.shrinkage), relative(&self.inflation));
        let skew = self.skew(player, origin);
        [-1.0, 1.0].map(|side: f64| {
            let stretch = side * skew * even / if side * skew > 0.0 { 2.0 } else { 3.0 };
            let bent = if stretch.abs() < 1e-9 { even } else { -even * libm::log1p(-stretch) / stretch };
            let bias = (-side * REACH * shrinkage).max(-side * (shrinkage + inflation)).max(0.0);
            (stretch < 1.0).then_some(bent + bias)
        })
    }

    /// How fast the information on that rating falls as the rating rises: 1 for a near sweep, 0 between equals.
    fn skew(&self, player: usize, origin: Option<usize>) -> f64 {
        let (fit, mut second, mut third) = (self.fit, 0.0, 0.0);
        for link in &fit.links {
            let pull = |i: usize| fit.sensitivity[i][link.ends[0]] - fit.sensitivity[i][link.ends[1]];
            let pull = pull(player) - origin.map_or(0.0, pull);
            let weight = pull * pull * fit.information(link);
            (second, third) = (second + weight, third + weight * pull * (2.0 * link.expected - 1.0));
        }
        third / (second * second)
    }

    /// By how many standard errors one player is above another.
    ///
    /// The error is taken as it would be between equals. That at the fitted gap grows faster than the gap,
    /// and would make a clean sweep look less sure than a narrower win.
    pub fn errors_between(&self, player: usize, other: usize) -> f64 {
        let gap = self.fit.logits[player] - self.fit.logits[other];
        2.0 * libm::sinh(gap / 2.0) / self.error(player, Some(other))
    }
}

/// The variance of a rating against `origin`'s, or else against the mean.
fn variance_in(covariance: &Matrix, player: usize, origin: Option<usize>) -> f64 {
    let of_origin =
        origin.map_or(0.0, |origin| covariance[origin][origin] - 2.0 * covariance[player][origin]);
    (covariance[player][player] + of_origin).max(0.0)
}

/// The covariance of the players' points that comes from different matches on one opening.
fn shared_by_opening(fit: &Fit) -> Matrix {
    let openings = fit.links.iter().map(|link| link.by_opening.len()).max().unwrap_or(0);
    let doubt = if openings == 0 { 0.0 } else { 1.0 / openings as f64 };
    let weight = 1.0 + UNSEEN_OPENINGS * doubt;
    let surplus = |link: &Link, opening: usize| {
        let class = (*link.by_opening.get(opening)?)?;
        Some(SCORES[usize::from(class)] - link.expected)
    };

    // A very few openings cannot show it at all. A part of one more is taken to suit or fail a player throughout.
    let form = fit.by_player(|link| (2.0 * doubt * link.expected * (1.0 - link.expected)).sqrt());
    let mut matrix = product(&form, &form);
    // Each pair's product with itself is in the independent part already.
    let squares =
        |link: &Link| (0..link.by_opening.len()).filter_map(|i| surplus(link, i)).map(|x| x * x).sum();
    for (row, squares) in matrix.iter_mut().zip(fit.by_player(squares)) {
        row.iter_mut().zip(squares).for_each(|(entry, square)| *entry -= weight * square);
    }

    let mut links: Vec<&Link> = fit.links.iter().collect();
    for opening in 0..openings {
        links.retain(|link| opening < link.by_opening.len());
        let gains = fit.gains(links.iter().filter_map(|&link| Some((link, surplus(link, opening)?))));
        for (row, own) in matrix.iter_mut().zip(&gains).filter(|(_, own)| **own != 0.0) {
            row.iter_mut().zip(&gains).for_each(|(entry, other)| *entry += weight * own * other);
        }
    }
    matrix
}

/// Whether a chain of points won leads from a row's player to a column's. If none does, nothing in the
/// games bounds how far the column's is above.
pub fn tied(fit: &Fit) -> Vec<Vec<bool>> {
    let players = fit.logits.len();
    let mut tied: Vec<Vec<bool>> = (0..players).map(|a| (0..players).map(|b| a == b).collect()).collect();
    for &Link { ends: [a, b], pairs, .. } in &fit.links {
        tied[a][b] |= pairs.score() > Some(0.0);
        tied[b][a] |= pairs.score() < Some(1.0);
    }
    for middle in 0..players {
        let onward = tied[middle].clone();
        for row in tied.iter_mut().filter(|row| row[middle]) {
            row.iter_mut().zip(&onward).for_each(|(tied, onward)| *tied |= onward);
        }
    }
    tied
}
