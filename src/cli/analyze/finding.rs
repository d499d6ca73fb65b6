//! Advice as it is printed, from the view of the side to move.

use serde::Serialize;

use crate::cli::adviser::verdict;
use crate::game::{Board, Cell, Outcome, Side};
use crate::player::Choice;

/// What was found in one position. The best line's keys also stand at the top.
#[derive(Serialize)]
pub struct Finding {
    to_move: &'static str,
    /// The cells that renju forbids to black, whoever is to move.
    forbidden: Vec<String>,
    #[serde(flatten)]
    pub top: Line,
    pub lines: Vec<Line>,
}

/// One move, and what comes of it.
#[derive(Clone, Serialize)]
pub struct Line {
    pub best: String,
    pub line: Vec<String>,
    /// `None` once the result is proved.
    score: Option<i32>,
    /// "win", "draw" or "loss".
    pub proof: Option<&'static str>,
    /// The proof ends within this many moves of both sides.
    pub plies: Option<u32>,
    pub verdict: String,
    pub depth: u32,
    pub nodes: u64,
}

impl Finding {
    /// `choices` are the best moves on `board`: at least one.
    pub fn new(board: &Board, choices: &[Choice]) -> Finding {
        let lines: Vec<Line> = choices.iter().map(|choice| Line::new(board, choice)).collect();
        let forbidden = board.forbidden_cells().iter().map(|cell| cell.to_string()).collect();
        Finding { to_move: turn_order(board.to_move()), forbidden, top: lines[0].clone(), lines }
    }
}

impl Line {
    fn new(board: &Board, choice: &Choice) -> Line {
        let (report, proved) = (&choice.report, choice.proved(board));
        let proof = |outcome| match outcome {
            Outcome::Win(side) if side == board.to_move() => "win",
            Outcome::Win(_) => "loss",
            Outcome::Draw => "draw",
        };
        Line {
            best: report.best.to_string(),
            line: names(&report.line),
            score: proved.is_none().then_some(report.score.get()),
            proof: proved.map(proof),
            plies: report.score.plies_to_end(),
            verdict: verdict(board, choice),
            depth: report.depth,
            nodes: report.nodes,
        }
    }
}

/// A side in JSON, where colours would differ with the rules.
pub fn turn_order(side: Side) -> &'static str {
    ["first", "second"][side]
}

pub fn names(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(Cell::to_string).collect()
}
