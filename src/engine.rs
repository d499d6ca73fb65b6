//! The library's engine. The player and the search trust their callers, so this checks what a user gives them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::clock::Instant;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Rules};
use crate::model::{Score, Weights};
use crate::player::{Player, Style, TABLE_BYTES};
use crate::search::{Clock, Limits, Report};
use crate::simd::Simd;

const MOST_MEGABYTES: usize = 2047;
const MOST_THREADS: usize = 1024;
/// A longer limit is as good as none, and sums of it could overflow.
const LONGEST_TIME: Duration = Duration::from_secs(1 << 32);

/// Chooses moves under one set of rules, as `rowsmith-bot` does.
///
/// It keeps its tables from one search to the next, so use one engine for a whole game.
///
/// ```
/// use rowsmith::{Board, Engine, Limits, Rules, Weights};
///
/// let rules = Rules::freestyle(15)?;
/// let mut engine = Engine::new(rules, &Weights::embedded(rules)?)?;
///
/// // The first player has an open three, and is to move.
/// let board = Board::parse(rules, "h8 a1 i8 c1 j8 e1")?;
/// let report = engine.search(&board, &Limits::nodes(10_000))?;
/// assert_eq!(report.score.to_string(), "win in 3");
/// assert!(["g8", "k8"].contains(&report.best.to_string().as_str()));
/// # Ok::<(), rowsmith::Error>(())
/// ```
pub struct Engine {
    player: Player,
}

impl Engine {
    /// An engine on one thread, with 16 MB of tables. The `weights` must be for the row that wins under `rules`.
    pub fn new(rules: Rules, weights: &Weights) -> Result<Engine> {
        Engine::with_memory(rules, weights, TABLE_BYTES >> 20)
    }

    /// The same with tables of 1 to 2,047 `megabytes`. A second of search fills about 16.
    pub fn with_memory(rules: Rules, weights: &Weights, megabytes: usize) -> Result<Engine> {
        Simd::chosen()?;
        weights.check_fits(rules).map_err(Error::input)?;
        check_count("megabytes", megabytes, MOST_MEGABYTES)?;
        Ok(Engine { player: Player::new(rules, Arc::new(weights.clone()), megabytes << 20, Style::Contest) })
    }

    /// Searches on 1 to 1,024 threads from now on. Under a node limit it keeps to one, so that the result repeats.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        check_count("threads", threads, MOST_THREADS).map(|()| self.player.engine.set_threads(threads))
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.player.engine.new_game();
    }

    /// The move to play. Time counts from this call, so the same `limits` serve every move.
    ///
    /// A move that is forced or is the first of a game is not searched, so its score says little.
    /// In Toto, a time limit brings in the book and the exact solver.
    ///
    /// # Errors
    ///
    /// The game is over or has other rules, or `limits` set no limit. The same holds for the methods below.
    pub fn search(&mut self, board: &Board, limits: &Limits) -> Result<Report> {
        self.check(board)?;
        Ok(self.player.choose(board, &from_now(limits)?).report)
    }

    /// The `count` best moves with their scores and lines, the best first. There may be fewer moves than that.
    ///
    /// Even a forced move is searched, and the line of a proof goes on to the winning row. In Toto the
    /// exact solver takes up to ten seconds, unless `limits` give a time.
    pub fn best_lines(&mut self, board: &Board, count: usize, limits: &Limits) -> Result<Vec<Report>> {
        self.check(board)?;
        let (count, limits) = (count.min(board.empty_cells().len()), from_now(limits)?);
        let lines = if count > 0 { self.player.best_lines(board, count, &limits) } else { Vec::new() };
        Ok(lines.into_iter().map(|choice| choice.report).collect())
    }

    /// The evaluation for the side to move, with no search. It is learned from quiet positions, so it may miss a four.
    pub fn evaluate(&mut self, board: &Board) -> Result<Score> {
        self.check(board).map(|()| self.player.engine.evaluate(board))
    }

    /// The legal moves in the order of the policy, its favourite first, with no search.
    pub fn ranked_moves(&mut self, board: &Board) -> Result<Vec<Cell>> {
        self.check(board).map(|()| self.player.engine.ranked_moves(board))
    }

    fn check(&self, board: &Board) -> Result<()> {
        let (own, given) = (self.player.engine.rules(), board.rules());
        if own != given {
            return Err(Error::input(format!("this engine plays {own}, but the board is for {given}")));
        }
        board.outcome().map_or(Ok(()), |_| Err(Error::input("the game is over")))
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("rules", &self.player.engine.rules()).finish_non_exhaustive()
    }
}

fn check_count(name: &str, count: usize, most: usize) -> Result<()> {
    if (1..=most).contains(&count) {
        Ok(())
    } else {
        Err(Error::input(format!("{name} must be from 1 to {most}, not {count}")))
    }
}

/// `limits` with their clock started now.
fn from_now(limits: &Limits) -> Result<Limits> {
    if let Limits { nodes: None, depth: None, clock: None, stop: None } = limits {
        return Err(Error::input("a search needs a limit: nodes, depth, time or a stop"));
    }
    let time = limits.clock.map(|clock| clock.span().1.min(LONGEST_TIME));
    Ok(Limits { clock: time.map(|time| Clock::new(Instant::now(), time, time)), ..limits.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_limit_starts_anew_with_each_search() {
        let (limits, second) = (Limits::time(Duration::from_secs(1)), Duration::from_secs(1));
        let made = limits.clock.unwrap().span().0;
        while made.elapsed().is_zero() {}
        let (start, time) = from_now(&limits).unwrap().clock.unwrap().span();
        assert!(start > made && time == second);
    }
}
