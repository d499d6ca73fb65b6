//! Which of a ledger's players each entrant is.

use std::collections::HashSet;

use super::entry::{Entry, Kind};
use super::{Ledger, MAX_PLAYERS};
use crate::arena::entrant::Entrant;
use crate::arena::setup::Profile;
use crate::error::Result;

impl Ledger {
    /// The number of each player of `field`: the one that it has had, or a new one.
    pub fn enter(&mut self, field: &[Entrant]) -> Result<Vec<usize>> {
        let profiles = profiles(field);
        if self.kind == Kind::Duels && !self.players().is_empty() {
            check_same_field(self.players(), &profiles).map_err(|cause| self.refusal(cause))?;
        }
        let mut found = vec![None; field.len()];
        // Names tell apart only those who are otherwise the same.
        for by_name in [true, false] {
            for (index, wanted) in profiles.iter().enumerate() {
                let fits = |&number: &usize| {
                    let held = &self.players()[number];
                    held.is_same_player(wanted)
                        && (!by_name || held.name == wanted.name)
                        && !found.contains(&Some(number))
                };
                found[index] = found[index].or((0..self.players().len()).find(fits));
            }
        }
        let absent: Vec<usize> =
            (0..self.players().len()).filter(|&number| !found.contains(&Some(number))).collect();

        let mut numbers = Vec::new();
        for ((profile, found), entrant) in profiles.into_iter().zip(found).zip(field) {
            if found.is_none() {
                self.check_newcomer(&profile, entrant.setup.name.is_some(), &absent)?;
            }
            numbers.push(found.unwrap_or(self.players().len()));
            self.set_player(numbers[numbers.len() - 1], profile)?;
        }
        // One whose name has passed to another is known by its id from now on.
        for number in absent {
            let mut profile = self.players()[number].clone();
            while self
                .players()
                .iter()
                .enumerate()
                .any(|(other, held)| other != number && held.name == profile.name)
            {
                profile.name += &format!(" ({})", profile.id);
            }
            self.set_player(number, profile)?;
        }
        Ok(numbers)
    }

    /// A known player with other settings is more often a slip than a new entry, unless it has a new name.
    fn check_newcomer(&self, new: &Profile, is_named: bool, absent: &[usize]) -> Result<()> {
        let known =
            absent.iter().filter(|&&number| self.has_played(number)).map(|&number| &self.players()[number]);
        match known.into_iter().find(|held| held.id == new.id && (!is_named || held.name == new.name)) {
            None => Ok(()),
            Some(held) => Err(self.refusal(format!(
                "holds games of {} with {}, not {}. Give the same, or enter it as another player with --set N.name=NAME",
                held.name, held.settings, new.settings
            ))),
        }
    }

    fn set_player(&mut self, number: usize, profile: Profile) -> Result<()> {
        if number == MAX_PLAYERS {
            return Err(self.refusal(format!("a list holds at most {MAX_PLAYERS} players")));
        }
        if self.players().get(number) != Some(&profile) {
            self.note(Entry::Player { number, profile });
        }
        Ok(())
    }
}

/// The profiles of `field`. A name that came before gets the player's place, as in `zero #2`.
pub fn profiles(field: &[Entrant]) -> Vec<Profile> {
    let (mut profiles, mut seen) = (Vec::from_iter(field.iter().map(Entrant::profile)), HashSet::new());
    for (Profile { name, .. }, place) in profiles.iter_mut().zip(1..) {
        while !seen.insert(name.clone()) {
            *name += &format!(" #{place}");
        }
    }
    profiles
}

/// A knockout goes on only with the players that it began with, in the same order.
pub fn check_same_field(held: &[Profile], field: &[Profile]) -> Result<(), String> {
    let names = |players: &[Profile]| Vec::from_iter(players.iter().map(|player| player.name.clone()));
    if names(held) != names(field) {
        return Err(format!("holds the duels of another field: {}", names(held).join("; ")));
    }
    match held.iter().zip(field).find(|(was, is)| !was.is_same_player(is)) {
        Some((was, is)) => Err(format!("holds the duels of {was}, which is now {is}")),
        None => Ok(()),
    }
}
