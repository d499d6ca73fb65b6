//! Game files: counts, balance and a digest, over their distinct games.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::{Description, facts};
use crate::cli::output::note;
use crate::data::games::GameReader;
use crate::error::{AtPath, Error, Result};
use crate::learn::selfplay::GameCounts;

pub fn describe(paths: &[PathBuf]) -> Result<Description> {
    let first = GameReader::open(&paths[0])?.header().clone();
    let (mut counts, mut seen, mut origin) = (GameCounts::default(), HashMap::new(), first.origin);
    let (mut repeats, mut cut_files, mut bytes) = (0_u64, 0_u64, 0);
    for path in paths {
        let mut reader = GameReader::open(path)?;
        if reader.rules() != first.rules {
            let (found, wanted, other) = (reader.rules(), first.rules, paths[0].display());
            return Err(Error::in_file(
                path,
                format!("holds games of {found}, but {other} holds games of {wanted}"),
            ));
        }
        origin.retain(|key, value| reader.header().origin.get(key) == Some(value));
        while let Some(game) = reader.next().transpose()? {
            match seen.entry(game.fingerprint()) {
                Entry::Vacant(new) => {
                    new.insert(game.positions());
                    counts.add(&game);
                }
                // As in the tuner, the copy with the most positions counts.
                Entry::Occupied(mut known) => {
                    let more = game.positions().saturating_sub(*known.get());
                    *known.get_mut() += more;
                    (counts.positions, repeats) = (counts.positions + more as u64, repeats + 1);
                }
            }
        }
        if let Some(cut) = reader.warning() {
            note(format!("warning: {cut}"));
            cut_files += 1;
        }
        bytes += fs::metadata(path).at(path)?.len();
    }
    let digest = format!("{:016x}", seen.into_keys().fold(0, u64::wrapping_add));

    let share = |games: u64| format!("{games} ({:.1}%)", 100.0 * games as f64 / counts.games.max(1) as f64);
    let rows = [
        ("rules", first.rules.to_string()),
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
        "kind": "games", "rules": first.rules, "origin": origin, "digest": digest,
        "repeats": repeats, "cut_files": cut_files, "bytes": bytes,
    });
    for (key, value) in json!(counts).as_object().into_iter().flatten() {
        json[key] = value.clone();
    }
    Ok(Description { text, json })
}
