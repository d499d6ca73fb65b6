//! One position: its best moves, and the patterns behind its score.

use std::time::Duration;

use serde::Serialize;

use super::adviser::Adviser;
use super::finding::Finding;
use super::{diagram, json};
use crate::error::Result;
use crate::game::{Board, Cell, Rules, Side};
use crate::model::{Score, Term, Weights, explain};
use crate::position::Patterns;

/// What an adviser makes of an unfinished position.
#[derive(Serialize)]
pub struct Assessment {
    pub rules: Rules,
    /// The id of the weights.
    pub weights: String,
    /// The outside program that chose the move, if one did.
    pub program: Option<String>,
    #[serde(flatten)]
    pub finding: Finding,
    /// The evaluation with no search, which the patterns explain.
    pub static_score: i32,
    pub patterns: Vec<Pattern>,
}

/// What a stone would make along its lines, and how much that adds to the score.
#[derive(Serialize)]
pub struct Pattern {
    /// Who would make it, by playing on one of the cells.
    #[serde(serialize_with = "json::side")]
    pub side: Side,
    pub stone: char,
    /// A drawing such as `.XX*. + .X*..`, in which `X` is that side's stone and `*` the cell.
    pub pattern: String,
    #[serde(serialize_with = "json::cells")]
    pub cells: Vec<Cell>,
    /// How much lower the score of the side to move would be without it.
    pub worth: i32,
}

impl Assessment {
    /// The usual time for a position.
    pub const TIME: Duration = Duration::from_secs(2);

    /// Looks at an unfinished board, and lists at most `lines` moves and `patterns` patterns.
    pub fn new(board: &Board, adviser: &mut Adviser, lines: usize, patterns: usize) -> Result<Assessment> {
        Ok(Assessment {
            rules: board.rules(),
            weights: adviser.id.clone(),
            program: adviser.program_name(),
            finding: Finding::new(board, &adviser.advise(board, lines)?),
            static_score: adviser.player.engine.evaluate(board).get(),
            patterns: Pattern::weightiest(&adviser.weights, board, patterns),
        })
    }
}

impl Pattern {
    /// The `count` patterns of `board` that weigh most, or all that weigh anything.
    pub fn weightiest(weights: &Weights, board: &Board, count: usize) -> Vec<Pattern> {
        if count == 0 {
            return Vec::new();
        }
        let terms = explain(weights, board).into_iter().filter(|term| term.worth != Score::ZERO);
        let patterns = terms.take(count).map(|term: Term| Pattern {
            side: term.side,
            stone: diagram::stone(board.rules(), term.side),
            pattern: Patterns::of(board.rules().row()).draw(term.code),
            cells: term.cells,
            worth: term.worth.get(),
        });
        patterns.collect()
    }
}
