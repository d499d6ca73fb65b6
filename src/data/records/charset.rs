//! From a file's bytes to text. SGF names its own charset in `CA`.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::error::Result;
use crate::files;

/// What a file should be.
pub const KIND: &str = "a file of games";

/// The text of a file of games, in the charset of its byte order mark, or else of its first `CA`, or else UTF-8.
pub fn decode(path: &Path, bytes: &[u8], warn: impl Fn(String)) -> Result<String> {
    files::decode(path, bytes, first_label(bytes).unwrap_or(UTF_8), KIND, warn)
}

/// A label that can be read as ASCII is not in UTF-16, whatever it says.
fn first_label(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|name| name.eq_ignore_ascii_case(b"CA["))? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).map(Encoding::output_encoding)
}
