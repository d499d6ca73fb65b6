//! How long to wait for a program.

use std::time::Duration;

/// The time for a move in both contests.
pub const CONTEST_MOVE_TIME: Duration = Duration::from_secs(2);

/// The waits that are no part of a time control.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// From its launch until it is ready, which is off its clock.
    pub startup: Duration,
    /// Past its time for a move or for the game, before it forfeits.
    pub grace: Duration,
    /// From a Gomocup program's move until the next command: Rapfi drops one that comes sooner.
    pub pause: Duration,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        let [startup, grace, pause] = [10_000, 1000, 15].map(Duration::from_millis);
        Timeouts { startup, grace, pause }
    }
}
