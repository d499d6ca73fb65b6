//! A match: colour-swapped pairs, played on all threads and counted in order.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::openings::Openings;
use super::player::Player;
use super::referee::Played;
use super::stats::{Sprt, Verdict};
use super::tally::{Ending, Tally};
use crate::error::{Error, Result};
use crate::game::{Cell, Rules, Side, Symmetry};
use crate::stop::Stop;

/// After this many repeats in a row, the players and openings have nothing more to show.
const MAX_REPEATS_IN_A_ROW: u64 = 20;

/// What to play.
pub struct Match<'a> {
    pub rules: Rules,
    pub players: [&'a Player; 2],
    /// The most pairs to play.
    pub pairs: u64,
    /// Ignored if a player cannot be given an opening.
    pub openings: &'a Openings,
    pub sprt: Option<Sprt>,
}

impl Match<'_> {
    /// Plays on rayon's pool. `progress` sees the totals after each pair, and its games unless it is a repeat.
    ///
    /// Pairs are counted in the order of their numbers: quick games would otherwise come first and bias
    /// the test, and the result would depend on the threads. A stop is no error: it gives the totals so
    /// far, with [`Ending::Interrupted`].
    pub fn play(
        &self,
        stop: &Stop,
        progress: impl FnMut(&Tally, Option<&[Played; 2]>) -> Result<()> + Send,
    ) -> Result<Tally> {
        let tally = Tally { verdict: self.sprt.map(|_| Verdict::Undecided), ..Tally::default() };
        let (early, seen) = Default::default();
        let desk = Mutex::new(Desk { setup: self, progress, tally, early, seen, repeats_in_a_row: 0 });
        let (next, halt) = (AtomicU64::new(0), Stop::default());
        let submit = |number, pair| desk.lock().map_err(Error::failure)?.submit(number, pair, &halt);
        let ends =
            rayon::broadcast(|_| self.work(&next, stop, &halt, submit).inspect_err(|_| halt.request()));
        ends.into_iter().filter(|end| *end != Err(Error::Interrupted)).collect::<Result<()>>()?;

        let mut tally = desk.into_inner().map_err(Error::failure)?.tally;
        let played = tally.pairs.total() + tally.repeats;
        if tally.ending == Ending::Complete && played < self.pairs {
            tally.ending =
                if played < self.most_pairs() { Ending::Interrupted } else { Ending::OutOfOpenings };
        }
        Ok(tally)
    }

    /// The most pairs that the openings allow.
    pub fn most_pairs(&self) -> u64 {
        self.openings().count().map_or(self.pairs, |count| count.min(self.pairs))
    }

    fn openings(&self) -> &Openings {
        if self.players.iter().all(|player| player.takes_openings()) {
            self.openings
        } else {
            &Openings::Empty
        }
    }

    /// One thread's share: takes the next pair until there is none.
    fn work(
        &self,
        next: &AtomicU64,
        stop: &Stop,
        halt: &Stop,
        submit: impl Fn(u64, [Played; 2]) -> Result<()>,
    ) -> Result<()> {
        let (mut seats, mut deal) = (None, self.openings().dealer(self.rules));
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= self.most_pairs() {
                return Ok(());
            }
            let seats = seats.get_or_insert_with(|| self.players.map(|player| player.seat(self.rules, stop)));
            let start = deal(number);
            let mut play = |side| Played::play(seats, &start, side, halt);
            submit(number, [play(Side::First)?, play(Side::Second)?])?;
        }
    }

    /// A number that two pairs share if one is no news after the other, mirrored or not.
    fn fingerprint(&self, pair: &[Played; 2]) -> u64 {
        // Deterministic players are left with only their tie-breaks to differ on a mirrored opening.
        let opening_decides = self.players.iter().all(|player| player.is_deterministic());
        let image = |game: &Played, symmetry: Symmetry| {
            let mut moves: Vec<(usize, Cell)> = (game.board.moves().iter().enumerate())
                .take(if opening_decides { game.opening } else { usize::MAX })
                .map(|(ply, &cell)| {
                    (if ply < game.opening { ply % 2 } else { ply }, symmetry.apply(cell, self.rules.size()))
                })
                .collect();
            moves[..game.opening].sort_unstable();
            moves
        };
        let games = pair.each_ref().map(|game| Symmetry::all().map(|symmetry| image(game, symmetry)).min());
        BuildHasherDefault::<DefaultHasher>::default().hash_one(games)
    }
}

/// Where the threads hand in their pairs.
struct Desk<'a, F> {
    setup: &'a Match<'a>,
    progress: F,
    tally: Tally,
    /// Pairs that wait for one with a lower number.
    early: BTreeMap<u64, [Played; 2]>,
    seen: HashSet<u64>,
    repeats_in_a_row: u64,
}

impl<F: FnMut(&Tally, Option<&[Played; 2]>) -> Result<()>> Desk<'_, F> {
    fn submit(&mut self, number: u64, pair: [Played; 2], halt: &Stop) -> Result<()> {
        self.early.insert(number, pair);
        while self.tally.ending == Ending::Complete {
            let Some(pair) = self.early.remove(&(self.tally.pairs.total() + self.tally.repeats)) else {
                return Ok(());
            };
            let is_new = self.seen.insert(self.setup.fingerprint(&pair));
            if is_new {
                self.count(&pair)
            } else {
                self.count_repeat()
            }
            (self.progress)(&self.tally, is_new.then_some(&pair))?;
        }
        halt.request();
        Ok(())
    }

    fn count(&mut self, pair: &[Played; 2]) {
        self.repeats_in_a_row = 0;
        self.tally.add(pair);
        self.tally.verdict = self.setup.sprt.map(|sprt| sprt.verdict(self.tally.pairs));
        if matches!(self.tally.verdict, Some(Verdict::H0 | Verdict::H1)) {
            self.tally.ending = Ending::Verdict;
        }
    }

    fn count_repeat(&mut self) {
        self.repeats_in_a_row += 1;
        self.tally.repeats += 1;
        if self.repeats_in_a_row == MAX_REPEATS_IN_A_ROW {
            self.tally.ending = Ending::OnlyRepeats;
        }
    }
}
