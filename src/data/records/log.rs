//! A file of records that grows as games finish.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::format::Format;
use super::record::Record;
use crate::error::{AtPath, Error, Result};

/// Writes whole games only, so the file can be read whenever the job stops.
pub struct Log {
    path: PathBuf,
    format: Format,
    /// Opened with the first game, so that a job that fails at once replaces nothing.
    file: Option<File>,
}

impl Log {
    /// The format that the name of a log asks for, or else SGF.
    pub fn format(path: &Path) -> Result<Format> {
        match Format::of(path).unwrap_or(Format::Sgf) {
            Format::Psq => {
                Err(Error::in_file(path, "psq holds one game a file; save as .sgf and convert with export"))
            }
            format => Ok(format),
        }
    }

    /// A log that replaces the file at `path`.
    pub fn new(path: &Path) -> Result<Log> {
        Ok(Log { path: path.into(), format: Log::format(path)?, file: None })
    }

    pub fn append(&mut self, records: impl IntoIterator<Item = Record>) -> Result<()> {
        let texts = records.into_iter().map(|record| self.format.write(&record));
        let text = texts.collect::<Result<String, _>>().map_err(|cause| Error::in_file(&self.path, cause))?;
        let file = self.file.take().map_or_else(|| File::create(&self.path), Ok).at(&self.path)?;
        self.file.insert(file).write_all(text.as_bytes()).at(&self.path)
    }
}
