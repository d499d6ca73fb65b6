//! The match that learning needs again and again: two sets of weights at equal nodes.

use std::sync::Arc;

use super::stats::Sprt;
use super::{Entrant, Match, Openings, Tally};
use crate::error::Result;
use crate::game::Rules;
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;

/// Plays up to `pairs` from the openings of `seed` that `judge` calls balanced. `progress` is told the pairs so far.
pub fn node_match(
    rules: Rules,
    players: [&Arc<Weights>; 2],
    [pairs, nodes]: [u64; 2],
    (seed, judge): (u64, &Arc<Weights>),
    sprt: Option<Sprt>,
    stop: &Stop,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Tally> {
    let players =
        players.map(|weights| Entrant::with_weights("", Arc::clone(weights), TimeControl::nodes(nodes)));
    let openings = &Openings::Generated { seed, judge: Arc::clone(judge) };
    let setup = Match { rules, players: players.each_ref(), pairs, openings, draw_after: None, sprt };
    let tally = setup.play(stop, |tally, _| {
        progress(tally.seen());
        Ok(())
    })?;
    stop.check().map(|()| tally)
}
