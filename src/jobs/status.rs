//! Where the run in a folder stands.

use std::path::Path;

use super::kind::is_locked;
use super::run::state::RunState;
use super::stages;
use crate::error::Result;

/// A run, or the latest stage of one.
pub struct Status {
    /// With the limits that its stage was planned with.
    pub run: RunState,
    /// The stage's number, if the run has stages.
    pub stage: Option<u32>,
    /// `finished`, `running` or `stopped`, of all stages together.
    pub state: &'static str,
}

impl Status {
    pub fn of(root: &Path) -> Result<Status> {
        let (mut run, stage) =
            (stages::read(root)?.pop().expect("a run has a stage"), stages::begun(root).pop());
        let mut is_last = true;
        // A stage's own config may be cut down to a limit on all stages.
        if let Some((stage, Ok(Some(config)))) =
            stage.map(|stage| (stage as usize, stages::stored_config(root)))
        {
            let plans = config.stages();
            if let Some(plan) = plans.get(stage - 1).map(|plan| plan.config(None)) {
                (run.config.generations, run.config.minutes) = (plan.generations, plan.minutes);
            }
            is_last = stage == plans.len();
        }
        let state = match (is_last && run.is_finished(), is_locked(root)) {
            (true, _) => "finished",
            (false, true) => "running",
            (false, false) => "stopped",
        };
        Ok(Status { run, stage, state })
    }
}
