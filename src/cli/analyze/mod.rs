//! `rowsmith analyze`: the best moves in positions, or reviews of whole games.

mod many;
mod position;
pub mod review;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::adviser::{Analyst, Effort};
use super::options::Threads;
use super::output::{bar, note, say, say_json, unused};
use super::stream::Stream;
use crate::analysis::batch::{self, Analysis, Plan};
use crate::analysis::inputs::{Case, Source};
use crate::analysis::series::{self, Sourced};
use crate::analysis::{Assessment, Review};
use crate::arena::PlayerSpec;
use crate::data::records::{Format, Intake};
use crate::error::{Error, Result};
use crate::files::{self, Claim, Endings};
use crate::game::Board;
use crate::player::Proofs;
use crate::proof::ProofFile;
use crate::report;
use crate::stop::Stop;

const PATTERNS: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "The default is 2000 ms for a position, and 200 ms for each move of a review.")]
pub struct Args {
    /// Moves such as k10l11j9, a diagram, or a file (- for stdin) or folder of any number of games,
    /// diagrams or Toto positions [default: the empty board]
    #[arg(value_name = "POSITION", allow_hyphen_values = true)]
    source: Option<String>,
    #[command(flatten)]
    position: super::position::Args,
    /// The analyst: a weights file, embedded, zero, gomocup:CMD or toto:CMD
    #[arg(long, visible_alias = "player", value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    #[command(flatten)]
    effort: Effort,
    /// Look positions up in this file from `solve`, as well as in the embedded proofs. Its rules and its
    /// position are then the defaults
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Give this many of the best moves, each with its line
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    multipv: u16,
    /// How many patterns to list [default: 8 for one position, and none for many]
    #[arg(long, value_name = "N")]
    patterns: Option<usize>,
    /// Leave out bad games, in place of stopping at the first
    #[arg(long, conflicts_with = "game")]
    skip_bad: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print a line of JSON for each position or game
    #[arg(long)]
    json: bool,
    /// Judge every move that led to the position, as is done for a finished game
    #[arg(long, help_heading = "Review")]
    review: bool,
    /// Review only this player's games, from that player's side. A part of the name will do
    #[arg(long, help_heading = "Review")]
    name: Option<String>,
    /// Review, and blame none of the first N moves [default: those that the file marks as its opening]
    #[arg(long, value_name = "N", help_heading = "Review")]
    opening_plies: Option<usize>,
    /// Review, and save the games with their scores and better lines: as SGF, or as a page if FILE ends in .html
    #[arg(long, value_name = "FILE", help_heading = "Review")]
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
    let proof = args.proof.as_deref().map(ProofFile::load).transpose()?.map(Arc::new);
    let start = proof.as_ref().map(|proof| proof.statement().start());
    let source = Source::of(args.source.as_deref().unwrap_or_default())?;
    let inputs = [source.paths(), args.weights.inputs(), args.proof.iter().cloned().collect()].concat();
    let claim = |out| Claim::file(out, Endings::REVIEW, args.force, &inputs);
    let _claim = args.out.as_deref().map(claim).transpose()?;
    let cases = read(&args, &source, start)?;
    if let (Some(proof), [only]) = (&proof, &cases[..]) {
        let is_unknown = !only.is_reviewed && proof.advise(&only.position().board).is_none();
        unused("--proof", is_unknown, "it does not reach this position, or lines from here are open");
    }
    // A program must be ended, which the default action of a signal would not do.
    let stop = if is_program { Stop::on_signals()? } else { Stop::default() };

    if args.json && args.out.is_none() {
        return Stream::fill(|stream| {
            analyse(&args, &cases, proof.as_ref(), &stop, |found| stream.json(&found))
        });
    }
    let (mut positions, mut reviews) = (Vec::new(), Vec::new());
    analyse(&args, &cases, proof.as_ref(), &stop, |found| {
        if args.json {
            say_json(&found)?;
        }
        match found.item {
            Analysis::Position(item) => positions.push(Sourced { origin: found.origin, item: *item }),
            Analysis::Game(item) => reviews.push(Sourced { origin: found.origin, item: *item }),
        }
        Ok(())
    })?;
    args.out.as_deref().map_or(Ok(()), |out| save(out, args.name.as_deref(), &mut reviews))?;
    match (&positions[..], &reviews[..]) {
        _ if args.json => Ok(()),
        ([one], []) => say(position::Text(&cases[0].position(), &one.item)),
        ([], [one]) => say(review::Text(&one.item)),
        _ => say(many::text(&positions, reviews)),
    }
}

