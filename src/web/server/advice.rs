//! What the page is told of one position.

use serde::Serialize;

use crate::analysis::diagram::Colour;
use crate::analysis::{Adviser, Line, Pattern, Policy, Proof};
use crate::clock::Instant;
use crate::error::Result;
use crate::game::Board;
use crate::model::Weights;
use crate::web::Picture;
use crate::web::game::{Look, names};
use crate::web::review::{Standing, chance};

const PATTERNS: usize = 9;
/// The heat map leaves out the moves that are less likely than this.
const LEAST_SHARE: f64 = 0.001;

#[derive(Serialize)]
pub struct Advice {
    candidates: Vec<Candidate>,
    depth: u32,
    nodes: u64,
    millis: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    line: Vec<String>,
    standing: Standing,
    chance: f64,
    label: String,
    is_proved: bool,
}

/// The `count` best moves of an unfinished board.
pub fn search(adviser: &mut Adviser, board: &Board, count: usize) -> Result<Advice> {
    let start = Instant::now();
    let choices = adviser.advise(board, count)?;
    let millis = 1000.0 * start.elapsed().as_secs_f64();
    let candidate = |Line { line, outlook, .. }| Candidate {
        line: names(line),
        standing: Standing::new(board.rules(), outlook, board.to_move()),
        chance: chance(outlook),
        label: match (outlook.proof, outlook.plies.map(|plies| plies.to_string()).unwrap_or_default()) {
            (None, _) => format!("{:.0}%", 100.0 * chance(outlook)),
            (Some(Proof::Win), plies) => format!("W{plies}"),
            (Some(Proof::Loss), plies) => format!("L{plies}"),
            (Some(Proof::Draw), _) => "=".to_owned(),
        },
        is_proved: outlook.proof.is_some(),
    };
    let candidates = choices.iter().map(|choice| candidate(Line::new(board, choice))).collect();
    Ok(Advice { candidates, depth: choices[0].report.depth, nodes: choices[0].report.nodes, millis })
}

#[derive(Serialize)]
pub struct Insight {
    score: i32,
    policy: Vec<(String, f64)>,
    patterns: Vec<PatternView>,
}

#[derive(Serialize)]
struct PatternView {
    side: usize,
    picture: Picture,
    cells: Vec<String>,
    worth: i32,
}

/// What `weights` make of an unfinished board with no search.
pub fn inspect(weights: &Weights, board: &Board) -> Insight {
    let (mut policy, rules) = (Policy::new(board.rules(), weights), board.rules());
    let likely =
        policy.shares(board, board.allowed_cells()).into_iter().filter(|&(_, share)| share >= LEAST_SHARE);
    let view = |Pattern { side, pattern, cells, worth, .. }| {
        // Noughts and crosses would be too small to see.
        let look = if side == Colour::Black.side(rules) { Look::Black } else { Look::White };
        PatternView { side: side as usize, picture: Picture::new(&pattern, look), cells: names(cells), worth }
    };
    Insight {
        score: policy.score(board).get(),
        policy: likely.map(|(cell, share)| (cell.to_string(), share)).collect(),
        patterns: Pattern::weightiest(weights, board, PATTERNS).into_iter().map(view).collect(),
    }
}
