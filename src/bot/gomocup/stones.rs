//! The position between commands.

use super::command::{Answer, Owner, Point, written};
use crate::game::{Board, Cell, Rules, Side, Size};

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
        let of = |owner| self.stones.iter().filter(move |stone| stone.1 == owner).map(|stone| stone.0);
        let (own, other): (Vec<_>, Vec<_>) = (of(Owner::Bot).collect(), of(Owner::Opponent).collect());
        let board = if own.len() < other.len() {
            Board::from_stones(rules, [&other, &own], Side::Second)
        } else {
            Board::from_stones(rules, [&own, &other], Side::First)
        };
        let board = board.map_err(|why| why.to_string())?;
        if board.outcome().is_some() { Err("the game is over".to_owned()) } else { Ok(board) }
    }
}
