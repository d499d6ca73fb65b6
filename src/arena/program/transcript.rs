//! A log of all that passes between the referee and the programs.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::error::warn;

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
