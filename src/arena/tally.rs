//! The running totals of a match.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::referee::{Finish, Usage};
use super::stats::{Estimate, PairCounts, Sprt, Stopping, Verdict};
use crate::game::Side;

/// After this many repeats in a row, the players and openings have nothing more to show.
const MAX_REPEATS_IN_A_ROW: u64 = 20;

/// All that the totals need of a game. Of a pair's two, player 0 moves first in the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// A number that two games share if one is no news after the other.
    pub fingerprint: u64,
    pub finish: Finish,
    /// By side.
    pub usage: [Usage; 2],
}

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

/// As `+12 =3 -5`.
impl std::fmt::Display for Results {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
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
    /// The class of each opening's pair, unless it is a repeat.
    pub by_opening: Vec<Option<u8>>,
    /// The pairs that were played now, and not read from a ledger.
    pub played: u64,
    /// By the side that player 0 took.
    pub by_side: [Results; 2],
    /// For each player, how often it forfeited for each cause.
    pub forfeits: [BTreeMap<String, u64>; 2],
    /// By player.
    pub usage: [Usage; 2],
    /// The test, if there is one, and its verdict.
    pub sprt: Option<Sprt>,
    pub verdict: Option<Verdict>,
    pub ending: Ending,
}

impl Tally {
    fn add(&mut self, pair: &[Summary; 2]) {
        let mut class = 0;
        for (game, side) in pair.iter().zip(Side::BOTH) {
            let half_points = game.finish.half_points(side);
            class += half_points;
            let Results { wins, draws, losses } = &mut self.by_side[side];
            *[losses, draws, wins][half_points] += 1;
            self.usage.iter_mut().zip([side, !side]).for_each(|(total, side)| total.add(game.usage[side]));
            if let Finish::Forfeit(loser, cause) = &game.finish {
                *self.forfeits[usize::from(*loser != side)].entry(cause.clone()).or_default() += 1;
            }
        }
        self.pairs.0[class] += 1;
        self.by_opening.push(Some(class as u8));
    }

    /// Player 0's advantage.
    pub fn elo(&self) -> Estimate {
        self.pairs.elo_after(self.stopping())
    }

    /// The same in units of its own spread.
    pub fn normalized_elo(&self) -> Estimate {
        self.pairs.normalized_elo(self.stopping())
    }

    fn stopping(&self) -> Stopping {
        if self.verdict.is_some() { Stopping::Tested } else { Stopping::Fixed }
    }

    /// The pairs that were counted, and the repeats.
    pub fn seen(&self) -> u64 {
        self.pairs.total() + self.repeats
    }

    /// All games, whichever side player 0 took.
    pub fn results(&self) -> Results {
        self.by_side.into_iter().sum()
    }

    /// The number of games that each player forfeited.
    pub fn forfeit_counts(&self) -> [u64; 2] {
        self.forfeits.each_ref().map(|causes| causes.values().sum())
    }

    /// What a reader must know before trusting the figures.
    pub fn caveats(&self) -> Vec<String> {
        let played = self.seen();
        let repeats =
            format!("{} of {played} pairs repeated an earlier one and are not counted", self.repeats);
        let split = "every pair ended level, so this tells nothing about which player is stronger: \
                 they play alike, or the openings decide the games";
        let ending = match self.ending {
            Ending::Complete => None,
            Ending::Verdict => Some(
                "the SPRT chose when to stop, so the intervals are wider than those of a fixed match".into(),
            ),
            Ending::OutOfOpenings => Some(format!("the openings ran out after {played} pairs")),
            Ending::OnlyRepeats => Some("stopped early, as pair after pair was a repeat".into()),
            Ending::Interrupted => {
                Some(format!("interrupted; these are the totals of {played} finished pairs"))
            }
        };
        let split = self.pairs.all_split().then(|| split.into());
        [(self.repeats > 0).then_some(repeats), split, ending].into_iter().flatten().collect()
    }
}

/// The score in a few words, with those first that a narrow terminal should keep.
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(sprt) = self.sprt {
            write!(f, "LLR {:.2}, ", sprt.llr(self.pairs))?;
        }
        write!(f, "Elo {}, {}", self.elo(), self.results())
    }
}

/// The match between two players of a list, from the side of the first.
pub struct Pairing {
    pub players: [usize; 2],
    pub tally: Tally,
}

/// Takes a match's pairs in order, and sets the tally's ending when no more are needed.
pub(super) struct Scorer {
    pub tally: Tally,
    seen: HashSet<[u64; 2]>,
    repeats_in_a_row: u64,
}

impl Scorer {
    pub fn new(sprt: Option<Sprt>) -> Scorer {
        let tally = Tally { sprt, verdict: sprt.map(|_| Verdict::Undecided), ..Tally::default() };
        Scorer { tally, seen: HashSet::new(), repeats_in_a_row: 0 }
    }

    /// Counts the next pair, and says whether it is new.
    pub fn count(&mut self, pair: &[Summary; 2]) -> bool {
        let (tally, is_new) =
            (&mut self.tally, self.seen.insert(pair.each_ref().map(|game| game.fingerprint)));
        if is_new {
            self.repeats_in_a_row = 0;
            tally.add(pair);
            tally.verdict = tally.sprt.map(|sprt| sprt.verdict(tally.pairs));
        } else {
            self.repeats_in_a_row += 1;
            tally.repeats += 1;
            tally.by_opening.push(None);
        }
        if matches!(tally.verdict, Some(Verdict::H0 | Verdict::H1)) {
            tally.ending = Ending::Verdict;
        } else if self.repeats_in_a_row == MAX_REPEATS_IN_A_ROW {
            tally.ending = Ending::OnlyRepeats;
        }
        is_new
    }
}
