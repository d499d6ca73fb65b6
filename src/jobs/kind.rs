//! The folder of a long job: what kind it holds, and the sole right to write to it.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;

use serde_json::Value;

use super::config::StoredConfig;
use super::own;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, lock};
use crate::jobs::run::folder::{RunFolder, numbered};
use crate::model::Weights;

/// It says which kind of job the folder is for, and the running job holds a lock on it.
const MARK: &str = "rowsmith.lock";
const MARK_BYTES: usize = 256;
/// With this variable set, a file system that has no locks is used all the same.
const NO_LOCK: &str = "ROWSMITH_NO_LOCK";

/// A kind of job that keeps a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Run,
    Stages,
    Spsa,
    Sweep,
}

/// The system lets go of it however the process ends.
pub struct Lock {
    _claims: Vec<Claim>,
    _file: File,
}

impl JobKind {
    const ALL: [JobKind; 4] = [JobKind::Stages, JobKind::Sweep, JobKind::Spsa, JobKind::Run];

    /// The kind of job that has written to `root`, if any has.
    pub fn in_folder(root: &Path) -> Option<JobKind> {
        let mark = files::read(&root.join(MARK), MARK_BYTES, "a mark").unwrap_or_default();
        let marked = JobKind::ALL.into_iter().find(|kind| mark.trim_ascii() == kind.mark().as_bytes());
        marked.or_else(|| JobKind::ALL.into_iter().find(|kind| kind.has_worked_in(root)))
    }

    /// Tells a folder whose mark is lost, or is empty as earlier releases left it, by the job's records.
    ///
    /// A config or weights may be a user's copy, so they count only beside the mark's file.
    fn has_worked_in(self, root: &Path) -> bool {
        let has_keys = |name: &str, keys: [&str; 2]| {
            let bytes = files::read(&root.join(name), 1 << 28, "a record").unwrap_or_default();
            serde_json::from_slice(&bytes)
                .is_ok_and(|json: Value| keys.iter().all(|key| json.get(key).is_some()))
        };
        let was_locked = root.join(MARK).is_file();
        let has_weights = |name: &str| was_locked && Weights::load(&root.join(name)).is_ok();
        let has_config = |name: &str| was_locked && StoredConfig::new(root.join(name)).is_framed();
        match self {
            JobKind::Stages => {
                let is_run = |number| JobKind::in_folder(&root.join(format!("stage-{number}"))).is_some();
                let has_stage = numbered(root, "stage-", "").into_iter().any(is_run);
                let is_framed = StoredConfig::new(root.join("stages.toml")).is_framed();
                has_config("stages.toml") || has_stage && (was_locked || is_framed)
            }
            JobKind::Sweep => has_keys("sweep.json", ["recipes", "matches"]),
            JobKind::Spsa => has_keys("spsa.json", ["job", "values"]) || has_weights("tuned.weights"),
            JobKind::Run => {
                let run = RunFolder::new(root);
                run.history().is_ok_and(|(history, _)| !history.is_empty())
                    || run.learned_config().is_some()
                    || has_config("config.toml")
                    || has_weights("start.weights")
                    || has_weights("best.weights")
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            JobKind::Run => "a training run",
            JobKind::Stages => "a training run in stages",
            JobKind::Spsa => "an SPSA job",
            JobKind::Sweep => "a sweep",
        }
    }

    fn mark(self) -> String {
        format!("rowsmith keeps {} here.", self.name())
    }

    /// The files at the top of its folder that such a job replaces.
    fn files(self) -> &'static [&'static str] {
        match self {
            JobKind::Run => {
                &["start.weights", "best.weights", "metrics.jsonl", "strength.json", "report.html"]
            }
            JobKind::Stages => &["start.weights", "best.weights", "strength.json", "report.html"],
            JobKind::Spsa => &["spsa.json", "tuned.weights"],
            JobKind::Sweep => &["sweep.json", "report.html"],
        }
    }

    /// Refuses a folder that is neither empty nor that of such a job, or that has other files in place of the job's.
    pub fn check(self, root: &Path) -> Result<()> {
        let is_empty = || -> Result<bool> {
            Ok(!root.exists()
                || fs::read_dir(root).at(root)?.flatten().all(|entry| entry.file_name() == MARK))
        };
        let cause = match JobKind::in_folder(root) {
            Some(other) if other != self => format!("holds {}, not {}", other.name(), self.name()),
            None if !is_empty()? => format!("is not empty, and rowsmith has not kept {} there", self.name()),
            _ => return self.files().iter().try_for_each(|name| own::check(&root.join(name))),
        };
        Err(Error::in_file(root, cause + "; choose another folder with --out"))
    }

    /// Takes the folder for a job of this kind. If `accept` refuses what is in it, nothing is made or changed.
    pub fn lock<T>(self, root: &Path, accept: impl FnOnce() -> Result<T>) -> Result<(Lock, T)> {
        let path = root.join(MARK);
        let held = path.is_file().then(|| take(root, false)).transpose()?;
        self.check(root)?;
        let accepted = accept()?;
        let mut file = held.map_or_else(|| take(root, true), Ok)?;
        let mark = self.mark() + "\n";
        let mut found = Vec::new();
        Read::take(&file, MARK_BYTES as u64).read_to_end(&mut found).at(&path)?;
        if found != mark.as_bytes() {
            file.set_len(0)
                .and_then(|()| file.rewind())
                .and_then(|()| file.write_all(mark.as_bytes()))
                .at(&path)?;
        }
        // `report` may renew the page at any time.
        let names = self.files().iter().filter(|&&name| name != "report.html");
        let _claims = names.map(|name| Claim::of(&root.join(name))).collect::<Result<_>>()?;
        remove_unfinished(root).map(|()| (Lock { _claims, _file: file }, accepted))
    }
}

/// Locks the mark. One that `is_new` must not exist yet: if it does, another job has just begun here.
fn take(root: &Path, is_new: bool) -> Result<File> {
    let (path, taken) = (root.join(MARK), || Error::in_file(root, "another job is running in this folder"));
    fs::create_dir_all(root).at(root)?;
    let file = match File::options().read(true).write(true).create_new(is_new).open(&path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Err(taken()),
        opened => opened.at(&path)?,
    };
    match lock::take(&file) {
        Err(TryLockError::WouldBlock) => Err(taken()),
        Err(TryLockError::Error(cause)) if env::var_os(NO_LOCK).is_none() => Err(Error::in_file(
            &path,
            format!(
                "cannot lock it: {cause}; choose a file system with flock (on Lustre, the mount option flock), \
                 or set {NO_LOCK}=1 and see to it that only one job uses the folder"
            ),
        )),
        _ => Ok(file),
    }
}

/// Whether a job holds the folder now.
pub fn is_locked(root: &Path) -> bool {
    File::open(root.join(MARK)).is_ok_and(|file| lock::is_held(&file))
}

/// Clears away what a kill in the middle of a write left.
fn remove_unfinished(root: &Path) -> Result<()> {
    let folders = ["", "weights", "games"].map(|name| fs::read_dir(root.join(name)));
    for entry in folders.into_iter().flatten().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(files::UNFINISHED_PREFIX) {
            fs::remove_file(entry.path()).at(&entry.path())?;
        }
    }
    Ok(())
}
