//! What keeps the opponent from playing the same game every time.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::adviser::Adviser;
use crate::error::Result;
use crate::game::{Board, Cell, Family};
use crate::player::{Choice, Style};

/// Moves are drawn by lot while the board has fewer stones than this.
const STONES: usize = 8;
const CANDIDATES: usize = 4;
/// How far a candidate's score may be below the best: about 7% of a game.
const MARGIN: i32 = 60;

/// Draws the opponent's first moves from among its best.
pub struct Variety {
    /// With the opponent's weights and limit, but no proofs, by which all defences are alike.
    adviser: Adviser,
    keeps_to_proofs: bool,
    rng: ChaCha8Rng,
}

impl Variety {
    /// For an opponent of this `style`.
    pub fn new(mut adviser: Adviser, style: Style, seed: u64) -> Variety {
        adviser.player.style = Style::SearchOnly;
        Variety { adviser, keeps_to_proofs: style != Style::SearchOnly, rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// A move by lot, unless the opponent is to choose as it always does.
    pub fn choose(&mut self, board: &Board) -> Result<Option<Cell>> {
        let is_solved = board.rules().family() == Family::Toto && self.adviser.control.nodes.is_none();
        let is_proved = || self.keeps_to_proofs && self.adviser.player.proofs.winning_move(board).is_some();
        if board.moves().len() >= STONES || (board.moves().is_empty() && !is_solved) || is_proved() {
            return Ok(None);
        }
        let lines = if is_solved {
            self.adviser.advise(board, CANDIDATES)?
        } else {
            self.adviser.search(board, board.empty_cells(), CANDIDATES)?
        };
        // The solver gives up nothing for variety, and a search that sees the end plays for it.
        let (best, proved) = (lines[0].report.score, lines[0].proved(board));
        let least = if is_solved { best } else { best - MARGIN };
        let is_fit = |line: &&Choice| line.proved(board) == proved && line.report.score >= least;
        let candidates: Vec<Cell> = lines.iter().filter(is_fit).map(|line| line.report.best).collect();
        Ok(candidates.choose(&mut self.rng).copied().filter(|_| proved.is_some() == is_solved))
    }
}
