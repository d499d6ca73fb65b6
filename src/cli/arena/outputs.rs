//! Where games and results go.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::arena::{Conditions, Played, Profile, Transcript};
use crate::cli::output::unused;
use crate::cli::table::TextTable;
use crate::data::records::{Format, Log, Record};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};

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

/// What becomes of a file of games that exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    /// Unless `--force` gives it up.
    Refused,
    /// It must pass [`Outputs::check_games`] first.
    Rewritten,
    Continued,
}

impl Outputs {
    /// Claims a file of its own for each output, before any is read. `log` is that of `--log`.
    pub fn claim(&self, log: Option<&Path>, inputs: &[PathBuf]) -> Result<Vec<Claim>> {
        let format = self.out.as_deref().map_or(Ok(Format::Sgf), Log::format)?;
        let outputs = [
            (self.resume.as_deref(), "--resume", Endings::JSON),
            (self.out.as_deref(), "the games (--out)", format.endings()),
            (self.csv.as_deref(), "the results (--csv)", Endings::CSV),
            (log, "--log", Endings::LOG),
        ];
        let given: Vec<_> =
            outputs.into_iter().filter_map(|(path, flag, endings)| Some((path?, flag, endings))).collect();
        for (index, (path, flag, _)) in given.iter().enumerate() {
            if let Some((_, other, _)) = given[..index].iter().find(|other| files::is_same(path, other.0)) {
                return Err(Error::in_file(path, format!("cannot hold both {other} and {flag}")));
            }
        }
        unused(
            "--force",
            self.force && self.out.is_none() && self.csv.is_none(),
            "there is no --out or --csv",
        );
        let claims = given.into_iter().map(|(path, _, endings)| Claim::file(path, endings, true, inputs));
        let claims = claims.collect::<Result<_>>()?;
        log.map_or(Ok(()), Transcript::check).map(|()| claims)
    }

    /// Checks both files before any game is played, and returns the log of games. With `--resume`,
    /// [`Outputs::check_csv`] must follow.
    pub fn open(&self, games: Existing) -> Result<GameLog> {
        if let Some(csv) = &self.csv {
            files::check_vacant(csv, self.force || self.resume.is_some())?;
        }
        let Some(path) = &self.out else { return Ok(GameLog(None)) };
        files::check_vacant(path, self.force || games != Existing::Refused)?;
        Log::new(path, games == Existing::Continued).map(Some).map(GameLog)
    }

    /// The checksum of the first game in the file of games, by which a job knows that file again.
    pub fn first_game(&self) -> Option<u32> {
        let mut line = Vec::new();
        BufReader::new(File::open(self.out.as_ref()?).ok()?.take(1 << 20))
            .read_until(b'\n', &mut line)
            .ok()?;
        Some(crc32fast::hash(line.trim_ascii_end()))
    }

    /// Refuses to replace a CSV file unless its checksum `is_known`.
    pub fn check_csv(&self, is_known: impl FnOnce(u32) -> bool) -> Result<()> {
        match self.at_risk(self.csv.as_deref())? {
            Some((path, bytes)) if !is_known(crc32fast::hash(&bytes)) => Err(would_be_lost(path)),
            _ => Ok(()),
        }
    }

    /// Refuses to replace a file of games that holds anything but some of those that are written `again`.
    pub fn check_games(&self, again: impl Iterator<Item = Result<[Record; 2]>>) -> Result<()> {
        let Some((path, bytes)) = self.at_risk(self.out.as_deref())? else { return Ok(()) };
        let (text, format) = (String::from_utf8_lossy(&bytes), Format::of(path).unwrap_or(Format::Sgf));
        // A kill may have cut the last line short.
        let (whole, mut cut) = text.rsplit_once('\n').unwrap_or(("", &text));
        let mut lost: HashSet<&str> = whole.lines().filter(|line| !line.is_empty()).collect();
        for pair in again {
            for game in pair? {
                for line in format.write(&game).map_err(|cause| Error::in_file(path, cause))?.lines() {
                    lost.remove(line);
                    if line.starts_with(cut) {
                        cut = "";
                    }
                }
            }
        }
        if lost.is_empty() && cut.is_empty() { Ok(()) } else { Err(would_be_lost(path)) }
    }

    /// An output with its bytes, if it exists and `--force` has not given it up.
    fn at_risk<'a>(&self, path: Option<&'a Path>) -> Result<Option<(&'a Path, Vec<u8>)>> {
        let path = path.filter(|path| !self.force && path.exists());
        path.map(|path| Ok((path, fs::read(path).at(path)?))).transpose()
    }

    /// Writes the results, after giving their checksum to `keep`.
    pub fn write_csv(&self, table: &TextTable, keep: impl FnOnce(u32) -> Result<()>) -> Result<()> {
        let Some(path) = &self.csv else { return Ok(()) };
        let text = table.csv();
        keep(crc32fast::hash(text.as_bytes()))?;
        files::write(path, text.as_bytes())
    }
}

fn would_be_lost(path: &Path) -> Error {
    Error::in_file(
        path,
        "already exists, and holds what this command would not write again; choose another name or pass --force",
    )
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
