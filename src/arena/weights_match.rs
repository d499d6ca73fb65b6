//! A match between two sets of weights, with no files and no programs.

use std::sync::Arc;
use std::time::Duration;

use super::entrant::Entrant;
use super::openings::{Openings, USUAL_SEED};
use super::pairs::Match;
use super::referee::Until;
use super::stats::{Estimate, Model, Sprt, Verdict};
use super::tally::{Results, Tally};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::model::Weights;
use crate::player::TimeControl;
use crate::search::Limits;
use crate::stop::Stop;

const LONGEST_MOVE: Duration = Duration::from_secs(86_400);
/// How often a test passes a change that gains nothing, and fails one that gains enough.
const ERROR_RATES: [f64; 2] = [0.05; 2];

/// A match between two sets of weights under equal limits.
///
/// Each level opening is played twice, with the colours swapped. A game ends as soon as a player proves its win.
/// Under a node limit the result is the same on any machine and any number of threads.
///
/// ```
/// use rowsmith::{Limits, Rules, Weights, WeightsMatch};
///
/// let rules = Rules::freestyle(15)?;
/// let (stock, zero) = (Weights::embedded(rules)?, Weights::zero(rules));
/// let result = WeightsMatch::new(rules, [&stock, &zero], &Limits::nodes(100), 5)?.run()?;
/// assert!(result.wins > result.losses);
/// # Ok::<(), rowsmith::Error>(())
/// ```
pub struct WeightsMatch<'a> {
    /// Both sets must fit them.
    pub(crate) rules: Rules,
    /// Results are from the side of the first.
    pub(crate) players: [&'a Weights; 2],
    pub(crate) control: TimeControl,
    /// The most pairs to play.
    pub(crate) pairs: u64,
    pub(crate) openings: Openings,
    /// A test that ends the match once it has a verdict.
    pub(crate) sprt: Option<Sprt>,
}

/// How a [`WeightsMatch`] went for its first player. A pair that repeats an earlier one is not counted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchResult {
    /// The games that it won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that it lost.
    pub losses: u64,
    /// The pairs in which it took 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: [u64; 5],
    /// Its advantage in Elo, which prints as `+44 [-2, +91]`.
    pub elo: Estimate,
    /// What the sequential test concluded, if there was one.
    pub verdict: Option<Verdict>,
}

impl<'a> WeightsMatch<'a> {
    /// So many `pairs` from the openings that `rowsmith match` uses. `limits` give each move nodes, time or both.
    pub fn new(rules: Rules, players: [&'a Weights; 2], limits: &Limits, pairs: u64) -> Result<Self> {
        players.iter().try_for_each(|weights| weights.check_fits(rules)).map_err(Error::input)?;
        let (nodes, turn) = (limits.nodes, limits.clock.map(|clock| clock.span().1));
        if limits.depth.is_some() || limits.stop.is_some() || (nodes, turn) == (None, None) {
            return Err(Error::input("a match limits its moves by nodes or by time, and by nothing else"));
        }
        if turn.is_some_and(|time| !(Duration::from_millis(1)..=LONGEST_MOVE).contains(&time)) {
            return Err(Error::input("a move's time must be from a millisecond to a day"));
        }
        let control = TimeControl { nodes, turn, ..TimeControl::default() };
        let openings = Openings::level(rules, USUAL_SEED, &[control]);
        Ok(WeightsMatch { rules, players, control, pairs, openings, sprt: None })
    }

    /// The same match from other openings.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        WeightsMatch { openings: Openings::level(self.rules, seed, &[self.control]), ..self }
    }

    /// The same match, which ends as soon as a sequential test (SPRT) tells an advantage of `elo0` from one of `elo1`.
    ///
    /// The bounds are in normalized Elo, and each kind of wrong verdict has a chance of 5%.
    pub fn with_sprt(self, elo0: f64, elo1: f64) -> Result<Self> {
        let sprt = Sprt::new([elo0, elo1], ERROR_RATES, Model::Normalized).map_err(Error::input)?;
        Ok(WeightsMatch { sprt: Some(sprt), ..self })
    }

    /// Plays on all cores.
    pub fn run(&self) -> Result<MatchResult> {
        self.run_with(&Stop::default(), |_, _| ())
    }

    /// The same, until `stop` is requested. `progress` is told the pairs so far, and the most that there will be.
    pub fn run_with(&self, stop: &Stop, progress: impl Fn(u64, u64) + Sync) -> Result<MatchResult> {
        let tally = self.play(stop, |done| progress(done, self.pairs))?;
        let Results { wins, draws, losses } = tally.results();
        Ok(MatchResult {
            wins,
            draws,
            losses,
            pairs: tally.pairs.0,
            elo: tally.elo(),
            verdict: tally.verdict,
        })
    }

    /// Plays on rayon's pool. `progress` is told the number of pairs so far. A stop is an error.
    pub(crate) fn play(&self, stop: &Stop, progress: impl Fn(u64) + Sync) -> Result<Tally> {
        let WeightsMatch { rules, players, control, pairs, ref openings, sprt } = *self;
        let entrants = players.map(|weights| Entrant::with_weights(Arc::new(weights.clone()), control));
        let players = entrants.each_ref();
        let games = Match { rules, players, pairs, openings, draw_after: None, until: Until::Proof, sprt };
        let tally = games.play(None, stop, |tally, _| {
            progress(tally.seen());
            Ok(())
        })?;
        stop.check().map(|()| tally)
    }
}
