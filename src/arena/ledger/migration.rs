//! Reads a knockout that was kept as one JSON object, in version 1 or 2 of that form. Neither has the games.

use std::path::Path;

use serde::Deserialize;

use super::entry::Entry;
use super::roster::{check_same_field, profiles};
use crate::arena::entrant::Entrant;
use crate::arena::knockout::Duel;
use crate::arena::setup::Profile;
use crate::error::{Error, Result};
use crate::files;

#[derive(Deserialize)]
struct Knockout {
    /// Each player's name and limit, by seed.
    players: Vec<String>,
    /// Version 1 has none.
    profiles: Option<Vec<Profile>>,
    #[serde(default)]
    tables: Vec<u32>,
    duels: Vec<([usize; 2], Duel)>,
}

/// What follows a ledger's first line for the knockout at `path`, which must be that of `field`.
pub fn entries(path: &Path, field: &[Entrant]) -> Result<Vec<Entry>> {
    let held: Knockout = serde_json::from_str(&files::read_text(path, 1 << 20, "a file of duels")?)
        .map_err(|cause| Error::in_file(path, format!("not a file of duels: {cause}; name another file")))?;
    let profiles = profiles(field);
    let players =
        profiles.iter().zip(field).map(|(own, entrant)| format!("{}, {}", own.name, entrant.setup.control));
    if !players.eq(held.players.iter().cloned()) {
        return Err(Error::in_file(
            path,
            format!("holds the duels of another field: {}", held.players.join("; ")),
        ));
    }
    check_same_field(held.profiles.as_ref().unwrap_or(&profiles), &profiles)
        .map_err(|cause| Error::in_file(path, cause))?;

    let players = profiles.into_iter().enumerate().map(|(number, profile)| Entry::Player { number, profile });
    let tables = held.tables.into_iter().map(|checksum| Entry::Table { checksum, players: Vec::new() });
    let duels =
        held.duels.into_iter().map(|(players, duel)| Entry::Duel { players, duel, games: Vec::new() });
    Ok(players.chain(tables).chain(duels).collect())
}
