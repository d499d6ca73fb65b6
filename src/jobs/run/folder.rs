//! The run folder. A generation is finished once it is in `metrics.jsonl`; every other file is
//! either written atomically before that, or can be made again.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, from_value, json};

use super::metrics::Generation;
use super::strength::Strength;
use crate::error::{Error, Result};
use crate::files;
use crate::jobs::config::{Config, ConfigFile, StoredConfig};
use crate::jobs::own;
use crate::model::Weights;

const MAX_METRICS_BYTES: usize = 1 << 30;
const STRENGTH: &str = "strength.json";

/// The paths and records of one run. Reading it takes no lock.
#[derive(Clone, Debug)]
pub struct RunFolder {
    root: PathBuf,
}

impl RunFolder {
    /// The run at `root`, which need not exist yet.
    pub fn new(root: &Path) -> RunFolder {
        RunFolder { root: root.to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn stored_config(&self) -> StoredConfig {
        StoredConfig::new(self.root.join("config.toml"))
    }

    pub fn best_path(&self) -> PathBuf {
        self.root.join("best.weights")
    }

    /// A generation's candidate; for generation 0, the weights that the run started from.
    pub fn weights_path(&self, generation: u32) -> PathBuf {
        self.root.join(if generation == 0 {
            "start.weights".into()
        } else {
            format!("weights/gen-{generation:04}.weights")
        })
    }

    pub fn games_path(&self, generation: u32) -> PathBuf {
        self.root.join(format!("games/gen-{generation:04}.games"))
    }

    pub fn report_path(&self) -> PathBuf {
        self.root.join("report.html")
    }

    /// The batch script, shards and logs of the generation in hand.
    pub fn slurm_path(&self) -> PathBuf {
        self.root.join("slurm")
    }

    fn out_of_time_path(&self) -> PathBuf {
        self.root.join("out-of-time")
    }

    pub fn metrics_path(&self) -> PathBuf {
        self.root.join("metrics.jsonl")
    }

    /// The generations that have a weights file, in order.
    pub fn candidates(&self) -> Vec<u32> {
        numbered(&self.root.join("weights"), "gen-", ".weights")
    }

    /// Whether the run has got as far as recording its config, whatever was lost since.
    pub fn has_begun(&self) -> bool {
        self.stored_config().exists() || self.best_path().exists() || self.has_work()
    }

    /// Whether any generation has begun.
    pub fn has_work(&self) -> bool {
        let games = numbered(&self.root.join("games"), "gen-", ".games");
        self.metrics_path().exists() || !games.is_empty() || !self.candidates().is_empty()
    }

    /// The config that the run was last started with.
    pub fn config(&self) -> Result<Config> {
        Ok(self.stored_config().load()?.config(None))
    }

    /// Records `config`, unless the folder's own means the same. `source` is the file that the user named.
    pub fn save_config(&self, config: &Config, source: Option<&Path>) -> Result<()> {
        if self.config().is_ok_and(|found| found == *config) {
            return Ok(());
        }
        self.stored_config().save(&config.to_toml(), source)
    }

    /// What decides the weights, as the latest sound candidate records it under its checksum.
    pub fn learned_config(&self) -> Option<Config> {
        let recipe = |weights: Weights| {
            Some(ConfigFile::parse_stored(weights.origin.get("config")?).ok()?.config(None))
        };
        let of_best = || {
            let (best, (history, _)) = (Weights::load(&self.best_path()).ok()?, self.history().ok()?);
            let id = best.id();
            history.iter().any(|done| done.weights == id).then(|| recipe(best))?
        };
        let mut latest_first = self.candidates().into_iter().rev();
        latest_first
            .find_map(|generation| recipe(Weights::load(&self.weights_path(generation)).ok()?))
            .or_else(of_best)
    }

    /// Writes a generation's weights. Other sound weights in their place are kept, under the name that is returned.
    pub fn save_weights(&self, generation: u32, weights: &Weights) -> Result<Option<PathBuf>> {
        let path = self.weights_path(generation);
        let kept = self.keep_strange(&path, |id| *id == weights.id())?;
        own::write(&path, &weights.to_bytes()).map(|()| kept)
    }

    /// Copies the weights at `path` to `kept-ID.weights`, which it returns, unless their id `is_known`.
    pub fn keep_strange(&self, path: &Path, is_known: impl Fn(&String) -> bool) -> Result<Option<PathBuf>> {
        let Some(id) = Weights::load(path).ok().map(|found| found.id()).filter(|id| !is_known(id)) else {
            return Ok(None);
        };
        let kept = self.root.join(format!("kept-{id}.weights"));
        own::copy(path, &kept).map(|()| Some(kept))
    }

    /// The time limit that last cut a generation off. Its time is in no finished generation's record.
    pub fn minutes_that_ran_out(&self) -> Option<f64> {
        files::read_text(&self.out_of_time_path(), 64, "a number").ok()?.trim().parse().ok()
    }

    /// Records that a limit of `minutes` cut a generation off.
    pub fn save_ran_out(&self, minutes: f64) -> Result<()> {
        own::write(&self.out_of_time_path(), format!("{minutes}\n").as_bytes())
    }

    /// The measurement that the run last ended with. One that cannot be read is made again.
    pub fn final_strength(&self) -> Option<Strength> {
        let text = files::read_text(&self.root.join(STRENGTH), 1 << 16, "a measurement").ok()?;
        serde_json::from_str(&text)
            .ok()
            .filter(|json: &Value| json["version"] == 1)
            .and_then(|json| from_value(json).ok())
    }

    pub fn save_final_strength(&self, strength: &Strength) -> Result<()> {
        let mut json = json!(strength);
        json["version"] = json!(1);
        own::write(&self.root.join(STRENGTH), format!("{json:#}\n").as_bytes())
    }

    /// The finished generations in order, as far as their records are sound, and what is wrong with the next.
    pub fn history(&self) -> Result<(Vec<Generation>, Option<String>)> {
        let (path, mut history) = (self.metrics_path(), Vec::new());
        if !path.exists() {
            return Ok((history, None));
        }
        let bytes = files::read(&path, MAX_METRICS_BYTES, "a metrics log")?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let is_next = |found: &Generation| {
                found.generation as usize == history.len() + 1
                    && found.opponent.max(found.player) < found.generation
                    && found.trial.iter().all(|trial| trial.is_sound_after(found.generation))
            };
            match Generation::parse(line) {
                Some(found) if is_next(&found) => history.push(found),
                _ => {
                    return Ok((
                        history,
                        Some(format!("{}: line {number} is cut or damaged", path.display())),
                    ));
                }
            }
        }
        Ok((history, None))
    }

    /// Records `history`, which finishes its last generation.
    pub fn save_history(&self, history: &[Generation]) -> Result<()> {
        let line =
            |generation| serde_json::to_string(generation).map(|json| json + "\n").map_err(Error::failure);
        own::write(&self.metrics_path(), history.iter().map(line).collect::<Result<String>>()?.as_bytes())
    }

    /// The bytes of the games and weights of generations up to `latest`.
    pub fn bytes(&self, latest: u32) -> u64 {
        (0..=latest)
            .flat_map(|generation| [self.games_path(generation), self.weights_path(generation)])
            .map(|path| size(&path))
            .sum()
    }

    /// Deletes `spare` files, first to last, while the run is over `limit` bytes. Gives what it then takes.
    pub fn shrink(&self, latest: u32, limit: u64, spare: impl IntoIterator<Item = PathBuf>) -> Result<u64> {
        let mut total = self.bytes(latest);
        let mut spare = spare.into_iter().filter(|path| path.exists() && own::is_own(path));
        while total > limit
            && let Some(path) = spare.next()
        {
            total = total.saturating_sub(size(&path));
            own::remove(&path)?;
        }
        Ok(total)
    }
}

/// The numbers, from 1, in the names of a folder's entries, in order.
pub fn numbered(folder: &Path, prefix: &str, suffix: &str) -> Vec<u32> {
    let number = |name: &str| {
        name.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok().filter(|&number| number > 0)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<u32> = entries.filter_map(|entry| number(entry.file_name().to_str()?)).collect();
    numbers.sort_unstable();
    numbers
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |found| found.len())
}
