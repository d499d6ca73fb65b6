//! Which signals reach which of a sample's moves.
//!
//! The engine sends every signal, in straight code. A sample weighs only some of its moves, so the tuner lists
//! the signals that reach those, and follows the list.

use super::vector::ones;
use crate::game::{Cell, Direction};
use crate::position::{REACH, Strip, boxed};

/// One signal that reaches one of a sample's moves.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Four times the sender's place among the forcing cells, plus the direction.
    pub beam: u16,
    /// In the table of the signals' arms.
    pub row: u16,
    /// The move's place among the sample's.
    pub target: u8,
}

/// Finds the links of samples.
pub struct Linker {
    targets: Box<[u8; Cell::SLOTS]>,
    links: Vec<Link>,
}

impl Linker {
    pub fn new() -> Linker {
        Linker { targets: boxed(0), links: Vec::new() }
    }

    /// Those from the `forcing` cells to `moves`.
    #[inline(always)]
    pub fn link(
        &mut self,
        forcing: impl Iterator<Item = (Cell, [Strip; 4])>,
        moves: impl Iterator<Item = Cell>,
    ) -> &[Link] {
        /// A strip's cells, less the one in the middle.
        const ARMS: u64 = ((1 << (2 * REACH + 1)) - 1) ^ (1 << REACH);
        let mut on_line = [0_u32; Cell::LINES];
        for (cell, target) in moves.zip(0..) {
            self.targets[cell.index()] = target;
            cell.places().into_iter().for_each(|(line, place)| on_line[line] |= 1 << (place + REACH as u32));
        }
        self.links.clear();
        for (sender, (cell, strips)) in forcing.enumerate() {
            let places = cell.places();
            let reached = places
                .iter()
                .rfold(0, |bits, &(line, place)| bits << 16 | u64::from(on_line[line] >> place) & ARMS);
            self.links.extend(ones(reached).map(|bit| {
                let (direction, steps) = (bit / 16, (bit % 16) as i32 - REACH as i32);
                let arm = strips[direction].arms()[usize::from(steps > 0)];
                Link {
                    beam: (4 * sender + direction) as u16,
                    row: arm.step_index(steps.unsigned_abs() as usize - 1) as u16,
                    target: self.targets[cell.along(Direction::ALL[direction], steps).index()],
                }
            }));
        }
        &self.links
    }
}
