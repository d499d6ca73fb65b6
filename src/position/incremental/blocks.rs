//! The cells on which a stone stops a threat.

use arrayvec::ArrayVec;

use super::Position;
use crate::game::{Cell, CellSet, Direction, Side};
use crate::position::Threats;
use crate::position::rings::reached;

impl Position {
    /// The moves that stop every five of the side that has just moved, which has one to make.
    ///
    /// That is the five's own cell, unless there are two fives or it is forbidden. In caro a stone just
    /// beyond the five to come can stop it too.
    #[inline(always)]
    pub fn five_blocks(&self) -> ArrayVec<Cell, 2> {
        let (fives, mut blocks) = (self.cells_with(!self.to_move, Threats::FIVE), ArrayVec::new());
        let mut cells = fives.iter();
        match (cells.next(), cells.next()) {
            _ if self.rules.row().can_be_shut() => return self.caro_blocks(fives),
            (Some(block), None) if !self.is_forbidden(block) => blocks.push(block),
            _ => {}
        }
        blocks
    }

    #[inline(never)]
    fn caro_blocks(&self, fives: CellSet) -> ArrayVec<Cell, 2> {
        let (attacker, mut blocks) = (!self.to_move, self.cells);
        for five in fives.iter() {
            for (direction, (ring, place)) in five.places().into_iter().enumerate() {
                if self.patterns.shape(self.rings.0[ring], place, attacker).needs == 0 {
                    blocks = blocks & self.breakers(five, direction..direction + 1, attacker);
                }
            }
        }
        (blocks & fives).iter().chain((blocks - fives).iter()).collect()
    }

    /// The cells that could stop every open four of `attacker`. Any other move that is no four loses.
    pub fn open_four_blocks(&self, attacker: Side) -> CellSet {
        let threats = self.cells_with(attacker, Threats::OPEN_FOUR) - self.suspects(attacker);
        threats.iter().fold(self.cells, |common, cell| common & self.breakers(cell, 0..4, attacker))
    }

    /// `threat`, and the cells where a block weakens a four or five that `attacker` would make there.
    #[inline(always)]
    fn breakers(&self, threat: Cell, directions: std::ops::Range<usize>, attacker: Side) -> CellSet {
        let mut blocks = CellSet::from_iter([threat]);
        for direction in directions {
            let (ring, place) = threat.places()[direction];
            let mut bits = self.patterns.breakers(self.rings.0[ring], place, attacker);
            while bits != 0 {
                blocks.insert(reached(threat, 16 * direction as u32 + bits.trailing_zeros()));
                bits &= bits - 1;
            }
        }
        blocks
    }

    /// The cells that have a part in any five through `cell`: those on its lines, up to a five's length away.
    pub fn star(&self, cell: Cell) -> CellSet {
        let reach = self.rules.row().length as i32;
        let line =
            |direction| (-reach..=reach).filter_map(move |steps| self.rules.step(cell, direction, steps));
        Direction::ALL.into_iter().flat_map(line).collect()
    }
}
