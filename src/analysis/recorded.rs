//! A board together with its history.

use super::diagram;
use crate::data::records::Record;
use crate::game::{Board, Cell, Rules, Side};

/// A board, and the record that leads to it.
#[derive(Clone)]
pub struct RecordedBoard {
    pub board: Board,
    pub record: Record,
}

impl RecordedBoard {
    /// The end of `record`, with its moves checked under `rules`.
    pub fn replay(record: Record, rules: Rules) -> Result<RecordedBoard, String> {
        let record = record.replayed(rules)?;
        Ok(RecordedBoard { board: record.board(rules, usize::MAX)?, record })
    }

    /// A board whose stones have no order.
    pub fn set_up(board: Board) -> RecordedBoard {
        RecordedBoard { record: Record::set_up(&board), board }
    }

    /// The same from each side's stones.
    pub fn of_stones(rules: Rules, stones: [Vec<Cell>; 2], to_move: Side) -> Result<RecordedBoard, String> {
        let board = Board::from_stones(rules, [&stones[0], &stones[1]], to_move);
        board.map(RecordedBoard::set_up).map_err(|cause| cause.to_string())
    }

    /// Whether any stone was played and not placed.
    pub fn has_moves(&self) -> bool {
        self.record.moves.len() > self.record.placed()
    }

    /// Whether it is over on the board, or was played to a result such as a resignation.
    pub fn is_finished(&self) -> bool {
        self.board.outcome().is_some() || (self.has_moves() && self.record.result.is_some())
    }

    /// The board as it stood with this many stones.
    pub fn board_at(&self, stones: usize) -> Board {
        self.record.board(self.board.rules(), stones).expect("the whole record was replayed")
    }

    /// The board as text, with the latest move marked.
    pub fn diagram(&self) -> String {
        diagram::plain(&self.board, self.record.moves.last().copied().filter(|_| self.has_moves()))
    }
}
