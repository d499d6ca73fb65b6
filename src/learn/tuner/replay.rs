//! A game and its variations, played through the engine's own position, so that the tuner sees what the search saw.

use super::loss::result_for;
use crate::data::games::{Game, ScoredMove};
use crate::game::Board;
use crate::position::Position;
use crate::search::is_quiet;

/// What a replay has come to.
pub enum Step {
    /// A stone was just played.
    Played,
    /// The latest stone is about to be taken back.
    Undoing,
    /// A searched move is about to be played, and nothing is forced or already won.
    Quiet {
        /// Its place among the game's searched moves, which those of each variation follow.
        nth: usize,
        next: ScoredMove,
        in_variation: bool,
        /// For the side to move. A variation has none.
        result: Option<f32>,
    },
}

/// Goes down the game, and then back up it through the variations.
#[inline(always)]
pub fn replay(position: &mut Position, game: &Game, mut visit: impl FnMut(&Position, Step)) {
    position.set(&Board::new(position.rules()));
    // The stones on the board that are the game's own, and the searched moves of the branches before.
    let (mut shared, mut before) = (0, 0);
    for (index, branch) in game.branches().enumerate() {
        while position.stone_count() > branch.from.min(shared) {
            visit(position, Step::Undoing);
            position.undo();
        }
        let (start, in_variation) = (branch.from + branch.unscored.len(), index > 0);
        let searched = branch.moves.iter().map(|played| played.cell);
        let cells = game.cells_via(branch.from, branch.unscored).chain(searched);
        for (stone, cell) in cells.enumerate().skip(position.stone_count()) {
            if let Some(ply) = stone.checked_sub(start).filter(|_| is_quiet(position)) {
                let (next, result) = (branch.moves[ply], result_for(position.to_move(), branch.end));
                visit(position, Step::Quiet { nth: before + ply, next, in_variation, result });
            }
            if stone + 1 < start + branch.moves.len() {
                position.play(cell);
                visit(position, Step::Played);
            }
        }
        shared = if in_variation { branch.from } else { position.stone_count() };
        before += branch.moves.len();
    }
}
