//! Choosing a Toto move: from the book, by proof, or else by the learned evaluation.

use std::sync::Arc;
use std::time::Instant;

use super::book;
use crate::game::{Board, Cell};
use crate::model::Weights;
use crate::search::solver::{Effort, Solver, Unsolved, Value};
use crate::search::{Engine, Limits};

/// The nodes spent on choosing among moves that all draw.
const TRAP_NODES: u64 = 400_000;
/// The nodes spent on the length of a won or lost game. They cost less than those of a draw.
const DISTANCE_NODES: u64 = 2_000_000;
/// The share of the time that the solver may take. The evaluation gets the rest.
const SOLVER_SHARE: f64 = 0.97;
const ENGINE_TABLE_BYTES: usize = 1 << 16;

/// How a move was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The solver proved it just now.
    Proved,
    /// The value is from the book. A move other than the book's was proved just now to be as good.
    Book,
    /// No proof finished in time, so the learned evaluation chose.
    Evaluation,
}

/// A move, and what is known about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub cell: Cell,
    pub source: Source,
    /// For the side to move; `None` if the source is the evaluation.
    pub value: Option<Value>,
}

/// The move to play on an unfinished Toto board, found by `deadline`. The weights must fit its rules.
pub fn choose(board: &Board, weights: Arc<Weights>, deadline: Instant) -> Choice {
    let start = Instant::now();
    let solver_deadline = Some(start + deadline.saturating_duration_since(start).mul_f64(SOLVER_SHARE));
    let mut engine = Engine::new(board.rules(), weights, ENGINE_TABLE_BYTES);
    let mut solver = Solver::new(board.rules());
    solver.prefer(&engine.ranked_moves(board));
    let (source, solved) = match book::look_up(&book::embedded(), board) {
        Some(solution) => (Source::Book, Ok(solution)),
        None => (Source::Proved, solver.prove(board, Effort { nodes: u64::MAX, deadline: solver_deadline })),
    };
    match solved {
        Ok(solution) => {
            let nodes = if solution.value == Value::Draw { TRAP_NODES } else { DISTANCE_NODES };
            let best = solver.refine(board, solution, Effort { nodes, deadline: solver_deadline });
            Choice { cell: best.cell, source, value: Some(best.value) }
        }
        Err(Unsolved { candidates }) => {
            let limits = Limits::time(deadline.saturating_duration_since(Instant::now()));
            let cell = engine.search_among(board, &candidates, &limits).best;
            Choice { cell, source: Source::Evaluation, value: None }
        }
    }
}
