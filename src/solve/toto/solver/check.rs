//! Questions about one move, for checking the book and for sparring partners.

use super::grid::{cell_of, square_of};
use super::proof::{Defence, Reach};
use super::{Effort, Solution, Solver, Value};
use crate::game::{Board, Cell};

impl Solver {
    /// The value of `board` and a move that keeps it, however long that takes.
    pub fn solve(&mut self, board: &Board) -> Solution {
        self.prove(board, Effort::UNLIMITED).expect("nothing limits the proof")
    }

    /// Whether `board` has the value that `claim` gives, within its distance, and its move keeps that value.
    pub fn confirms(&mut self, board: &Board, claim: Solution) -> bool {
        if !board.empty_cells().contains(claim.cell) {
            return false;
        }
        let (position, square) = (self.begin(board, Effort::UNLIMITED), square_of(claim.cell));
        let reach = |moves: u32| Reach::moves(moves.min(position.turns().into()) as u8);
        match claim.value {
            Value::Win { plies } if board.wins_at(claim.cell, board.to_move()) => plies > 0,
            Value::Win { plies } => {
                plies > 1
                    && matches!(
                        self.search.attack_at(position, square, reach(plies.div_ceil(2))),
                        Ok(Some(_))
                    )
            }
            Value::Draw => {
                matches!(self.search.attack(position, Reach::UNLIMITED), Ok(None))
                    && self.survives(position, square, Reach::UNLIMITED) == Ok(true)
            }
            Value::Loss { plies } => {
                matches!(self.search.defend(position.swapped(), reach(plies / 2)), Ok(Defence::Fails(_)))
            }
        }
    }

    /// A move that wins in at most `moves` of one's own.
    pub fn win_within(&mut self, board: &Board, moves: u8) -> Option<Cell> {
        let position = self.begin(board, Effort::UNLIMITED);
        let win = (1..=moves).find_map(|moves| self.search.attack(position, Reach::moves(moves)).ok()?)?;
        Some(cell_of(win.square))
    }

    /// Whether `effort` shows that after `cell`, which must not win, the opponent has no win in `moves`, or
    /// none at all if no number is given.
    pub fn is_safe(&mut self, board: &Board, cell: Cell, moves: Option<u8>, effort: Effort) -> bool {
        let position = self.begin(board, effort);
        self.survives(position, square_of(cell), moves.map_or(Reach::UNLIMITED, Reach::moves)) == Ok(true)
    }
}
