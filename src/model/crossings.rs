//! The crossings that moves replace, which is all that a line accumulator needs to follow the board.

use bytemuck::cast;

use super::accumulator::PLIES;
use crate::game::Cell;
use crate::position::{Frame, Position, boxed};
use crate::simd::{Simd, nonzero_bytes};

/// A change of one cell's crossing: its line, which of two sides holds it, what goes and what comes.
pub type CrossingChange = [u8; 4];

/// A byte for each direction.
#[inline(always)]
pub fn bytes([a, b, c, d]: [usize; 4]) -> [u8; 4] {
    [a as u8, b as u8, c as u8, d as u8]
}

/// What differs between two sets of a cell's crossings, and how many of those eight changes are meant.
#[inline(always)]
pub fn crossing_changes(
    cell: Cell,
    goes: [u8; 8],
    comes: [u8; 8],
    simd: Simd,
) -> ([CrossingChange; 8], usize) {
    let differ = nonzero_bytes(u64::from_le_bytes(goes) ^ u64::from_le_bytes(comes));
    let all = simd.interleave([cast([bytes(cell.lines()); 2]), [0, 0, 0, 0, 1, 1, 1, 1], goes, comes]);
    (cast(simd.compress(all, differ)), differ.count_ones() as usize)
}

/// The changes of each recent move. Only some of a changed cell's crossings differ, so it pays to list them once
/// for both line accumulators and both movers.
pub(super) struct CrossingLog(Box<[Listed; PLIES]>);

#[derive(Clone, Copy)]
struct Listed {
    /// The hashes of the stones before and after the move.
    hashes: [u64; 2],
    len: usize,
    changes: [CrossingChange; 8 * Frame::MAX_CHANGES],
}

impl CrossingLog {
    pub fn new() -> CrossingLog {
        CrossingLog(boxed(Listed { hashes: [0; 2], len: 0, changes: [[0; 4]; _] }))
    }

    /// Those of the move that led to frame `ply`, with the first player as side 0.
    #[inline(always)]
    pub fn of(&mut self, position: &Position, ply: usize, simd: Simd) -> &[CrossingChange] {
        let (frames, patterns, listed) = (position.frames(), position.patterns(), &mut self.0[ply % PLIES]);
        let hashes = [frames[ply - 1].hash, frames[ply].hash];
        if listed.hashes != hashes {
            let mut len = 0;
            for change in frames[ply].changes() {
                let (goes, comes) = (change.old.crossings(patterns), change.new.crossings(patterns));
                let (changes, count) = crossing_changes(change.cell, goes, comes, simd);
                listed.changes[len..][..8].copy_from_slice(&changes);
                len += count;
            }
            (listed.hashes, listed.len) = (hashes, len);
        }
        &listed.changes[..listed.len]
    }
}
