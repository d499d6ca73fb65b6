//! Keeps an array's shards in the queue until their files are whole.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::backoff::{Backoff, pause};
use super::client::{Client, Status, throttle};
use super::shards::{Array, SCRIPT};
use crate::error::{Error, Result};
use crate::files;
use crate::jobs::progress::Progress;
use crate::stop::Stop;

/// What `sbatch` says of an array beyond `MaxArraySize` or `max_array_tasks`.
pub const ARRAY_REFUSED: &str = "Invalid job array specification";
/// A part of the name of each limit on submitted jobs, such as `QOSMaxSubmitJobPerUserLimit`.
const SUBMIT_LIMIT: &str = "SubmitJob";
/// What it says of any limit of an account, and of a cluster at its `MaxJobCount`.
const OTHER_LIMITS: [&str; 3] =
    ["job submit limit", "Unable to create job record", "temporarily unavailable"];

/// What is known of one shard.
#[derive(Clone, Copy, Default)]
struct Task {
    games: u64,
    /// The games that it had when it was last submitted.
    submitted_with: Option<u64>,
    /// Attempts in a row that added no game.
    fruitless: u32,
    /// The length of its log after its last attempt.
    logged: usize,
    /// Since when it has been out of the queue, with no files to show for it.
    unseen_since: Option<Instant>,
}

