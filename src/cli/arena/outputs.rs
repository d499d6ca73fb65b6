//! Where games and results go, and the live score.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::summary::live_score;
use crate::arena::{Finish, Match, Played, Tally};
use crate::cli::output::{bar, note};
use crate::cli::table::Table;
use crate::data::records::Log;
use crate::error::{Error, Result};
use crate::files;
use crate::stop::Stop;

/// How often the score goes to a log, which shows no bar.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Save the games as they finish: SGF, or pos notation if the name ends in .txt
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Outputs {
    /// Checks both files before any game is played, and returns the log of games.
    pub fn open(&self, inputs: &[PathBuf]) -> Result<Option<Log>> {
        self.check_csv(inputs)?;
        self.out.as_ref().map(|path| Log::new(path, self.force, inputs)).transpose()
    }

    /// The same for a job that is resumed, whose earlier games are not played again and so must stay.
    pub fn reopen(&self, inputs: &[PathBuf]) -> Result<Option<Log>> {
        self.check_csv(inputs)?;
        self.out.as_deref().map(|path| Log::continued(path, inputs)).transpose()
    }

    /// Whether the games or the results would go to `path`.
    pub fn writes(&self, path: &Path) -> bool {
        is_same(self.out.as_deref(), path) || is_same(self.csv.as_deref(), path)
    }

    fn check_csv(&self, inputs: &[PathBuf]) -> Result<()> {
        let Some(csv) = &self.csv else { return Ok(()) };
        if is_same(self.out.as_deref(), csv) {
            return Err(Error::in_file(csv, "cannot hold both the games (--out) and the results (--csv)"));
        }
        files::check_output(csv, "csv", self.force, inputs)
    }

    pub fn write_csv(&self, table: &Table) -> Result<()> {
        self.csv.as_ref().map_or(Ok(()), |path| files::write(path, table.csv().as_bytes()))
    }
}

fn is_same(chosen: Option<&Path>, other: &Path) -> bool {
    chosen.is_some_and(|chosen| files::is_same(chosen, other))
}

/// Plays a match under a live score, saving its games and telling of each forfeit as it happens.
pub fn play_live(setup: &Match, label: &str, log: &mut Option<Log>, stop: &Stop) -> Result<Tally> {
    let names = setup.players.map(|player| player.name.as_str());
    let bar = bar(label, setup.most_pairs(), "pairs");
    let mut logged = Instant::now();
    setup.play(stop, |tally, pair| {
        bar.inc(1);
        if !bar.is_hidden() {
            bar.set_message(live_score(tally, setup.sprt));
        } else if logged.elapsed() >= LOG_INTERVAL {
            note(format!("{label}: {} pairs, {}", tally.pairs.total(), live_score(tally, setup.sprt)));
            logged = Instant::now();
        }
        let games = pair.map_or(&[][..], |pair| pair);
        for game in games {
            if let Finish::Forfeit(side, cause) = &game.finish {
                let (name, number) = (names[game.player(*side)], tally.pairs.total());
                bar.suspend(|| note(format!("forfeit in pair {number}: {name} {cause}")));
            }
        }
        save(log, games, names)
    })
}

pub fn save(log: &mut Option<Log>, games: &[Played], names: [&str; 2]) -> Result<()> {
    log.as_mut().map_or(Ok(()), |log| log.append(games.iter().map(|game| game.record(names))))
}
