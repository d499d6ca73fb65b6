//! A config as it was written: only the keys that it gives, for all stages and for each.

use std::path::Path;
use std::str::FromStr;
use std::{fmt, mem, slice};

use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Table, Value};

use super::checks::BadValue;
use super::earlier;
use super::keys::Config;
use crate::error::{Error, Result};
use crate::files;

pub(super) const MAX_BYTES: usize = 64 << 10;
const STAGE: &str = "stage";
const SEED: &str = "seed";
const LIMITS: [&str; 2] = ["generations", "minutes"];
/// From one stage's seed to the next one's. A sweep takes the seeds between.
const SEED_STEP: i64 = 1_000_000;

/// The keys of a config that has passed its checks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConfigFile {
    /// What this job gives the keys that are left out, in place of [`Config::default`].
    defaults: Table,
    shared: Table,
    /// What each `[[stage]]` puts in their place.
    stages: Vec<Table>,
}

/// A value for one key, as `tune.epochs=2` gives it. What is no TOML value is taken for a string.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub key: String,
    pub value: Value,
}

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Override, &'static str> {
        let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as tune.epochs=2")?;
        let (key, value) = (key.trim().to_owned(), value.trim());
        // TOML itself wants a digit on each side of a point.
        let number = || value.parse().map(Value::Float).ok();
        let list = || format!("[{value}]").parse().ok().filter(|_| value.contains(','));
        Ok(Override {
            key,
            value: value.parse().ok().or_else(number).or_else(list).unwrap_or_else(|| value.into()),
        })
    }
}

impl Override {
    pub fn new(key: &str, value: impl Into<Value>) -> Override {
        Override { key: key.into(), value: value.into() }
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value.as_str().map_or_else(|| self.value.to_string(), Into::into))
    }
}

impl ConfigFile {
    pub fn load(path: &Path) -> Result<ConfigFile> {
        ConfigFile::parse(&files::read_text(path, MAX_BYTES, "a config")?)
            .map_err(|cause| Error::in_file(path, cause))
    }

    /// A config that a job stored.
    pub fn parse_stored(text: &str) -> Result<ConfigFile, String> {
        let mut file = ConfigFile::parse(text)?;
        if earlier::wrote(&file.shared) {
            let given = mem::replace(&mut file.shared, earlier::defaults());
            overlay(&mut file.shared, &given);
            let parts =
                if file.has_stages() { &mut file.stages[..] } else { slice::from_mut(&mut file.shared) };
            for keys in parts.iter_mut().filter(|keys| !has_limit(keys) && !has_limit(&given)) {
                keys.insert(LIMITS[0].into(), earlier::GENERATIONS.into());
            }
        }
        Ok(file)
    }

