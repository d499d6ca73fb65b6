//! The bot's input as clean lines, each with the time at which it came.

use std::io::{BufRead, BufReader, Read};
use std::ops::Deref;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::files;
use crate::stop::Stop;

/// Lines read ahead of the bot: a whole `BOARD` fits.
const BACKLOG: usize = 1024;
/// An `END` that follows the line before this closely is part of a script, and waits its turn.
const SCRIPT_GAP: Duration = Duration::from_millis(50);

/// A line of the input, and what later ones mean for it.
#[derive(Clone, Debug)]
pub struct Line {
    read: files::Line,
    /// When it was read. The judge's clock has run since then, whatever the bot was doing.
    pub arrived: Instant,
    /// Raised when a later line calls off the thinking that this one asks for.
    pub hurry: Stop,
    /// Raised, before `hurry`, when no answer is wanted any more.
    pub abandoned: Stop,
}

impl Deref for Line {
    type Target = files::Line;

    fn deref(&self) -> &files::Line {
        &self.read
    }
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
fn lines(source: impl BufRead) -> impl Iterator<Item = Line> {
    let (mut hurry, abandoned, mut latest) = (Stop::default(), Stop::default(), Instant::now());
    files::lines(source).map(move |read| {
        let is = |word: &str| read.text.eq_ignore_ascii_case(word);
        let arrived = Instant::now();
        let gap = arrived - std::mem::replace(&mut latest, arrived);
        if is("END") && gap > SCRIPT_GAP {
            abandoned.request();
        }
        if is("YXSTOP") || is("STOP") || abandoned.is_requested() {
            std::mem::take(&mut hurry).request();
        }
        Line { read, arrived, hurry: hurry.clone(), abandoned: abandoned.clone() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yxstop_hurries_only_the_lines_before_it() {
        let found: Vec<Line> = lines("BEGIN\nyxstop\nTURN 1,1\n".as_bytes()).collect();
        assert!(found[0].hurry.is_requested() && !found[0].abandoned.is_requested());
        assert!(!found[2].hurry.is_requested());
    }
}
