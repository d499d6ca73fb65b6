//! A run folder: its state and the time left.

use std::path::Path;

use serde_json::json;

use super::{Description, facts};
use crate::cli::output::clock;
use crate::error::Result;
use crate::model::Weights;
use crate::train::folder::RunFolder;
use crate::train::state::RunState;

pub fn describe(root: &Path) -> Result<Description> {
    let folder = RunFolder::new(root);
    let run = RunState::read(folder.clone(), folder.config()?)?;
    let state = match (run.is_finished(), folder.is_locked()) {
        (true, _) => "finished",
        (false, true) => "running",
        (false, false) => "stopped",
    };
    let (config, done, best) = (&run.config, run.latest(), run.best());
    let weights = Weights::load(&folder.weights_path(best))?.id();
    let (strength, [games, positions]) = (run.strength(best), run.played());
    let (seconds, left) = (run.seconds(), run.time_left().map(|left| left.as_secs_f64()));
    let bytes = folder.bytes(done + 1);

    let measured = strength.map_or("not measured yet; `train` does that when it ends".into(), |found| {
        let conditions = format!(
            "in {} pairs at {} nodes; the reference is {}",
            found.pairs, found.nodes, found.reference
        );
        format!("{found}\n{conditions}\n{}", found.lack_of_gain().unwrap_or(""))
    });
    let text = facts([
        ("state", state.to_owned()),
        ("rules", config.rules.to_string()),
        ("seed", config.seed.to_string()),
        ("generations", config.generations.map_or(done.to_string(), |limit| format!("{done} of {limit}"))),
        ("best", format!("generation {best}, weights {weights}")),
        ("strength", measured),
        ("games", format!("{games}, with {positions} positions")),
        ("disk", format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))),
        ("time used", clock(seconds)),
        ("time left", left.map_or("unknown until a generation is finished".into(), clock)),
    ]);
    let json = json!({
        "kind": "run", "state": state, "rules": config.rules, "seed": config.seed, "generations": done,
        "best_generation": best, "weights": weights, "elo": strength.map(|found| found.elo).unwrap_or_default(),
        "elo_against_reference": strength.map(|found| found.elo_against_reference).unwrap_or_default(),
        "measured": strength,
        "games": games, "positions": positions, "bytes": bytes, "seconds": seconds, "seconds_left": left,
    });
    Ok(Description { text, json })
}
