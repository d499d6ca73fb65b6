//! A match: colour-swapped pairs, played on all threads and counted in order.

use std::sync::atomic::{AtomicU64, Ordering};

use super::entrant::Entrant;
use super::ledger::Page;
use super::openings::Openings;
use super::referee::{Played, Until};
use super::stats::Sprt;
use super::tally::{Ending, Scorer, Summary, Tally};
use crate::error::{Error, Result};
use crate::game::{Cell, Rules, Symmetry};
use crate::ordered;
use crate::stop::Stop;

/// A pair on its way to being counted.
struct Pair {
    summaries: [Summary; 2],
    /// Absent if it comes from a ledger, and nobody wants its moves.
    games: Option<[Played; 2]>,
    was_held: bool,
}

/// What to play.
pub struct Match<'a> {
    pub rules: Rules,
    pub players: [&'a Entrant; 2],
    /// The most pairs to play.
    pub pairs: u64,
    /// Ignored if a player cannot be given an opening.
    pub openings: &'a Openings,
    /// The stones at which a game with no winner is drawn.
    pub draw_after: Option<usize>,
    /// Games with a program are always played to the end.
    pub until: Until,
    pub sprt: Option<Sprt>,
}

impl Match<'_> {
    /// Plays on rayon's pool. `progress` sees the totals after each pair, and its games unless it is a repeat.
    ///
    /// Pairs are counted in the order of their numbers: quick games would otherwise come first and bias
    /// the test, and the result would depend on the threads. A stop is no error: it gives the totals so
    /// far, with [`Ending::Interrupted`].
    ///
    /// The pairs that `page` holds are taken from there, and each other one is added to it as it finishes.
    pub fn play(
        &self,
        page: Option<&Page>,
        stop: &Stop,
        mut progress: impl FnMut(&Tally, Option<&[Played; 2]>) -> Result<()> + Send,
    ) -> Result<Tally> {
        let (mut scorer, halt, kept) = (Scorer::new(self.sprt), &Stop::default(), &AtomicU64::new(0));
        let until =
            if self.players.iter().all(|player| player.is_weights()) { self.until } else { Until::End };
        let held = |number| {
            let (page, summaries) = page.and_then(|page| Some((page, page.summaries(number)?)))?;
            let games = page.wants_games.then(|| page.games(number)).transpose();
            Some(games.map(|games| Pair { summaries, games, was_held: true }))
        };
        let worker = || {
            let mut seats = self.players.map(|player| player.seat(self.rules, stop));
            let mut deal = self.openings().dealer(self.rules);
            move |number| {
                held(number).unwrap_or_else(|| {
                    let known = page.filter(|_| self.takes_openings()).and_then(|page| page.opening(number));
                    let start = known.unwrap_or_else(|| deal(number)).with_stone_limit(self.draw_after);
                    let games = Played::pair(&mut seats, &start, until, halt)?;
                    let summaries = games.each_ref().map(|game| self.summary(game));
                    if let Some(page) = page {
                        page.add(number, &summaries, &games)?;
                        kept.fetch_add(1, Ordering::Relaxed);
                    }
                    Ok(Pair { summaries, games: Some(games), was_held: false })
                })
            }
        };
        let mut count = |pair: Pair| {
            let is_new = scorer.count(&pair.summaries);
            scorer.tally.played += u64::from(!pair.was_held);
            if scorer.tally.ending != Ending::Complete {
                halt.request();
            }
            progress(&scorer.tally, pair.games.as_ref().filter(|_| is_new))
        };
        // No player takes a seat for a match that the ledger settles.
        let mut first = 0;
        for pair in (0..self.most_pairs()).take_while(|_| !halt.is_requested()).map_while(held) {
            count(pair?)?;
            first += 1;
        }
        match ordered::run(first..self.most_pairs(), halt, worker, count, || ()) {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(cause) => return Err(cause),
        }

        let mut tally = scorer.tally;
        if tally.ending == Ending::Complete && tally.seen() < self.most_pairs() {
            // Pairs that finished out of turn are not in the totals yet, but will not be played again.
            (tally.ending, tally.played) =
                (Ending::Interrupted, tally.played.max(kept.load(Ordering::Relaxed)));
        } else if tally.ending == Ending::Complete && tally.seen() < self.pairs {
            tally.ending = Ending::OutOfOpenings;
        }
        Ok(tally)
    }

    /// The most pairs that the openings allow.
    pub fn most_pairs(&self) -> u64 {
        self.openings().count().map_or(self.pairs, |count| count.min(self.pairs))
    }

    fn openings(&self) -> &Openings {
        if self.takes_openings() { self.openings } else { &Openings::Empty }
    }

    fn takes_openings(&self) -> bool {
        self.players.iter().all(|player| player.takes_openings())
    }

    /// Its fingerprint is the same for a mirrored game.
    fn summary(&self, game: &Played) -> Summary {
        // Deterministic players are left with only their tie-breaks to differ on a mirrored opening.
        let opening_decides = self.players.iter().all(|player| player.is_deterministic());
        let opening = game.opening();
        let image = |symmetry: Symmetry| {
            let mut moves: Vec<(usize, Cell)> = (game.board.moves().iter().enumerate())
                .take(if opening_decides { opening } else { usize::MAX })
                .map(|(ply, &cell)| {
                    (if ply < opening { ply % 2 } else { ply }, symmetry.apply(cell, self.rules.size()))
                })
                .collect();
            moves[..opening].sort_unstable();
            moves
        };
        // FNV-1a. Ledgers keep the result, so it must not change with the compiler.
        let numbers = self
            .rules
            .size()
            .symmetries()
            .map(image)
            .min()
            .into_iter()
            .flatten()
            .flat_map(|(ply, cell)| [ply, cell.x(), cell.y()]);
        let fingerprint = numbers
            .fold(0xcbf2_9ce4_8422_2325, |hash, number| (hash ^ number as u64).wrapping_mul(0x100_0000_01b3));
        Summary { fingerprint, finish: game.finish.clone(), usage: game.usage() }
    }
}
