//! Connect Five, played for the duel: fives first, and then the fours that break a tie.
//!
//! The engine knows only fives. Its verdict picks the tactic, and it checks what the tactic proposes.

mod harvest;
mod lost;
mod masks;
mod points;
mod probe;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trial;
mod won;

use super::Choice;
use super::budget::Budget;
use crate::game::Board;
use crate::search::{Report, Searcher};
use masks::LineMasks;

/// The move that wins on fours what cannot be won on fives, with the engine's score for the position.
pub fn choose(engine: &mut Searcher, board: &Board, mut budget: Budget) -> Report {
    let (masks, budget) = (LineMasks::new(board), &mut budget);
    let for_points = points::is_cramped(&masks);
    let report = if for_points { budget.search_part(engine, board, 3) } else { budget.search(engine, board) };
    let best = match report.score {
        score if score.is_win() => won::choose(engine, board, report.best, budget),
        score if score.is_loss() => lost::choose(board, &report),
        _ if for_points && masks.fives(!board.to_move()).is_empty() => {
            points::choose(engine, board, &report, budget)
        }
        _ => report.best,
    };
    let line = if best == report.best { report.line } else { vec![best] };
    Report { best, line, nodes: budget.nodes_used, ..report }
}

/// The same when a proof wins by the move in `proved`. The search must prove any other move for itself.
pub fn choose_proved(engine: &mut Searcher, board: &Board, proved: Choice, mut budget: Budget) -> Choice {
    let best = won::choose(engine, board, proved.report.best, &mut budget);
    Choice { report: Report { best, line: vec![best], nodes: budget.nodes_used, ..proved.report }, ..proved }
}
