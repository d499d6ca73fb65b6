//! A match between two sets of weights, with no files and no programs.

use std::sync::Arc;

use super::entrant::Entrant;
use super::openings::{Openings, USUAL_SEED};
use super::pairs::Match;
use super::referee::Until;
use super::stats::Sprt;
use super::tally::Tally;
use crate::error::Result;
use crate::game::Rules;
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;

/// Two sets of weights under equal limits. Each game ends as soon as a player proves its win.
pub struct WeightsMatch<'a> {
    /// Both sets must fit them.
    pub rules: Rules,
    /// Results are from the side of the first.
    pub players: [&'a Arc<Weights>; 2],
    pub control: TimeControl,
    /// The most pairs to play.
    pub pairs: u64,
    pub openings: Openings,
    /// A test that ends the match once it has a verdict.
    pub sprt: Option<Sprt>,
}

impl<'a> WeightsMatch<'a> {
    /// So many `pairs` from the openings that `rowsmith match` uses.
    pub fn new(rules: Rules, players: [&'a Arc<Weights>; 2], control: TimeControl, pairs: u64) -> Self {
        let openings = Openings::level(rules, USUAL_SEED, &[control]);
        WeightsMatch { rules, players, control, pairs, openings, sprt: None }
    }

    /// Plays on rayon's pool. `progress` is told the number of pairs so far. A stop is an error.
    pub fn play(&self, stop: &Stop, progress: impl Fn(u64) + Sync) -> Result<Tally> {
        let WeightsMatch { rules, players, control, pairs, ref openings, sprt } = *self;
        let entrants = players.map(|weights| Entrant::with_weights(Arc::clone(weights), control));
        let players = entrants.each_ref();
        let games = Match { rules, players, pairs, openings, draw_after: None, until: Until::Proof, sprt };
        let tally = games.play(None, stop, |tally, _| {
            progress(tally.seen());
            Ok(())
        })?;
        stop.check().map(|()| tally)
    }
}
