//! Simulated players of known strength, and how often what is said of them holds.
//!
//! `ROWSMITH_TRIALS=2000 cargo test --lib coverage -- --nocapture` gives the figures of `docs/figures.md`.

use std::array::from_fn;
use std::collections::HashMap;
use std::f64::consts::SQRT_2;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::elo::lead_in_deviations;
use super::scale::{ELO_PER_LOGIT, expected_score};
use super::*;
use crate::testing::rng;

/// How a score comes about.
#[derive(Clone, Copy, Debug)]
pub enum Play {
    /// Each game is won or lost by itself.
    Decisive,
    /// Half of what the weaker player gets comes from draws.
    Drawish,
    /// The opening decides nine in ten of the pairs that can be level.
    Split,
    /// Both games of a pair go the same way, which is the widest spread.
    Swept,
}

impl Play {
    const ALL: [Play; 4] = [Play::Decisive, Play::Drawish, Play::Split, Play::Swept];

    /// The chance of each class of pair for a player who is `elo` stronger.
    fn shares(self, elo: f64) -> [f64; 5] {
        let score = expected_score(elo);
        let lesser = score.min(1.0 - score);
        let of_games = |draw: f64| {
            let (win, loss) = (score - draw / 2.0, 1.0 - score - draw / 2.0);
            [loss * loss, 2.0 * loss * draw, draw * draw + 2.0 * win * loss, 2.0 * win * draw, win * win]
        };
        let of_pairs = |split: f64| [1.0 - score - split / 2.0, 0.0, split, 0.0, score - split / 2.0];
        match self {
            Play::Decisive => of_games(0.0),
            Play::Drawish => of_games(lesser),
            Play::Split => of_pairs(1.8 * lesser),
            Play::Swept => of_pairs(0.0),
        }
    }

    /// The counts of a match.
    pub fn pairs(self, elo: f64, pairs: u64, rng: &mut ChaCha8Rng) -> PairCounts {
        let (shares, mut counts) = (self.shares(elo), PairCounts::default());
        (0..pairs).for_each(|_| counts.0[class(shares, rng.random())] += 1);
        counts
    }
}

/// The class of a pair with so much `luck`, from 0 to 1.
fn class(shares: [f64; 5], mut luck: f64) -> usize {
    let reaches = |share: &f64| {
        luck -= share;
        luck < 0.0
    };
    shares.iter().position(reaches).unwrap_or(4)
}

/// The trials of each case: few in an ordinary test.
pub fn trials() -> u32 {
    std::env::var("ROWSMITH_TRIALS").map_or(100, |trials| trials.parse().unwrap())
}

/// An open end holds everything.
pub fn holds(estimate: Estimate, truth: f64) -> bool {
    estimate.low.is_none_or(|low| low <= truth) && estimate.high.is_none_or(|high| truth <= high)
}

/// How often one kind of claim held, case by case.
#[derive(Default)]
pub struct Cases(Vec<(f64, String)>);

impl Cases {
    /// Adds the mean of what `trial` gives: the share of its claims that held.
    pub fn add(&mut self, case: String, mut trial: impl FnMut() -> f64) {
        self.0.push(((0..trials()).map(|_| trial()).sum::<f64>() / f64::from(trials()), case));
    }

    /// Checks that each case, within its luck, and the mean of all reach `least`.
    pub fn check(mut self, claim: &str, least: f64) {
        self.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mean = self.0.iter().map(|case| case.0).sum::<f64>() / self.0.len() as f64;
        println!("{claim}: {:.1}% over {} cases; the worst:", 100.0 * mean, self.0.len());
        self.0.iter().take(8).for_each(|(share, case)| println!("  {:.1}% {case}", 100.0 * share));
        let luck = 3.5 * (least * (1.0 - least) / f64::from(trials())).sqrt();
        assert!(mean >= least && self.0[0].0 >= least - luck, "{claim}");
    }
}

/// Whether the Elo and the normalized Elo of a match hold, remembered because counts come again.
#[derive(Default)]
struct Matches(HashMap<[u64; 5], [Estimate; 2]>);

