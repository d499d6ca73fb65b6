//! Waiting. Slurm's manual asks that programs call `squeue` as seldom as they can.

use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::stop::Stop;

/// The longest wait, in shortest ones.
const LONGEST: u32 = 20;

/// Says when to ask again. Each wait is twice the last.
pub struct Backoff {
    shortest: Duration,
    wait: Duration,
    last: Instant,
}

impl Backoff {
    /// The first question is due at once.
    pub fn new(shortest: Duration) -> Backoff {
        Backoff { shortest, wait: Duration::ZERO, last: Instant::now() }
    }

    /// Whether it is time. If so, the next wait begins.
    pub fn is_due(&mut self) -> bool {
        let is_due = self.last.elapsed() >= self.wait;
        if is_due {
            (self.last, self.wait) =
                (Instant::now(), (2 * self.wait).clamp(self.shortest, LONGEST * self.shortest));
        }
        is_due
    }

    /// Something has changed, so the answer may have too.
    pub fn reset(&mut self) {
        self.wait = self.shortest;
    }
}

pub fn pause(time: Duration, stop: &Stop) -> Result<()> {
    let began = Instant::now();
    while began.elapsed() < time && !stop.is_requested() {
        thread::sleep(Duration::from_millis(10));
    }
    stop.check()
}
