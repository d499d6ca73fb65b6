//! Toto by proof: the solver, the book of slow openings, and the games that check both.

#[cfg(feature = "workshop")]
pub mod audit;
pub mod book;
mod solver;
#[cfg(feature = "workshop")]
mod sparring;
#[cfg(test)]
mod tests;

use crate::clock::Instant;
use crate::game::{Board, Cell};
use solver::{Effort, Solver};
pub use solver::{Solution, Unsolved, Value};

/// The nodes spent on choosing among moves that all draw.
const TRAP_NODES: u64 = 400_000;
/// The nodes spent on the length of a won or lost game. They cost less than those of a draw.
const DISTANCE_NODES: u64 = 2_000_000;

/// A move that is proved to keep a position's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub solution: Solution,
    /// Whether the value is from the book. The move may still be another, proved just now to be as good.
    pub from_book: bool,
}

/// The best move that can be proved by `deadline`. Of equal moves it takes the first in `ranked`.
pub fn decide(board: &Board, ranked: &[Cell], deadline: Instant) -> Result<Decision, Unsolved> {
    let effort = |nodes| Effort { nodes, deadline: Some(deadline) };
    let mut solver = Solver::new(board.rules());
    solver.prefer(ranked);
    let known = book::look_up(&book::embedded(), board);
    let proved = known.map_or_else(|| solver.prove(board, effort(u64::MAX)), Ok)?;
    let nodes = if proved.value == Value::Draw { TRAP_NODES } else { DISTANCE_NODES };
    Ok(Decision { solution: solver.refine(board, proved, effort(nodes)), from_book: known.is_some() })
}