/// The positions and games that are asked for. All are checked before any is searched.
fn read(args: &Args, source: &Source, proof_start: Option<&Board>) -> Result<Vec<Case>> {
    let (mut selection, mut intake) = (args.position.selection(&args.weights)?, Intake::new(args.skip_bad));
    selection.usual = proof_start.map_or(selection.usual, Board::rules);
    let mut cases = match (args.position.game(), proof_start.filter(|_| args.source.is_none())) {
        (Some(game), _) => vec![source.one(&selection, game)?],
        (None, Some(start)) => vec![Case::of_board(start)],
        (None, None) => source.all(&selection, &mut intake)?,
    };
    if intake.read + intake.refused > 1 {
        note(intake.summary());
    }
    if let Some(name) = &args.name {
        let all = cases.len();
        batch::keep_games_of(&mut cases, name)
            .map_err(|cause| Error::input(format!("--name {name}: {cause}")))?;
        (all > 1).then(|| note(format!("{name} played in {} of them", cases.len())));
    }
    if args.review || args.name.is_some() || args.out.is_some() || args.opening_plies.is_some() {
        batch::review_all(&mut cases, args.opening_plies)?;
    }
    Ok(cases)
}

fn analyse(
    args: &Args,
    cases: &[Case],
    proof: Option<&Arc<ProofFile>>,
    stop: &Stop,
    take: impl FnMut(Sourced<Analysis>) -> Result<()> + Send,
) -> Result<()> {
    let (is_many, has_patterns) = (cases.len() > 1, args.patterns.is_some());
    if cases.iter().all(|case| case.is_reviewed) {
        unused("--patterns", has_patterns, "a review lists none; choose a position with --ply");
    } else {
        unused("--patterns", has_patterns && is_many && !args.json, "the table lists none; add --json");
    }
    unused("--threads", !is_many && args.threads.given().is_some(), "each position or game has one thread");
    let plan = Plan {
        position: args.effort.or(Assessment::TIME),
        each_move: args.effort.or(Review::MOVE_TIME),
        lines: args.multipv.into(),
        patterns: args.patterns.unwrap_or(if is_many { 0 } else { PATTERNS }),
    };
    let mut analysts = Vec::<Analyst>::new();
    for case in cases {
        if !analysts.iter().any(|analyst| analyst.suits(case.rules, plan.control(case))) {
            analysts.push(Analyst::load(&args.weights, case.rules, plan.control(case), stop)?);
        }
    }
    let adviser_for = |rules, control| {
        let analyst = analysts.iter().find(|analyst| analyst.suits(rules, control));
        let mut adviser = analyst.expect("one was loaded for every case").adviser(stop);
        adviser.player.proofs = Proofs(proof.cloned());
        adviser
    };
    args.threads.start()?;
    // On a terminal the lines of JSON are the progress, and a bar would tear them.
    let total = cases.iter().map(batch::positions).sum();
    let shows_lines = args.json && is_many && io::stdout().is_terminal();
    let progress = (total > 1 && !shows_lines).then(|| bar("analysing", total, "positions"));
    batch::run(cases, &plan, adviser_for, move || progress.iter().for_each(|bar| bar.inc(1)), take, stop)
}

/// `player` is the one whose games they are.
fn save(out: &Path, player: Option<&str>, reviews: &mut [Sourced<Review>]) -> Result<()> {
    let text = if out
        .extension()
        .is_some_and(|ending| ["html", "htm"].iter().any(|page| ending.eq_ignore_ascii_case(page)))
    {
        series::worst_first(reviews);
        report::boards::reviews(player, reviews)?
    } else {
        let games = reviews.iter().map(|review| Format::Sgf.write(&review.item.annotated()));
        games.collect::<Result<String, _>>().map_err(Error::failure)?
    };
    files::write(out, text.as_bytes())?;
    note(format!("the review is saved as {}", out.display()));
    Ok(())
}
