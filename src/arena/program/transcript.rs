//! A log of all that passes between the referee and the programs.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::error::{AtPath, Error, Result, warn};

/// A file that lines are added to. It is opened with the first.
pub struct Transcript {
    path: PathBuf,
    start: Instant,
    /// `Some(None)` once it has failed: a match is worth more than its log.
    file: Mutex<Option<Option<File>>>,
}

impl Transcript {
    pub fn new(path: &Path) -> Transcript {
        Transcript { path: path.into(), start: Instant::now(), file: Mutex::new(None) }
    }

    /// Refuses to add to a file that holds anything but an earlier transcript.
    pub fn check(path: &Path) -> Result<()> {
        let mut start = Vec::new();
        if path.exists() {
            File::open(path).and_then(|file| file.take(1 << 13).read_to_end(&mut start)).at(path)?;
        }
        let text = String::from_utf8_lossy(&start);
        let is_entry = |line: &str| {
            line.split_once(' ').is_some_and(|(seconds, _)| seconds.parse::<f64>().is_ok())
                && ["] < ", "] > ", "] ! "].iter().any(|mark| line.contains(mark))
        };
        if text.lines().next().is_none_or(is_entry) {
            return Ok(());
        }
        Err(Error::in_file(path, "is no log of rowsmith's, so --log adds nothing to it; choose another name"))
    }

    fn add(&self, line: &str) {
        let Ok(mut file) = self.file.lock() else { return };
        let open = || File::options().create(true).append(true).open(&self.path);
        let Some(opened) = file.take().map_or_else(|| Some(open()), |file| file.map(Ok)) else {
            return *file = Some(None);
        };
        let line = format!("{:.3} {line}\n", self.start.elapsed().as_secs_f64());
        let written = opened.and_then(|mut file| file.write_all(line.as_bytes()).map(|()| file));
        *file = Some(written.inspect_err(|cause| warn(&self.path, format!("the log ends: {cause}"))).ok());
    }
}

/// One process's part in a transcript, if one is kept.
#[derive(Clone)]
pub struct Voice(pub Option<Arc<Transcript>>, pub String);

impl Voice {
    /// `mark` is `<` for what the program is told, `>` for its stdout and `!` for its stderr.
    pub fn log(&self, mark: char, text: &str) {
        let Voice(Some(transcript), speaker) = self else { return };
        for line in text.lines() {
            transcript.add(&format!("{speaker} {mark} {}", line.replace(char::is_control, " ")));
        }
    }
}
