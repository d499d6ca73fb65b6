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
        /// For the side to move. A variation has none.
        result: Option<f32>,
    },
}

/// Goes down the game, and then back up it through the variations.
#[inline(always)]
pub fn replay(position: &mut Position, game: &Game, mut visit: impl FnMut(&Position, Step)) {
    position.set(&Board::new(position.rules()));
    // The stones on the board that are the game's own, and the searched moves of the lines before.
    let (mut shared, mut before) = (0, 0);
    for line in game.lines() {
        while position.stone_count() > line.from.min(shared) {
            visit(position, Step::Undoing);
            position.undo();
        }
        let start = line.from + line.unscored.len();
        let own = line.unscored.iter().copied().chain(line.moves.iter().map(|played| played.cell));
        let cells = game.cells().take(line.from).chain(own);
        for (stone, cell) in cells.enumerate().skip(position.stone_count()) {
            if let Some(ply) = stone.checked_sub(start).filter(|_| is_quiet(position)) {
                let result = result_for(position.to_move(), line.end);
                visit(position, Step::Quiet { nth: before + ply, next: line.moves[ply], result });
            }
            if stone + 1 < start + line.moves.len() {
                position.play(cell);
                visit(position, Step::Played);
            }
        }
        shared = if line.is_variation { line.from } else { position.stone_count() };
        before += line.moves.len();
    }
}
