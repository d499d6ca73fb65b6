//! The `--resume` file: every finished pair, and who played it. It is also the rating list.

mod duels;
mod entry;
mod journal;
mod page;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

pub use duels::Duels;
use entry::Entry;
use journal::Journal;
use page::Held;
pub use page::Page;

use super::stats::{Anchor, Sprt, Stopping};
use super::tally::Pairing;
use super::{Conditions, Entrant, Profile, number_namesakes};
use crate::error::{Error, Result};

const MAX_PLAYERS: usize = 1000;

/// What the file held when it was opened, with the players of this command. Moves stay on disk.
pub struct Ledger {
    pub conditions: Conditions,
    contents: Contents,
    /// Absent if nothing is kept.
    journal: Option<Mutex<Journal>>,
    /// What [`Ledger::save`] has yet to write.
    unsaved: Vec<Entry>,
}

#[derive(Default)]
struct Contents {
    conditions: Option<Conditions>,
    players: Vec<Profile>,
    anchor: Option<Anchor>,
    tests: BTreeMap<[usize; 2], String>,
    /// The checksum of each CSV file, and whom it was about.
    tables: Vec<(u32, Vec<usize>)>,
    /// By their players, the lower number first, and then by their own numbers.
    pairs: BTreeMap<[usize; 2], BTreeMap<u64, Held>>,
}

impl Contents {
    fn take(&mut self, entry: Entry, place: u64) -> Result<(), String> {
        let known = self.players.len();
        match entry {
            Entry::RowsmithResults { conditions, .. } if self.conditions.is_none() => {
                self.conditions = Some(conditions)
            }
            Entry::Player { number, profile } if number < known => self.players[number] = profile,
            Entry::Player { number, profile } if number == known && known < MAX_PLAYERS => {
                self.players.push(profile)
            }
            Entry::Anchor { player, elo } if player < known => self.anchor = Some(Anchor { player, elo }),
            Entry::Test { players, sprt } => drop(self.tests.insert(players, sprt)),
            Entry::Table { checksum, players } => self.tables.push((checksum, players)),
            Entry::Pair { players: [a, b], number, games, .. } if a != b && a.max(b) < known => {
                let held = Held { games, first: a, place };
                self.pairs.entry([a.min(b), a.max(b)]).or_default().insert(number, held);
            }
            _ => return Err("it does not follow from the lines before it".into()),
        }
        Ok(())
    }
}

impl Ledger {
    /// The ledger at `path`, to add games to. A new one gets `conditions`. With no path it keeps nothing.
    pub fn open(path: Option<&Path>, conditions: Conditions) -> Result<Ledger> {
        let mut contents = Contents::default();
        let journal = path.map(|path| Journal::open(path, true, |entry, place| contents.take(entry, place)));
        let (journal, held) = (journal.transpose()?.map(Mutex::new), contents.conditions.clone());
        let unsaved = held.is_none().then(|| journal::header(conditions.clone())).into_iter().collect();
        Ok(Ledger { conditions: held.unwrap_or(conditions), contents, journal, unsaved })
    }

    /// Refuses other conditions than those that it was begun with.
    pub fn check(&self, wanted: &Conditions) -> Result<()> {
        match self.conditions.differences(wanted).join("; ").as_str() {
            "" => Ok(()),
            differences => Err(self.refusal(format!(
                "holds games under other conditions: {differences}. Give the same, or name another file"
            ))),
        }
    }

    /// The ledger at `path`, to look at.
    pub fn read(path: &Path) -> Result<Ledger> {
        let mut contents = Contents::default();
        let journal = Journal::open(path, false, |entry, place| contents.take(entry, place))?;
        let conditions =
            contents.conditions.clone().ok_or_else(|| Error::in_file(path, "has no first line"))?;
        Ok(Ledger { conditions, contents, journal: Some(Mutex::new(journal)), unsaved: Vec::new() })
    }

    /// Everybody, by number. No two have one name.
    pub fn players(&self) -> &[Profile] {
        &self.contents.players
    }

    pub fn anchor(&self) -> Option<Anchor> {
        self.contents.anchor
    }

