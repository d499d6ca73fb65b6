//! How much of a run is left.

use std::time::Duration;

use super::config::Config;
use super::folder::RunFolder;
use super::metrics::{self, Generation};

/// A run's limits, set against what it has done. Time adds up over restarts.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    generations_left: Option<u32>,
    seconds_left: Option<f64>,
    /// What the latest generation took.
    pace: Option<f64>,
}

impl Plan {
    pub fn of(folder: &RunFolder, config: &Config, history: &[Generation]) -> Plan {
        let seconds_left = |minutes: f64| {
            let ran_out = folder.minutes_that_ran_out().is_some_and(|spent| minutes <= spent);
            if ran_out { 0.0 } else { minutes * 60.0 - metrics::seconds(history) }
        };
        let generations =
            config.generations.or(config.minutes.is_none().then_some(Config::USUAL_GENERATIONS));
        Plan {
            generations_left: generations.map(|limit| limit.saturating_sub(history.len() as u32)),
            seconds_left: config.minutes.map(seconds_left),
            pace: history.last().map(|latest| latest.seconds.total()),
        }
    }

    /// Whether the generations are all done, or another would not fit in the time.
    pub fn is_finished(self) -> bool {
        self.generations_left == Some(0)
            || self.seconds_left.is_some_and(|left| left <= self.pace.unwrap_or(0.0))
    }

    /// The time until the run must stop, if it has such a limit.
    pub fn time_allowed(self) -> Option<Duration> {
        self.seconds_left.map(duration)
    }

    /// About how long it will go on; unknown before the first generation unless it has a time limit.
    pub fn time_left(self) -> Option<Duration> {
        let by_generations = self.generations_left.zip(self.pace).map(|(left, pace)| f64::from(left) * pace);
        let sooner = by_generations.into_iter().chain(self.seconds_left).reduce(f64::min);
        if self.is_finished() { Some(Duration::ZERO) } else { sooner.map(duration) }
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
