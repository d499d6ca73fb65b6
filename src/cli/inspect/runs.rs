//! A run folder: its state and the time left.

use std::path::Path;

use serde_json::json;

use super::{Description, facts};
use crate::cli::output::clock;
use crate::error::Result;
use crate::model::Weights;
use crate::train::folder::RunFolder;
use crate::train::metrics;
use crate::train::plan::Plan;

pub fn describe(root: &Path) -> Result<Description> {
    let folder = RunFolder::new(root);
    let (config, history) = (folder.config()?, folder.history()?);
    let plan = Plan::of(&folder, &config, &history);
    let state = match (plan.is_finished(), folder.is_locked()) {
        (true, _) => "finished",
        (false, true) => "running",
        (false, false) => "stopped",
    };
    let (done, best) = (history.len() as u32, metrics::best(&history));
    let weights = Weights::load(&folder.weights_path(best))?.id();
    let elo = best.checked_sub(1).and_then(|index| metrics::ratings(&history)[index as usize]);
    let [games, positions] = metrics::played(&history);
    let (seconds, left) = (metrics::seconds(&history), plan.time_left().map(|left| left.as_secs_f64()));
    let bytes = folder.bytes(done + 1);

    let gain = elo.map_or(String::new(), |elo| format!(", Elo {} over the start", elo.estimate()));
    let text = facts([
        ("state", state.to_owned()),
        ("rules", config.rules.to_string()),
        ("seed", config.seed.to_string()),
        ("generations", config.generations.map_or(done.to_string(), |limit| format!("{done} of {limit}"))),
        ("best", format!("generation {best}, weights {weights}{gain}")),
        ("games", format!("{games}, with {positions} positions")),
        ("disk", format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))),
        ("time used", clock(seconds)),
        ("time left", left.map_or("unknown until a generation is finished".into(), clock)),
    ]);
    let json = json!({
        "kind": "run", "state": state, "rules": config.rules, "seed": config.seed, "generations": done,
        "best_generation": best, "weights": weights, "elo": elo.map(metrics::Rating::estimate),
        "games": games, "positions": positions, "bytes": bytes, "seconds": seconds, "seconds_left": left,
    });
    Ok(Description { text, json })
}