impl Matches {
    fn hold(&mut self, pairs: PairCounts, stopping: Stopping, play: Play, elo: f64) -> [f64; 2] {
        let truth = [elo, SQRT_2 * ELO_PER_LOGIT * lead_in_deviations(play.shares(elo))];
        let found = self
            .0
            .entry(pairs.0)
            .or_insert_with(|| [pairs.elo_after(stopping), pairs.normalized_elo(stopping)]);
        from_fn(|i| f64::from(holds(found[i], truth[i])))
    }
}

/// Checks both kinds of Elo, each over the same matches of each case.
fn check_matches(claim: &str, held: Vec<(String, Vec<[f64; 2]>)>) {
    for (kind, name) in ["Elo", "normalized Elo"].into_iter().enumerate() {
        let mut cases = Cases::default();
        for (case, trials) in &held {
            let mut trials = trials.iter();
            cases.add(case.clone(), || trials.next().unwrap()[kind]);
        }
        cases.check(&format!("{name} {claim}"), 0.94);
    }
}

#[test]
fn the_intervals_of_a_match_hold() {
    let (mut rng, mut matches, mut held) = (rng(1), Matches::default(), Vec::new());
    for play in Play::ALL {
        for elo in [0.0, 50.0, 150.0, 400.0, 700.0, 1200.0] {
            for pairs in [3, 10, 30, 60, 100, 300, 1000] {
                let trial = |_| matches.hold(play.pairs(elo, pairs, &mut rng), Stopping::Fixed, play, elo);
                held.push((
                    format!("{play:?}, {elo} Elo, {pairs} pairs"),
                    (0..trials()).map(trial).collect(),
                ));
            }
        }
    }
    check_matches("of a match", held);
}

#[test]
fn the_intervals_hold_after_an_sprt() {
    let (mut rng, mut matches, mut held) = (rng(2), Matches::default(), Vec::new());
    for (bounds, rates, most) in [
        ([0.0, 30.0], [0.05, 0.05], 20_000),
        ([0.0, 30.0], [0.01, 0.2], 300),
        ([0.0, 100.0], [0.05, 0.05], 20_000),
    ] {
        let (sprt, mut verdicts) = (Sprt::new(bounds, rates, Model::Logistic).unwrap(), HashMap::new());
        for elo in [-0.5, 0.0, 0.5, 1.0, 4.0].map(|share| share * bounds[1]) {
            let (play, shares) = (Play::Decisive, Play::Decisive.shares(elo));
            let trial = |_| {
                let mut pairs = PairCounts::default();
                while pairs.total() < most
                    && *verdicts.entry(pairs.0).or_insert_with(|| sprt.verdict(pairs)) == Verdict::Undecided
                {
                    pairs.0[class(shares, rng.random())] += 1;
                }
                matches.hold(pairs, Stopping::Tested, play, elo)
            };
            held.push((format!("{sprt:#}, {elo} Elo"), (0..trials()).map(trial).collect()));
        }
    }
    check_matches("after an SPRT", held);
}

#[test]
fn the_interval_of_a_share_holds() {
    let (mut rng, mut cases) = (rng(3), Cases::default());
    for (games, share) in [10, 100, 1000].into_iter().flat_map(|n| [0.002, 0.015, 0.1, 0.5].map(|p| (n, p))) {
        let intervals: Vec<[f64; 2]> = (0..=games).map(|hits| share_interval(hits, games)).collect();
        cases.add(format!("{share} of {games}"), || {
            let [low, high] = intervals[(0..games).filter(|_| rng.random_bool(share)).count()];
            f64::from((low..=high).contains(&share))
        });
    }
    cases.check("a share", 0.94);
}

/// A field of players and its schedule.
#[derive(Clone, Copy, Debug)]
struct League {
    players: usize,
    is_gauntlet: bool,
    pairs: usize,
    play: Play,
    /// Whether all but the first play alike against it, opening by opening.
    has_twins: bool,
}

