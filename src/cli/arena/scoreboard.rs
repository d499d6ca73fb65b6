//! The live score of a match: beside a bar on a terminal, and now and then as a line in a log.

use std::time::{Duration, Instant};

use indicatif::MultiProgress;

use crate::arena::Tally;
use crate::arena::event::Audience;
use crate::cli::output::{bar, note};

const BAR_INTERVAL: Duration = Duration::from_millis(50);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Scoreboard(MultiProgress);

impl Audience for Scoreboard {
    fn note(&self, text: &str) {
        self.0.suspend(|| note(text));
    }

    fn begin(&self, label: &str, pairs: u64) -> Box<dyn FnMut(&Tally) + Send> {
        let (bar, mut shown) = (self.0.add(bar(label, pairs, "pairs")), Instant::now());
        Box::new(move |tally| {
            bar.inc(1);
            if tally.played == 0 {
                // Pairs that are read from a file say nothing of the time left.
                bar.reset_eta();
            } else if !bar.is_hidden() && shown.elapsed() >= BAR_INTERVAL {
                bar.set_message(tally.to_string());
                shown = Instant::now();
            } else if shown.elapsed() >= LOG_INTERVAL {
                note(format!("{}: {} pairs, {tally}", bar.prefix(), tally.pairs.total()));
                shown = Instant::now();
            }
        })
    }
}
