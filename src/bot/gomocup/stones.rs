//! The position between commands.

use super::command::{Answer, Owner, Point, written};
use crate::game::{Board, Cell, CellSet, RowKind, Rules, Side, Size};

/// The stones as the manager sees them. The rule may still change, so this is not yet a [`Board`].
#[derive(Clone)]
pub struct Stones {
    pub size: Size,
    pub stones: Vec<(Cell, Owner)>,
}

impl Stones {
    pub fn empty(size: Size) -> Stones {
        Stones { size, stones: Vec::new() }
    }

    pub fn cell(&self, [x, y]: Point) -> Answer<Cell> {
        self.size.cell(x, y).ok_or_else(|| format!("{x},{y} is off the board"))
    }

    pub fn with(mut self, point: Point, owner: Owner) -> Answer<Stones> {
        let cell = self.cell(point)?;
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is taken", written(cell)));
        }
        self.stones.push((cell, owner));
        Ok(self)
    }

    /// The position with the bot to move.
    pub fn board(&self, rules: Rules) -> Answer<Board> {
        let board = self.with_turn(rules, Owner::Bot)?;
        if board.outcome().is_some() { Err("the game is over".to_owned()) } else { Ok(board) }
    }

    /// The cells forbidden to whoever did not place the latest stone.
    pub fn forbidden(&self, rules: Rules) -> Answer<CellSet> {
        let has_moved = self.stones.last().is_some_and(|&(_, owner)| owner == Owner::Bot);
        let board = self.with_turn(rules, if has_moved { Owner::Opponent } else { Owner::Bot })?;
        Ok(board.empty_cells() - board.allowed_cells())
    }

    /// The protocol has no colours. In renju the first stone is black's; elsewhere stones come in any order.
    fn with_turn(&self, rules: Rules, mover: Owner) -> Answer<Board> {
        let (own, other): (Vec<_>, Vec<_>) =
            self.stones.iter().copied().partition(|&(_, owner)| owner == mover);
        let [own, other] =
            [own, other].map(|stones| stones.iter().map(|&(cell, _)| cell).collect::<Vec<_>>());
        let is_white = match self.stones.first() {
            Some(&(_, black)) if rules.row().kind == RowKind::Renju => black != mover,
            _ => own.len() < other.len(),
        };
        let board = if is_white {
            Board::from_stones(rules, [&other, &own], Side::Second)
        } else {
            Board::from_stones(rules, [&own, &other], Side::First)
        };
        board.map_err(|why| why.to_string())
    }
}
