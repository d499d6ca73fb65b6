//! The likeliest ratings of players who are all linked by games.

use super::elo::PairCounts;
use super::scale::{ELO_PER_LOGIT, expected_score};

pub type Matrix = Vec<Vec<f64>>;

/// The pairs between two of the players, from the side of the first.
pub struct Link<'a> {
    pub ends: [usize; 2],
    pub pairs: PairCounts,
    /// The class of the pair on each opening, as far as that is known.
    pub by_opening: &'a [Option<u8>],
    /// The score that the ratings give.
    pub expected: f64,
}

impl<'a> Link<'a> {
    /// Its players start level.
    pub fn new(ends: [usize; 2], pairs: PairCounts, by_opening: &'a [Option<u8>]) -> Link<'a> {
        Link { ends, pairs, by_opening, expected: 0.5 }
    }
}

/// Ratings in logits, with a mean of zero.
///
/// Each player gets an imaginary drawn game, shared among its opponents, which keeps a clean sweep finite.
/// The host of a gauntlet has theirs.
pub struct Fit<'a> {
    pub links: Vec<Link<'a>>,
    pub logits: Vec<f64>,
    /// How far each rating moves for a pair's worth of points to each player.
    pub sensitivity: Matrix,
    opponents: Vec<u32>,
}

impl<'a> Fit<'a> {
    /// By Newton's method.
    pub fn new(players: usize, links: Vec<Link<'a>>) -> Fit<'a> {
        let mut opponents = vec![0; players];
        links.iter().flat_map(|link| link.ends).for_each(|player| opponents[player] += 1);
        let mut fit = Fit { links, logits: vec![0.0; players], sensitivity: Matrix::new(), opponents };
        for _ in 0..200 {
            // Only differences are known. A constant in every entry pins the mean at zero.
            let mut curvature = fit.by_player(|link| fit.information(link));
            curvature.iter_mut().flatten().for_each(|entry| *entry += 1.0);
            fit.sensitivity = invert(curvature);
            let steps = fit.moved_by(|link| fit.surplus(link) + fit.imaginary_surplus(link));
            let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
            if longest < 1e-9 {
                break;
            }
            // More than a logit at a time can overshoot where scores are lopsided.
            fit.logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
            for Link { ends: [a, b], expected, .. } in &mut fit.links {
                *expected = expected_score(ELO_PER_LOGIT * (fit.logits[*a] - fit.logits[*b]));
            }
        }
        fit
    }

    /// The link's share of the imaginary games, in pairs.
    pub fn imaginary_pairs(&self, link: &Link) -> f64 {
        0.5 / f64::from(self.opponents[link.ends[0]].min(self.opponents[link.ends[1]]))
    }

    /// What the first player scored in those beyond its expectation.
    pub fn imaginary_surplus(&self, link: &Link) -> f64 {
        self.imaginary_pairs(link) * (0.5 - link.expected)
    }

    /// The same for the real pairs.
    fn surplus(&self, link: &Link) -> f64 {
        link.pairs.total() as f64 * (link.pairs.score().unwrap_or(0.0) - link.expected)
    }

    /// How fast the link's expected points grow with the gap between its players.
    pub fn information(&self, link: &Link) -> f64 {
        (link.pairs.total() as f64 + self.imaginary_pairs(link)) * link.expected * (1.0 - link.expected)
    }

    /// The covariance of the players' points, given a `variance` for each link.
    pub fn by_player(&self, variance: impl Fn(&Link) -> f64) -> Matrix {
        let mut matrix = vec![vec![0.0; self.logits.len()]; self.logits.len()];
        for link in &self.links {
            let ([a, b], variance) = (link.ends, variance(link));
            for (own, other) in [(a, b), (b, a)] {
                matrix[own][own] += variance;
                matrix[own][other] -= variance;
            }
        }
        matrix
    }

    /// How far each rating moves if in each link so many `points` go to the first player.
    pub fn moved_by(&self, points: impl Fn(&Link) -> f64) -> Vec<f64> {
        let gains = self.gains(self.links.iter().map(|link| (link, points(link))));
        self.sensitivity.iter().map(|row| dot(row, &gains)).collect()
    }

    /// What each player gains by points that go to the first player of a link.
    pub fn gains<'b>(&self, points: impl Iterator<Item = (&'b Link<'b>, f64)>) -> Vec<f64> {
        let mut gains = vec![0.0; self.logits.len()];
        for (link, points) in points {
            gains[link.ends[0]] += points;
            gains[link.ends[1]] -= points;
        }
        gains
    }

    /// The covariance of the ratings, given that of the players' points.
    pub fn covariance(&self, of_points: &Matrix) -> Matrix {
        product(&product(&self.sensitivity, of_points), &self.sensitivity)
    }
}

/// `right` must be symmetric, so that its rows can stand for its columns.
pub fn product(left: &Matrix, right: &Matrix) -> Matrix {
    left.iter().map(|row| right.iter().map(|column| dot(row, column)).collect()).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot is zero.
fn invert(mut matrix: Matrix) -> Matrix {
    for i in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[i]);
        let pivot = std::mem::replace(&mut pivot_row[i], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[i]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[i] = pivot_row;
    }
    matrix
}