pub struct Supervisor<'a> {
    array: Array<'a>,
    client: &'a Client<'a>,
    progress: &'a dyn Progress,
    program: PathBuf,
    tasks: Vec<Task>,
    /// The most tasks that Slurm lets into the queue, once it has refused one more.
    submit_limit: Option<usize>,
    /// Why tasks were waiting at the last look.
    waiting: BTreeSet<Status>,
    /// What the user has been told.
    told: BTreeSet<String>,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        array: Array<'a>,
        client: &'a Client<'a>,
        progress: &'a dyn Progress,
    ) -> Result<Supervisor<'a>> {
        let own =
            || env::current_exe().map_err(|cause| Error::failure(format!("set slurm.program: {cause}")));
        let (program, tasks) =
            (array.config.program.clone().map_or_else(own, Ok)?, vec![Task::default(); array.count as usize]);
        let (waiting, told) = Default::default();
        Ok(Supervisor { array, client, progress, program, tasks, submit_limit: None, waiting, told })
    }

    /// Looks at the files every `poll_seconds`, and at the queue ever more seldom while nothing changes.
    pub fn run(mut self, bar: &dyn Fn(u64), stop: &Stop) -> Result<()> {
        let Array { config, job, .. } = self.array;
        let interval = Duration::from_secs_f64(config.poll_seconds);
        let (mut backoff, mut refusals) = (Backoff::new(interval), 0);
        loop {
            // The queue comes first: the file of a shard that had left it by then is final.
            let queued = backoff.is_due().then(|| self.client.queued());
            let has_room = self.count_games();
            // The user's other jobs may have ended meanwhile.
            self.submit_limit = self.submit_limit.map(|limit| limit + usize::from(has_room));
            let done = self.tasks.iter().map(|task| task.games).sum();
            bar(done);
            if done == job.games {
                return Ok(());
            }
            stop.check()?;
            let submitted = match queued {
                Some(Ok(queued)) => {
                    self.explain(&queued)?;
                    let idle = self.idle(&queued)?;
                    Some(self.submit(&idle, queued.len()))
                }
                Some(Err(cause)) => Some(Err(cause)),
                None => None,
            };
            if has_room || submitted == Some(Ok(true)) {
                backoff.reset();
            }
            match submitted {
                Some(Err(Error::Failure(cause)))
                    if refusals < config.retries
                        && !cause.contains(ARRAY_REFUSED)
                        && !stop.is_requested() =>
                {
                    refusals += 1;
                    self.progress.warn(&format!("{cause}; trying again"));
                }
                Some(outcome) => refusals = outcome.map(|_| 0)?,
                None => {}
            }
            pause(interval, stop)?;
        }
    }

    /// Reads the unfinished shards. Says whether one has just finished while another waits to be submitted.
    fn count_games(&mut self) -> bool {
        let (array, mut has_ended, mut is_held_back) = (self.array, false, false);
        array.refresh();
        for (index, task) in
            (0..).zip(&mut self.tasks).filter(|(index, task)| task.games < array.share(*index))
        {
            task.games = array.games_in(index);
            has_ended |= task.games == array.share(index);
            is_held_back |= task.games < array.share(index) && task.submitted_with.is_none();
        }
        has_ended && is_held_back
    }

    /// Tells why tasks wait, and gives up on any that always will. A reason counts once it is seen twice running.
    fn explain(&mut self, queued: &BTreeMap<u64, Status>) -> Result<()> {
        let waiting: BTreeSet<Status> =
            queued.values().filter(|status| status.is_waiting()).cloned().collect();
        for status in &waiting & &self.waiting {
            let Status { state, reason } = &status;
            if status.is_final() {
                let remedy =
                    "check slurm.threads and slurm.options, such as --time, against the cluster's limits";
                return Err(Error::failure(format!(
                    "Slurm will not start the shards: they are {state} ({reason}); {remedy}"
                )));
            }
            self.tell_once(format!("Slurm has shards {state} ({reason})"));
        }
        self.waiting = waiting;
        Ok(())
    }

    /// The unfinished shards that are not in the queue, and are to be submitted.
    fn idle(&mut self, queued: &BTreeMap<u64, Status>) -> Result<Vec<u64>> {
        let mut idle = Vec::new();
        for index in (0..self.array.count).filter(|index| !queued.contains_key(index)) {
            if self.tasks[index as usize].games < self.array.share(index) && self.review(index)? {
                idle.push(index);
            }
        }
        Ok(idle)
    }

    /// Whether a shard that has left the queue gets another try now. One that gained games always
    /// does, however often it is pre-empted, and it has only so many to gain.
    fn review(&mut self, index: u64) -> Result<bool> {
        let (config, path, task) =
            (self.array.config, self.array.log_path(index), &mut self.tasks[index as usize]);
        let Some(before) = task.submitted_with else { return Ok(true) };
        let log = files::read(&path, 1 << 24, "a log").unwrap_or_default();
        let last_line = String::from_utf8_lossy(&log).lines().next_back().map(str::to_owned);
        let has_failed =
            log.len() > task.logged && !last_line.as_ref().is_some_and(|line| line.starts_with('{'));
        if has_failed {
            task.unseen_since = None;
        } else if task.unseen_since.get_or_insert_with(Instant::now).elapsed().as_secs_f64()
            < config.file_wait_seconds
        {
            self.tell_once(format!(
                "shards have ended; waiting up to {} s for their files to show",
                config.file_wait_seconds
            ));
            return Ok(false);
        }
        let fruitless = if task.games > before { 0 } else { task.fruitless + 1 };
        *task = Task { submitted_with: None, fruitless, logged: log.len(), ..*task };
        if fruitless <= config.retries {
            self.progress.warn(&format!("shard {index} ended early; submitting it again"));
            return Ok(true);
        }
        let clue = match last_line {
            Some(line) => format!("{} ends with {line:?}", path.display()),
            None => format!("{} is empty or missing; do the nodes share this folder?", path.display()),
        };
        Err(Error::failure(format!("shard {index} failed {fruitless} times in a row: {clue}")))
    }

    /// Submits as many of `idle` as the limits allow, beside the `queued` ones. Says whether any went in.
    fn submit(&mut self, mut idle: &[u64], mut queued: usize) -> Result<bool> {
        let (config, before, mut batch) = (self.array.config, queued, usize::MAX);
        loop {
            // Slurm throttles each array apart, so a second one must fit beside all of the first.
            let most = throttle(config).filter(|_| queued > 0).into_iter().chain(self.submit_limit).min();
            batch = batch.min(idle.len()).min(most.map_or(usize::MAX, |most| most.saturating_sub(queued)));
            if batch == 0 {
                return Ok(queued > before);
            }
            let (indices, rest) = idle.split_at(batch);
            match self.client.submit(config, indices, Path::new(SCRIPT), &self.program) {
                Ok(()) => {
                    for &index in indices {
                        let task = &mut self.tasks[index as usize];
                        task.submitted_with = Some(task.games);
                    }
                    (idle, queued) = (rest, queued + batch);
                }
                Err(Error::Failure(cause)) if batch > 1 && is_limit(&cause) => batch /= 2,
                // With none of ours in the queue, only this limit is sure to pass by itself.
                Err(Error::Failure(cause))
                    if cause.contains(SUBMIT_LIMIT) || queued > 0 && is_limit(&cause) =>
                {
                    self.submit_limit = Some(queued).filter(|&ours| ours > 0);
                    self.tell_once(format!("the queue is full, so shards wait their turn: {cause}"));
                    return Ok(queued > before);
                }
                Err(cause) => return Err(cause),
            }
        }
    }

    fn tell_once(&mut self, text: String) {
        if !self.told.contains(&text) {
            self.progress.note(&text);
            self.told.insert(text);
        }
    }
}

fn is_limit(refusal: &str) -> bool {
    refusal.contains(SUBMIT_LIMIT) || OTHER_LIMITS.iter().any(|words| refusal.contains(words))
}
