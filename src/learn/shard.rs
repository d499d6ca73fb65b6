//! One machine's part of a self-play job.

use std::fmt;
use std::str::FromStr;

/// Every `count`th game of a job, starting with game `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    pub index: u64,
    /// The number of shards.
    pub count: u64,
}

impl Shard {
    /// The whole job.
    pub const ALL: Shard = Shard { index: 0, count: 1 };

    /// How many of `games` fall to this shard.
    pub fn share_of(self, games: u64) -> u64 {
        games.saturating_sub(self.index).div_ceil(self.count)
    }

    /// The number of the game at this `place` among the shard's own.
    pub(super) fn number(self, place: u64) -> u64 {
        self.index + place * self.count
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Shard { index: number(index)?, count: number(count)? }));
        shard.filter(|shard| shard.index < shard.count).ok_or("expected I/N, with I from 0 to N - 1")
    }
}
