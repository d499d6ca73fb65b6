//! A knockout, as far as the ledger has not played it. There a player's number is its seed, less one.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Event;
use crate::arena::knockout::{Bracket, Duel};
use crate::arena::setup::Profile;
use crate::data::records::Record;
use crate::error::{Error, Result};

impl Event<'_> {
    /// Plays every duel whose players are known, and gives the bracket with the number of duels that were played
    /// now. `live` lists the winners and losers of live games.
    pub fn play_knockout(&mut self, live: &[[usize; 2]]) -> Result<(Bracket, u64)> {
        self.check_outputs(self.games_of_held_duels())?;
        self.ledger.save()?;
        self.games_of_held_duels().try_for_each(|games| self.outputs.save_games(|| games))?;

        let played = AtomicU64::new(0);
        let duel = |&pairing: &[usize; 2]| match self.ledger.duel(pairing) {
            Some(held) => Ok(Some(held.clone())),
            None => self.play_duel(pairing).inspect(|duel| {
                played.fetch_add(duel.is_some().into(), Ordering::Relaxed);
            }),
        };
        let bracket = Bracket::play(self.entrants.len(), live, |round| round.par_iter().map(duel).collect())?;
        Ok((bracket, played.into_inner()))
    }

    /// Everybody, by seed.
    pub fn seeds(&self) -> &[Profile] {
        self.ledger.players()
    }

    /// `None` if it was interrupted.
    fn play_duel(&self, pairing: [usize; 2]) -> Result<Option<Duel>> {
        let (duel, games) = match Duel::play(pairing.map(|seed| &self.entrants[seed]), &self.stop) {
            Err(Error::Interrupted) => return Ok(None),
            played => played?,
        };
        let [a, b] = self.profiles(pairing);
        self.audience.note(&format!("played: {} against {}", a.name, b.name));
        self.ledger.add_duel(pairing, &duel, &games)?;
        self.outputs.save_games(|| Ok(self.records(&games, [a, b])))?;
        Ok(Some(duel))
    }

    fn games_of_held_duels(&self) -> impl Iterator<Item = Result<Vec<Record>>> {
        self.ledger.games_of_duels().map(|(pairing, games)| Ok(self.records(&games?, self.profiles(pairing))))
    }
}
