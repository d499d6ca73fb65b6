//! Self-play as a Slurm job array over the shared run folder.
//!
//! The shards' files say what is done; the queue says only what need not be submitted again.

mod client;
mod shards;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::folder::RunFolder;
use super::progress::Progress;
use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::stop::Stop;
use client::Client;
pub use shards::Array;

/// What is known of one shard.
#[derive(Clone, Copy, Default)]
struct Task {
    games: u64,
    /// The games that it had when it was last submitted.
    submitted_with: Option<u64>,
    /// Attempts in a row that added no game.
    fruitless: u32,
}

impl Array<'_> {
    /// Leaves the generation's game file as a local run would, and no job behind.
    pub fn play(&self, bar: &dyn Fn(u64), progress: &dyn Progress, stop: &Stop) -> Result<()> {
        let root = canonical(self.folder)?;
        let client = Client::new(&root, stop);
        files::write(&root.join(shards::SCRIPT), self.script().as_bytes())?;
        let outcome = self.supervise(&client, bar, progress, stop);
        if outcome.is_err()
            && let Err(cause) = client.cancel()
            && !matches!(outcome, Err(Error::Input(_)))
        {
            progress.warn(&cause.to_string());
        }
        stop.check().and(outcome)?;
        self.merge(stop)
    }

    fn supervise(
        &self,
        client: &Client<'_>,
        bar: &dyn Fn(u64),
        progress: &dyn Progress,
        stop: &Stop,
    ) -> Result<()> {
        let (program, mut tasks) = (self.program()?, vec![Task::default(); self.count() as usize]);
        let mut refusals = 0;
        loop {
            // The queue comes first: the file of a shard that had left it by then is final.
            let queued = client.queued();
            let mut idle = Vec::new();
            for (index, task) in (0..).zip(&mut tasks).filter(|(index, task)| task.games < self.share(*index))
            {
                task.games = self.games_in(index);
                if task.games < self.share(index) && queued.as_ref().is_ok_and(|all| !all.contains(&index)) {
                    self.review(index, task, progress)?;
                    idle.push(index);
                }
            }
            let done = tasks.iter().map(|task| task.games).sum();
            bar(done);
            if done == self.job.games {
                return Ok(());
            }

            stop.check()?;
            let submit = |_| match idle.as_slice() {
                [] => Ok(()),
                idle => client.submit(self.config, idle, Path::new(shards::SCRIPT), &program),
            };
            match queued.and_then(submit) {
                Ok(()) => {
                    refusals = 0;
                    for task in
                        (0..).zip(&mut tasks).filter(|(index, _)| idle.contains(index)).map(|pair| pair.1)
                    {
                        task.submitted_with = Some(task.games);
                    }
                }
                Err(Error::Failure(cause)) if refusals < self.config.retries && !stop.is_requested() => {
                    refusals += 1;
                    progress.warn(&format!("{cause}; trying again"));
                }
                Err(cause) => return Err(cause),
            }
            pause(Duration::from_secs_f64(self.config.poll_seconds), stop)?;
        }
    }

    /// Decides whether an unfinished shard that is not in the queue gets another try. One that
    /// gained games always does, however often it is pre-empted, and it has only so many to gain.
    fn review(&self, index: u64, task: &mut Task, progress: &dyn Progress) -> Result<()> {
        let Some(before) = task.submitted_with.take() else { return Ok(()) };
        task.fruitless = if task.games > before { 0 } else { task.fruitless + 1 };
        if task.fruitless <= self.config.retries {
            progress.warn(&format!("shard {index} ended early; submitting it again"));
            return Ok(());
        }
        let log = self.folder.slurm_path().join(format!("shard-{index}.log"));
        let text = files::read_text(&log, 1 << 20, "a log").unwrap_or_default();
        let clue = match text.lines().next_back() {
            Some(line) => format!("{} ends with {line:?}", log.display()),
            None => format!("{} is empty or missing; do the nodes share this folder?", log.display()),
        };
        Err(Error::failure(format!("shard {index} failed {} times in a row: {clue}", task.fruitless)))
    }

    fn program(&self) -> Result<PathBuf> {
        let own =
            || env::current_exe().map_err(|cause| Error::failure(format!("set slurm.program: {cause}")));
        self.config.program.clone().map_or_else(own, Ok)
    }
}

/// Ends the jobs that a killed process left, and waits until they write no more.
pub fn end_leftovers(folder: &RunFolder, progress: &dyn Progress, stop: &Stop) -> Result<()> {
    let root = canonical(folder)?;
    let client = Client::new(&root, stop);
    if !client.queued()?.is_empty() {
        progress.warn("an earlier start left Slurm jobs; cancelling them");
        client.cancel()?;
        while !client.queued()?.is_empty() {
            pause(Duration::from_millis(500), stop)?;
        }
    }
    Ok(())
}

fn canonical(folder: &RunFolder) -> Result<PathBuf> {
    fs::canonicalize(folder.root()).at(folder.root())
}

fn pause(time: Duration, stop: &Stop) -> Result<()> {
    let began = Instant::now();
    while began.elapsed() < time && !stop.is_requested() {
        thread::sleep(Duration::from_millis(10));
    }
    stop.check()
}
