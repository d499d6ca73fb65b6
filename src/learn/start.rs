//! The weights that learning starts from, and their place in the schedule.

use std::sync::Arc;

use crate::arena::{Openings, PlayerSpec, WeightsMatch, weights_file};
use crate::error::{Error, Result};
use crate::game::{Family, Rules};
use crate::model::Weights;
use crate::player::{TimeControl, embedded_weights};
use crate::stop::Stop;

/// The key of a weights file's origin that holds its work.
const WORK: &str = "work";
/// The work at which the schedule makes weights as strong as stock ones that do not say, on large boards and in Toto.
const STOCK_WORK: [u64; 2] = [15_000_000_000, 30_000_000];
/// What twice the work gains, in the match below.
const ELO_A_DOUBLING: f64 = 32.0;
/// The pairs of the match that places weights, and its nodes a move.
const PAIRS: u64 = 100;
const NODES: u64 = 300;

/// The weights of `player` for `rules`. Those for another kind of row of the same length are adapted.
pub fn weights(player: &PlayerSpec, rules: Rules) -> Result<Arc<Weights>> {
    let PlayerSpec::File(path) = player else { return player.weights(rules) };
    let path = weights_file(path);
    let own = Weights::load(&path)?;
    let fitting = match own.check_fits(rules) {
        Ok(()) => Ok(own),
        Err(misfit) => adapted(&own, rules).ok_or(misfit),
    };
    fitting.map(Arc::new).map_err(|misfit| Error::in_file(&path, misfit))
}

/// The weights of `player`, which must be for another kind of row of the same length, adapted to `rules`.
pub fn adapted_player(player: &PlayerSpec, rules: Rules) -> Result<Weights> {
    let weights = player.weights(PlayerSpec::default_rules([player])?)?;
    if *player == PlayerSpec::Zero || weights.check_fits(rules).is_ok() {
        return Err(Error::input(format!(
            "{player}: these weights already fit {rules}, so use them as they are"
        )));
    }
    adapted(&weights, rules).ok_or_else(|| {
        let [has, wanted] = [weights.rules(), rules].map(|rules| rules.row().length);
        Error::input(format!("{player}: its weights are for rows of {has}, and {rules} has rows of {wanted}"))
    })
}

/// [`Weights::adapted_to`], with the origin that says so.
fn adapted(weights: &Weights, rules: Rules) -> Option<Weights> {
    let mut adapted = weights.adapted_to(rules)?;
    let origin = [("parent", weights.id()), ("adapted", format!("from {}", weights.rules()))];
    adapted.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
    Some(adapted)
}

/// The work that `weights` hold, if they say.
pub fn remembered(weights: &Weights) -> Option<u64> {
    weights.origin.get(WORK).and_then(|work| work.parse().ok()).or_else(|| weights.is_zero().then_some(0))
}

/// Makes `weights` say so.
pub fn remember(weights: &mut Weights, work: u64) {
    weights.origin.insert(WORK.into(), work.to_string());
}

/// The work that `weights` hold. Where they do not say, a short match against the stock weights tells.
///
/// No seed has a part in it, so every shard and every run finds the same.
pub fn work(weights: &Arc<Weights>, rules: Rules, stop: &Stop) -> Result<u64> {
    if let Some(work) = remembered(weights) {
        return Ok(work);
    }
    let Ok(stock) = embedded_weights(rules) else { return Ok(0) };
    let stock_work =
        remembered(&stock).unwrap_or(STOCK_WORK[usize::from(stock.rules().family() == Family::Toto)]);
    if stock.id() == weights.id() {
        return Ok(stock_work);
    }
    let (control, openings) = (TimeControl::nodes(NODES), Openings::quick(rules, 0, &stock));
    let games =
        WeightsMatch { rules, players: [weights, &stock], control, pairs: PAIRS, openings, sprt: None };
    let elo = games.play(stop, |_| ())?.elo();
    let doublings = elo.value.or(elo.low).or(elo.high).unwrap_or(0.0) / ELO_A_DOUBLING;
    Ok((stock_work as f64 * libm::exp2(doublings.min(3.0))) as u64)
}
