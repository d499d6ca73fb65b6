//! Reading files within a limit, and writing them whole or not at all.

#[cfg(feature = "workshop")]
mod claim;
#[cfg(feature = "workshop")]
pub mod lock;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{AtPath, Error, Result};

/// The bytes of a file of at most `limit` bytes. `kind` says what it should be, as in "a config".
pub fn read(path: &Path, limit: usize, kind: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).at(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).at(path)?;
    if bytes.len() > limit {
        return Err(Error::in_file(path, format!("too large for {kind}: the limit is {limit} bytes")));
    }
    Ok(bytes)
}

#[cfg(feature = "workshop")]
pub use {claim::*, workshop::*};

#[cfg(feature = "workshop")]
mod workshop {
    use std::fs::{self};
    use std::io::Write;

    use encoding_rs::{Encoding, UTF_8};

    use super::*;
    use crate::error::warn;

    /// The start of the name of a file that [`write()`] has not finished.
    pub const UNFINISHED_PREFIX: &str = ".rowsmith-unfinished-";

    /// A text file as editors save it, with `\n` for every line end. It is UTF-8 unless a byte order
    /// mark says otherwise.
    pub fn read_text(path: &Path, limit: usize, kind: &str) -> Result<String> {
        decode(path, &read(path, limit, kind)?, UTF_8, kind)
    }

    /// The bytes of the file at `path` as text, with `\n` for every line end. A byte order mark overrules
    /// `charset`. Bytes that are not in it get only a warning, so that a comment does not spoil a file.
    pub fn decode(path: &Path, bytes: &[u8], charset: &'static Encoding, kind: &str) -> Result<String> {
        let (text, charset, is_flawed) = charset.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.trim_end_matches('\0').contains('\0') {
            return Err(Error::in_file(path, format!("not text, so not {kind}")));
        }
        if is_flawed {
            let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
            let charset = charset.name();
            warn(
                path,
                format!("line {line} is not valid {charset}, so some letters are lost; save it as UTF-8"),
            );
        }
        Ok(text)
    }

    /// Whether the file at `path` begins with `lead`, but for white space, or holds nothing else: it
    /// is missing, cut within `lead`, or has only the zeros that a power cut can leave.
    pub fn begins_as(path: &Path, lead: &str) -> bool {
        let mut start = Vec::new();
        let mut read = || File::open(path)?.take(1024).read_to_end(&mut start);
        if path.symlink_metadata().is_ok() && !(path.is_file() && read().is_ok()) {
            return false;
        }
        let is_mark = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != 0;
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        start.iter().filter(is_mark).zip(lead.as_bytes().iter().filter(is_mark)).all(|(a, b)| a == b)
    }

    /// Whether two paths lead to one file or folder, by whatever links, or would once it is made.
    pub fn is_same(one: &Path, other: &Path) -> bool {
        let place = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            Some(
                path.parent()?
                    .canonicalize()
                    .map_or(path.clone(), |folder| folder.join(path.file_name().unwrap_or_default())),
            )
        };
        // Opening a pipe to compare it would disturb its writer.
        if [one, other].iter().all(|path| path.is_file() || path.is_dir()) {
            same_file::is_same_file(one, other).unwrap_or(false)
        } else {
            place(one) == place(other)
        }
    }

    /// Replaces `path` atomically: a reader, or a crash, sees the old file or all of the new one.
    pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = create_beside(path)?;
        file.as_file_mut().write_all(bytes).at(path)?;
        file.as_file().sync_all().at(path)?;
        file.persist(path).map_err(|failed| Error::io(path, failed.error))?;
        // Without this a power cut could keep a later rename and lose this one. Not every folder can be synced.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    pub(super) fn folder_of(path: &Path) -> &Path {
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// A temporary file in the folder of `path`, which is made if it is missing.
    fn create_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
        let folder = folder_of(path);
        fs::create_dir_all(folder).at(folder)?;
        // Made as any other file is, so that it is not for its owner's eyes alone.
        tempfile::Builder::new()
            .prefix(UNFINISHED_PREFIX)
            .make_in(folder, |name| File::create_new(name))
            .at(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/text");
        let utf16: Vec<u8> = "\u{feff}a\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [b"a\nb".as_slice(), b"a\rb", b"\xEF\xBB\xBFa\r\nb", &utf16] {
            write(&path, bytes).unwrap();
            assert_eq!(read_text(&path, 100, "text").unwrap(), "a\nb");
        }
        assert!(read_text(&path, 3, "text").unwrap_err().to_string().contains("the limit is 3 bytes"));
    }
}
