//! `rowsmith analyze`: the best move in a position, or a review of a whole game.

mod position;
mod review;

use std::time::Duration;

use serde::Serialize;

use super::adviser::{Adviser, Effort, verdict};
use super::output::{say, say_json};
use super::position::Choice;
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Side};
use crate::player;
use crate::stop::Stop;

const POSITION_TIME: Duration = Duration::from_secs(2);
const REVIEW_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = "The default is 2000 ms for a position, and 200 ms for each move of a review.")]
pub struct Args {
    /// Moves such as k10l11j9, or a file (- for stdin): SGF, psq, text, self-play games or a Toto
    /// position [default: the empty board]
    #[arg(value_name = "POSITION", allow_hyphen_values = true)]
    source: Option<String>,
    #[command(flatten)]
    choice: Choice,
    /// A weights file, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    #[command(flatten)]
    effort: Effort,
    /// Judge every move that led to the position, as is done for a finished game
    #[arg(long)]
    review: bool,
    /// How many patterns to list
    #[arg(long, value_name = "N", default_value_t = 8)]
    patterns: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let position = args.choice.read(args.source.as_deref(), PlayerSpec::default_rules([&args.weights])?)?;
    let (board, rules) = (&position.board, position.board.rules());
    let weights = args.weights.weights(rules)?;
    let adviser = |usual| Adviser::new(rules, weights.clone(), args.effort.or(usual), &Stop::default());
    if args.review && !position.has_history {
        return Err(Error::input("--review needs the order of the moves, and a Toto position has none"));
    }
    if args.review || board.outcome().is_some() {
        let moves = if position.has_history { board.moves() } else { &[] };
        let review = review::Review::new(board, moves, &mut adviser(REVIEW_TIME))?;
        if args.json { say_json(&review) } else { say(review) }
    } else {
        let analysis =
            position::Analysis::new(&position, &weights, &mut adviser(POSITION_TIME), args.patterns)?;
        if args.json { say_json(&analysis) } else { say(analysis) }
    }
}

/// Advice as it is printed, from the view of the side to move.
#[derive(Serialize)]
struct Finding {
    to_move: &'static str,
    best: String,
    line: Vec<String>,
    /// `None` once the result is proved.
    score: Option<i32>,
    /// "win", "draw" or "loss".
    proof: Option<&'static str>,
    /// The proof ends within this many moves of both sides.
    plies: Option<u32>,
    verdict: String,
    depth: u32,
    nodes: u64,
}

impl Finding {
    fn new(board: &Board, advice: &player::Choice) -> Finding {
        let report = &advice.report;
        let proof = |outcome| match outcome {
            Outcome::Win(side) if side == board.to_move() => "win",
            Outcome::Win(_) => "loss",
            Outcome::Draw => "draw",
        };
        Finding {
            to_move: turn_order(board.to_move()),
            best: report.best.to_string(),
            line: names(&report.line),
            score: advice.proved(board).is_none().then_some(report.score.get()),
            proof: advice.proved(board).map(proof),
            plies: report.score.plies_to_end(),
            verdict: verdict(board, advice),
            depth: report.depth,
            nodes: report.nodes,
        }
    }
}

/// A side in JSON, where colours would differ with the rules.
fn turn_order(side: Side) -> &'static str {
    ["first", "second"][side]
}

fn names(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(Cell::to_string).collect()
}
