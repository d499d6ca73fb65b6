//! The best moves of a position, from the view of the side to move.

use serde::Serialize;

use super::json;
use super::outlook::Outlook;
use crate::game::{Board, Cell, Side};
use crate::player::Choice;

/// What was found in one position. The best line's keys also stand at the top.
#[derive(Clone, Serialize)]
pub struct Finding {
    #[serde(serialize_with = "json::side")]
    pub to_move: Side,
    /// The cells that renju forbids to black, whoever is to move.
    #[serde(serialize_with = "json::cells")]
    pub forbidden: Vec<Cell>,
    #[serde(flatten)]
    pub top: Line,
    pub lines: Vec<Line>,
}

/// One move, and what comes of it.
#[derive(Clone, Serialize)]
pub struct Line {
    #[serde(serialize_with = "json::cell")]
    pub best: Cell,
    /// That move, and the play expected after it.
    #[serde(serialize_with = "json::cells")]
    pub line: Vec<Cell>,
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The outlook in words.
    pub verdict: String,
    pub depth: u32,
    pub nodes: u64,
}

impl Finding {
    /// `choices` are the best moves on `board`: at least one.
    pub fn new(board: &Board, choices: &[Choice]) -> Finding {
        let lines: Vec<Line> = choices.iter().map(|choice| Line::new(board, choice)).collect();
        let forbidden = board.forbidden_cells().iter().collect();
        Finding { to_move: board.to_move(), forbidden, top: lines[0].clone(), lines }
    }
}

impl Line {
    pub fn new(board: &Board, choice: &Choice) -> Line {
        let (report, outlook) = (&choice.report, Outlook::of(board, choice));
        Line {
            best: report.best,
            line: report.line.clone(),
            outlook,
            verdict: outlook.verdict(board.rules(), board.to_move()),
            depth: report.depth,
            nodes: report.nodes,
        }
    }
}
