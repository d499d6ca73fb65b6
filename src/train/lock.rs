//! The folder of a long job: what kind it holds, and the sole right to write to it.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;
use std::{env, thread};

use super::folder::numbered;
use crate::error::{AtPath, Error, Result};
use crate::files;

const LOCK: &str = "rowsmith.lock";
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
    _file: File,
}

impl JobKind {
    /// Files that together show a kind. Each kind has several such sets, since any file may be lost.
    const SIGNS: [(JobKind, &[&str]); 10] = [
        (JobKind::Stages, &["stages.toml"]),
        (JobKind::Sweep, &["sweep.json"]),
        (JobKind::Spsa, &["spsa.json"]),
        (JobKind::Run, &["config.toml", "start.weights"]),
        (JobKind::Run, &["config.toml", "best.weights"]),
        (JobKind::Run, &["metrics.jsonl", "best.weights"]),
        (JobKind::Run, &["games/gen-0001.games"]),
        (JobKind::Run, &["weights/gen-0001.weights"]),
        (JobKind::Run, &["best.weights", LOCK]),
        (JobKind::Spsa, &["tuned.weights", LOCK]),
    ];

    pub fn in_folder(root: &Path) -> Option<JobKind> {
        let is_there = |names: &[&str]| names.iter().all(|name| root.join(name).exists());
        if is_there(&[LOCK]) && !numbered(root, "stage-", "").is_empty() {
            return Some(JobKind::Stages);
        }
        JobKind::SIGNS.into_iter().find_map(|(kind, names)| is_there(names).then_some(kind))
    }

    pub fn name(self) -> &'static str {
        match self {
            JobKind::Run => "a training run",
            JobKind::Stages => "a training run in stages",
            JobKind::Spsa => "an SPSA job",
            JobKind::Sweep => "a sweep",
        }
    }

    /// Refuses a folder that holds other things than a job of this kind.
    pub fn check(self, root: &Path) -> Result<()> {
        let is_empty = !root.exists() || fs::read_dir(root).at(root)?.next().is_none();
        let cause = match JobKind::in_folder(root) {
            Some(other) if other != self => format!("holds {}, not {}", other.name(), self.name()),
            None if !is_empty && !root.join(LOCK).exists() => "is not empty and holds no run".into(),
            _ => return Ok(()),
        };
        Err(Error::in_file(root, cause + "; choose another folder with --out"))
    }

    /// Takes the folder for a job of this kind. If `accept` refuses what is in it, nothing is made or changed.
    pub fn lock<T>(self, root: &Path, accept: impl FnOnce() -> Result<T>) -> Result<(Lock, T)> {
        self.check(root)?;
        let held = root.join(LOCK).exists().then(|| take(root)).transpose()?;
        let accepted = accept()?;
        let lock = held.map_or_else(|| take(root), Ok)?;
        remove_unfinished(root).map(|()| (lock, accepted))
    }
}

fn take(root: &Path) -> Result<Lock> {
    let path = root.join(LOCK);
    fs::create_dir_all(root).at(root)?;
    let file = File::options().read(true).append(true).create(true).open(&path).at(&path)?;
    // `is_locked` holds the lock for an instant, and so does a process that is being killed.
    let mut outcome = file.try_lock();
    for _ in 0..25 {
        if matches!(outcome, Err(TryLockError::WouldBlock)) {
            thread::sleep(Duration::from_millis(20));
            outcome = file.try_lock();
        }
    }
    match outcome {
        Err(TryLockError::WouldBlock) => Err(Error::in_file(root, "another job is running in this folder")),
        Err(TryLockError::Error(cause)) if env::var_os(NO_LOCK).is_none() => Err(Error::in_file(
            &path,
            format!(
                "cannot lock it: {cause}; choose a file system with flock (on Lustre, the mount option flock), \
                 or set {NO_LOCK}=1 and see to it that only one job uses the folder"
            ),
        )),
        _ => Ok(Lock { _file: file }),
    }
}

/// Whether a job holds the folder now.
pub fn is_locked(root: &Path) -> bool {
    File::open(root.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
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
