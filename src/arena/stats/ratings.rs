//! Maximum-likelihood Elo ratings from the matches of a tournament.

use super::elo::{Estimate, PairCounts};
use super::fit::{Fit, Link};
use super::scale::{ELO_PER_LOGIT, Stopping, normal_share};
use super::spread::{Spread, tied};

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

/// Each player's rating alone, when only the counts of the meetings are known.
pub fn ratings(players: usize, meetings: &[Meeting], anchor: Option<Anchor>) -> Vec<Estimate> {
    Ratings::new(players, meetings, &[], anchor, Stopping::Fixed).estimates
}

/// The players' ratings, and how sure their order is.
pub struct Ratings {
    /// Against the anchor, or else against the mean of all.
    ///
    /// It is absent for a player whom no chain of games links to the anchor, or else to the first meeting.
    /// A clean sweep gives a finite rating, but leaves an end open in each interval that depends on it.
    pub estimates: Vec<Estimate>,
    /// The likelihood that a row's player is stronger than a column's, if they are two and both are rated.
    pub superiority: Vec<Vec<Option<f64>>>,
    stopping: Stopping,
}

impl Ratings {
    /// `by_opening` is empty, or has for each meeting the class of its pair on each of the common openings.
    pub fn new(
        players: usize,
        meetings: &[Meeting],
        by_opening: &[&[Option<u8>]],
        anchor: Option<Anchor>,
        stopping: Stopping,
    ) -> Ratings {
        let linked = linked(players, meetings, anchor.map(|anchor| anchor.player));
        let mut rated: Vec<usize> = linked.iter().flat_map(|&index| meetings[index].players).collect();
        rated.sort_unstable();
        rated.dedup();
        let place = |player| rated.partition_point(|&other| other < player);
        let link = |&index: &usize| {
            let Meeting { players, pairs } = meetings[index];
            Link::new(players.map(place), pairs, by_opening.get(index).copied().unwrap_or_default())
        };
        let fit = Fit::new(rated.len(), linked.iter().map(link).collect());
        let (spread, tied) = (Spread::new(&fit), tied(&fit));

        let origin = anchor.map(|anchor| place(anchor.player));
        let mut estimates = vec![Estimate::default(); players];
        let mut superiority = vec![vec![None; players]; players];
        for (i, &player) in rated.iter().enumerate() {
            let value = ELO_PER_LOGIT * (fit.logits[i] - origin.map_or(0.0, |origin| fit.logits[origin]))
                + anchor.map_or(0.0, |anchor| anchor.elo);
            let [below, above] = spread.margins(i, origin, stopping.errors());
            let mut origins = origin.map_or(0..rated.len(), |origin| origin..origin + 1);
            let low = below.filter(|_| origins.clone().all(|origin| tied[i][origin]));
            let high = above.filter(|_| origins.all(|origin| tied[origin][i]));
            estimates[player] = Estimate {
                value: Some(value),
                low: low.map(|margin| value - ELO_PER_LOGIT * margin),
                high: high.map(|margin| value + ELO_PER_LOGIT * margin),
            };
            for (j, &other) in rated.iter().enumerate().filter(|&(j, _)| j != i) {
                superiority[player][other] = Some(normal_share(spread.errors_between(i, j)));
            }
        }
        Ratings { estimates, superiority, stopping }
    }

    /// The likelihood of superiority that separates two players.
    ///
    /// At an interval's end two equals would be separated one time in twenty at best, so it lies a little beyond.
    pub fn threshold(&self) -> f64 {
        1.0 - 0.8 * self.stopping.tail()
    }

    /// Whether `player` is shown to be stronger than `other`.
    ///
    /// Among any number of equal players, one is so separated from all the rest at most one time in twenty:
    /// the first's lead over the second is likeliest to be wide when there are only those two.
    pub fn separates(&self, player: usize, other: usize) -> bool {
        self.superiority[player][other].is_some_and(|chance| chance > self.threshold())
    }
}

