//! `rowsmith analyze`: the best moves in a position, or a review of a whole game.

mod finding;
mod position;
pub mod review;

use std::path::PathBuf;
use std::time::Duration;

use super::adviser::{Adviser, Effort};
use super::output::{bar, note, say, say_json};
use super::position::{RecordedBoard, Selection};
use crate::arena::PlayerSpec;
use crate::data::records::Format;
use crate::error::{Error, Result};
use crate::files::{self, Claim};
use crate::stop::Stop;
use review::Review;

const POSITION_TIME: Duration = Duration::from_secs(2);
const PATTERNS: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "The default is 2000 ms for a position, and 200 ms for each move of a review.")]
pub struct Args {
    /// Moves such as k10l11j9, a diagram, or a file (- for stdin): SGF, psq, text, self-play games,
    /// a diagram or a Toto position [default: the empty board]
    #[arg(value_name = "POSITION", allow_hyphen_values = true)]
    source: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// The analyst: a weights file, embedded, zero, gomocup:CMD or toto:CMD
    #[arg(long, visible_alias = "player", value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    #[command(flatten)]
    effort: Effort,
    /// Give this many of the best moves, each with its line
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// How many patterns to list [default: 8]
    #[arg(long, value_name = "N")]
    patterns: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Judge every move that led to the position, as is done for a finished game
    #[arg(long, help_heading = "Review")]
    review: bool,
    /// Review, and blame none of the first N moves [default: those that the file marks as its opening]
    #[arg(long, value_name = "N", help_heading = "Review")]
    opening_plies: Option<usize>,
    /// Review, and save the game with its scores and better lines as SGF
    #[arg(long, alias = "save", value_name = "FILE", help_heading = "Review")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out", help_heading = "Review")]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let is_program = matches!(args.weights, PlayerSpec::Program(_));
    if is_program && args.multipv > 1 {
        return Err(Error::input("a program gives one move, so --multipv needs weights"));
    }
    let source = args.source.iter().map(|source| if source == "-" { "/dev/stdin" } else { source }.into());
    let inputs: Vec<PathBuf> = source.chain(args.weights.inputs()).collect();
    let claim = |out| Claim::file(out, Format::Sgf.endings(), args.force, &inputs);
    let _claim = args.out.as_deref().map(claim).transpose()?;
    let position =
        args.selection.read(args.source.as_deref(), PlayerSpec::default_rules([&args.weights])?)?;
    let wants_review = args.review || args.out.is_some() || args.opening_plies.is_some();
    if wants_review && position.record.placed() > 0 && !position.has_moves() {
        return Err(Error::input("a review needs the order of the moves, and this position has none"));
    }
    // A program must be ended, which the default action of a signal would not do.
    let stop = if is_program { Stop::on_signals()? } else { Stop::default() };
    let adviser = |usual| Adviser::new(&args.weights, position.board.rules(), args.effort.or(usual), &stop);
    if wants_review || position.board.outcome().is_some() {
        let mut adviser = adviser(review::MOVE_TIME)?;
        return run_review(&args, position, &mut adviser);
    }
    let (lines, patterns) = (args.multipv.into(), args.patterns.unwrap_or(PATTERNS));
    let analysis = position::Analysis::new(&position, &mut adviser(POSITION_TIME)?, lines, patterns)?;
    if args.json { say_json(&analysis) } else { say(analysis) }
}

fn run_review(args: &Args, mut game: RecordedBoard, adviser: &mut Adviser) -> Result<()> {
    if args.patterns.is_some() {
        note("note: a review lists no patterns; choose a position with --ply");
    }
    game.record.opening = args.opening_plies.or(game.record.opening);
    let progress = bar("review", (game.record.moves.len() - game.record.placed()) as u64, "moves");
    let review = Review::new(game, adviser, args.multipv.into(), move || progress.inc(1))?;
    if let Some(out) = &args.out {
        files::write(out, Format::Sgf.write(&review.annotated()).map_err(Error::failure)?.as_bytes())?;
        note(format!("the review is saved as {}", out.display()));
    }
    if args.json { say_json(&review) } else { say(review) }
}
