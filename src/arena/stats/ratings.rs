//! Maximum-likelihood Elo ratings from the matches of a tournament.

use super::elo::{Estimate, PairCounts};
use super::scale::{ELO_PER_LOGIT, SCORES, Z95, expected_score};

type Matrix = Vec<Vec<f64>>;

/// The pairs between two players, from the first one's side.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub players: [usize; 2],
    pub pairs: PairCounts,
}

/// A player whose rating is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub player: usize,
    pub elo: f64,
}

/// Each player's rating against `anchor`, or else against the mean of all.
///
/// It is absent for a player whom no chain of games links to the anchor, or else to the first meeting.
/// Each gets about one imaginary drawn game, shared among its opponents, which keeps a clean sweep finite.
/// Intervals come from the observed spread of pairs (the sandwich estimate), so for two players and many
/// pairs they agree with a match's.
pub fn ratings(players: usize, meetings: &[Meeting], anchor: Option<Anchor>) -> Vec<Estimate> {
    let meetings = linked(players, meetings, anchor.map(|anchor| anchor.player));
    let mut opponents = vec![0_u32; players];
    meetings.iter().flat_map(|meeting| meeting.players).for_each(|player| opponents[player] += 1);
    let rated: Vec<usize> = (0..players).filter(|&player| opponents[player] > 0).collect();
    let link = |meeting: &&Meeting| {
        let imaginary_pairs =
            1.0 / f64::from(meeting.players.map(|player| opponents[player]).iter().sum::<u32>());
        let mut counts = meeting.pairs.0.map(|count| count as f64);
        counts[0] += imaginary_pairs / 2.0;
        counts[4] += imaginary_pairs / 2.0;
        Link { ends: meeting.players.map(|player| rated.partition_point(|&other| other < player)), counts }
    };
    let links: Vec<Link> = meetings.iter().map(link).collect();

    let (elo, sensitivity) = fit(rated.len(), &links);
    let fixed = anchor.and_then(|anchor| Some((rated.binary_search(&anchor.player).ok()?, anchor.elo)));
    let mut estimates = vec![Estimate::default(); players];
    for (i, &player) in rated.iter().enumerate() {
        let from = |link: &Link| {
            let pull = |i: usize| sensitivity[i][link.ends[0]] - sensitivity[i][link.ends[1]];
            (pull(i) - fixed.map_or(0.0, |(anchor, _)| pull(anchor))).powi(2) * link.residuals(&elo, 2)
        };
        let margin = Z95 * ELO_PER_LOGIT * links.iter().map(from).sum::<f64>().sqrt();
        let value = fixed.map_or(elo[i], |(anchor, given)| elo[i] - elo[anchor] + given);
        estimates[player] =
            Estimate { value: Some(value), low: Some(value - margin), high: Some(value + margin) };
    }
    estimates
}

/// The meetings with games that a chain of such links to `origin`, or else to the first.
fn linked(players: usize, meetings: &[Meeting], origin: Option<usize>) -> Vec<&Meeting> {
    let mut rest: Vec<&Meeting> = meetings.iter().filter(|meeting| meeting.pairs.total() > 0).collect();
    let (mut reached, mut found) = (vec![false; players], Vec::<&Meeting>::new());
    if let Some(origin) = origin.or(rest.first().map(|first| first.players[0])) {
        reached[origin] = true;
    }
    loop {
        let before = found.len();
        found.extend(rest.extract_if(.., |meeting| meeting.players.iter().any(|&player| reached[player])));
        found[before..].iter().flat_map(|meeting| meeting.players).for_each(|player| reached[player] = true);
        if found.len() == before {
            return found;
        }
    }
}

/// A meeting between rated players, with its imaginary pairs.
struct Link {
    ends: [usize; 2],
    counts: [f64; 5],
}

impl Link {
    fn expected(&self, elo: &[f64]) -> f64 {
        expected_score(elo[self.ends[0]] - elo[self.ends[1]])
    }

