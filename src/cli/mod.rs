//! The `rowsmith` command line: one file a command, each with its `Args` and a `run`.

mod options;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;
use output::note;

/// Teaches itself k-in-a-row games, and builds a contest bot from what it learned.
#[derive(Parser)]
#[command(name = "rowsmith", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

impl Command {
    fn run(self) -> Result<()> {
        match self {}
    }
}

/// Runs the `rowsmith` command line on this process's arguments.
///
/// The exit code is 0 on success, 2 on bad input and 1 on any other failure.
pub fn workshop_main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format!("error: {error}"));
            ExitCode::from(error.exit_code())
        }
    }
}
