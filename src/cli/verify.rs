//! `rowsmith verify`, and the verdict that `solve` shares with it.

use std::path::{Path, PathBuf};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::options::Threads;
use super::output::{say, say_json};
use crate::error::{Error, Result};
use crate::game::{Side, notation};
use crate::proof::{self, OpenLine, Plans, Proof};
use crate::stop::Stop;

/// The open lines that are printed, and those that `--json` lists.
const MOST_PRINTED: usize = 40;
const MOST_LISTED: usize = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A proof that `solve` wrote
    file: PathBuf,
    #[command(flatten)]
    threads: Threads,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let proof = Proof::load(&args.file, &Plans::default())?;
    args.threads.start()?;
    let verdict = Verdict::of(&proof, &args.file, &Stop::default());
    if args.json
        && let Err(Error::Failure(flaw)) = &verdict
    {
        say_json(&json!({ "result": "unknown", "positions": 0, "flaw": flaw }))?;
    }
    verdict?.print(args.json)?;
    let unfinished = || Error::failure(format!("{} is no proof while lines are open", args.file.display()));
    proof.plan.is_whole().then_some(()).ok_or_else(unfinished)
}

/// What a file has been checked to show.
pub struct Verdict<'a> {
    proof: &'a Proof,
    positions: u64,
    /// The search has tried all that there is, and neither side wins.
    pub is_drawn: bool,
}

impl<'a> Verdict<'a> {
    /// Checks `proof`, whose file is at `path`.
    pub fn of(proof: &'a Proof, path: &Path, stop: &Stop) -> Result<Verdict<'a>> {
        let style = ProgressStyle::with_template("Verifying {spinner} {human_pos} positions, {elapsed}");
        let counter = ProgressBar::no_length()
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        let checked = proof::verify(proof, &|positions| {
            counter.inc(positions);
            !stop.is_requested()
        });
        stop.check()?;
        let positions = checked.map_err(|flaw| Error::failure(format!("{} fails {flaw}", path.display())))?;
        Ok(Verdict { proof, positions, is_drawn: false })
    }

    pub fn print(&self, as_json: bool) -> Result<()> {
        let (statement, open) = (&self.proof.statement, self.proof.open_lines(MOST_LISTED));
        let (start, open) = (statement.start(), if self.is_drawn { &[] } else { &open[..] });
        let result = match statement.attacker() == start.to_move() {
            _ if !self.proof.plan.is_whole() => "unknown",
            true => "win",
            false => "loss",
        };
        if as_json {
            let lines = open.iter().map(|open| json!({ "line": open.line.to_string(), "score": open.score }));
            let stones = Side::BOTH.map(|side| notation::pos(&start.stones(side).iter().collect::<Vec<_>>()));
            return say_json(&json!({
                "result": result,
                "positions": self.positions,
                "rules": start.rules(),
                "stones": stones,
                "drawn": self.is_drawn,
                "open": lines.collect::<Vec<_>>(),
            }));
        }
        let (rules, checked) = (start.rules(), HumanCount(self.positions));
        let position = match start.moves().len() {
            0 => "the empty board".to_owned(),
            stones => format!("a position of {stones} stones"),
        };
        let side =
            if statement.attacker() == start.to_move() { "the side to move" } else { "the other side" };
        say(match self.proof.plan.cell() {
            _ if self.is_drawn => format!(
                "unknown: the search finds that neither side can force a win on {position}; a draw has no proof file"
            ),
            _ if result == "unknown" => format!(
                "unknown: a win for {side} under {rules}, from {position}, holds in {checked} positions, but {} lines are open\n{}",
                open.len(),
                open_lines(open)
            ),
            Some(cell) if result == "win" => format!(
                "win: {side} wins with {cell} under {rules}, from {position}; {checked} positions checked"
            ),
            _ => format!("{result}: {side} wins under {rules}, from {position}; {checked} positions checked"),
        })
    }
}

/// The shortest ones, which have the most work left, each with the search's score.
fn open_lines(open: &[OpenLine]) -> String {
    let mut sorted: Vec<_> = open.iter().collect();
    sorted.sort_by_key(|open| (open.line.0.len(), open.score));
    let line = |open: &&OpenLine| match open.score {
        Some(score) => format!("  {} ({score:+})", open.line),
        None => format!("  {}", open.line),
    };
    let more = open.len().checked_sub(MOST_PRINTED).filter(|&more| more > 0);
    let more = more.map(|more| format!("  and {more} longer ones, which --json lists"));
    sorted.iter().take(MOST_PRINTED).map(line).chain(more).collect::<Vec<_>>().join("\n")
}