    /// The sum over pairs of the score less its expectation, raised to `power`.
    fn residuals(&self, elo: &[f64], power: i32) -> f64 {
        (0..5).map(|i| self.counts[i] * (SCORES[i] - self.expected(elo)).powi(power)).sum()
    }
}

/// Newton's method. Also returns how far each rating moves, in logits, for a point to each player.
fn fit(players: usize, links: &[Link]) -> (Vec<f64>, Matrix) {
    let (mut elo, mut sensitivity) = (vec![0.0; players], Matrix::new());
    for _ in 0..200 {
        // Only differences are known. A constant in every entry pins the mean at zero.
        let (mut gradient, mut curvature) = (vec![0.0; players], vec![vec![1.0; players]; players]);
        for link in links {
            let weight = link.counts.iter().sum::<f64>() * link.expected(&elo) * (1.0 - link.expected(&elo));
            let [a, b] = link.ends;
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                gradient[own] += sign * link.residuals(&elo, 1);
                curvature[own][own] += weight;
                curvature[own][other] -= weight;
            }
        }
        sensitivity = invert(curvature);
        let step_of = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum();
        let steps: Vec<f64> = sensitivity.iter().map(step_of).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        if longest < 1e-9 {
            break;
        }
        // More than a logit at a time can overshoot where scores are lopsided.
        elo.iter_mut().zip(steps).for_each(|(elo, step)| *elo += ELO_PER_LOGIT * step / longest.max(1.0));
    }
    (elo, sensitivity)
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

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::rng;

    fn meeting(players: [usize; 2], counts: [u64; 5]) -> Meeting {
        Meeting { players, pairs: PairCounts(counts) }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_match_says() {
        let [first, absent, second] = ratings(3, &[meeting([0, 2], [34, 54, 63, 64, 75])], None)[..] else {
            panic!()
        };
        assert!((first.value.unwrap() - second.value.unwrap() - 55.58).abs() < 0.2);
        assert!((first.high.unwrap() - first.low.unwrap() - 27.65).abs() < 0.2);
        assert_eq!(absent, Estimate::default());
    }

    #[test]
    fn an_anchor_fixes_the_scale_of_those_linked_to_it() {
        let meetings = [meeting([3, 4], [1, 0, 2, 0, 3]), meeting([0, 1], [34, 54, 63, 64, 75])];
        let found = ratings(5, &meetings, Some(Anchor { player: 1, elo: 2000.0 }));
        assert_eq!(found[1], Estimate { value: Some(2000.0), low: Some(2000.0), high: Some(2000.0) });
        assert!((found[0].value.unwrap() - 2055.58).abs() < 0.2);
        assert!((found[0].high.unwrap() - found[0].low.unwrap() - 2.0 * 27.65).abs() < 0.4);
        assert_eq!(found[2..], [Estimate::default(); 3]);
    }

    #[test]
    fn a_chain_of_clean_sweeps_is_finite_and_in_order() {
        let chain: Vec<Meeting> = (0..7).map(|i| meeting([i, i + 1], [0, 0, 0, 0, 1000])).collect();
        let found = ratings(8, &chain, None);
        assert!(found.iter().all(|rating| (rating.high.unwrap() - rating.low.unwrap()).is_normal()));
        assert!(found.is_sorted_by(|a, b| a.value.unwrap() > b.value.unwrap() + 1000.0));
    }

    #[test]
    fn intervals_cover_planted_ratings_nineteen_times_in_twenty() {
        let (truth, mut rng) = ([-150.0, -50.0, 20.0, 180.0], rng(1));
        let mut covered = 0;
        for _ in 0..250 {
            let meet = |[a, b]: [usize; 2]| {
                let mut counts = [0; 5];
                for _ in 0..40 {
                    let wins =
                        (0..2).filter(|_| rng.random_bool(expected_score(truth[a] - truth[b]))).count();
                    counts[2 * wins] += 1;
                }
                meeting([a, b], counts)
            };
            let found = ratings(4, &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(meet), None);
            covered +=
                (0..4).filter(|&i| found[i].low < Some(truth[i]) && Some(truth[i]) < found[i].high).count();
        }
        assert!((925..=975).contains(&covered), "{covered} of 1000");
    }
}
