//! The progress of a run: a bar for each step under way, and a line and a report for each generation.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress};

use super::output::{bar, note};
use crate::error::{Error, Result};
use crate::jobs::kind::JobKind;
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::jobs::run::Observer;
use crate::jobs::run::folder::RunFolder;
use crate::jobs::run::learning_curve::Rated;
use crate::jobs::run::state::RunState;
use crate::report;

/// Generations that come faster than this do not each get a new report.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Bars {
    bars: MultiProgress,
    time_left: Mutex<String>,
    reported: Mutex<Option<Instant>>,
}

impl Bars {
    /// Passes on how a job in `root` ended, after renewing the page that lays its runs over each other.
    pub fn end<T>(&self, root: &Path, outcome: Result<T>) -> Result<T> {
        if matches!(outcome, Err(Error::Input(_))) {
            return outcome;
        }
        if matches!(JobKind::in_folder(root), Some(JobKind::Stages | JobKind::Sweep)) {
            self.write_report(root, report::folder_page(root));
        }
        outcome.inspect_err(|_| {
            note(format!("the work so far is safe in {}; the same command carries on", root.display()))
        })
    }

    /// A job is worth more than its report, so this cannot fail.
    fn write_report(&self, root: &Path, page: Result<String>) {
        let path = RunFolder::new(root).report_path();
        if let Err(cause) = page.and_then(|page| own::write(&path, page.as_bytes())) {
            self.warn(&format!("no new report: {cause}"));
        }
    }
}

impl Observer for Bars {
    fn generation_finished(&self, run: &RunState) {
        let done = &run.history[run.history.len() - 1];
        self.note(&format!(
            "generation {:>3}: {} games, loss {:.5}, policy {:.1}%, {}{} ({:.1} s)",
            done.generation,
            done.games.games,
            done.validation.loss,
            100.0 * done.validation.policy_accuracy,
            done.verdict(),
            done.trial.as_ref().map_or(String::new(), |trial| {
                let rated = run.curve().pop().filter(|rated| rated.generation == trial.candidate);
                let against =
                    |rated: Rated| format!(", Elo {} against {}", rated.elo, run.config.reference_name());
                format!("{}; the best is now {}", rated.map_or(String::new(), against), trial.best)
            }),
            done.seconds.total(),
        ));
        *self.time_left.lock().expect("drawing does not panic") =
            run.time_left().map_or(String::new(), |left| format!("(run: {:#})", HumanDuration(left)));
        let mut reported = self.reported.lock().expect("drawing does not panic");
        if reported.is_none_or(|then| then.elapsed() >= REPORT_INTERVAL) {
            self.write_report(run.folder.root(), Ok(report::run::page(run)));
            *reported = Some(Instant::now());
        }
    }

    fn run_ended(&self, run: &RunState) {
        self.write_report(run.folder.root(), Ok(report::run::page(run)));
        self.time_left.lock().expect("drawing does not panic").clear();
    }
}

impl Progress for Bars {
    fn begin(&self, step: &str, total: u64, unit: &'static str) -> Box<dyn Fn(u64) + Send + Sync> {
        let bar = self.bars.add(bar(step, total, unit));
        bar.set_message(self.time_left.lock().expect("drawing does not panic").clone());
        Box::new(move |done| bar.set_position(done))
    }

    fn note(&self, text: &str) {
        self.bars.suspend(|| note(text));
    }
}
