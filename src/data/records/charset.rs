//! From a file's bytes to text. SGF says its own charset in `CA`, and is otherwise taken for UTF-8.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::sgf_tree;
use crate::error::{Error, Result, warn};
use crate::files;

/// What a file should be.
pub const KIND: &str = "a file of games in SGF, psq or text";
/// No charset has a longer name.
const LONGEST_LABEL: usize = 40;

/// The text of a file of games.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let parts = parts(bytes);
    let ends = parts.iter().skip(1).map(|&(start, _)| start).chain([bytes.len()]);
    let (mut text, mut flaw) = (String::new(), None);
    for (&(start, charset), end) in parts.iter().zip(ends) {
        let (part, part_flaw) = files::decode(&bytes[start..end], charset);
        // In East Asian charsets a backslash may be half a letter. Read as an escape, it would hide a move.
        if let Some(charset) = part_flaw.filter(|_| has_doubtful_escape(&part) && sgf_tree::is_sgf(&part)) {
            let place = files::undecoded(&(text + &part), charset);
            return Err(Error::in_file(
                path,
                place + "; name its charset by a standard label, as in CA[Shift_JIS], or save it as UTF-8",
            ));
        }
        (text, flaw) = (if text.is_empty() { part } else { text + &part }, flaw.or(part_flaw));
    }
    // A power cut can leave zeros where the end of a file should be.
    let length = text.trim_end_matches('\0').len();
    if (1..text.len()).contains(&length) && !text[..length].contains('\0') {
        warn(path, "ends in zero bytes, so it may be cut short");
        text.truncate(length);
    }
    files::check_text(path, &text, flaw, KIND).map(|()| text)
}

/// Whether a backslash follows what may be the first half of a letter.
fn has_doubtful_escape(text: &str) -> bool {
    text.as_bytes().windows(2).any(|two| !two[0].is_ascii() && two[1] == b'\\')
}

/// Where each run of games in one charset starts. Files that were joined have several.
fn parts(bytes: &[u8]) -> Vec<(usize, &'static Encoding)> {
    let mut parts = vec![(0, UTF_8)];
    if Encoding::for_bom(bytes).is_some() {
        return parts;
    }
    // The start of the latest game, until its label is found, and the last byte that is no space.
    let (mut game, mut before) = (Some(0), b' ');
    for (at, &byte) in bytes.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        if byte == b'(' && (before == b')' || bytes[..at].ends_with(b"\n")) {
            game = Some(at);
        } else if b"(;]".contains(&before)
            && let Some(charset) = label(&bytes[at..])
            && let Some(start) = game.take()
            && parts.last().is_some_and(|&(_, last)| last != charset)
        {
            parts.push((start, charset));
        }
        before = byte;
    }
    parts
}

/// The charset that a `CA` at the start of `bytes` names. What can be read as ASCII is no UTF-16,
/// whatever it says.
fn label(bytes: &[u8]) -> Option<&'static Encoding> {
    let (_, rest) = bytes.split_at_checked(3).filter(|(name, _)| name.eq_ignore_ascii_case(b"CA["))?;
    let end = rest.iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?;
    Encoding::for_label(&rest[..end]).map(Encoding::output_encoding)
}
