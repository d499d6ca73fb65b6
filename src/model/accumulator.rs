//! Sums that follow a position, and catch up with it only when they are wanted.

use crate::position::Change;
use crate::position::{Position, boxed};

/// The plies that are remembered. A search that goes deeper than this rebuilds its sums on the way back.
const PLIES: usize = 64;

/// A sum over the board for each recent ply, with one side as the mover.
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

    /// The sum now. `apply` brings a sum up to date with one change.
    #[inline(always)]
    pub fn catch_up(&mut self, position: &Position, apply: impl Fn(&mut T, &Change)) -> &T {
        let frames = position.frames();
        let (last, slot) = (frames.len() - 1, |ply: usize| ply % PLIES);
        let mut known = (0..=last).rfind(|&ply| self.hashes[slot(ply)] == frames[ply].hash);
        // The parent's sum is kept on the way, since the position's siblings will want it.
        for target in [last.saturating_sub(1), last] {
            if known >= Some(target) {
                continue;
            }
            match known {
                Some(ply) => self.sums.copy_within(slot(ply)..=slot(ply), slot(target)),
                None => self.sums[slot(target)] = self.empty_board,
            }
            let sum = &mut self.sums[slot(target)];
            for frame in &frames[known.unwrap_or(0) + 1..=target] {
                for change in frame.changes() {
                    apply(sum, change);
                }
            }
            (self.hashes[slot(target)], known) = (frames[target].hash, Some(target));
        }
        &self.sums[slot(last)]
    }
}
