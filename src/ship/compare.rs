//! The user's weights against the stock ones that they replace.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use crate::arena::WeightsMatch;
use crate::arena::stats::Estimate;
use crate::error::Result;
use crate::game::Rules;
use crate::player::{Slot, Slots, embedded_weights};
use crate::search::Limits;
use crate::stop::Stop;

/// The pairs of each match, and its nodes a move.
const PAIRS: u64 = 200;
const NODES: u64 = 1000;

/// One file's match, on the board that the stock weights were trained for.
#[derive(Serialize)]
pub struct Comparison {
    file: String,
    slot: String,
    rules: Rules,
    pairs: u64,
    nodes: u64,
    elo: Estimate,
    /// The file's, and the stock weights'.
    #[serde(rename = "lanes")]
    channels: [usize; 2],
    /// `None` if the match does not tell them apart.
    pub stronger: Option<Stronger>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stronger {
    Yours,
    Stock,
}

/// A match for each file that takes the place of stock weights. `begin` is told of each.
pub fn compare(slots: &Slots, stop: &Stop, begin: impl Fn(String)) -> Result<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for (slot, (path, own)) in Slot::all().filter_map(|slot| Some((slot, slots.given(slot)?))) {
        let Ok(stock) = embedded_weights(own.rules()) else { continue };
        let (file, rules) = (path.display().to_string(), stock.rules());
        begin(format!("playing {file} against the stock weights"));
        let games = WeightsMatch::new(rules, [own, &stock], &Limits::nodes(NODES), PAIRS)?;
        let pairs = games.play(stop, |_| ())?.pairs;
        let elo = pairs.elo();
        let stronger = match elo.compared_to(0.0) {
            Some(Ordering::Greater) => Some(Stronger::Yours),
            Some(Ordering::Less) => Some(Stronger::Stock),
            _ => None,
        };
        comparisons.push(Comparison {
            file,
            slot: slot.name(),
            rules,
            pairs: pairs.total(),
            nodes: NODES,
            elo,
            channels: [own.channels(), stock.channels()],
            stronger,
        });
    }
    Ok(comparisons)
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Comparison { file, rules, pairs, nodes, elo, channels: [own, stock], .. } = self;
        let verdict = match self.stronger {
            Some(Stronger::Yours) => "your entry is the stronger",
            Some(Stronger::Stock) => "an entry with the stock weights would be the stronger",
            None => "the match does not tell the two entries apart",
        };
        write!(f, "{file}: Elo {elo} in {pairs} pairs of {rules} at {nodes} nodes, so {verdict}")?;
        if own != stock {
            write!(
                f,
                " at equal nodes. With {own} channels against {stock} their speeds differ: see `match --move-ms`"
            )?;
        }
        Ok(())
    }
}
