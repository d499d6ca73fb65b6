//! A move, and what is known about it.

use crate::game::{Board, Cell, Outcome};
use crate::model::Score;
use crate::search::Report;

/// How a move was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The solver proved it just now.
    Solver,
    /// The value is from the book. A move other than the book's was proved just now to be as good.
    Book,
    /// A proof file says so. The score's count of plies is then only the room on the board.
    Proof,
    /// The search chose it, with the learned evaluation.
    Search,
}

/// What a player found. From the book or the solver, a score of zero is a proved draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub report: Report,
    pub source: Source,
}

impl Choice {
    pub(super) fn unsearched(best: Cell, score: Score, source: Source) -> Choice {
        Choice { report: Report { best, score, depth: 0, nodes: 0, line: vec![best] }, source }
    }

    /// The result of best play from `board`, on which the move was chosen, if that is proved.
    pub fn proved(&self, board: &Board) -> Option<Outcome> {
        match self.report.score {
            score if score.is_win() => Some(Outcome::Win(board.to_move())),
            score if score.is_loss() => Some(Outcome::Win(!board.to_move())),
            _ => (self.source != Source::Search).then_some(Outcome::Draw),
        }
    }
}

impl From<Report> for Choice {
    fn from(report: Report) -> Choice {
        Choice { report, source: Source::Search }
    }
}
