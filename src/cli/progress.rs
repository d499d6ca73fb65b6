//! The progress of a run: a bar for each step under way, and a line and a report for each generation.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, MultiProgress};

use super::output::{bar, note};
use crate::train::progress::Progress;
use crate::train::state::RunState;
use crate::{files, report};

/// Generations that come faster than this do not each get a new report.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Bars {
    bars: MultiProgress,
    time_left: Mutex<String>,
}

impl Bars {
    /// What to do after each generation.
    pub fn on_generation(&self) -> impl FnMut(&RunState) + Send {
        let mut reported: Option<Instant> = None;
        move |run| {
            let done = &run.history[run.history.len() - 1];
            self.note(&format!(
                "generation {:>3}: {} games, loss {:.5}, policy {:.1}%, {}{} ({:.1} s)",
                done.generation,
                done.games.games,
                done.validation.loss,
                100.0 * done.validation.policy_accuracy,
                done.verdict(),
                done.strength.as_ref().map_or(String::new(), |strength| format!("; {strength}")),
                done.seconds.total(),
            ));
            *self.time_left.lock().expect("drawing does not panic") =
                run.time_left().map_or(String::new(), |left| format!("(run: {:#})", HumanDuration(left)));
            if reported.is_none_or(|then| then.elapsed() >= REPORT_INTERVAL) {
                self.write_report(run);
                reported = Some(Instant::now());
            }
        }
    }

    /// A job is worth more than its report, so this cannot fail.
    pub fn write_report(&self, run: &RunState) {
        if let Err(cause) = files::write(&run.folder.report_path(), report::run::page(run).as_bytes()) {
            self.warn(&format!("no new report: {cause}"));
        }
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
