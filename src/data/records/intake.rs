//! Reading files of games one game at a time, so that neither a long file nor a bad game costs much.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::document::{Document, Entry, MAGIC_BYTES, Purpose, has_ending};
use super::record::Record;
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result, warn};
use crate::game::Size;

/// Further bad games are only counted.
const BAD_GAMES_NAMED: usize = 10;
/// The endings of records, of self-play's games and of text. A folder stands for its files of the first
/// kind that it has, since a contest keeps its logs as text beside its games.
const KINDS: [&[&str]; 3] = [&["sgf", "psq", "rec", "rif"], &["games"], &["txt", "text", "pos"]];

/// Takes in the games of any number of files, and counts them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intake {
    /// Whether a bad game gets a warning in place of an error: the flag `--skip-bad`.
    pub skip_bad: bool,
    purpose: Purpose,
    /// The games taken.
    pub read: usize,
    /// The bad games left out.
    pub refused: usize,
}

impl Intake {
    pub fn new(skip_bad: bool) -> Intake {
        Intake { skip_bad, ..Intake::default() }
    }

    /// The same for files of openings.
    pub fn of_openings(skip_bad: bool) -> Intake {
        Intake { purpose: Purpose::Openings, ..Intake::new(skip_bad) }
    }

    /// Hands `take` each game of a file. It may find the game bad in turn. See [`Document::entries`] for `size`.
    pub fn read(
        &mut self,
        path: &Path,
        size: Size,
        mut take: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<()> {
        let Some(mut document) = self.unless_spoilt(path, Document::open(path))? else { return Ok(()) };
        let taken = document.entries(size, self.purpose).map(|entry| Ok(entry?.and_then(&mut take)));
        self.admit(path, taken, |_, ()| Ok(()))
    }

    /// Hands `take` each good one of the `entries` of the file at `path`, with its number from 1.
    pub fn admit<T>(
        &mut self,
        path: &Path,
        entries: impl Iterator<Item = Result<Entry<T>>>,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        for (entry, number) in entries.zip(1..) {
            match self.unless_spoilt(path, entry)? {
                Some(Ok(game)) => {
                    self.read += 1;
                    take(number, game)?;
                }
                Some(Err(cause)) if self.skip_bad => {
                    self.refuse(path, format!("left out {}", in_game(number, &cause)));
                }
                Some(Err(cause)) => {
                    let cause = in_game(number, &cause) + "; --skip-bad leaves such games out";
                    return Err(Error::in_file(path, cause));
                }
                None => break,
            }
        }
        Ok(())
    }

    /// What was read from the file at `path`, or `None` if the file is spoilt and is left out. In a folder
    /// of one game a file, that is a bad game like any other.
    pub fn unless_spoilt<T>(&mut self, path: &Path, read: Result<T>) -> Result<Option<T>> {
        match read {
            Err(Error::Input(cause)) if self.skip_bad && path.is_file() => {
                let cause = cause.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&cause);
                self.refuse(path, format!("stopped reading: {cause}"));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// The counts, for the user.
    pub fn summary(&self) -> String {
        format!("games: {} read, {} refused", self.read, self.refused)
    }

    fn refuse(&mut self, path: &Path, why: String) {
        self.refused += 1;
        if self.refused <= BAD_GAMES_NAMED {
            warn(path, why);
        } else if self.refused == BAD_GAMES_NAMED + 1 {
            warn(path, "further bad games are left out unnamed");
        }
    }
}

fn in_game(number: usize, cause: &str) -> String {
    format!("game {number}{} {cause}", if cause.starts_with("line ") { "," } else { ":" })
}

impl Document<'_> {
    /// The file at `path`. Its flaws are told to the user.
    pub fn open(path: &Path) -> Result<Document<'_>> {
        Document::read(path, File::open(path).at(path)?, move |flaw| warn(path, flaw))
    }
}

/// Whether a file is in one of rowsmith's binary formats. A pipe can be read only once, so it is taken for text unseen.
pub fn is_rowsmith_file(path: &Path) -> bool {
    let mut magic = [0; MAGIC_BYTES];
    let mut peek = || File::open(path)?.read_exact(&mut magic);
    path.is_file() && peek().is_ok() && Kind::of(&magic).is_some()
}

/// `path` itself or, if it is a folder, the files of games in it, by name.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().at(path)?.map(|entry| Ok(entry.at(path)?.path()));
    let mut found: Vec<PathBuf> = entries.collect::<Result<_>>()?;
    // macOS leaves a `._` file of attributes beside each file of an archive.
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    found.retain(|file| !is_hidden(file));
    let kind = KINDS.into_iter().find(|endings| found.iter().any(|file| has_ending(file, endings)));
    let endings =
        kind.ok_or_else(|| Error::in_file(path, "holds no .sgf, .psq, .rec, .rif, .games or .txt file"))?;
    found.retain(|file| KINDS.iter().any(|endings| has_ending(file, endings)));
    let others: Vec<PathBuf> = found.extract_if(.., |file| !has_ending(file, endings)).collect();
    if let Some(example) = others.iter().min().and_then(|other| other.file_name()) {
        let (count, example) = (others.len(), example.display());
        warn(path, format!("holds several kinds of file, so {count} such as {example} are not read"));
    }
    found.sort();
    Ok(found)
}
