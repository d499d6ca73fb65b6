//! The top of a proof, where the attacker needs quiet moves: what is won, what is open, and what to do next.
//!
//! The engine's scores are backed up as in minimax. The attacker keeps to its move until that looks clearly
//! worse than another. Among the replies to it, the one that looks hardest is finished first, since that is
//! where the move would fail. A part that is won shrinks to its plan.

mod attempt;
mod goal;

use super::builder::Library;
use super::task::Task;
use crate::game::{Board, Cell};
pub use goal::Goal;

/// One turn on the way down: the number of an attempt, and that of a reply to it unless it is the pass.
pub type Branch = (usize, Option<usize>);

/// A task, with where it belongs.
pub struct Order {
    pub path: Vec<Branch>,
    pub board: Board,
    pub task: Task,
}

/// What is handed down the tree on the way to a task.
#[derive(Clone)]
pub struct Descent<'a> {
    library: &'a Library,
    path: Vec<Branch>,
    board: Board,
}

impl<'a> Descent<'a> {
    /// At the top.
    pub fn new(library: &'a Library, board: &Board) -> Descent<'a> {
        Descent { library, path: Vec::new(), board: board.clone() }
    }

    /// One move further down. A `ply` of none is a pass.
    fn on(&self, ply: Option<Cell>, branch: Option<Branch>) -> Self {
        let (mut board, path) = (self.board.clone(), self.path.iter().copied().chain(branch).collect());
        match ply {
            Some(cell) => board.play(cell).expect("the tree holds legal moves"),
            None => board.pass(),
        }
        Descent { library: self.library, path, board }
    }

    /// After an attempt's move, if it has one.
    fn after(&self, attack: Option<Cell>) -> Self {
        attack.map_or_else(|| self.clone(), |cell| self.on(Some(cell), None))
    }

    fn order(&self, task: Task) -> Order {
        Order { path: self.path.clone(), board: self.board.clone(), task }
    }
}
