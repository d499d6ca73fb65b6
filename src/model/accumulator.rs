//! Sums that follow a position, and catch up with it only when they are wanted.

use crate::position::{Position, boxed};

/// The plies that are remembered. A search that goes deeper than this rebuilds its sums on the way back.
pub(super) const PLIES: usize = 64;

/// A sum over the board for each recent ply.
pub(super) struct Accumulator<T> {
    empty_board: T,
    sums: Box<[T; PLIES]>,
    /// The hash of the stones that each sum is for.
    hashes: [u64; PLIES],
}

impl<T: Copy> Accumulator<T> {
    pub fn new(empty_board: T) -> Accumulator<T> {
        Accumulator { empty_board, sums: boxed(empty_board), hashes: [0; _] }
    }

    /// The sum now. `apply` brings a sum up to date with the move that led to a ply.
    #[inline(always)]
    pub fn catch_up(&mut self, position: &Position, mut apply: impl FnMut(&mut T, usize)) -> &T {
        let (frames, slot) = (position.frames(), |ply: usize| ply % PLIES);
        let known = (0..frames.len()).rfind(|&ply| self.hashes[slot(ply)] == frames[ply].hash);
        if known.is_none() {
            (self.sums[0], self.hashes[0]) = (self.empty_board, frames[0].hash);
        }
        for (ply, frame) in frames.iter().enumerate().skip(known.unwrap_or(0) + 1) {
            self.sums.copy_within(slot(ply - 1)..=slot(ply - 1), slot(ply));
            apply(&mut self.sums[slot(ply)], ply);
            self.hashes[slot(ply)] = frame.hash;
        }
        &self.sums[slot(frames.len() - 1)]
    }
}
