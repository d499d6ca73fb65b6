//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::error::{AtPath, Error, Result};

/// The start of the name of a file that [`write()`] has not finished.
pub const UNFINISHED_PREFIX: &str = ".rowsmith-unfinished-";

/// Replaces `path` atomically: a reader, or a crash, sees the old file or all of the new one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes).at(path))
}

/// The same for a file that `fill` writes bit by bit.
pub fn write_with<T>(path: &Path, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let mut file = create_beside(path)?;
    let filled = fill(file.as_file_mut())?;
    file.as_file().sync_all().at(path)?;
    file.persist(path).map_err(|failed| Error::io(path, failed.error))?;
    // Without this a power cut could keep a later rename and lose this one. Not every folder can be synced.
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
    Ok(filled)
}

/// A file with no name on the disk that is to hold `path`. It is gone once it is closed.
pub fn scratch_beside(path: &Path) -> Result<File> {
    tempfile::tempfile_in(folder_of(path)).at(path)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A temporary file in the folder of `path`, which is made if it is missing.
fn create_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder).at(folder)?;
    // Made as any other file is, so that it is not for its owner's eyes alone.
    tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(folder, |name| File::create_new(name)).at(path)
}
