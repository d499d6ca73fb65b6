//! Consecutive positions of one game, as a trainer learns from them.

use crate::data::games::{Branch, End, Game};
use crate::data::records::Record;
use crate::game::{Cell, Outcome, Rules, Side};

/// A game or one of its variations. It has a position before each of its last moves, one for each score.
pub struct Passage {
    pub rules: Rules,
    /// Every move from the empty board, in turn.
    pub moves: Vec<Cell>,
    /// For the side to move, where the game stores one.
    pub scores: Vec<Option<i16>>,
    /// The first player's: 1, 0 or -1.
    pub result: Option<i8>,
    pub is_variation: bool,
}

impl Passage {
    /// A game of self-play, and then its variations.
    pub fn of_game(game: &Game, rules: Rules) -> Vec<Passage> {
        let passage = |(index, branch): (usize, Branch)| {
            let searched = branch.moves.iter().map(|played| played.cell);
            let outcome = match branch.end {
                End::Won(side) => Some(Outcome::Win(side)),
                End::Drawn => Some(Outcome::Draw),
                End::CutShort => None,
            };
            Passage {
                rules,
                moves: game.cells_via(branch.from, branch.unscored).chain(searched).collect(),
                scores: branch.moves.iter().map(|played| Some(played.score)).collect(),
                result: outcome.map(points),
                is_variation: index > 0,
            }
        };
        game.branches().enumerate().map(passage).collect()
    }

    /// The moves of a [learnable](Record::learnable) record that follow its opening.
    pub fn of_record(record: &Record, rules: Rules) -> Passage {
        let score = |ply: usize| Some(record.notes.get(ply)?.score?.get() as i16);
        Passage {
            rules,
            moves: record.moves.clone(),
            scores: (record.given()..record.moves.len()).map(score).collect(),
            result: record.result.filter(|_| !record.is_forfeit()).map(points),
            is_variation: false,
        }
    }

    /// The stones of its first position.
    pub fn start(&self) -> usize {
        self.moves.len() - self.scores.len()
    }
}

fn points(outcome: Outcome) -> i8 {
    match outcome {
        Outcome::Win(side) => [1, -1][side],
        Outcome::Draw => 0,
    }
}

/// The first player's `result` as it is for the side to move after so many `stones`.
pub fn for_mover(result: Option<i8>, stones: usize) -> Option<i8> {
    result.map(|result| [result, -result][Side::after(stones)])
}
