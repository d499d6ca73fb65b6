//! Reading a whole file, within a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{AtPath, Error, Result};

/// The bytes of a file of at most `limit` bytes. `kind` says what it should be, as in "a config".
pub fn read(path: &Path, limit: usize, kind: &str) -> Result<Vec<u8>> {
    if path.is_dir() {
        return Err(Error::in_file(path, format!("is a folder, and should be {kind}")));
    }
    let mut bytes = Vec::new();
    File::open(path).at(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() > limit {
        return Err(Error::in_file(path, format!("too large for {kind}: the limit is {limit} bytes")));
    }
    Ok(bytes)
}
