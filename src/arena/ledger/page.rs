//! One match's part of a ledger.

use std::collections::BTreeMap;

use super::entry::{Entry, read_moves, write_moves};
use super::{Held, Ledger};
use crate::arena::referee::{Finish, Played};
use crate::arena::stats::{Sprt, Verdict};
use crate::arena::tally::{Pairing, Scorer, Summary, Tally};
use crate::error::{Error, Result};
use crate::game::{Board, Side};

/// The pairs of two players, from the side of the first, whichever way round they were played.
pub struct Page<'a> {
    ledger: &'a Ledger,
    pub players: [usize; 2],
    held: Option<&'a BTreeMap<u64, Held>>,
    /// Whether a match that is resumed reads the moves of the pairs that it skips.
    pub wants_games: bool,
}

impl Ledger {
    /// The pairs between two players, from the side of the first.
    pub fn page(&self, players @ [a, b]: [usize; 2]) -> Page<'_> {
        Page {
            ledger: self,
            players,
            held: self.contents.pairs.get(&[a.min(b), a.max(b)]),
            wants_games: false,
        }
    }

    /// The totals of every two players who have met.
    pub fn pairings(&self) -> Vec<Pairing> {
        self.contents
            .pairs
            .keys()
            .map(|&players| Pairing { players, tally: self.page(players).count().0 })
            .collect()
    }
}

impl Page<'_> {
    /// How many pairs it holds from the first on, up to one that is missing.
    pub fn unbroken(&self) -> u64 {
        self.held
            .into_iter()
            .flat_map(BTreeMap::keys)
            .zip(0..)
            .take_while(|&(&held, due)| held == due)
            .count() as u64
    }

    /// The totals of those, and the numbers of the ones that are no repeats.
    pub fn count(&self) -> (Tally, Vec<u64>) {
        self.count_up_to(u64::MAX, None)
    }

    /// The same, as far as a match of so many `pairs` goes.
    pub fn count_up_to(&self, pairs: u64, sprt: Option<Sprt>) -> (Tally, Vec<u64>) {
        let (mut scorer, mut numbers) = (Scorer::new(sprt), Vec::new());
        for (number, pair) in (0..pairs).map_while(|number| Some((number, self.summaries(number)?))) {
            numbers.extend(scorer.count(&pair).then_some(number));
            if matches!(scorer.tally.verdict, Some(Verdict::H0 | Verdict::H1)) {
                break;
            }
        }
        (scorer.tally, numbers)
    }

    pub(in crate::arena) fn summaries(&self, number: u64) -> Option<[Summary; 2]> {
        let held = self.held?.get(&number)?;
        Some(self.turned(held, held.games.clone()))
    }

    /// The opening of this number, if any two players of the ledger have played it.
    ///
    /// Generated openings depend on the stock weights and on the search, so a later release would deal others.
    pub(in crate::arena) fn opening(&self, number: u64) -> Option<Board> {
        let moves = self.ledger.contents.openings.lock().ok()?.get(&number)?.clone();
        Some(read_moves(&moves, self.ledger.conditions.rules, Side::First, Finish::Draw)?.board)
    }

    /// The games of a pair that it holds.
    pub fn games(&self, number: u64) -> Result<[Played; 2]> {
        let (held, journal) =
            self.held.map(|held| &held[&number]).zip(self.ledger.journal.as_ref()).expect("it is held");
        let entry = journal.lock().map_err(Error::failure)?.entry_at(held.place)?;
        let read = || {
            let Entry::Pair { games: [one, two], moves: [first, second], .. } = entry else { return None };
            let [one, two] = self.turned(held, [(first, one.finish), (second, two.finish)]);
            let read = |(moves, finish): (String, _), side| {
                read_moves(&moves, self.ledger.conditions.rules, side, finish)
            };
            Some([read(one, Side::First)?, read(two, Side::Second)?])
        };
        read().ok_or_else(|| {
            self.ledger.refusal(format!("the moves of the pair at byte {} are damaged", held.place))
        })
    }

    pub(in crate::arena) fn add(
        &self,
        number: u64,
        summaries: &[Summary; 2],
        games: &[Played; 2],
    ) -> Result<()> {
        let moves = games.each_ref().map(write_moves);
        self.ledger.contents.note_opening(number, &moves[0]);
        self.ledger.append(&[Entry::Pair { players: self.players, number, games: summaries.clone(), moves }])
    }

    fn turned<T>(&self, held: &Held, [one, two]: [T; 2]) -> [T; 2] {
        if held.first == self.players[0] { [one, two] } else { [two, one] }
    }
}
