//! Building a contest entry with the user's weights inside, and checking it.

mod build;
mod check;
mod sources;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Result};
use crate::files;
use crate::player::Slots;
use crate::stop::Stop;

/// The bot with `slots` inside, built in `cache`, and the checks that it passed. `tell` hears of progress.
pub fn build(slots: &Slots, cache: Option<PathBuf>, tell: impl Fn(String)) -> Result<(Vec<u8>, Vec<String>)> {
    let workspace = build::Workspace::open(cache, tell)?;
    let built = workspace.build(&sources::with_weights(slots)?)?;
    let bytes = fs::read(&built).at(&built)?;
    let checks = check::all(&built, &bytes, slots, &Stop::on_signals()?)?;
    Ok((bytes, checks))
}

/// Writes a file that can be run.
pub fn write_program(path: &Path, bytes: &[u8]) -> Result<()> {
    files::write(path, bytes)?;
    // Whoever the umask lets read it may run it.
    let mode = fs::metadata(path).at(path)?.permissions().mode();
    fs::set_permissions(path, Permissions::from_mode(mode | (mode & 0o444) >> 2)).at(path)
}
