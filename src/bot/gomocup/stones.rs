//! The position between commands.

use super::syntax::{Answer, Owner, Point, written};
use crate::game::{Board, Cell, CellSet, Rules, Side, Size};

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

    pub fn cells(&self, points: &[Point]) -> Answer<CellSet> {
        points.iter().map(|&point| self.cell(point)).collect()
    }

    pub fn taken_cells(&self) -> CellSet {
        self.stones.iter().map(|&(cell, _)| cell).collect()
    }

    pub fn empty_cells(&self) -> CellSet {
        self.size.cells() - self.taken_cells()
    }

    /// The position that a manager has `listed`. Unless that is in the order of play, the bot is to move.
    pub fn listed(size: Size, listed: impl IntoIterator<Item = (Point, Owner)>) -> Answer<Stones> {
        let add = |position: Stones, (point, owner)| position.with(point, owner);
        let mut position = listed.into_iter().try_fold(Stones::empty(size), add)?;
        if position.stones.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            position.stones.sort_by_key(|&(_, owner)| owner == Owner::Opponent);
        }
        Ok(position)
    }

    /// The same position after the two have changed colours.
    pub fn swapped(mut self) -> Stones {
        self.stones.iter_mut().for_each(|(_, owner)| *owner = owner.other());
        self
    }

    pub fn with(mut self, point: Point, owner: Owner) -> Answer<Stones> {
        let cell = self.cell(point)?;
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is taken", written(cell)));
        }
        self.stones.push((cell, owner));
        Ok(self)
    }

    /// The position with the bot to move. A `stone_limit` that the game has gone past was not the manager's.
    pub fn board(&self, rules: Rules, stone_limit: Option<usize>) -> Answer<Board> {
        let stone_limit = stone_limit.filter(|&limit| self.stones.len() < limit);
        let board = self.with_turn(rules, Owner::Bot)?.with_stone_limit(stone_limit);
        if board.outcome().is_some() { Err("the game is over".to_owned()) } else { Ok(board) }
    }

    /// The cells forbidden to whoever did not place the latest stone.
    pub fn forbidden(&self, rules: Rules) -> Answer<CellSet> {
        let board =
            self.with_turn(rules, self.stones.last().map_or(Owner::Bot, |&(_, owner)| owner.other()))?;
        Ok(board.empty_cells() - board.allowed_cells())
    }

    /// The protocol has no colours, and the stones may come in any order. So the mover is White if it has fewer.
    fn with_turn(&self, rules: Rules, mover: Owner) -> Answer<Board> {
        let (own, other): (Vec<_>, Vec<_>) =
            self.stones.iter().copied().partition(|&(_, owner)| owner == mover);
        let [own, other] =
            [own, other].map(|stones| stones.iter().map(|&(cell, _)| cell).collect::<Vec<_>>());
        let board = if own.len() < other.len() {
            Board::from_stones(rules, [&other, &own], Side::Second)
        } else {
            Board::from_stones(rules, [&own, &other], Side::First)
        };
        board.map_err(|why| why.to_string())
    }
}
