//! Writing a game file, and carrying on with one that was cut.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::packed::Record;
use super::{Game, GameReader, Header, LATEST_VERSION};
use crate::envelope::{self, Kind};
use crate::error::{AtPath, Error, Result};
use crate::files;

/// Appends games to a file. Each goes to the system at once, so a kill loses none.
pub struct GameWriter {
    path: PathBuf,
    file: File,
    games: u64,
}

impl GameWriter {
    /// Starts a file, replacing any at `path`.
    pub fn create(path: &Path, header: &Header) -> Result<GameWriter> {
        files::write(path, &envelope::write_header(Kind::Games, LATEST_VERSION, header))?;
        let mut writer = GameWriter::open(path)?;
        writer.file.seek(SeekFrom::End(0)).at(path)?;
        Ok(writer)
    }

    /// Carries on after the last sound game of the file at `path`, or starts it if there is none.
    ///
    /// `check` sees each game that is there; if it refuses one, the file is left as it was.
    pub fn resume(
        path: &Path,
        header: &Header,
        mut check: impl FnMut(&Game) -> Result<()>,
    ) -> Result<GameWriter> {
        if !path.exists() {
            return GameWriter::create(path, header);
        }
        let mut writer = GameWriter::open(path)?;
        let mut reader = GameReader::open(path)?;
        if let Some(difference) = difference(reader.header(), header) {
            return Err(Error::in_file(path, format!("holds games of another job: {difference}")));
        }
        // What follows damage is dropped: the same job plays the same games again.
        for game in reader.by_ref() {
            match game {
                Ok(game) => check(&game)?,
                Err(Error::Input(_)) => break,
                Err(failure) => return Err(failure),
            }
            writer.games += 1;
        }
        writer.file.set_len(reader.offset()).at(path)?;
        writer.file.seek(SeekFrom::End(0)).at(path)?;
        Ok(writer)
    }

    fn open(path: &Path) -> Result<GameWriter> {
        let file = OpenOptions::new().read(true).write(true).open(path).at(path)?;
        Ok(GameWriter { path: path.to_owned(), file, games: 0 })
    }

    /// The games in the file so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Adds a game.
    pub fn append(&mut self, game: &Game) -> Result<()> {
        self.write(&Record::of(game))?;
        self.games += 1;
        Ok(())
    }

    /// Adds the end marker and waits for the disk.
    pub fn finish(mut self) -> Result<()> {
        self.write(&Record::End { games: self.games })?;
        self.file.sync_all().at(&self.path)
    }

    fn write(&mut self, record: &Record) -> Result<()> {
        let mut bytes = Vec::new();
        envelope::write_record(&mut bytes, record);
        self.file.write_all(&bytes).at(&self.path)
    }
}

fn difference(found: &Header, wanted: &Header) -> Option<String> {
    if found.rules != wanted.rules {
        return Some(format!("its rules are {}, not {}", found.rules, wanted.rules));
    }
    let key = found
        .origin
        .keys()
        .chain(wanted.origin.keys())
        .find(|&key| found.origin.get(key) != wanted.origin.get(key))?;
    let value = |header: &Header| {
        header.origin.get(key).map_or("unset".into(), |value| value.escape_debug().to_string())
    };
    Some(format!("its {} is {}, not {}", key.escape_debug(), value(found), value(wanted)))
}
