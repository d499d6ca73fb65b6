//! Which signals reach which of a sample's moves.
//!
//! The engine sends every signal, in straight code. A sample weighs only some of its moves, so the tuner lists
//! the signals that reach those, and follows the list.

use super::rivals::MOST_WEIGHED;
use super::vector::ones;
use crate::game::{Cell, Direction};
use crate::position::{NTuple, REACH, boxed};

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

/// A move has no more cells in reach than this allows for.
const MOST_LINKS: usize = 8 * REACH * MOST_WEIGHED;

/// By 16 times a direction plus a place in an n-tuple: the way from the n-tuple's middle to that cell, in [`Cell::index`].
const OFFSETS: [u16; 64] = {
    let (mut offsets, mut bit) = ([0; _], 0);
    while bit < 64 {
        offsets[bit] = (Direction::ALL[bit / 16].index_step() * ((bit % 16) as i32 - REACH as i32)) as u16;
        bit += 1;
    }
    offsets
};

/// Finds the links of samples.
pub struct Linker {
    targets: Box<[u8; Cell::SLOTS]>,
    links: Box<[Link; MOST_LINKS]>,
}

impl Linker {
    pub fn new() -> Linker {
        Linker { targets: boxed(0), links: boxed(Link::default()) }
    }

    /// Those from the `forcing` cells to `moves`.
    #[inline(always)]
    pub fn link(
        &mut self,
        forcing: impl Iterator<Item = (Cell, [NTuple; 4])>,
        moves: impl Iterator<Item = Cell>,
    ) -> &[Link] {
        /// An n-tuple's cells, less the one in the middle.
        const ARMS: u64 = ((1 << (2 * REACH + 1)) - 1) ^ (1 << REACH);
        let mut on_line = [0_u32; Cell::LINES];
        for (cell, target) in moves.zip(0..) {
            self.targets[cell.index()] = target;
            cell.places().into_iter().for_each(|(line, place)| on_line[line] |= 1 << (place + REACH as u32));
        }
        let (links, targets, mut count) = (&mut *self.links, &*self.targets, 0);
        for (sender, (cell, n_tuples)) in forcing.enumerate() {
            let places = cell.places();
            let reached = places
                .iter()
                .rfold(0, |bits, &(line, place)| bits << 16 | u64::from(on_line[line] >> place) & ARMS);
            let arms = [n_tuples[0].arms(), n_tuples[1].arms(), n_tuples[2].arms(), n_tuples[3].arms()];
            for bit in ones(reached) {
                let (direction, place) = (bit / 16, bit % 16);
                let arm = arms[direction][usize::from(place > REACH)];
                links[count % MOST_LINKS] = Link {
                    beam: (4 * sender + direction) as u16,
                    row: arm.step_index(place.abs_diff(REACH) - 1) as u16,
                    target: targets[Cell::from_index(cell.index() + usize::from(OFFSETS[bit])).index()],
                };
                count += 1;
            }
        }
        &self.links[..count]
    }
}
