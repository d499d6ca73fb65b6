//! The files in a job's folder that are the job's own, and so may be replaced or deleted.
//!
//! A name is not enough: the file must also begin as rowsmith begins it. One that is emptied or cut
//! short is still the job's.

use std::fs;
use std::path::Path;

use crate::error::{AtPath, Error, Result};
use crate::files;

/// What the name of each kind of file ends with, and what such a file begins with.
const LEADS: [(&str, &str); 9] = [
    (".weights", "ROWSMWTS"),
    (".games", "ROWSMGMS"),
    ("metrics.jsonl", r#"{"generation":"#),
    ("strength.json", r#"{"elo":"#),
    ("sweep.json", r#"{"version":"#),
    ("spsa.json", r#"{"job":"#),
    (".html", "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device"),
    (".sh", "#!/bin/sh exec >>\"slurm/shard-"),
    (".log", "job "),
];

/// Whether `path` holds nothing but what a job wrote there.
pub fn is_own(path: &Path) -> bool {
    let has_name =
        |(ending, _): &&(&str, _)| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes());
    LEADS.iter().find(has_name).is_none_or(|(_, lead)| files::begins_as(path, lead))
}

/// Refuses a file that is not the job's own.
pub fn check(path: &Path) -> Result<()> {
    if is_own(path) { Ok(()) } else { Err(foreign(path)) }
}

/// The refusal of such a file.
pub fn foreign(path: &Path) -> Error {
    Error::in_file(path, "is not what this job wrote there; move it away, or choose another --out")
}

/// Writes a file of the job's atomically, unless it holds these bytes already.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    check(path)?;
    if fs::read(path).is_ok_and(|found| found == bytes) { Ok(()) } else { files::write(path, bytes) }
}

/// The same with the bytes of `source`.
pub fn copy(source: &Path, path: &Path) -> Result<()> {
    write(path, &fs::read(source).at(source)?)
}

/// Deletes a file of the job's.
pub fn remove(path: &Path) -> Result<()> {
    check(path).and_then(|()| fs::remove_file(path).at(path))
}
