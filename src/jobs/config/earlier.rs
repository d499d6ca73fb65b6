//! What the keys meant that a job of an earlier release left out of its stored config.
//!
//! Such a config gets them as it loads, and so the job resumes as it began.

use toml::{Table, toml};

/// Whether stored keys are from before the schedule. Since then they spell out every default.
pub fn wrote(keys: &Table) -> bool {
    keys.get("gate").and_then(|gate| gate.get("trial")).is_none()
}

pub fn defaults() -> Table {
    toml! {
        selfplay = { games = 2000, first_games = 100, nodes = 1200, variations = 0, max_moves = 80 }
        gate = { pairs = 100, nodes = 1200, trial = false }

        [tune]
        window = 10
        epochs = 4
        batch = 1024
        learning_rate = 0.006
        shared_rate = 0.015
        result_share = 0.15
        lookahead = 0.0
    }
}

/// The generations of a run or a stage that had no limit.
pub const GENERATIONS: u32 = 20;
