//! The running totals of a match.

use std::collections::BTreeMap;

use serde::Serialize;

use super::referee::{Finish, Played, Usage};
use super::stats::{PairCounts, Verdict};

/// Games won, drawn and lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| (2 * self.wins + self.draws) as f64 / (2 * self.games()) as f64)
    }

    /// The same games from the opponent's side.
    pub fn reversed(self) -> Results {
        Results { wins: self.losses, draws: self.draws, losses: self.wins }
    }
}

impl std::iter::Sum for Results {
    fn sum<I: Iterator<Item = Results>>(parts: I) -> Results {
        parts.fold(Results::default(), |sum, part| Results {
            wins: sum.wins + part.wins,
            draws: sum.draws + part.draws,
            losses: sum.losses + part.losses,
        })
    }
}

/// Why a match ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Every pair was played.
    #[default]
    Complete,
    /// The SPRT decided.
    Verdict,
    /// The list of openings ran out.
    OutOfOpenings,
    /// Pair after pair repeated an earlier one.
    OnlyRepeats,
    /// A stop was asked for.
    Interrupted,
}

/// A match so far, from player 0's side. A pair that repeats an earlier one is only in `repeats`.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub pairs: PairCounts,
    pub repeats: u64,
    /// By the side that player 0 took.
    pub by_side: [Results; 2],
    /// For each player, how often it forfeited for each cause.
    pub forfeits: [BTreeMap<String, u64>; 2],
    /// By player.
    pub usage: [Usage; 2],
    /// The SPRT's verdict, if there is a test.
    pub verdict: Option<Verdict>,
    pub ending: Ending,
}

impl Tally {
    /// Counts a pair.
    pub fn add(&mut self, pair: &[Played; 2]) {
        self.pairs.0[pair[0].half_points() + pair[1].half_points()] += 1;
        for game in pair {
            let Results { wins, draws, losses } = &mut self.by_side[game.side];
            *[losses, draws, wins][game.half_points()] += 1;
            self.usage.iter_mut().zip(game.usage).for_each(|(total, usage)| total.add(usage));
            if let Finish::Forfeit(side, cause) = &game.finish {
                *self.forfeits[game.player(*side)].entry(cause.clone()).or_default() += 1;
            }
        }
    }

    /// All games, whichever side player 0 took.
    pub fn results(&self) -> Results {
        self.by_side.into_iter().sum()
    }

    /// The number of games that each player forfeited.
    pub fn forfeit_counts(&self) -> [u64; 2] {
        self.forfeits.each_ref().map(|causes| causes.values().sum())
    }
}
