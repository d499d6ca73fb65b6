//! Solutions of the openings that are too slow to prove at the board.
//!
//! A book is text. Each line holds the rules, the moves so far (`-` for none), a move that keeps the value,
//! and that value for the side to move: `draw`, or `win` or `loss` with the most plies it takes.

#[cfg(feature = "workshop")]
pub mod make;

use super::solver::{Solution, Value};
use crate::game::{Board, Family, Rules, Side, notation};

const EMBEDDED: &str = include_str!("../../../../weights/toto.book");

/// A position and its solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub board: Board,
    pub solution: Solution,
}

impl Entry {
    fn parse(line: &str) -> Result<Entry, String> {
        let line = line.to_ascii_lowercase();
        let words: Vec<&str> = line.split_whitespace().collect();
        let [rules, moves, best, value @ ..] = words.as_slice() else {
            return Err("expected rules, moves, a move and a value, as in `toto:7,5 d4 c3 draw`".into());
        };
        let rules = rules.parse::<Rules>().map_err(|cause| cause.to_string())?;
        if rules.family() != Family::Toto {
            return Err(format!("a book is for Toto, not {rules}"));
        }
        let cells = |text| notation::parse_pos(text, rules.size()).map_err(|cause| cause.to_string());
        let moves = if *moves == "-" { Vec::new() } else { cells(moves)? };
        let board = Board::from_moves(rules, &moves).map_err(|cause| cause.to_string())?;
        let &[cell] = cells(best)?.as_slice() else { return Err("the third word is one move".into()) };
        board.clone().play(cell).map_err(|cause| cause.to_string())?;
        let value = match (value, value.last().and_then(|plies| plies.parse().ok())) {
            (["draw"], _) => Value::Draw,
            (["win", _], Some(plies)) => Value::Win { plies },
            (["loss", _], Some(plies)) => Value::Loss { plies },
            _ => return Err("the value is `draw`, `win PLIES` or `loss PLIES`".into()),
        };
        Ok(Entry { board, solution: Solution { cell, value } })
    }

    /// The solution as it applies to `board`, if that is this position or a mirror image of it.
    fn applied_to(&self, board: &Board) -> Option<Solution> {
        if (self.board.rules(), self.board.to_move()) != (board.rules(), board.to_move()) {
            return None;
        }
        let size = board.rules().size();
        let symmetry = size.symmetries().find(|symmetry| {
            let image =
                |side| self.board.stones(side).iter().map(|cell| symmetry.apply(cell, size)).collect();
            Side::BOTH.into_iter().all(|side| board.stones(side) == image(side))
        })?;
        Some(Solution { cell: symmetry.apply(self.solution.cell, size), ..self.solution })
    }
}

/// The entries of a book. Blank lines are skipped, and `#` starts a comment.
pub fn parse(text: &str) -> Result<Vec<Entry>, String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()).zip(1..);
    let entry = |(line, number)| Entry::parse(line).map_err(|cause| format!("line {number}: {cause}"));
    lines.filter(|(line, _)| !line.is_empty()).map(entry).collect()
}

/// The book inside the binary.
pub fn embedded() -> Vec<Entry> {
    parse(EMBEDDED).expect("the embedded book is sound")
}

/// What `entries` say of `board`.
pub fn look_up(entries: &[Entry], board: &Board) -> Option<Solution> {
    entries.iter().find_map(|entry| entry.applied_to(board))
}
