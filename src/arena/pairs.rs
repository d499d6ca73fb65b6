//! A match: colour-swapped pairs, played on all threads and counted in order.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::entrant::Entrant;
use super::openings::Openings;
use super::referee::Played;
use super::stats::{Sprt, Verdict};
use super::tally::{Ending, Tally};
use crate::error::{Error, Result};
use crate::game::{Cell, Rules, Side, Symmetry};
use crate::ordered;
use crate::stop::Stop;

/// After this many repeats in a row, the players and openings have nothing more to show.
const MAX_REPEATS_IN_A_ROW: u64 = 20;

/// What to play.
pub struct Match<'a> {
    pub rules: Rules,
    pub players: [&'a Entrant; 2],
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
        mut progress: impl FnMut(&Tally, Option<&[Played; 2]>) -> Result<()> + Send,
    ) -> Result<Tally> {
        let mut tally = Tally { verdict: self.sprt.map(|_| Verdict::Undecided), ..Tally::default() };
        let (halt, mut seen, mut repeats_in_a_row) = (&Stop::default(), HashSet::new(), 0);
        let worker = || {
            let mut seats = self.players.map(|player| player.seat(self.rules, stop));
            let mut deal = self.openings().dealer(self.rules);
            move |number| {
                let start = deal(number);
                let mut play = |side| Played::play(&mut seats, &start, side, halt);
                Ok([play(Side::First)?, play(Side::Second)?])
            }
        };
        let count = |pair: [Played; 2]| {
            let is_new = seen.insert(self.fingerprint(&pair));
            if is_new {
                repeats_in_a_row = 0;
                tally.add(&pair);
                tally.verdict = self.sprt.map(|sprt| sprt.verdict(tally.pairs));
            } else {
                repeats_in_a_row += 1;
                tally.repeats += 1;
            }
            if matches!(tally.verdict, Some(Verdict::H0 | Verdict::H1)) {
                tally.ending = Ending::Verdict;
            } else if repeats_in_a_row == MAX_REPEATS_IN_A_ROW {
                tally.ending = Ending::OnlyRepeats;
            }
            if tally.ending != Ending::Complete {
                halt.request();
            }
            progress(&tally, is_new.then_some(&pair))
        };
        match ordered::run(0..self.most_pairs(), halt, worker, count, || ()) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(cause) => return Err(cause),
        }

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
