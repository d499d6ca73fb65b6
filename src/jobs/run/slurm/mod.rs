//! Self-play as a Slurm job array over the shared run folder.
//!
//! The shards' files say what is done; the queue says only what need not be submitted again.

mod backoff;
mod client;
mod shards;
mod supervisor;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::folder::RunFolder;
use crate::error::{AtPath, Error, Result};
use crate::files::Claim;
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::stop::Stop;
use backoff::{Backoff, pause};
use client::Client;
pub use client::check;
pub use shards::Array;
use supervisor::{ARRAY_REFUSED, Supervisor};

impl Array<'_> {
    /// Leaves the generation's game file as a local run would, and no job behind.
    pub fn play(self, bar: &dyn Fn(u64), progress: &dyn Progress, stop: &Stop) -> Result<()> {
        let root = canonical(self.folder)?;
        let client = Client::new(&root, stop);
        own::write(&root.join(shards::SCRIPT), self.script().as_bytes())?;
        if let Some((path, mistakes)) = self.mistakes_path().zip(self.job.mistakes.as_ref()) {
            own::write(&root.join(path), mistakes.to_text().as_bytes())?;
        }
        let outcome = Supervisor::new(self, &client, progress)?.run(bar, stop);
        if outcome.is_err()
            && let Err(cause) = client.cancel()
            && !matches!(outcome, Err(Error::Input(_)))
        {
            progress.warn(&cause.to_string());
        }
        match stop.check().and(outcome) {
            // The games are the same in any number of shards.
            Err(Error::Failure(cause)) if cause.contains(ARRAY_REFUSED) && self.count > 1 => {
                let (count, half) = (self.count, self.count.div_ceil(2));
                progress.warn(&format!(
                    "Slurm takes no array of {count}, so trying {half}; keep slurm.shards within MaxArraySize"
                ));
                Array { count: half, ..self }.play(bar, progress, stop)
            }
            outcome => outcome.and_then(|()| self.merge(stop)),
        }
    }
}

/// Deletes what an array wrote, and its folder unless that holds anything else.
///
/// Nothing here must succeed: on NFS a task may still have its log open. The next generation tries again.
pub fn clear(folder: &RunFolder) {
    let paths = fs::read_dir(folder.slurm_path()).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_of_array =
        |path: &PathBuf| Claim::is_lock(path) || shards::is_array_file(path) && own::is_own(path);
    let written: Vec<PathBuf> = paths.filter(is_of_array).collect();
    written.iter().for_each(|path| drop(fs::remove_file(path)));
    if !written.is_empty() {
        let _ = fs::remove_dir(folder.slurm_path());
    }
}

/// Ends the jobs that a killed process left, and waits until they write no more.
pub fn end_leftovers(folder: &RunFolder, progress: &dyn Progress, stop: &Stop) -> Result<()> {
    let root = canonical(folder)?;
    // The script is there from before the first submission until the games are merged.
    if !root.join(shards::SCRIPT).exists() || !own::is_own(&root.join(shards::SCRIPT)) {
        return Ok(());
    }
    let (client, mut backoff) = (Client::new(&root, stop), Backoff::new(Duration::from_millis(500)));
    if !client.queued()?.is_empty() {
        progress.warn("an earlier start left Slurm jobs; cancelling them");
        client.cancel()?;
        while !(backoff.is_due() && client.queued()?.is_empty()) {
            pause(Duration::from_millis(100), stop)?;
        }
    }
    Ok(())
}

fn canonical(folder: &RunFolder) -> Result<PathBuf> {
    fs::canonicalize(folder.root()).at(folder.root())
}
