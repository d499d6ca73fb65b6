//! Renju's forbidden moves.
//!
//! A cell's code settles overlines and double fours, and says where two threes would cross. Only there is
//! the rule's recursion needed, and it runs on a copy of the rings.

use super::Position;
use crate::game::{Cell, CellSet, Direction, Side};
use crate::position::shape::Shape;
use crate::position::{Rings, Threats};

const BLACK: Side = Side::First;

impl Position {
    /// Whether `side` has forbidden moves.
    #[inline(always)]
    pub fn is_restricted(&self, side: Side) -> bool {
        self.restricted == Some(side)
    }

    /// The cells that may be forbidden to `side`.
    #[inline(always)]
    pub fn suspects(&self, side: Side) -> CellSet {
        if self.is_restricted(side) { self.cells_with(side, Threats::SUSPECT) } else { CellSet::EMPTY }
    }

    /// Whether the side to move may not play on this empty cell.
    #[inline(always)]
    pub fn is_forbidden(&self, cell: Cell) -> bool {
        self.is_suspect(cell) && self.inquire(cell).0
    }

    /// All such cells.
    #[inline(always)]
    pub fn forbidden_cells(&self) -> CellSet {
        if !self.is_restricted(self.to_move) {
            return CellSet::EMPTY;
        }
        self.suspects(self.to_move).iter().filter(|&cell| self.is_forbidden(cell)).collect()
    }

    /// The cells where a stone could make `cell` allowed to the side to move if it is forbidden, or
    /// where a white one could make it forbidden.
    pub fn forbidding_zone(&self, cell: Cell) -> CellSet {
        let examined = if self.is_suspect(cell) { self.inquire(cell).1 } else { CellSet::EMPTY };
        examined.iter().fold(CellSet::EMPTY, |zone, cell| zone | self.star(cell))
    }

    #[inline(always)]
    fn is_suspect(&self, cell: Cell) -> bool {
        self.is_restricted(self.to_move) && self.threats_at(cell, BLACK).has(Threats::SUSPECT)
    }

    /// Whether `cell` is forbidden, and the cells whose lines it took to tell.
    #[inline(never)]
    fn inquire(&self, cell: Cell) -> (bool, CellSet) {
        let mut inquiry = Inquiry { position: self, rings: self.rings.clone(), examined: CellSet::EMPTY };
        (inquiry.forbids(cell), inquiry.examined)
    }
}

/// A position, with black stones tried on it.
struct Inquiry<'a> {
    position: &'a Position,
    rings: Rings,
    examined: CellSet,
}

impl Inquiry<'_> {
    fn forbids(&mut self, cell: Cell) -> bool {
        let shapes = self.shapes(cell);
        let threats = Threats::of(shapes, true);
        if !threats.has(Threats::THREE) || !threats.has(Threats::SUSPECT) {
            return threats.has(Threats::SUSPECT);
        }
        self.rings.toggle(cell, BLACK);
        let is_three = |shape: Shape| shape.needs == 2 && shape.open;
        let true_threes =
            (0..4).filter(|&line| is_three(shapes[line]) && self.can_open(cell, line)).take(2).count();
        self.rings.toggle(cell, BLACK);
        true_threes > 1
    }

    /// Whether an allowed move that makes no five turns the three through `stone` into an open four.
    fn can_open(&mut self, stone: Cell, line: usize) -> bool {
        [-1, 1].into_iter().any(|sense| {
            let mut ray =
                (1..).map_while(|steps| self.position.rules.step(stone, Direction::ALL[line], sense * steps));
            let Some(gap) =
                ray.find(|&cell| self.rings.users(cell) != 1).filter(|&cell| self.rings.is_empty(cell))
            else {
                return false;
            };
            let shapes = self.shapes(gap);
            let makes_five = shapes.iter().any(|shape| shape.needs == 0);
            shapes[line].needs == 1 && shapes[line].open && !makes_five && !self.forbids(gap)
        })
    }

    fn shapes(&mut self, cell: Cell) -> [Shape; 4] {
        self.examined.insert(cell);
        cell.places().map(|(ring, place)| self.position.patterns.shape(self.rings.0[ring], place, BLACK))
    }
}
