//! Reading files within a limit, and writing them whole or not at all.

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
pub use workshop::*;

#[cfg(feature = "workshop")]
mod workshop {
    use std::fs::{self, Permissions};
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// The start of the name of a file that [`write()`] has not finished.
    pub const UNFINISHED_PREFIX: &str = ".rowsmith-";

    /// A text file as editors save it, with `\n` for every line end and no byte order mark.
    ///
    /// UTF-16 is known by its mark. Bytes that are not UTF-8 become U+FFFD, so that a comment or a
    /// name in an old code page does not spoil the file.
    pub fn read_text(path: &Path, limit: usize, kind: &str) -> Result<String> {
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
        };
        let text = match read(path, limit, kind)?.as_slice() {
            [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
            bytes => String::from_utf8_lossy(bytes).into_owned(),
        };
        if text.contains('\0') {
            return Err(Error::in_file(path, format!("not text, so not {kind}")));
        }
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// Checks, before the work starts, that `path` can be written and holds nothing to lose.
    pub fn check_output(path: &Path, force: bool) -> Result<()> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => Err(Error::in_file(path, "exists and is not a plain file")),
            Ok(_) if !force => {
                Err(Error::in_file(path, "already exists; choose another name or pass --force"))
            }
            _ => create_beside(path).map(drop),
        }
    }

    /// Replaces `path` atomically: a reader, or a crash, sees the old file or all of the new one.
    pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = create_beside(path)?;
        file.as_file_mut().write_all(bytes).at(path)?;
        file.as_file().sync_all().at(path)?;
        file.persist(path).map(drop).map_err(|failed| Error::io(path, failed.error))
    }

    /// A temporary file in the folder of `path`, which is made if it is missing.
    fn create_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).at(folder)?;
        let as_umask_allows = Permissions::from_mode(0o666);
        tempfile::Builder::new()
            .prefix(UNFINISHED_PREFIX)
            .permissions(as_umask_allows)
            .tempfile_in(folder)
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
        assert!(check_output(&path, false).unwrap_err().to_string().contains("--force"));
        assert_eq!(check_output(&path, true), Ok(()));
    }
}
