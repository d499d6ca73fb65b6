//! Text files as editors save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::bounded::read;
use crate::error::{Error, Result, warn};

/// A text file as editors save it, with `\n` for every line end. It is UTF-8 unless a byte order
/// mark says otherwise.
pub fn read_text(path: &Path, limit: usize, kind: &str) -> Result<String> {
    decode(path, &read(path, limit, kind)?, UTF_8, kind, |flaw| warn(path, flaw))
}

/// The bytes of the file at `path` as text, with `\n` for every line end. A byte order mark overrules
/// `charset`. Bytes that are not in it get only a warning, so that a comment does not spoil a file.
pub fn decode(
    path: &Path,
    bytes: &[u8],
    charset: &'static Encoding,
    kind: &str,
    warn: impl Fn(String),
) -> Result<String> {
    let (text, charset, is_flawed) = charset.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Error::in_file(path, format!("not text, so not {kind}")));
    }
    if is_flawed {
        let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        let charset = charset.name();
        warn(format!("line {line} is not valid {charset}, so some letters are lost; save it as UTF-8"));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write;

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
