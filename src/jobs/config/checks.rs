//! The values that a config may hold. Command-line options share these ranges.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::keys::{Config, SlurmConfig};
use crate::error::Error;
use crate::learn::curve::Curve;
use crate::model::tables::CHANNEL_COUNTS;
use crate::search::Params;

const MAX_SEED: u64 = i64::MAX as u64;

/// A value that makes no sense.
#[derive(Debug, thiserror::Error)]
#[error("{key} {cause}")]
pub struct BadValue {
    /// Dotted, as in `tune.epochs`.
    pub key: String,
    pub cause: String,
}

fn require(key: &str, holds: bool, cause: impl Display) -> Result<(), BadValue> {
    if holds { Ok(()) } else { Err(BadValue { key: key.into(), cause: cause.to_string() }) }
}

fn within<T: PartialOrd + Display>(
    key: &str,
    value: impl Into<Option<T>>,
    range: RangeInclusive<T>,
) -> Result<(), BadValue> {
    let (low, high) = (range.start(), range.end());
    value.into().map_or(Ok(()), |value| {
        require(key, range.contains(&value), format!("must be from {low} to {high}, not {value}"))
    })
}

fn all_within<T: Copy + PartialOrd + Display>(
    key: &str,
    curve: &Curve<T>,
    range: RangeInclusive<T>,
) -> Result<(), BadValue> {
    curve.values().iter().try_for_each(|&value| within(key, value, range.clone()))
}

impl Config {
    /// The same as [`Config::check`], in the names that the library's fields have.
    pub fn check_fields(&self) -> Result<(), Error> {
        self.check().map_err(|BadValue { key, cause }| {
            Error::input(format!(
                "{} {cause}",
                key.rsplit('.').next().unwrap_or(&key).replace("lanes", "channels")
            ))
        })
    }

    /// One for each key that passes the checks but no longer does anything.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let retired = Params::RETIRED.into_iter().filter(|&name| self.search.contains_key(name));
        retired.map(|name| format!("search.{name} no longer does anything; leave it out of new runs"))
    }

    /// Refuses the first bad value.
    pub fn check(&self) -> Result<(), BadValue> {
        let Config { selfplay, tune, gate, .. } = self;
        within("seed", self.seed, 0..=MAX_SEED)?;
        within("generations", self.generations, 1..=1_000_000)?;
        within("minutes", self.minutes, 0.001..=1e6)?;
        within("threads", self.threads, 1..=1024)?;
        within("disk_mb", self.disk_mb, 1..=1 << 30)?;

        all_within("selfplay.games", &selfplay.games, 1..=1_000_000_000)?;
        within("selfplay.first_games", selfplay.first_games, 1..=1_000_000_000)?;
        all_within("selfplay.nodes", &selfplay.nodes, 1..=1_000_000_000)?;
        all_within("selfplay.max_moves", &selfplay.max_moves, 1..=484)?;
        // The tuner never splits a game, and holds some thousands at once whatever its memory budget.
        all_within("selfplay.variations", &selfplay.variations, 0..=64)?;
        within("selfplay.balance", selfplay.balance, 0..=6000)?;
        if let Some([fewest, most]) = selfplay.opening_stones {
            within("selfplay.opening_stones", most, 0..=self.rules.area() as u32 / 2)?;
            require("selfplay.opening_stones", fewest <= most, "must give the fewest first, then the most")?;
        }
        within("selfplay.opening_plies", selfplay.opening_plies, 1..=484)?;
        let is_listed = selfplay.openings.is_some();
        require(
            "selfplay.opening_plies",
            is_listed || selfplay.opening_plies.is_none(),
            "needs a file of openings",
        )?;
        let shapes_random = selfplay.opening_stones.is_some() || selfplay.balance.is_some();
        require(
            "selfplay.openings",
            !(is_listed && shapes_random),
            "leaves no use for opening_stones or balance",
        )?;

        require(
            "tune.lanes",
            CHANNEL_COUNTS.contains(&(tune.channels as usize)),
            format!("must be 1, 16, 32 or 64, not {}", tune.channels),
        )?;
        all_within("tune.window", &tune.window, 1..=10_000)?;
        within("tune.epochs", tune.epochs, 1..=10_000)?;
        all_within("tune.batch", &tune.batch, 16..=65_536)?;
        all_within("tune.learning_rate", &tune.learning_rate, 1e-6..=1.0)?;
        all_within("tune.shared_rate", &tune.shared_rate, 0.0..=1.0)?;
        within("tune.result_share", tune.result_share, 0.0..=1.0)?;
        within("tune.lookahead", tune.lookahead, 0.0..=1.0)?;
        within("tune.validation_percent", tune.validation_percent, 1..=50)?;
        within("tune.memory_mb", tune.memory_mb, 128..=1 << 24)?;

        within("gate.pairs", gate.pairs, 0..=1_000_000)?;
        within("gate.nodes", gate.nodes, 1..=1_000_000_000)?;
        gate.sprt()
            .map_err(|cause| BadValue { key: "gate.sprt".into(), cause: format!("is no test: {cause}") })?;
        within("measure.pairs", self.measure.pairs, 0..=1_000_000)?;
        within("measure.nodes", self.measure.nodes, 1..=1_000_000_000)?;
        self.slurm.iter().try_for_each(check_slurm)?;
        self.search.iter().try_for_each(|(name, &value)| check_parameter(name, value))
    }
}

fn check_slurm(slurm: &SlurmConfig) -> Result<(), BadValue> {
    within("slurm.shards", slurm.shards, 1..=1000)?;
    within("slurm.threads", slurm.threads, 1..=1024)?;
    within("slurm.retries", slurm.retries, 0..=10_000)?;
    within("slurm.poll_seconds", slurm.poll_seconds, 0.05..=3600.0)?;
    within("slurm.file_wait_seconds", slurm.file_wait_seconds, 0.0..=3600.0)?;
    // sbatch would take any other word for the script.
    let are_options = slurm.options.iter().all(|option| option.starts_with("--") && option.len() > 2);
    require("slurm.options", are_options, "must each be one long option, such as \"--partition=short\"")
}

fn check_parameter(name: &str, value: i32) -> Result<(), BadValue> {
    let key = format!("search.{}", name.escape_debug());
    match Params::TUNABLES.iter().find(|tunable| tunable.name == name) {
        Some(tunable) => within(&key, value, tunable.min..=tunable.max),
        None if Params::RETIRED.contains(&name) => Ok(()),
        None => {
            let names: Vec<&str> = Params::TUNABLES.iter().map(|tunable| tunable.name).collect();
            Err(BadValue {
                key,
                cause: format!("is no search parameter; expected one of {}", names.join(", ")),
            })
        }
    }
}
