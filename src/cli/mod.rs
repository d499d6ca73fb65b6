//! The `rowsmith` command line: one file a command, each with its `Args` and a `run`.

mod adapt;
mod adviser;
mod analyze;
mod arena;
mod bench;
mod book;
mod corpus;
mod export;
mod inspect;
mod openings;
mod options;
mod output;
mod play;
mod position;
mod progress;
mod report;
mod selfplay;
mod ship;
mod solve;
mod spsa;
mod stream;
mod sweep;
mod table;
mod train;
mod tune;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Result;
use crate::simd::Simd;
use output::note;

/// Teaches itself k-in-a-row games, and builds a contest bot from what it learned.
#[derive(Parser)]
#[command(name = "rowsmith", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Learns weights: generations of self-play and tuning
    Train(train::Args),
    /// Trains several settings with several seeds, and says which is better and how sure that is
    Sweep(sweep::Args),
    /// Plays games against itself and writes them to a file
    Selfplay(selfplay::Args),
    /// Fits weights to game files
    Tune(tune::Args),
    /// Turns weights for one kind of five into a start for training on another
    Adapt(adapt::Args),
    /// Describes weights, games or a run, or compares two sets of weights
    Inspect(inspect::Args),
    /// Writes a run, several runs, a sweep or a rating list as one HTML page
    Report(report::Args),
    /// Tunes the search's parameters by self-play
    Spsa(spsa::Args),
    /// Times fixed searches; their node count is a signature of how the engine plays
    Bench(bench::Args),
    /// Plays two players against each other, and says which is stronger and how sure that is
    Match(arena::versus::Args),
    /// Rates many players or a run's generations, or plays a Connect Five knockout
    Tournament(arena::tournament::Args),
    /// Writes a set of balanced openings
    Openings(openings::Args),
    /// Converts games to SGF, psq or text, or to positions for other trainers
    Export(export::Args),
    /// Builds a contest entry with your weights inside, for this platform or another, and checks it
    Ship(ship::Args),
    /// Plays a game against you in the terminal
    Play(play::Args),
    /// Finds the best moves in positions, or reviews saved games
    Analyze(analyze::Args),
    /// Proves that a position is won or lost, and writes the proof to a file
    Solve(solve::Args),
    /// Checks a proof against every reply, by the rules alone
    Verify(verify::Args),
    /// Makes and verifies the Toto book, and audits the Toto player
    Book(book::Args),
    /// Prints a script that teaches a shell to complete these commands
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Command::Train(args) => train::run(args),
            Command::Sweep(args) => sweep::run(args),
            Command::Selfplay(args) => selfplay::run(args),
            Command::Spsa(args) => spsa::run(args),
            Command::Tune(args) => tune::run(args),
            Command::Adapt(args) => adapt::run(args),
            Command::Inspect(args) => inspect::run(args),
            Command::Report(args) => report::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Match(args) => arena::versus::run(args),
            Command::Tournament(args) => arena::tournament::run(args),
            Command::Openings(args) => openings::run(args),
            Command::Export(args) => export::run(args),
            Command::Ship(args) => ship::run(args),
            Command::Play(args) => play::run(args),
            Command::Analyze(args) => analyze::run(args),
            Command::Solve(args) => solve::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Book(args) => book::run(args),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "rowsmith", &mut script);
                output::say(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

/// Runs the `rowsmith` command line on this process's arguments.
///
/// The exit code is 0 on success, 2 on bad input and 1 on any other failure.
pub fn workshop_main() -> ExitCode {
    let command = Cli::parse().command;
    match Simd::chosen().and_then(|_| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format!("error: {error}"));
            ExitCode::from(error.exit_code())
        }
    }
}
