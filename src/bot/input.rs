//! The bot's input as clean lines, each with the time at which it came.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::stop::Stop;

/// The longest line, in bytes. `INFO folder` with the longest path that Linux allows fits.
const LINE_LIMIT: usize = 4200;
/// Lines read ahead of the bot: a whole `BOARD` fits.
const BACKLOG: usize = 1024;
/// An `END` that follows the line before this closely is part of a script, and waits its turn.
const SCRIPT_GAP: Duration = Duration::from_millis(50);

/// A line that is not blank, trimmed and free of byte order marks.
#[derive(Clone, Debug)]
pub struct Line {
    /// From 1, blank lines included.
    pub number: usize,
    /// The line, or the start of one that is too long.
    pub text: String,
    /// Whether it ran past the limit.
    pub too_long: bool,
    /// When it was read. The judge's clock has run since then, whatever the bot was doing.
    pub arrived: Instant,
    /// Raised when a later line calls off the thinking that this one asks for.
    pub hurry: Stop,
    /// Raised, before `hurry`, when no answer is wanted any more.
    pub abandoned: Stop,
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

    /// The number and the text, as the Toto reader takes them.
    pub fn numbered(&self) -> Result<(usize, String)> {
        Ok((self.number, self.whole()?.to_owned()))
    }

    /// Whether, as a first line, it is that of a Toto position.
    pub fn starts_toto(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_digit())
    }

    /// Bad input on this line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("line {}: {cause}", self.number))
    }
}

/// Somebody else's text, made short and safe to show in a one-line message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// The lines of `source`, read by a thread of their own so that they are timed, and can interrupt,
/// while the bot works. A source that cannot be read any more has ended, and the thread goes on to `then`.
pub fn listen(source: impl Read + Send + 'static, then: fn()) -> Result<impl Iterator<Item = Line>> {
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    let forward = move || {
        let _ = lines(BufReader::new(source)).try_for_each(move |line| sender.send(line));
        then();
    };
    thread::Builder::new().spawn(forward).map_err(|cause| Error::failure(format!("cannot read: {cause}")))?;
    Ok(receiver.into_iter())
}

/// The lines of `source`, read as they are asked for.
pub fn lines<'a>(source: impl BufRead + 'a) -> impl Iterator<Item = Line> + 'a {
    let bytes = source.bytes().map_while(|byte| byte.ok());
    let mut splitter = Splitter { bytes, number: 1, after_cr: false, skipping: false };
    let (mut hurry, abandoned, mut latest) = (Stop::default(), Stop::default(), Instant::now());
    std::iter::from_fn(move || splitter.next_line()).filter_map(move |(number, bytes)| {
        let too_long = bytes.len() > LINE_LIMIT;
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "").trim().to_owned();
        if text.is_empty() && !too_long {
            return None;
        }
        let arrived = Instant::now();
        let gap = arrived - std::mem::replace(&mut latest, arrived);
        if text.eq_ignore_ascii_case("END") && gap > SCRIPT_GAP {
            abandoned.request();
        }
        if ["YXSTOP", "STOP"].iter().any(|word| text.eq_ignore_ascii_case(word)) || abandoned.is_requested() {
            std::mem::take(&mut hurry).request();
        }
        Some(Line { number, text, too_long, arrived, hurry: hurry.clone(), abandoned: abandoned.clone() })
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

    #[test]
    fn yxstop_hurries_only_the_lines_before_it() {
        let found: Vec<Line> = lines("BEGIN\nyxstop\nTURN 1,1\n".as_bytes()).collect();
        assert!(found[0].hurry.is_requested() && !found[0].abandoned.is_requested());
        assert!(!found[2].hurry.is_requested());
    }
}
