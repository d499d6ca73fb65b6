//! A knockout's finished duels, kept in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::entrant::Entrant;
use super::knockout::Duel;
use crate::error::{Error, Result};
use crate::files;

/// The duels played so far: the contents of the `--resume` file.
#[derive(Serialize, Deserialize)]
pub struct Ledger {
    /// Each player's name and limit, by seed.
    players: Vec<String>,
    pub duels: Vec<([usize; 2], Duel)>,
}

impl Ledger {
    pub fn open(path: Option<&Path>, players: &[Entrant]) -> Result<Ledger> {
        let players = players.iter().map(|player| format!("{}, {}", player.name, player.control)).collect();
        let Some(path) = path.filter(|path| path.exists()) else {
            path.map_or(Ok(()), |path| files::check_output(path, "json", false, &[]))?;
            return Ok(Ledger { players, duels: Vec::new() });
        };
        let ledger: Ledger = serde_json::from_str(&files::read_text(path, 1 << 20, "a file of duels")?)
            .map_err(|cause| Error::in_file(path, format!("not a file of duels: {cause}")))?;
        if ledger.players != players {
            return Err(Error::in_file(
                path,
                format!("holds the duels of another field: {}", ledger.players.join("; ")),
            ));
        }
        Ok(ledger)
    }

    pub fn find(&self, pairing: [usize; 2]) -> Option<Duel> {
        self.duels.iter().find(|(players, _)| *players == pairing).map(|(_, duel)| duel.clone())
    }

    pub fn add(&mut self, pairing: [usize; 2], duel: Duel, path: Option<&Path>) -> Result<()> {
        self.duels.push((pairing, duel));
        path.map_or(Ok(()), |path| files::write(path, format!("{}\n", json!(self)).as_bytes()))
    }
}
