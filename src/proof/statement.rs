//! What a proof sets out to show.

use crate::game::{Board, Cell, Side};

/// That the `attacker` makes a winning row from `start`, whatever the defender does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    start: Board,
    attacker: Side,
}

impl Statement {
    /// It keeps the stones of `start`, but not their order.
    pub fn new(start: &Board, attacker: Side) -> Statement {
        let [first, second] = stones(start);
        let start = Board::from_stones(start.rules(), [&first, &second], start.to_move());
        Statement { start: start.expect("the stones fit the board"), attacker }
    }

    /// The position that the statement is about.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The side that wins.
    pub fn attacker(&self) -> Side {
        self.attacker
    }
}

/// Each side's stones, in reading order.
pub(super) fn stones(board: &Board) -> [Vec<Cell>; 2] {
    Side::BOTH.map(|side| board.stones(side).iter().collect())
}
