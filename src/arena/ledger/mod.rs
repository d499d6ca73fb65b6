//! The file of results: every finished pair or duel, and who played it. It is also the rating list.

mod entry;
mod journal;
mod migration;
mod page;
mod roster;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Mutex;

pub use entry::Kind;
use entry::{Entry, opening_of, read_moves, write_moves};
use journal::{Journal, VERSION};
pub use page::Page;

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::knockout::Duel;
use super::referee::{Finish, Played};
use super::setup::Profile;
use super::stats::{Anchor, Sprt, Stopping};
use super::tally::Summary;
use crate::error::{Error, Result};
use crate::game::Side;

const MAX_PLAYERS: usize = 1000;

/// What the file held when it was opened, with the players of this command. The moves of pairs stay on disk.
pub struct Ledger {
    kind: Kind,
    pub conditions: Conditions,
    contents: Contents,
    /// Absent if nothing is kept.
    journal: Option<Mutex<Journal>>,
    /// What [`Ledger::save`] has yet to write.
    unsaved: Vec<Entry>,
}

#[derive(Default)]
struct Contents {
    /// From the first line.
    header: Option<(Kind, Conditions)>,
    players: Vec<Profile>,
    anchor: Option<Anchor>,
    tests: BTreeMap<[usize; 2], String>,
    /// The checksum of each CSV file, and whom it was about.
    tables: Vec<(u32, Vec<usize>)>,
    /// By their players, the lower number first, and then by their own numbers.
    pairs: BTreeMap<[usize; 2], BTreeMap<u64, Held>>,
    /// The moves of the opening of each number, which is the same for all players. It grows with the pairs.
    openings: Mutex<HashMap<u64, String>>,
    duels: BTreeMap<[usize; 2], HeldDuel>,
}

/// A pair in the file.
struct Held {
    games: [Summary; 2],
    /// The player who moved first in the first game.
    first: usize,
    /// Where its line starts.
    place: u64,
}

struct HeldDuel {
    duel: Duel,
    games: Vec<(Finish, String)>,
}

impl Contents {
    fn take(&mut self, entry: Entry, place: u64) -> Result<(), String> {
        let known = self.players.len();
        match entry {
            Entry::RowsmithResults { kind, conditions, .. } if self.header.is_none() => {
                self.header = Some((kind, conditions))
            }
            Entry::Player { number, profile } if number < known => self.players[number] = profile,
            Entry::Player { number, profile } if number == known && known < MAX_PLAYERS => {
                self.players.push(profile)
            }
            Entry::Anchor { player, elo } if player < known => self.anchor = Some(Anchor { player, elo }),
            Entry::Test { players, sprt } => drop(self.tests.insert(players, sprt)),
            Entry::Table { checksum, players } => self.tables.push((checksum, players)),
            Entry::Pair { players: [a, b], number, games, moves } if a != b && a.max(b) < known => {
                self.note_opening(number, &moves[0]);
                let held = Held { games, first: a, place };
                self.pairs.entry([a.min(b), a.max(b)]).or_default().insert(number, held);
            }
            Entry::Duel { players: players @ [a, b], duel, games } if a != b && a.max(b) < known => {
                self.duels.insert(players, HeldDuel { duel, games });
            }
            _ => return Err("it does not follow from the lines before it".into()),
        }
        Ok(())
    }

    /// A player that cannot be given an opening starts from the empty board, which tells nothing.
    fn note_opening(&self, number: u64, moves: &str) {
        let (opening, mut openings) = (opening_of(moves), self.openings.lock().expect("no holder panics"));
        if !opening.is_empty() {
            openings.entry(number).or_insert_with(|| opening.into());
        }
    }
}

impl Ledger {
    /// The ledger at `path`, to add the games of `field` to. A new one gets `conditions`. With no path it keeps nothing.
    pub fn open(
        path: Option<&Path>,
        kind: Kind,
        conditions: Conditions,
        field: &[Entrant],
    ) -> Result<Ledger> {
        let mut entries =
            vec![Entry::RowsmithResults { version: VERSION, kind, conditions: conditions.clone() }];
        match path.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
            Some(path) if kind == Kind::Duels && !journal::is_one(path) => {
                entries.extend(migration::entries(path, field)?)
            }
            Some(path) => return Ledger::load(path, kind, true),
            None => {}
        }
        let journal = path.map(Journal::new).map(Mutex::new);
        let mut ledger =
            Ledger { kind, conditions, contents: Contents::default(), journal, unsaved: entries };
        for entry in ledger.unsaved.clone() {
            let taken = ledger.contents.take(entry, 0);
            taken.map_err(|_| {
                ledger.refusal("holds a duel of players that it lacks; name another file".into())
            })?;
        }
        Ok(ledger)
    }

    /// The rating list at `path`, to look at.
    pub fn read(path: &Path) -> Result<Ledger> {
        Ledger::load(path, Kind::Pairs, false)
    }

    fn load(path: &Path, wanted: Kind, writes: bool) -> Result<Ledger> {
        let mut contents = Contents::default();
        let journal =
            Some(Mutex::new(Journal::open(path, writes, |entry, place| contents.take(entry, place))?));
        let cause = match contents.header.clone() {
            Some((kind, conditions)) if kind == wanted => {
                return Ok(Ledger { kind, conditions, contents, journal, unsaved: Vec::new() });
            }
            Some((Kind::Pairs, _)) => "holds pairs and not duels; a knockout needs a file of its own",
            Some((Kind::Duels, _)) => {
                "holds duels and not pairs, so it only resumes its --knockout; name another file"
            }
            None => "has no first line",
        };
        Err(Error::in_file(path, cause))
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
    fn has_played(&self, player: usize) -> bool {
        self.contents.pairs.keys().any(|players| players.contains(&player))
    }

    /// The duel of two seeds, if it was played before.
    pub fn duel(&self, players: [usize; 2]) -> Option<&Duel> {
        self.contents.duels.get(&players).map(|held| &held.duel)
    }

    /// The players and the games of each such duel.
    pub fn games_of_duels(&self) -> impl Iterator<Item = ([usize; 2], Result<Vec<Played>>)> {
        self.contents.duels.iter().map(|(&players, held)| {
            let read = |((finish, moves), side): (&(Finish, String), Side)| {
                read_moves(moves, self.conditions.rules, side, finish.clone())
                    .ok_or_else(|| self.refusal("the moves of a duel are damaged".into()))
            };
            (players, held.games.iter().zip(Side::BOTH).map(read).collect())
        })
    }

    pub fn add_duel(&self, players: [usize; 2], duel: &Duel, games: &[Played]) -> Result<()> {
        let games = games.iter().map(|game| (game.finish.clone(), write_moves(game))).collect();
        self.append(&[Entry::Duel { players, duel: duel.clone(), games }])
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
    pub fn keep_table(&self, checksum: u32, players: &[usize]) -> Result<()> {
        if self.has_table(checksum, players) {
            Ok(())
        } else {
            self.append(&[Entry::Table { checksum, players: players.into() }])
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
