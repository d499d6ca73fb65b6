//! The run folder. A generation is finished once it is in `metrics.jsonl`; every other file is
//! either written atomically before that, or can be made again.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde_json::{Value, from_value, json};

use super::config::{Config, ConfigFile};
use super::metrics::Generation;
use super::strength::Strength;
use crate::error::{AtPath, Error, Result};
use crate::files;

const MAX_METRICS_BYTES: usize = 1 << 30;
const STRENGTH: &str = "strength.json";

/// The paths and records of one run. Reading it takes no lock.
#[derive(Clone, Debug)]
pub struct RunFolder {
    root: PathBuf,
}

/// The sole right to write to a run. The system lets go of it however the process ends.
pub struct Lock {
    _file: File,
}

impl RunFolder {
    /// The run at `root`, which need not exist yet.
    pub fn new(root: &Path) -> RunFolder {
        RunFolder { root: root.to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn config_path(&self) -> PathBuf {
        self.root.join("config.toml")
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

    /// The shards and logs of the generation in hand. While it exists, Slurm may hold jobs.
    pub fn slurm_path(&self) -> PathBuf {
        self.root.join("slurm")
    }

    fn out_of_time_path(&self) -> PathBuf {
        self.root.join("out-of-time")
    }

    fn metrics_path(&self) -> PathBuf {
        self.root.join("metrics.jsonl")
    }

    fn lock_path(&self) -> PathBuf {
        self.root.join("rowsmith.lock")
    }

    /// Takes the folder for one job, making it if need be. A folder with other things in it is refused.
    pub fn lock(&self) -> Result<Lock> {
        fs::create_dir_all(&self.root).at(&self.root)?;
        let is_empty = fs::read_dir(&self.root).at(&self.root)?.next().is_none();
        if !(is_empty || self.lock_path().exists() || self.holds_run()) {
            return Err(Error::in_file(
                &self.root,
                "is not empty and holds no run; choose another folder with --out",
            ));
        }
        let path = self.lock_path();
        let file = File::options().append(true).create(true).open(&path).at(&path)?;
        // `is_locked` holds the lock for an instant, and so does a process that is being killed.
        for _ in 0..25 {
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                break;
            }
            thread::sleep(Duration::from_millis(20));
        }
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(Error::in_file(&self.root, "another job is running in this folder"));
            }
            Err(TryLockError::Error(cause)) => return Err(Error::io(&path, cause)),
        }
        self.remove_unfinished()?;
        Ok(Lock { _file: file })
    }

    /// Whether a job holds the folder now.
    pub fn is_locked(&self) -> bool {
        File::open(self.lock_path())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn holds_run(&self) -> bool {
        self.config_path().exists() && self.weights_path(0).exists()
    }

    /// Clears away what a kill in the middle of a write left.
    fn remove_unfinished(&self) -> Result<()> {
        let folders = ["", "weights", "games"].map(|name| fs::read_dir(self.root.join(name)));
        for entry in folders.into_iter().flatten().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(files::UNFINISHED_PREFIX) {
                fs::remove_file(entry.path()).at(&entry.path())?;
            }
        }
        Ok(())
    }

    /// The config that the run was last started with.
    pub fn config(&self) -> Result<Config> {
        fs::metadata(&self.root).at(&self.root)?;
        if !self.holds_run() {
            return Err(Error::in_file(
                &self.root,
                "is no run folder: it lacks config.toml or start.weights",
            ));
        }
        Ok(ConfigFile::load(&self.config_path())?.config(None))
    }

    /// The time limit that last cut a generation off. Its time is in no finished generation's record.
    pub fn minutes_that_ran_out(&self) -> Option<f64> {
        files::read_text(&self.out_of_time_path(), 64, "a number").ok()?.trim().parse().ok()
    }

    /// Records that a limit of `minutes` cut a generation off.
    pub fn save_ran_out(&self, minutes: f64) -> Result<()> {
        files::write(&self.out_of_time_path(), format!("{minutes}\n").as_bytes())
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
        files::write(&self.root.join(STRENGTH), format!("{json:#}\n").as_bytes())
    }

    /// The finished generations, in order.
    pub fn history(&self) -> Result<Vec<Generation>> {
        let path = self.metrics_path();
        if !path.exists() {
            return Ok(Vec::new());
        }
        let mut history: Vec<Generation> = Vec::new();
        let text = files::read_text(&path, MAX_METRICS_BYTES, "a metrics log")?;
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let fault = |cause: String| Error::in_file(&path, format!("line {number}: {cause}"));
            let found: Generation = serde_json::from_str(line).map_err(|cause| fault(cause.to_string()))?;
            if found.generation as usize != history.len() + 1
                || found.opponent.max(found.player()) >= found.generation
            {
                return Err(fault(format!("expected generation {}", history.len() + 1)));
            }
            history.push(found);
        }
        Ok(history)
    }

    /// Records `history`, which finishes its last generation.
    pub fn save_history(&self, history: &[Generation]) -> Result<()> {
        let line =
            |generation| serde_json::to_string(generation).map(|json| json + "\n").map_err(Error::failure);
        files::write(&self.metrics_path(), history.iter().map(line).collect::<Result<String>>()?.as_bytes())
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
        for path in spare.into_iter().filter(|path| path.exists()) {
            if total <= limit {
                break;
            }
            total = total.saturating_sub(size(&path));
            fs::remove_file(&path).at(&path)?;
        }
        Ok(total)
    }
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |found| found.len())
}
