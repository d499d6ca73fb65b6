//! The values that the arena's options may take.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{RangedU64ValueParser, TypedValueParser};

pub const PAIRS: RangeInclusive<u64> = 1..=1_000_000;
pub const NODES: RangeInclusive<u64> = 1..=1_000_000_000;
pub const MOVE_MS: RangeInclusive<u64> = 1..=300_000;
pub const GAME_MS: RangeInclusive<u64> = 1..=86_400_000;
pub const INCREMENT_MS: RangeInclusive<u64> = 0..=300_000;
pub const MEMORY_MB: RangeInclusive<u64> = 0..=65_536;

pub fn number(range: RangeInclusive<u64>) -> RangedU64ValueParser {
    range.into()
}

pub fn millis(range: RangeInclusive<u64>) -> impl TypedValueParser<Value = Duration> {
    number(range).map(Duration::from_millis)
}
