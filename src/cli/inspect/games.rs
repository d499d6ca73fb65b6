//! Game files: counts, balance and a digest, over their distinct games.

use std::path::PathBuf;

use serde_json::json;

use super::{Description, facts};
use crate::cli::output::note;
use crate::data::games::Header;
use crate::error::Result;
use crate::learn::census::Census;

pub fn describe(paths: &[PathBuf]) -> Result<Description> {
    let Census { header: Header { rules, origin }, counts, repeats, cuts, bytes, digest } =
        Census::of(paths)?;
    cuts.iter().for_each(|cut| note(format!("warning: {cut}")));
    let digest = format!("{digest:016x}");

    let share = |games: u64| format!("{games} ({:.1}%)", 100.0 * games as f64 / counts.games.max(1) as f64);
    let rows = [
        ("rules", rules.to_string()),
        ("games", format!("{}, and {repeats} repeats", counts.games)),
        ("positions", format!("{}, in {bytes} bytes", counts.positions)),
        ("first wins", share(counts.first_wins)),
        ("second wins", share(counts.second_wins)),
        ("draws", share(counts.draws)),
        ("cut short", share(counts.cut_short)),
        ("digest", digest.clone()),
    ];
    let text = facts(rows.into_iter().chain(origin.iter().map(|(key, value)| (key.as_str(), value.clone()))));
    let mut json = json!({
        "kind": "games", "rules": rules, "origin": origin, "digest": digest,
        "repeats": repeats, "cut_files": cuts.len(), "bytes": bytes,
    });
    for (key, value) in json!(counts).as_object().into_iter().flatten() {
        json[key] = value.clone();
    }
    Ok(Description { text, json })
}
