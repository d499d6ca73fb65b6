//! Makes a run's lost games and weights again, from the seed and the files before them.

use super::state::RunState;
use super::steps::Steps;
use crate::data::games::GameReader;
use crate::error::{Error, Result};
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::learn::tuner::{KnownSurveys, Tuner};
use crate::model::Weights;
use crate::stop::Stop;

/// Restores what the run needs, and any other file that is damaged. What was deleted and is not needed stays gone.
pub fn repair(run: &RunState, progress: &dyn Progress, stop: &Stop) -> Result<()> {
    let (latest, goes_on) = (run.latest(), !run.is_finished());
    if let Some(fault) = Weights::load(&run.folder.best_path()).err().filter(|_| latest > 0) {
        progress.warn(&format!("{fault}; copying the best weights there again"));
    }
    for generation in 1..=latest {
        let steps = Steps { run, generation, progress, stop };
        let in_window = goes_on && run.window(latest + 1).contains(&generation);
        let is_needed = run.results().contains(&generation) || goes_on && generation == run.next_player();
        let settle = |outcome, is_needed: bool| match outcome {
            Err(Error::Input(cause)) if !is_needed => {
                progress.warn(&format!("{cause} (the run can do without)"));
                Ok(())
            }
            outcome => outcome,
        };
        if in_window || run.folder.games_path(generation).exists() {
            settle(games(steps), in_window)?;
        }
        if is_needed || run.folder.weights_path(generation).exists() {
            settle(weights(steps), is_needed)?;
        }
        stop.check()?;
    }
    Ok(())
}

fn games(steps: Steps<'_>) -> Result<()> {
    let Steps { run, generation, progress, .. } = steps;
    let Err(fault) = GameReader::check_whole(&run.folder.games_path(generation)) else { return Ok(()) };
    progress.warn(&format!("{fault}; playing the lost games again"));
    let player = run.history[generation as usize - 1].player;
    weights(Steps { generation: player, ..steps })?;
    steps.self_play((player, run.weights(player)?), || (), || ()).map(drop)
}

fn weights(steps: Steps<'_>) -> Result<()> {
    let Steps { run, generation, progress, stop } = steps;
    let (Some(record), Err(fault)) = (run.record(generation), run.weights(generation)) else { return Ok(()) };
    progress.warn(&format!("{fault}; making these weights again"));
    let (path, best) = (run.folder.weights_path(generation), run.folder.best_path());
    if Weights::load(&best).is_ok_and(|copy| generation == run.best() && copy.id() == record.weights) {
        run.folder.keep_strange(&path, |_| false)?;
        return own::copy(&best, &path);
    }
    weights(Steps { generation: generation - 1, ..steps })?;
    run.window(generation).try_for_each(|generation| games(Steps { generation, ..steps }))?;
    let made = steps
        .tune(&Tuner::new(&steps.dataset(&KnownSurveys::default())?, &steps.tune_config(), stop))?
        .weights;
    if made.id() != record.weights {
        let remedy = format!("put the file back, or start a new run with --from {}", best.display());
        return Err(Error::in_file(
            &path,
            format!("is lost, and was made by another release than this; {remedy}"),
        ));
    }
    steps.save_weights(&made)
}
