//! Connect Five, played for the duel: fives first, and then the fours that break a tie.
//!
//! The engine knows only fives. Its verdict picks the tactic, and it checks what the tactic proposes.

mod harvest;
mod lost;
mod points;
mod tally;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trial;
mod won;

use std::sync::Arc;

use super::budget::Budget;
use crate::game::{Board, Cell, Family, Rules};
use crate::model::{Score, Weights};
use crate::search::Engine;
use tally::Tally;

const TABLE_BYTES: usize = 16 << 20;

/// A player that wins on fours what it cannot win on fives.
pub struct Duellist {
    engine: Engine,
    /// Whether it plays for fours as well. At first it does, under the rules that count them.
    pub counts_fours: bool,
}

impl Duellist {
    /// A player of `rules`, which `weights` must fit.
    pub fn new(rules: Rules, weights: Arc<Weights>) -> Duellist {
        let counts_fours = rules.family() == Family::Connect5;
        Duellist { engine: Engine::new(rules, weights, TABLE_BYTES), counts_fours }
    }

    /// See [`Engine::set_threads`].
    pub fn set_threads(&mut self, threads: usize) {
        self.engine.set_threads(threads);
    }

    /// Its move on an unfinished board. All its searches together keep within `limits`.
    pub fn choose(&mut self, board: &Board, limits: impl Into<Budget>) -> Cell {
        if board.moves().is_empty() {
            board.rules().centre()
        } else {
            self.decide(board, &mut limits.into()).0
        }
    }

    /// The move, and the engine's score for the position.
    fn decide(&mut self, board: &Board, budget: &mut Budget) -> (Cell, Score) {
        let (engine, tally) = (&mut self.engine, Tally::new(board));
        let for_points = self.counts_fours && points::is_cramped(&tally);
        let report =
            if for_points { budget.search_part(engine, board, 3) } else { budget.search(engine, board) };
        let cell = match report.score {
            _ if !self.counts_fours => report.best,
            score if score.is_win() => won::choose(engine, board, report.best, budget),
            score if score.is_loss() => lost::choose(board, &report),
            _ if for_points && tally.fives(!board.to_move()).is_empty() => {
                points::choose(engine, board, &report, budget)
            }
            _ => report.best,
        };
        (cell, report.score)
    }
}

/// The score of playing `cell`, which makes no five, found with one of `parts` parts of the budget.
///
/// Forced replies are played out first, because the engine answers those without looking further.
fn score_after(engine: &mut Engine, board: &Board, cell: Cell, budget: &mut Budget, parts: u32) -> Score {
    let mut next = board.clone();
    next.play(cell).expect("tactics propose empty cells");
    if next.outcome().is_some() {
        return Score::ZERO;
    }
    let (tally, opponent) = (Tally::new(&next), next.to_move());
    if !tally.fives(opponent).is_empty() {
        return Score::loss_in(2);
    }
    match tally.fives(!opponent).iter().collect::<Vec<_>>()[..] {
        [] => -budget.search_part(engine, &next, parts).score,
        [block] => -score_after(engine, &next, block, budget, parts),
        _ => Score::win_in(3),
    }
}
