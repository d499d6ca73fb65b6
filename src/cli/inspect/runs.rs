//! A run folder: its state and the time left. Of a run in stages, the latest is described.

use std::path::Path;

use serde_json::json;

use super::{Description, facts};
use crate::cli::output::clock;
use crate::error::Result;
use crate::jobs::stages;
use crate::jobs::status::Status;

pub fn describe(root: &Path) -> Result<Description> {
    let Status { ref run, stage, state } = Status::of(root)?;
    let (folder, config, done, best) = (&run.folder, &run.config, run.latest(), run.best());
    let weights =
        run.record(best).map(|done| done.weights.clone()).or_else(|| Some(run.weights(0).ok()?.id()));
    let (strength, [games, positions]) = (stages::strength(root, run), run.played());
    let (strength, against_reference) =
        (strength.as_ref(), run.strength(best).map(|found| found.elo_against_reference));
    let (seconds, left) = (run.seconds(), run.time_left().map(|left| left.as_secs_f64()));
    let bytes = folder.bytes(done + 1);

    let unmeasured = format!("not measured yet; `train --out {}` does that when it ends", root.display());
    let measured = strength.map_or(unmeasured, |found| {
        let (reference, outlook) = (config.reference_name(), run.outlook().unwrap_or_default());
        format!("{}\n{}\n{outlook}", found.figures(reference), found.verdict(reference))
    });
    let text = facts([
        ("state", state.to_owned()),
        ("damage", run.damage.join("\n")),
        (
            "stage",
            stage.map_or(String::new(), |stage| {
                format!("{stage}; the strength is of the whole run, the rest of this stage alone")
            }),
        ),
        ("rules", config.rules.to_string()),
        ("seed", config.seed.to_string()),
        ("generations", config.generations.map_or(done.to_string(), |limit| format!("{done} of {limit}"))),
        ("best", format!("generation {best}, weights {}", weights.as_deref().unwrap_or("lost"))),
        ("strength", measured),
        ("games", format!("{games}, with {positions} positions")),
        ("disk", format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))),
        ("time used", clock(seconds)),
        ("time left", left.map_or("unknown until a generation is finished".into(), clock)),
    ]);
    let json = json!({
        "kind": "run", "state": state, "rules": config.rules, "seed": config.seed, "generations": done,
        "best_generation": best, "weights": weights, "elo": strength.map(|found| found.elo).unwrap_or_default(),
        "elo_against_reference": against_reference.unwrap_or_default(),
        "measured": strength, "elo_per_doubling": run.gain_of_doubling().unwrap_or_default(), "stage": stage, "damage": run.damage,
        "games": games, "positions": positions, "bytes": bytes, "seconds": seconds, "seconds_left": left,
    });
    Ok(Description { text, json })
}
