//! Long output on stdout, which ends with its reader.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;

use crate::error::{AtPath, Error, Result};

/// Stdout, and whether its reader has left, as `head` does.
pub struct Stream {
    has_left: bool,
}

impl Stream {
    /// Runs `work`, which is to stop at its first failed write. That is no error if the reader has left.
    pub fn fill(work: impl FnOnce(&mut Stream) -> Result<()>) -> Result<()> {
        let mut stream = Stream { has_left: false };
        work(&mut stream).or_else(|error| if stream.has_left { Ok(()) } else { Err(error) })
    }

    /// Prints one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value).map_err(Error::failure)? + "\n";
        self.write_all(line.as_bytes()).at(Path::new("stdout"))
    }

    fn watch<T>(&mut self, written: io::Result<T>) -> io::Result<T> {
        written.inspect_err(|cause| self.has_left |= cause.kind() == ErrorKind::BrokenPipe)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch(io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watch(io::stdout().flush())
    }
}