    /// Whether an SPRT chose the length of any of its matches.
    pub fn stopping(&self) -> Stopping {
        if self.contents.tests.is_empty() { Stopping::Fixed } else { Stopping::Tested }
    }

    /// Whether it holds a pair of this player's.
    pub fn has_played(&self, player: usize) -> bool {
        self.contents.pairs.keys().any(|players| players.contains(&player))
    }

    /// The pairs between two players, from the side of the first.
    pub fn page(&self, players: [usize; 2]) -> Page<'_> {
        Page::new(self, players)
    }

    /// The totals of every two players who have met.
    pub fn pairings(&self) -> Vec<Pairing> {
        self.contents
            .pairs
            .keys()
            .map(|&players| Pairing { players, tally: self.page(players).count().0 })
            .collect()
    }

    /// The number of each player of `field`: the one that it has had, or a new one.
    pub fn enter(&mut self, field: &[Entrant]) -> Result<Vec<usize>> {
        let mut profiles: Vec<Profile> = field.iter().map(Entrant::profile).collect();
        number_namesakes(profiles.iter_mut().map(|profile| &mut profile.name));
        let mut found = vec![None; field.len()];
        // Names tell apart only those who are otherwise the same.
        for by_name in [true, false] {
            for (index, wanted) in profiles.iter().enumerate() {
                let fits = |&number: &usize| {
                    let held = &self.players()[number];
                    (&held.id, &held.settings) == (&wanted.id, &wanted.settings)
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

    /// Fixes the scale from now on.
    pub fn set_anchor(&mut self, anchor @ Anchor { player, elo }: Anchor) {
        if self.anchor() != Some(anchor) {
            self.note(Entry::Anchor { player, elo });
        }
    }

    /// Refuses another test than the one that was begun: its error rates hold only for bounds chosen beforehand.
    pub fn set_test(&mut self, players: [usize; 2], sprt: Sprt) -> Result<()> {
        let sprt = format!("{sprt:#}");
        if let Some(held) = self.contents.tests.get(&[players[1], players[0]]) {
            let [b, a] = players.map(|number| &self.players()[number].name);
            return Err(self.refusal(format!(
                "holds an SPRT of {held} for {a} against {b}. Give them in that order, or name another file"
            )));
        }
        match self.contents.tests.get(&players) {
            Some(held) if *held == sprt => Ok(()),
            Some(held) => Err(self.refusal(format!(
                "holds an SPRT of {held}, not {sprt}. Give the same --sprt, or name another file"
            ))),
            None => {
                self.note(Entry::Test { players, sprt });
                Ok(())
            }
        }
    }

    /// Whether a CSV file with this checksum was written from this ledger, about none but `players`.
    pub fn has_table(&self, checksum: u32, players: &[usize]) -> bool {
        let is_about_them = |about: &[usize]| about.iter().all(|player| players.contains(player));
        self.contents.tables.iter().any(|(held, about)| *held == checksum && is_about_them(about))
    }

    /// Records such a file.
    pub fn keep_table(&self, checksum: u32, players: Vec<usize>) -> Result<()> {
        if self.has_table(checksum, &players) {
            Ok(())
        } else {
            self.append(&[Entry::Table { checksum, players }])
        }
    }

    /// Writes all that was set. Until then the file is as it was, so a refusal changes nothing.
    pub fn save(&mut self) -> Result<()> {
        let entries = std::mem::take(&mut self.unsaved);
        if entries.is_empty() { Ok(()) } else { self.append(&entries) }
    }

    fn append(&self, entries: &[Entry]) -> Result<()> {
        self.journal
            .as_ref()
            .map_or(Ok(()), |journal| journal.lock().map_err(Error::failure)?.append(entries))
    }

    fn note(&mut self, entry: Entry) {
        self.contents.take(entry.clone(), 0).expect("it is about known players");
        self.unsaved.push(entry);
    }

    fn refusal(&self, cause: String) -> Error {
        let path = self.journal.as_ref().and_then(|journal| Some(journal.lock().ok()?.path.clone()));
        Error::in_file(&path.unwrap_or_default(), cause)
    }
}
