//! The settings of self-play and of the tuner.
//!
//! Those of type `Count` and `Rate` are plain numbers in one job, and curves in a [schedule](super::schedule).

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::arena::balance::OpeningSpec;
use crate::game::Rules;

/// Each generation's games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SelfPlayConfig<Count = u64> {
    /// Games in a generation.
    pub games: Count,
    /// The first generation's games; each of the next plays half as many more, up to `games`.
    pub first_games: u64,
    /// Nodes a move, on average.
    pub nodes: Count,
    /// Searched moves after which a game is cut short.
    pub max_moves: Count,
    /// The leaves of a game's searches that are played on from.
    pub variations: Count,
    /// The fewest and most stones of an opening. The default depends on the rules.
    #[serde(deserialize_with = "two")]
    pub opening_stones: Option<[u32; 2]>,
    /// The largest score of a balanced opening. The default depends on the rules.
    pub balance: Option<i32>,
    /// A file of positions to start from, in place of random stones.
    pub openings: Option<String>,
    /// The moves to take of each game in that file.
    pub opening_plies: Option<u32>,
    /// Lost games, near whose mistakes a share of self-play starts.
    pub study: Option<String>,
}

/// The tuner's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TuneConfig<Count = u64, Rate = f64> {
    /// 1, 16, 32 or 64.
    #[serde(rename = "lanes")]
    pub channels: u32,
    /// The generations of games that are tuned on.
    pub window: Count,
    /// Passes over those games.
    pub epochs: u32,
    /// Positions in a step.
    pub batch: Count,
    /// The size of the first steps, in logits.
    pub learning_rate: Rate,
    /// The rate at which a pattern learns from its relatives.
    pub shared_rate: Rate,
    /// The share of the game's result in the target; the rest is the search score's.
    pub result_share: f64,
    /// The share of a search score that is taken from the next position's, and so on down the game.
    pub lookahead: f64,
    /// The games that are held out.
    pub validation_percent: u32,
    /// What does not fit in this is read again each epoch.
    pub memory_mb: u64,
}

/// A list of exactly two. As a plain array, a longer one would be cut in silence.
pub fn two<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Option<[T; 2]>, D::Error> {
    let refuse = |list: Vec<T>| D::Error::custom(format!("must have 2 entries, not {}", list.len()));
    Vec::deserialize(list)?.try_into().map(Some).map_err(refuse)
}

impl SelfPlayConfig {
    /// The games of one generation. Early weights improve from few games, and their games are long.
    pub fn games_in(&self, generation: u32) -> u64 {
        (1..generation.min(64))
            .fold(self.first_games, |games, _| games + games.div_ceil(2).min(self.games))
            .min(self.games)
    }

    /// The openings that suit `rules`, with this config's changes.
    pub fn opening(&self, rules: Rules) -> OpeningSpec {
        let mut spec = OpeningSpec::for_rules(rules);
        if let Some([fewest, most]) = self.opening_stones {
            (spec.min_stones, spec.max_stones) = (fewest as usize, most as usize);
        }
        OpeningSpec { balance: self.balance.unwrap_or(spec.balance), ..spec }
    }
}
