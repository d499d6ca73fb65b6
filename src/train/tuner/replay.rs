//! Plays games through the engine's own position, so that the tuner sees what the search saw.

use crate::data::games::{End, Game};
use crate::game::{Board, Cell, Side};
use crate::model::Score;
use crate::position::{Position, Spot};
use crate::search::is_quiet;

/// One quiet position of a game. Labels are for the side to move.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its place among the game's searched moves.
    pub ply: usize,
    pub played: Cell,
    pub score: Score,
    /// 1, a half or 0; none for a game that was cut short.
    pub result: Option<f32>,
}

/// Whoever follows a replay.
pub trait Follower {
    /// A cell changed from one of these spots to the other. Both have the first player first.
    fn change(&mut self, cell: Cell, spots: [Spot; 2]);
    /// The board now holds this sample.
    fn sample(&mut self, position: &Position, sample: Sample);
}

/// How `game` ended for `side`.
#[inline(always)]
pub fn result_for(side: Side, game: &Game) -> Option<f32> {
    match game.end {
        End::Won(winner) => Some(f32::from(winner == side)),
        End::Drawn => Some(0.5),
        End::CutShort => None,
    }
}

/// Tells `follower` all of `game`. At the end it takes every pattern off the board again, so each
/// one that came has also gone.
#[inline(always)]
pub fn replay(position: &mut Position, game: &Game, follower: &mut impl Follower) {
    let patterns = position.patterns();
    position.set(&Board::new(position.rules()));
    let stones = game.opening.len() + game.moves.len();
    for (stone, cell) in game.cells().enumerate() {
        if let Some(ply) = stone.checked_sub(game.opening.len()).filter(|_| is_quiet(position)) {
            let (score, result) =
                (Score::new(game.moves[ply].score.into()), result_for(position.to_move(), game));
            follower.sample(position, Sample { ply, played: cell, score, result });
        }
        if stone + 1 < stones {
            position.play(cell);
            for change in position.changes() {
                follower.change(change.cell, change.seen_by(Side::First));
            }
        }
    }
    for cell in position.empty_cells().iter() {
        // Seen twice by the mover, it has the first player first again.
        let spot = position.spot(cell).seen_by(position.to_move());
        if spot.crossings(patterns) != [&[0; 4]; 2] {
            follower.change(cell, [spot, Spot::default()]);
        }
    }
}