    pub fn parse(text: &str) -> Result<ConfigFile, String> {
        let on_line = |offset: usize, cause: &str| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let shown = text.lines().nth(line - 1).unwrap_or("").trim().chars().filter(|c| !c.is_control());
            format!("line {line} (`{}`): {}", String::from_iter(shown.take(60)), one_line(cause))
        };
        let located =
            |cause: toml::de::Error| on_line(cause.span().map_or(0, |span| span.start), cause.message());
        let keys = |part: &Spanned<DeValue<'_>>| {
            Config::deserialize(ValueDeserializer::from(part.clone())).map_err(located)?;
            Table::deserialize(ValueDeserializer::from(part.clone())).map_err(located)
        };

        let mut top = DeTable::parse(text).map_err(located)?.into_inner();
        if top.is_empty() {
            return Err("is empty: a config needs at least one key, such as rules = \"connect5\"".into());
        }
        let stages = match top.remove(STAGE).map(|found| (found.span().start, found.into_inner())) {
            None => Vec::new(),
            Some((_, DeValue::Array(stages))) if stages.iter().all(|stage| stage.get_ref().is_table()) => {
                stages.iter().cloned().collect()
            }
            Some((offset, _)) => return Err(on_line(offset, "each stage must be a [[stage]] table")),
        };
        let top = Spanned::new(0..0, DeValue::Table(top));
        let file = ConfigFile {
            shared: keys(&top)?,
            stages: stages.iter().map(keys).collect::<Result<_, _>>()?,
            defaults: Table::new(),
        };
        file.check().map_err(|(stage, bad)| {
            let offset =
                stages.get(stage).into_iter().chain([&top]).find_map(|part| offset_of(part, &bad.key));
            on_line(offset.unwrap_or(0), &bad.to_string())
        })?;
        Ok(file)
    }

    /// Gives a key its value in every stage. A stage with no seed of its own still derives one.
    pub fn set(&mut self, change: &Override) -> Result<(), String> {
        if change.key.split('.').count() > 2 {
            return Err("a key has at most two parts, as tune.epochs does".into());
        }
        let nest = |value, key: &str| Value::Table(Table::from_iter([(key.to_owned(), value)]));
        let keys = change.key.rsplit('.').fold(change.value.clone(), nest);
        Config::deserialize(keys.clone()).map_err(|cause| one_line(cause.message()))?;
        let keys = keys.as_table().expect("a key has at least one part");
        let stages = self.stages.iter_mut().filter(|stage| change.key != SEED || stage.contains_key(SEED));
        stages.chain([&mut self.shared]).for_each(|table| overlay(table, keys));
        Ok(())
    }

    /// The keys that it leaves out get the values that they have in `keys`, as TOML.
    pub fn set_defaults(&mut self, keys: &str) {
        overlay(&mut self.defaults, &keys.parse().expect("defaults are written from checked values"));
    }

    /// Gives each stage that has no limit those that it has in the `stored` config of the same job.
    pub fn keep_limits(&mut self, stored: &ConfigFile) {
        if has_limit(&self.shared) {
            return;
        }
        let parts = if self.has_stages() { &mut self.stages[..] } else { slice::from_mut(&mut self.shared) };
        for (keys, had) in parts.iter_mut().zip(stored.stages()).filter(|(keys, _)| !has_limit(keys)) {
            keys.extend(had.shared.into_iter().filter(|(key, _)| LIMITS.contains(&key.as_str())));
        }
    }

    /// Takes a key out of every stage.
    pub fn unset(&mut self, key: &str) {
        for table in self.stages.iter_mut().chain([&mut self.shared, &mut self.defaults]) {
            match key.split_once('.') {
                Some((name, key)) => table.get_mut(name).and_then(|inner| inner.as_table_mut()?.remove(key)),
                None => table.remove(key),
            };
        }
    }

    /// With the keys of `over` in place of its own. Neither has stages.
    pub fn overlaid(mut self, over: &ConfigFile) -> ConfigFile {
        overlay(&mut self.shared, &over.shared);
        self
    }

    /// Refuses the first bad value, and gives the index of its stage.
    pub fn check(&self) -> Result<(), (usize, BadValue)> {
        let stages = self.stages();
        for (index, stage) in stages.iter().enumerate() {
            let config = stage.config(None);
            config.check().map_err(|bad| (index, bad))?;
            if config.rules.row() != stages[0].config(None).rules.row() {
                let cause = "must fit the weights of the first stage".into();
                return Err((index, BadValue { key: "rules".into(), cause }));
            }
        }
        Ok(())
    }

    pub fn has_stages(&self) -> bool {
        !self.stages.is_empty()
    }

    /// Each stage as a config of its own. One that has no stages is its only one.
    pub fn stages(&self) -> Vec<ConfigFile> {
        let alone = |(stage, before): (&Table, i64)| {
            let mut shared = self.shared.clone();
            if before > 0 {
                // With the same seed it would play the same openings.
                let seed = (self.config(None).seed as i64).wrapping_add(before * SEED_STEP) & i64::MAX;
                shared.insert(SEED.into(), seed.into());
            }
            overlay(&mut shared, stage);
            ConfigFile { shared, stages: Vec::new(), defaults: self.defaults.clone() }
        };
        if self.has_stages() { self.stages.iter().zip(0..).map(alone).collect() } else { vec![self.clone()] }
    }

    /// The whole config of one stage. What decides the weights and is left out here is as in the run
    /// that is `resumed`, if there is one. All else that is left out has its default.
    pub fn config(&self, resumed: Option<&Config>) -> Config {
        let mut keys = self.defaults.clone();
        overlay(&mut keys, &resumed.and_then(|config| config.recipe().parse().ok()).unwrap_or_default());
        overlay(&mut keys, &self.shared);
        let mut config: Config = keys.try_into().expect("each key was read before");
        config.minutes = config.minutes.or(config.generations.is_none().then_some(Config::USUAL_MINUTES));
        config
    }

    /// With every default that decides the weights spelled out, so that it means the same in any release.
    pub fn to_toml(&self) -> String {
        let mut keys: Table = self.config(None).recipe().parse().expect("a recipe is valid TOML");
        overlay(&mut keys, &self.shared);
        keys.insert(STAGE.into(), self.stages.clone().into());
        keys.to_string()
    }
}

fn has_limit(keys: &Table) -> bool {
    LIMITS.iter().any(|&limit| keys.contains_key(limit))
}

fn overlay(base: &mut Table, over: &Table) {
    for (key, value) in over {
        match (base.get_mut(key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

/// Where the value of the dotted `key` stands in the text.
fn offset_of(table: &Spanned<DeValue<'_>>, key: &str) -> Option<usize> {
    key.splitn(2, '.')
        .try_fold(table, |table, part| table.get_ref().get(part))
        .map(|value| value.span().start)
}

fn one_line(message: &str) -> String {
    message.trim().replace('\n', "; ")
}
