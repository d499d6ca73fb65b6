//! Choosing a Toto move: from the book, by proof, or else by the learned evaluation.

pub mod book;
#[cfg(test)]
mod tests;

use super::choice::{Choice, Source};
use crate::game::Board;
use crate::model::Score;
use crate::search::solver::{Effort, Solver, Unsolved, Value};
use crate::search::{Clock, Engine, Limits};

/// The nodes spent on choosing among moves that all draw.
const TRAP_NODES: u64 = 400_000;
/// The nodes spent on the length of a won or lost game. They cost less than those of a draw.
const DISTANCE_NODES: u64 = 2_000_000;
/// The share of the time that the solver may take. The evaluation gets the rest.
const SOLVER_SHARE: f64 = 0.97;
/// The moves shown of a drawn game, each of which takes a proof.
const DRAWN_LINE: u32 = 6;

pub(super) fn choose(engine: &mut Engine, board: &Board, clock: Clock) -> Choice {
    let (start, time) = clock.span();
    let deadline = Some(start + time.mul_f64(SOLVER_SHARE));
    let mut solver = Solver::new(board.rules());
    solver.prefer(&engine.ranked_moves(board));
    let (source, solved) = match book::look_up(&book::embedded(), board) {
        Some(solution) => (Source::Book, Ok(solution)),
        None => (Source::Solver, solver.prove(board, Effort { nodes: u64::MAX, deadline })),
    };
    match solved {
        Ok(solution) => {
            let nodes = if solution.value == Value::Draw { TRAP_NODES } else { DISTANCE_NODES };
            let best = solver.refine(board, solution, Effort { nodes, deadline });
            let score = match best.value {
                Value::Win { plies } => Score::win_in(plies),
                Value::Draw => Score::ZERO,
                Value::Loss { plies } => Score::loss_in(plies),
            };
            Choice::unsearched(best.cell, score, source)
        }
        Err(Unsolved { candidates }) => {
            let clock = Some(Clock::new(start, time, time));
            engine.search_among(board, &candidates, &Limits { clock, ..Limits::default() }).into()
        }
    }
}

/// A proved move comes with perfect play by both sides, for as long as there is time to prove it.
pub(super) fn choose_with_line(engine: &mut Engine, board: &Board, clock: Clock) -> Choice {
    let (mut choice, mut board) = (choose(engine, board, clock), board.clone());
    let (mut latest, (start, time)) = (choice.clone(), clock.span());
    let replies = std::iter::from_fn(|| {
        let goes_on = board.play(latest.report.best).is_ok() && board.outcome().is_none();
        (goes_on && latest.source != Source::Search && start.elapsed() < time).then_some(())?;
        latest = choose(engine, &board, clock);
        (latest.source != Source::Search).then_some(latest.report.best)
    });
    let plies = choice.report.score.plies_to_end().unwrap_or(DRAWN_LINE);
    choice.report.line.extend(replies.take(plies as usize - 1));
    choice
}
