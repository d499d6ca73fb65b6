//! The error that reaches a user: one line, and an exit code that says whose fault it was.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// A result whose error is ready to print.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. It prints as one line, which names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A wrong argument or a bad file.
    #[error("{0}")]
    Input(String),
    /// Anything else: a full disk, a program that failed.
    #[error("{0}")]
    Failure(String),
    /// A [`Stop`](crate::Stop) was requested, as Ctrl-C does.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Bad input that belongs to no file.
    pub(crate) fn input(cause: impl Display) -> Error {
        Error::Input(cause.to_string())
    }

    /// A failure that is not the input's fault.
    pub(crate) fn failure(cause: impl Display) -> Error {
        Error::Failure(cause.to_string())
    }

    /// Bad contents of the file at `path`.
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", path.display()))
    }

    /// A failed read or write. A path that leads nowhere is bad input; the rest are failures.
    pub(crate) fn io(path: &Path, cause: io::Error) -> Error {
        use ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory, NotFound};
        match cause.kind() {
            NotFound | IsADirectory | NotADirectory | AlreadyExists | InvalidFilename => {
                Error::in_file(path, cause)
            }
            _ => Error::Failure(format!("{}: {cause}", path.display())),
        }
    }

    /// 2 for bad input, 1 otherwise.
    pub(crate) fn exit_code(&self) -> u8 {
        if matches!(self, Error::Input(_)) { 2 } else { 1 }
    }
}

/// Tells the user of a flaw in a file that is read all the same. Readers call this themselves, so
/// that no command can pass a flaw over.
pub fn warn(path: &Path, flaw: impl Display) {
    let _ = io::stderr().write_all(format!("warning: {}: {flaw}\n", path.display()).as_bytes());
}

/// Somebody else's text, made short and safe to show in a one-line message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// Names the file that an I/O result is about.
pub trait AtPath<T> {
    /// Turns the error, if any, into [`Error::io`] at `path`.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(path, cause))
    }
}
