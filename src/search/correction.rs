//! Where the evaluation has been wrong in this game.
//!
//! It tends to misjudge a move in the same way wherever in the tree that move is played. So each
//! move keeps a running measure of how far the searches after it ended from their first guess.

use super::history::nudge;
use super::params::PLY;
use super::path::Path;
use crate::game::Cell;
use crate::model::Score;

/// An entry stays within plus or minus this.
const FULL: i32 = 1 << 13;
/// One search counts for no larger a miss, and for no more plies.
const LARGEST_MISS: i32 = 150;
const MOST_PLIES: i32 = 8;

/// By the side to move and the last move.
pub(super) struct Corrections([[i16; Cell::SLOTS]; 2]);

impl Corrections {
    pub const NONE: Corrections = Corrections([[0; Cell::SLOTS]; 2]);

    /// `guess`, moved by up to `most`.
    #[inline]
    pub fn apply(&self, path: &Path, guess: Score, most: i32) -> Score {
        let entry = path.recent(0).map_or(0, |last| self.0[path.to_move()][last.index()]);
        Score::guess(guess.get() + i32::from(entry) * most / FULL)
    }

    /// Notes that a search to `depth` ended `miss` above the corrected guess.
    #[inline]
    pub fn learn(&mut self, path: &Path, miss: i32, depth: i32) {
        let Some(last) = path.recent(0) else { return };
        let step = miss.clamp(-LARGEST_MISS, LARGEST_MISS) * (1 + depth / PLY).min(MOST_PLIES);
        nudge(&mut self.0[path.to_move()][last.index()], step, FULL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::simd::Simd;

    #[test]
    fn a_correction_follows_the_misses_of_its_own_move_up_to_the_limit() {
        let (mut path, mut corrections) = (Path::new(Rules::CONNECT5, Simd::detect()), Corrections::NONE);
        path.play(Cell::new(3, 3));
        for (miss, expected) in [(5000, 110), (-5000, -90)] {
            (0..200).for_each(|_| corrections.learn(&path, miss, 100 * PLY));
            assert_eq!(corrections.apply(&path, Score::new(10), 100), Score::new(expected));
        }
        path.undo();
        path.play(Cell::new(3, 4));
        assert_eq!(corrections.apply(&path, Score::new(10), 100), Score::new(10));
    }
}
