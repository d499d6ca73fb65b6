//! Where games and results go.

use std::path::{Path, PathBuf};

use crate::arena::{Conditions, Played, Profile};
use crate::cli::output::unused;
use crate::cli::table::Table;
use crate::data::records::Log;
use crate::error::{Error, Result};
use crate::files;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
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

impl Outputs {
    /// Checks that each output has a file of its own. `log` is that of `--log`, which is only added to.
    pub fn check_distinct(&self, log: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
        let paths = [self.resume.as_deref(), self.out.as_deref(), self.csv.as_deref(), log];
        let flags = ["--resume", "the games (--out)", "the results (--csv)", "--log"];
        let given: Vec<_> =
            paths.into_iter().zip(flags).filter_map(|(path, flag)| Some((path?, flag))).collect();
        for (index, (path, flag)) in given.iter().enumerate() {
            if let Some((_, other)) = given[..index].iter().find(|(other, _)| files::is_same(path, other)) {
                return Err(Error::in_file(path, format!("cannot hold both {other} and {flag}")));
            }
        }
        unused(
            "--force",
            self.force && self.out.is_none() && self.csv.is_none(),
            "there is no --out or --csv",
        );
        log.map_or(Ok(()), |log| files::check_output(log, "txt", true, inputs))
    }

    /// Checks both files before any game is played, and returns the log of games. `claim` says whether a
    /// file came from the same `--resume` file. With `continues`, games are added to those that are there.
    pub fn open(
        &self,
        inputs: &[PathBuf],
        continues: bool,
        mut claim: impl FnMut(&Path) -> bool,
    ) -> Result<GameLog> {
        let mut may_replace = |path| claim(path) || self.force;
        if let Some(csv) = &self.csv {
            files::check_output(csv, "csv", may_replace(csv), inputs)?;
        }
        let log = self.out.as_deref().map(|path| {
            if continues { Log::continued(path, inputs) } else { Log::new(path, may_replace(path), inputs) }
        });
        log.transpose().map(GameLog)
    }

    pub fn write_csv(&self, table: &Table) -> Result<()> {
        self.csv.as_ref().map_or(Ok(()), |path| files::write(path, table.csv().as_bytes()))
    }
}

/// The file of `--out`, if there is one.
pub struct GameLog(Option<Log>);

impl GameLog {
    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn save(&mut self, games: &[Played], players: [&Profile; 2], conditions: &Conditions) -> Result<()> {
        let records = games.iter().map(|game| game.record(players, &conditions.to_string()));
        self.0.as_mut().map_or(Ok(()), |log| log.append(records))
    }
}
