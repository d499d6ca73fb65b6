//! The contest entry: three protocols, the embedded weights, the clock and the contests' tactics.

pub mod budget;
mod connect5;
pub mod duel;
pub mod embedded;
mod gomocup;
pub mod input;
mod launch;
mod options;
pub mod slots;
pub mod timing;
pub mod toto;

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use crate::error::{Error, Result};
pub use launch::bot_main;

/// Writes a line and flushes it. `false` means that the judge has left, which is no error.
fn reply(out: &mut dyn Write, text: impl Display) -> Result<bool> {
    match out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::failure(format!("stdout: {cause}"))),
    }
}
