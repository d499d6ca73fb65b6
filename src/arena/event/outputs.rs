//! The files that an event writes, and the care that replacing one loses nothing.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::arena::program::Transcript;
use crate::data::records::{Format, Log, Record};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};

/// Where an event's outputs go.
pub struct OutputPaths {
    /// The ledger.
    pub results: Option<PathBuf>,
    pub games: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// Whether the games and the CSV file may replace whatever is there.
    pub force: bool,
}

/// Those files, which no other job can write while this lives.
pub struct Outputs {
    paths: OutputPaths,
    log: Option<Mutex<Log>>,
    _claims: Vec<Claim>,
}

impl Outputs {
    /// Claims a file of its own for each output. None may be one of the `inputs`.
    pub fn claim(paths: OutputPaths, inputs: &[PathBuf]) -> Result<Outputs> {
        let format = paths.games.as_deref().map_or(Ok(Format::Sgf), Log::format)?;
        // What a ledger can write again is told from the rest once that is read.
        let may_exist = paths.force || paths.results.is_some();
        let outputs = [
            (&paths.results, "--resume", Endings::JSON, true),
            (&paths.games, "the games (--out)", format.endings(), may_exist),
            (&paths.csv, "the results (--csv)", Endings::CSV, may_exist),
            (&paths.transcript, "--log", Endings::LOG, true),
        ];
        let mut claims: Vec<(Claim, &str)> = Vec::new();
        for (path, name, endings, may_exist) in outputs {
            let Some(path) = path else { continue };
            if let Some((_, other)) = claims.iter().find(|(claim, _)| files::is_same(path, claim.path())) {
                return Err(Error::in_file(path, format!("cannot hold both {other} and {name}")));
            }
            claims.push((Claim::file(path, endings, may_exist, inputs)?, name));
        }
        paths.transcript.as_deref().map_or(Ok(()), Transcript::check)?;
        let log = paths.games.as_deref().map(Log::new).transpose()?.map(Mutex::new);
        Ok(Outputs { paths, log, _claims: claims.into_iter().map(|(claim, _)| claim).collect() })
    }

    pub(super) fn results(&self) -> Option<&Path> {
        self.paths.results.as_deref()
    }

    pub(super) fn keeps_games(&self) -> bool {
        self.log.is_some()
    }

    /// Refuses to replace a CSV file unless its checksum `is_known`.
    pub(super) fn check_csv(&self, is_known: impl FnOnce(u32) -> bool) -> Result<()> {
        match self.at_risk(self.paths.csv.as_deref())? {
            Some((path, bytes)) if !is_known(crc32fast::hash(&bytes)) => Err(would_be_lost(path)),
            _ => Ok(()),
        }
    }

    /// Refuses to replace a file of games that holds anything but some of those that are written `again`.
    pub(super) fn check_games(&self, again: impl IntoIterator<Item = Result<Vec<Record>>>) -> Result<()> {
        let Some((path, bytes)) = self.at_risk(self.paths.games.as_deref())? else { return Ok(()) };
        let (text, format) = (String::from_utf8_lossy(&bytes), Log::format(path)?);
        // A kill may have cut the last line short.
        let (whole, mut cut) = text.rsplit_once('\n').unwrap_or(("", &text));
        let mut lost: HashSet<&str> = whole.lines().filter(|line| !line.is_empty()).collect();
        for games in again {
            for game in games? {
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

    /// An output with its bytes, if it exists and `force` has not given it up.
    fn at_risk<'a>(&self, path: Option<&'a Path>) -> Result<Option<(&'a Path, Vec<u8>)>> {
        let path = path.filter(|path| !self.paths.force && path.exists());
        path.map(|path| Ok((path, fs::read(path).at(path)?))).transpose()
    }

    /// Adds to the file of games. If there is none, `games` is not called.
    pub(super) fn save_games(&self, games: impl FnOnce() -> Result<Vec<Record>>) -> Result<()> {
        self.log.as_ref().map_or(Ok(()), |log| log.lock().map_err(Error::failure)?.append(games()?))
    }

    /// Writes the CSV file, if there is one, after giving its checksum to `keep`.
    pub(super) fn write_csv(&self, text: &str, keep: impl FnOnce(u32) -> Result<()>) -> Result<()> {
        let Some(path) = &self.paths.csv else { return Ok(()) };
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