impl League {
    fn all() -> impl Iterator<Item = League> {
        let fields = [(2, false), (3, false), (3, true), (8, false), (8, true), (30, false), (30, true)];
        let kinds = Play::ALL.map(|play| (play, false)).into_iter().chain([(Play::Decisive, true)]);
        kinds.flat_map(move |(play, has_twins)| {
            let league = move |(players, is_gauntlet)| {
                [1, 3, 10, 50, 300].map(|pairs| League { players, is_gauntlet, pairs, play, has_twins })
            };
            // An ordinary test has time only for the smaller ones.
            let most = if trials() > 100 { 45_000 } else { 2000 };
            let fits = move |league: &League| league.players.pow(2) * league.pairs <= most;
            fields.into_iter().flat_map(league).filter(fits)
        })
    }

    fn rate(self, truth: &[f64], anchor: Option<Anchor>, rng: &mut ChaCha8Rng) -> Ratings {
        let common: Vec<f64> = (0..self.pairs).map(|_| rng.random()).collect();
        let (mut meetings, mut by_opening) = (Vec::new(), Vec::new());
        for a in 0..if self.is_gauntlet { 1 } else { self.players } {
            for b in a + 1..self.players {
                let (shares, mut pairs) = (self.play.shares(truth[a] - truth[b]), PairCounts::default());
                let play = |&common: &f64| {
                    let class = class(shares, if self.has_twins && a == 0 { common } else { rng.random() });
                    pairs.0[class] += 1;
                    Some(class as u8)
                };
                by_opening.push(Vec::from_iter(common.iter().map(play)));
                meetings.push(Meeting { players: [a, b], pairs });
            }
        }
        let by_opening: Vec<&[Option<u8>]> = by_opening.iter().map(Vec::as_slice).collect();
        Ratings::new(self.players, &meetings, &by_opening, anchor, Stopping::Fixed)
    }
}

#[test]
fn the_intervals_of_ratings_hold() {
    let (mut rng, mut cases) = (rng(4), Cases::default());
    for league in League::all() {
        // The players are evenly spaced, or in two camps.
        for (range, steps, anchor) in [
            (0.0, 2, false),
            (300.0, 30, false),
            (300.0, 30, true),
            (800.0, 30, false),
            (800.0, 2, true),
            (1200.0, 2, false),
            (2000.0, 30, true),
        ] {
            let (last, steps) = (league.players - 1, league.players.min(steps));
            let level = |player: usize| (player * steps / league.players) as f64 / (steps - 1) as f64;
            let mean = (0..=last).map(level).sum::<f64>() / league.players as f64;
            let truth: Vec<f64> = (0..=last).map(|player| range * (mean - level(player))).collect();
            let anchor = anchor.then_some(Anchor { player: last, elo: truth[last] });
            let all: Vec<Vec<Estimate>> =
                (0..trials()).map(|_| league.rate(&truth, anchor, &mut rng).estimates).collect();
            for player in [0, last / 2] {
                let mut all = all.iter();
                let case =
                    format!("{league:?}, {steps} levels over {range} Elo, player {player}, {anchor:?}");
                cases.add(case, || f64::from(holds(all.next().unwrap()[player], truth[player])));
            }
        }
    }
    cases.check("a rating", 0.94);
}

fn best(ratings: &Ratings) -> Option<usize> {
    let players = 0..ratings.estimates.len();
    players.clone().find(|&a| players.clone().all(|b| a == b || ratings.separates(a, b)))
}

#[test]
fn among_equals_nobody_is_best() {
    let (mut rng, mut cases) = (rng(5), Cases::default());
    for league in League::all() {
        let truth = vec![0.0; league.players];
        cases.add(format!("{league:?}"), || f64::from(best(&league.rate(&truth, None, &mut rng)).is_none()));
    }
    cases.check("nobody is best among equals", 0.95);
}

#[test]
fn a_clear_lead_is_found() {
    let (mut rng, mut cases) = (rng(6), Cases::default());
    for league in League::all().filter(|league| league.pairs == 50 && matches!(league.play, Play::Decisive)) {
        let truth: Vec<f64> = (0..league.players).map(|i| if i == 0 { 200.0 } else { 0.0 }).collect();
        cases.add(format!("{league:?}"), || f64::from(best(&league.rate(&truth, None, &mut rng)) == Some(0)));
    }
    cases.check("a lead of 200 Elo is best after 50 pairs", 0.9);
}
