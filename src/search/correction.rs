//! Where the evaluation has been wrong in this game.
//!
//! It tends to misjudge a move in the same way wherever in the tree that move is played. So each
//! move keeps a running measure of how far the searches after it ended from their first guess.

use super::history::nudge;
use super::params::{PLY, Params};
use super::path::Path;
use crate::game::Cell;
use crate::model::Score;

/// An entry stays within plus or minus this.
const FULL: i32 = 1 << 13;
/// One search counts for no larger a miss, and for no more plies.
const LARGEST_MISS: i32 = 150;
const MOST_PLIES: i32 = 8;

/// One table for the last move and one for the move before it, each by the side to move and the cell.
pub(super) struct Corrections([[[i16; Cell::SLOTS]; 2]; 2]);

impl Corrections {
    pub const NONE: Corrections = Corrections([[[0; Cell::SLOTS]; 2]; 2]);

    /// `guess`, moved by what was found after each of the last two moves.
    #[inline]
    pub fn apply(&self, path: &Path, guess: Score, params: &Params) -> Score {
        let entry =
            |back| path.recent(back).map_or(0, |cell| i32::from(self.0[back][path.to_move()][cell.index()]));
        Score::guess(guess.get() + (entry(0) * params.correction + entry(1) * params.correction_own) / FULL)
    }

    /// Notes that a search to `depth` ended `miss` above the corrected guess.
    #[inline]
    pub fn learn(&mut self, path: &Path, miss: i32, depth: i32) {
        let step = miss.clamp(-LARGEST_MISS, LARGEST_MISS) * (1 + depth / PLY).min(MOST_PLIES);
        for (back, table) in self.0.iter_mut().enumerate() {
            if let Some(cell) = path.recent(back) {
                nudge(&mut table[path.to_move()][cell.index()], step, FULL);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::simd::Simd;

    #[test]
    fn a_correction_follows_the_misses_of_each_of_the_last_two_moves_up_to_its_limit() {
        let params = Params { correction: 100, correction_own: 30, ..Params::with(&Default::default()) };
        let (mut path, mut corrections) = (Path::new(Rules::CONNECT5, Simd::detect()), Corrections::NONE);
        path.play(Cell::new(2, 2));
        path.play(Cell::new(3, 3));
        for (miss, expected) in [(5000, 140), (-5000, -120)] {
            (0..200).for_each(|_| corrections.learn(&path, miss, 100 * PLY));
            assert_eq!(corrections.apply(&path, Score::new(10), &params), Score::new(expected));
        }
        for (own, last, expected) in [(2, 4, -20), (5, 3, -90), (3, 2, 10)] {
            (0..2).for_each(|_| path.undo());
            [own, last].into_iter().for_each(|at| path.play(Cell::new(at, at)));
            assert_eq!(corrections.apply(&path, Score::new(10), &params), Score::new(expected));
        }
    }
}
