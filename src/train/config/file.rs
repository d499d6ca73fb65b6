//! A config as it was written: only the keys that it gives.

use std::path::Path;

use toml::{Table, Value};

use super::{Config, checks};
use crate::error::{Error, Result};
use crate::files;

const DEFAULT: &str = include_str!("../../../configs/default.toml");
const MAX_BYTES: usize = 64 << 10;

/// The keys of a config that has passed its checks.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigFile(Table);

impl ConfigFile {
    /// The compiled-in `configs/default.toml`.
    pub fn built_in() -> ConfigFile {
        ConfigFile::parse(DEFAULT).expect("the default config is sound")
    }

    pub fn load(path: &Path) -> Result<ConfigFile> {
        ConfigFile::parse(&files::read_text(path, MAX_BYTES, "a config")?)
            .map_err(|cause| Error::in_file(path, cause))
    }

    pub(super) fn parse(text: &str) -> Result<ConfigFile, String> {
        let on_line = |offset: usize, cause: &str| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let shown = text.lines().nth(line - 1).unwrap_or("").trim().chars().filter(|c| !c.is_control());
            format!(
                "line {line} (`{}`): {}",
                String::from_iter(shown.take(60)),
                cause.trim().replace('\n', "; ")
            )
        };
        let located =
            |cause: toml::de::Error| on_line(cause.span().map_or(0, |span| span.start), cause.message());
        let config: Config = toml::from_str(text).map_err(located)?;
        config.check().map_err(|bad| on_line(checks::offset_of(text, &bad.key), &bad.to_string()))?;
        text.parse().map(ConfigFile).map_err(located)
    }

    /// The whole config. What decides the weights and is left out here is as in the run that is
    /// `resumed`, if there is one. All else that is left out has its default.
    pub fn config(&self, resumed: Option<&Config>) -> Config {
        let mut keys: Table = resumed.and_then(|config| config.recipe().parse().ok()).unwrap_or_default();
        overlay(&mut keys, &self.0);
        keys.try_into().expect("each key was read before")
    }
}

fn overlay(base: &mut Table, over: &Table) {
    for (key, value) in over {
        match (base.get_mut(key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => overlay(base, over),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}
