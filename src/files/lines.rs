//! A stream of text as clean lines. It is never read beyond the line that is asked for, so it may be a pipe.

use std::fmt::Display;
use std::io::BufRead;

use crate::error::{Error, Result};

/// The longest line, in bytes. `INFO folder` with the longest path that Linux allows fits.
const LINE_LIMIT: usize = 4200;

/// A line that is not blank, trimmed and free of byte order marks.
#[derive(Clone, Debug)]
pub struct Line {
    /// From 1, blank lines included.
    pub number: usize,
    /// The line, or the start of one that is too long.
    pub text: String,
    /// Whether it ran past the limit.
    pub too_long: bool,
}

impl Line {
    /// The text, unless the line is too long.
    pub fn whole(&self) -> Result<&str> {
        if self.too_long {
            Err(self.error(format!("longer than {LINE_LIMIT} bytes")))
        } else {
            Ok(&self.text)
        }
    }

    /// The number and the text, as `toto_text::read` takes them.
    pub fn numbered(&self) -> Result<(usize, String)> {
        Ok((self.number, self.whole()?.to_owned()))
    }

    /// Bad input on this line.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::input(format!("line {}: {cause}", self.number))
    }
}

/// The lines of `source`, read as they are asked for. One that cannot be read any more has ended.
pub fn lines(source: impl BufRead) -> impl Iterator<Item = Line> {
    let bytes = source.bytes().map_while(|byte| byte.ok());
    let mut splitter = Splitter { bytes, number: 1, after_cr: false, skipping: false };
    std::iter::from_fn(move || splitter.next_line()).filter_map(|(number, bytes)| {
        let too_long = bytes.len() > LINE_LIMIT;
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "").trim().to_owned();
        (too_long || !text.is_empty()).then_some(Line { number, text, too_long })
    })
}

/// Cuts bytes at LF, CRLF or CR, and never reads beyond the end of the line that it returns.
struct Splitter<I> {
    bytes: I,
    number: usize,
    after_cr: bool,
    /// Within a line whose start was returned as too long.
    skipping: bool,
}

impl<I: Iterator<Item = u8>> Splitter<I> {
    fn next_line(&mut self) -> Option<(usize, Vec<u8>)> {
        let mut line = Vec::new();
        for byte in self.bytes.by_ref() {
            let after_cr = std::mem::replace(&mut self.after_cr, byte == b'\r');
            match byte {
                b'\n' if after_cr => {}
                b'\n' | b'\r' => {
                    self.skipping = false;
                    self.number += 1;
                    return Some((self.number - 1, line));
                }
                _ if self.skipping => {}
                _ => line.push(byte),
            }
            if line.len() > LINE_LIMIT {
                self.skipping = true;
                break;
            }
        }
        (!line.is_empty()).then_some((self.number, line))
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    fn read(bytes: &[u8]) -> Vec<(usize, String)> {
        lines(bytes).map(|line| (line.number, line.text)).collect()
    }

    #[test]
    fn lines_read_the_same_however_they_were_saved() {
        let text = "\u{feff} Х 1\r\n\r\nb";
        for bytes in ["Х 1\n\nb\n".as_bytes(), "Х 1\r \rb\r".as_bytes(), text.as_bytes()] {
            assert_eq!(read(bytes), [(1, "Х 1".to_owned()), (3, "b".to_owned())]);
        }
    }

    #[test]
    fn a_long_line_is_reported_before_it_ends_and_then_skipped() {
        let endless = lines(BufReader::new(std::io::repeat(b' '))).next().unwrap();
        assert_eq!(endless.whole(), Err(Error::input("line 1: longer than 4200 bytes")));
        let found = read(format!("{}\nb", "a".repeat(3 * LINE_LIMIT)).as_bytes());
        assert_eq!(found[1..], [(2, "b".to_owned())]);
    }
}
