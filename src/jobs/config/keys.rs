//! The keys of a config, and what a key that is left out means.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::arena::stats::{Model, Sprt};
use crate::game::Rules;
use crate::learn::schedule::{SelfPlaySchedule, TuneSchedule};
use crate::learn::settings::two;

/// Keys and tables that say how long and where a run goes on, but not what it learns.
const LOGISTICS: [&str; 7] =
    ["generations", "minutes", "threads", "disk_mb", "tune.memory_mb", "measure", "slurm"];

/// A whole run. A key that is left out has its value from [`Config::default`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub rules: Rules,
    pub seed: u64,
    /// With neither this nor `minutes`, a run takes just under five minutes.
    pub generations: Option<u32>,
    pub minutes: Option<f64>,
    pub threads: Option<u32>,
    /// Old games and weights are deleted to stay under this.
    pub disk_mb: Option<u64>,
    pub selfplay: SelfPlaySchedule,
    pub tune: TuneSchedule,
    pub gate: GateConfig,
    pub measure: MeasureConfig,
    /// Search parameters by name; they travel in the weights.
    pub search: BTreeMap<String, i32>,
    /// With this table, even an empty one, self-play runs on a cluster.
    pub slurm: Option<SlurmConfig>,
}

/// The matches that decide which weights play on, and which the user gets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateConfig {
    /// In each generation. With 0, validation loss decides.
    pub pairs: u64,
    pub nodes: u64,
    /// Bounds in logistic Elo at which the match may stop early.
    #[serde(deserialize_with = "two")]
    pub sprt: Option<[f64; 2]>,
    /// Whether the best weights must win a trial. Otherwise they are the latest that were promoted.
    pub trial: bool,
}

/// The matches that measure the best weights, and decide nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MeasureConfig {
    /// Against each opponent, when the run ends. The default grows with the run.
    pub pairs: Option<u64>,
    pub nodes: Option<u64>,
    /// A weights file, `embedded` (the default) or `zero`.
    pub reference: Option<String>,
}

/// Self-play as a Slurm job array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SlurmConfig {
    /// Tasks in the array.
    pub shards: u64,
    /// Threads in each.
    pub threads: u32,
    /// Failures in a row that are put up with, of one shard or of Slurm's commands.
    pub retries: u32,
    pub poll_seconds: f64,
    /// How long the files of a task that has ended may take to show here.
    pub file_wait_seconds: f64,
    /// Further arguments of `sbatch`.
    pub options: Vec<String>,
    /// Where the nodes find `rowsmith`, if not where it runs here.
    pub program: Option<PathBuf>,
}

impl Default for SlurmConfig {
    fn default() -> SlurmConfig {
        SlurmConfig {
            shards: 8,
            threads: 1,
            retries: 5,
            poll_seconds: 3.0,
            // NFS remembers a missing file for `acdirmax`, which is 60 seconds unless set.
            file_wait_seconds: 90.0,
            options: Vec::new(),
            program: None,
        }
    }
}

impl Default for Config {
    fn default() -> Config {
        Config {
            rules: Rules::CONNECT5,
            seed: 1,
            generations: None,
            minutes: None,
            threads: None,
            disk_mb: None,
            selfplay: SelfPlaySchedule::default(),
            tune: TuneSchedule::default(),
            gate: GateConfig::default(),
            measure: MeasureConfig::default(),
            search: BTreeMap::new(),
            slurm: None,
        }
    }
}

impl Default for GateConfig {
    fn default() -> GateConfig {
        GateConfig { pairs: 0, nodes: 300, sprt: None, trial: true }
    }
}

impl GateConfig {
    /// The test, with 5% errors either way.
    pub fn sprt(&self) -> Result<Option<Sprt>, String> {
        self.sprt.map(|bounds| Sprt::new(bounds, [0.05; 2], Model::Logistic)).transpose()
    }
}

impl Config {
    /// The length of a run that sets no limit.
    pub const USUAL_MINUTES: f64 = 4.8;

    /// Whether the start's place in the schedule changes nothing.
    pub fn is_pinned(&self) -> bool {
        self.selfplay.is_pinned() && self.tune.is_pinned()
    }

    /// Nodes a move when the best weights are measured.
    pub fn measure_nodes(&self) -> u64 {
        let has_matches = self.gate.trial || self.gate.pairs > 0;
        self.measure.nodes.unwrap_or(if has_matches {
            self.gate.nodes
        } else {
            self.selfplay.nodes.at(u64::MAX)
        })
    }

    /// What to call the weights that the best are measured against.
    pub fn reference_name(&self) -> &str {
        match self.measure.reference.as_deref() {
            Some(name) if !name.eq_ignore_ascii_case("embedded") => name,
            _ => "the stock weights",
        }
    }

    /// The whole config, every default spelled out.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a checked config is valid TOML")
    }

    /// What decides the weights, as TOML with dotted keys: no limits, paths or thread counts.
    pub fn recipe(&self) -> String {
        self.learning_keys().iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    }

    /// The first key that would make `other` learn something else, with both values.
    pub fn difference(&self, other: &Config) -> Option<String> {
        let (own, others) = (self.learning_keys(), other.learning_keys());
        let key = own.keys().chain(others.keys()).find(|&key| own.get(key) != others.get(key))?;
        let show = |keys: &BTreeMap<String, Value>| keys.get(key).map_or("unset".into(), Value::to_string);
        Some(format!("{key} was {} and is now {}", show(&own), show(&others)))
    }

    /// Those of [`Config::keys`] that decide the weights.
    fn learning_keys(&self) -> BTreeMap<String, Value> {
        let mut keys = self.keys();
        keys.retain(|key, _| {
            !LOGISTICS.iter().any(|&name| key == name || key.split('.').next() == Some(name))
        });
        keys
    }

    /// Every value that is set, by dotted key.
    pub fn keys(&self) -> BTreeMap<String, Value> {
        let flatten = |(name, value)| match value {
            Value::Table(table) => {
                table.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
            }
            value => vec![(name, value)],
        };
        Table::try_from(self).unwrap_or_default().into_iter().flat_map(flatten).collect()
    }
}
