//! The bot's answers.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use crate::error::{Error, Result};

/// Writes a line and flushes it. `false` means that the judge has left, which is no error.
pub fn reply(out: &mut dyn Write, text: impl Display) -> Result<bool> {
    match out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::failure(format!("stdout: {cause}"))),
    }
}