/// The places of the meetings with games that a chain of such links to `origin`, or else to the first.
fn linked(players: usize, meetings: &[Meeting], origin: Option<usize>) -> Vec<usize> {
    let mut rest: Vec<usize> =
        (0..meetings.len()).filter(|&index| meetings[index].pairs.total() > 0).collect();
    let (mut reached, mut found) = (vec![false; players], Vec::new());
    if let Some(origin) = origin.or(rest.first().map(|&first| meetings[first].players[0])) {
        reached[origin] = true;
    }
    loop {
        let (before, ends) = (found.len(), |index: &usize| meetings[*index].players);
        found.extend(rest.extract_if(.., |index| ends(index).iter().any(|&player| reached[player])));
        found[before..].iter().flat_map(ends).for_each(|player| reached[player] = true);
        if found.len() == before {
            return found;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meeting(players: [usize; 2], counts: [u64; 5]) -> Meeting {
        Meeting { players, pairs: PairCounts(counts) }
    }

    #[test]
    fn two_players_are_as_far_apart_as_their_match_says() {
        let [first, absent, second] = ratings(3, &[meeting([0, 2], [34, 54, 63, 64, 75])], None)[..] else {
            panic!()
        };
        assert!((first.value.unwrap() - second.value.unwrap() - 55.58).abs() < 0.2);
        assert!((first.high.unwrap() - first.low.unwrap() - 27.65).abs() < 0.5);
        assert_eq!(absent, Estimate::default());
    }

    #[test]
    fn an_anchor_fixes_the_scale_of_those_linked_to_it() {
        let meetings = [meeting([3, 4], [1, 0, 2, 0, 3]), meeting([0, 1], [34, 54, 63, 64, 75])];
        let found = ratings(5, &meetings, Some(Anchor { player: 1, elo: 2000.0 }));
        assert_eq!(found[1], Estimate { value: Some(2000.0), low: Some(2000.0), high: Some(2000.0) });
        assert!((found[0].value.unwrap() - 2055.58).abs() < 0.2);
        assert!((found[0].high.unwrap() - found[0].low.unwrap() - 2.0 * 27.65).abs() < 1.0);
        assert_eq!(found[2..], [Estimate::default(); 3]);
    }

    #[test]
    fn a_chain_of_clean_sweeps_is_finite_and_in_order() {
        let chain: Vec<Meeting> = (0..7).map(|i| meeting([i, i + 1], [0, 0, 0, 0, 1000])).collect();
        let found = ratings(8, &chain, None);
        assert!(found.is_sorted_by(|a, b| a.value.unwrap() > b.value.unwrap() + 1000.0));
        assert!(found[0].low > Some(0.0) && found[7].high.is_some_and(|high| high < 0.0));
        assert_eq!((found[0].high, found[7].low), (None, None));
    }

    #[test]
    fn a_clean_sweep_opens_only_the_intervals_that_depend_on_it() {
        let meetings = [meeting([0, 1], [10, 0, 20, 0, 20]), meeting([1, 2], [0, 0, 0, 0, 50])];
        let closed = |anchor| {
            Vec::from_iter(
                ratings(3, &meetings, anchor).iter().map(|elo| [elo.low.is_some(), elo.high.is_some()]),
            )
        };
        assert_eq!(closed(None), [[true, false], [true, false], [false, true]]);
        assert_eq!(closed(Some(Anchor { player: 1, elo: 0.0 })), [[true, true], [true, true], [false, true]]);
    }

    #[test]
    fn two_players_are_separated_about_when_their_match_says_so() {
        let of = |counts| Ratings::new(2, &[meeting([0, 1], counts)], &[], None, Stopping::Fixed);
        for counts in [[0, 0, 0, 0, 7], [0, 0, 2, 0, 8], [34, 54, 63, 64, 75]] {
            assert!(of(counts).separates(0, 1) && !of(counts).separates(1, 0), "{counts:?}");
        }
        assert!(of([0, 0, 0, 0, 8]).estimates[0].low > Some(0.0));
        for counts in [[0, 0, 0, 0, 5], [0, 0, 48, 0, 2], [10, 0, 50, 0, 20]] {
            assert!(!of(counts).separates(0, 1), "{counts:?}");
        }
        let chances = of([332, 433, 498, 333, 334]).superiority;
        assert!((chances[0][1].unwrap() - 0.0505).abs() < 0.001 && chances[0][0].is_none());
        assert!((chances[0][1].unwrap() + chances[1][0].unwrap() - 1.0).abs() < 1e-9);
    }
}
