//! The options that `match` and `tournament` share, and the event that they describe.

use std::path::PathBuf;

use super::field::{FieldArgs, Member};
use super::scoreboard::Scoreboard;
use super::terms::TermsArgs;
use crate::arena::event::{Event, OutputPaths, Outputs};
use crate::arena::ledger::Kind;
use crate::cli::options::Threads;
use crate::cli::output::unused;
use crate::error::Result;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct EventArgs {
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    pub outputs: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Keep each pair or duel in this file as it finishes, and do not play again those that it holds
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Save the games as they finish: SGF, or pos notation if the name ends in .txt
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Replace the files of --out and --csv if they exist
    #[arg(long)]
    force: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl EventArgs {
    /// The event of `field`, ready for its first game.
    pub fn open<'a>(
        &self,
        kind: Kind,
        field: &[Member],
        board: &'a Scoreboard,
        stop: &Stop,
    ) -> Result<Event<'a>> {
        let (control, timeouts) = self.terms.limits(kind, field);
        let players = self.field.players(field, control, timeouts)?;
        let terms = self.terms.terms(kind, control, &players)?;

        let OutputArgs { resume, out, csv, force, .. } = &self.outputs;
        unused("--force", *force && out.is_none() && csv.is_none(), "there is no --out or --csv");
        let [results, games, csv, transcript] = [resume, out, csv, &self.field.log].map(Option::clone);
        let paths = OutputPaths { results, games, csv, transcript, force: *force };
        let outputs = Outputs::claim(paths, &self.terms.inputs(field))?;
        self.threads.start()?;
        Event::open(kind, terms, players, outputs, board, stop)
    }
}
