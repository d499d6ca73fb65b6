//! Reading files of games one game at a time, so that neither a long file nor a bad game costs much.

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::record::Record;
use super::sgf_tree::{self, Broken};
use super::{charset, joining, playok, psq, renjunet, sgf, text};
use crate::data::games::GameReader;
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result, warn};
use crate::files;
use crate::game::Size;

pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_GAMES: usize = 1_000_000;
/// Further bad games are only counted.
const BAD_GAMES_NAMED: usize = 10;

/// A game, or why it is bad.
pub type Entry = Result<Record, String>;

/// What a file is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Games,
    /// Every branch of an SGF tree is one, and so may a single stone be.
    Openings,
}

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

    /// Hands `take` each game of a file. It may find the game bad in turn. See [`visit`] for `size`.
    pub fn read(
        &mut self,
        path: &Path,
        size: Size,
        mut take: impl FnMut(Record) -> Result<(), String>,
    ) -> Result<()> {
        let visited = visit(path, size, self.purpose, |number, entry| match entry.and_then(&mut take) {
            Ok(()) => {
                self.read += 1;
                ControlFlow::Continue(())
            }
            Err(cause) if self.skip_bad => {
                self.refuse(path, format!("left out {}", in_game(number, &cause)));
                ControlFlow::Continue(())
            }
            Err(cause) => ControlFlow::Break(in_game(number, &cause)),
        });
        match visited {
            Ok(None) => Ok(()),
            Ok(Some(cause)) => Err(Error::in_file(path, cause + "; --skip-bad leaves such games out")),
            // In a folder of one game a file, a spoilt file is a bad game like any other.
            Err(Error::Input(cause)) if self.skip_bad && path.is_file() => {
                let cause = cause.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&cause);
                self.refuse(path, format!("stopped reading: {cause}"));
                Ok(())
            }
            Err(error) => Err(error),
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

/// Hands `take` each game of a file in whichever format it holds, with its number from 1, until it
/// breaks off. A file that is cut yields its whole games, with a warning.
///
/// Offsets store no board size, so they are read for `size`. Moves are only known to be legal once
/// [`Record::board`] has replayed them.
pub fn visit<B>(
    path: &Path,
    size: Size,
    purpose: Purpose,
    mut take: impl FnMut(usize, Entry) -> ControlFlow<B>,
) -> Result<Option<B>> {
    if is_rowsmith_file(path) {
        let mut reader = GameReader::open(path)?;
        let rules = reader.rules();
        for (game, number) in reader.by_ref().zip(1..) {
            if let ControlFlow::Break(found) = take(number, Ok(Record::of_game(&game?, rules))) {
                return Ok(Some(found));
            }
        }
        reader.cut().inspect(|cut| warn(path, cut));
        return Ok(None);
    }
    let text = charset::decode(path, &files::read(path, MAX_FILE_BYTES, charset::KIND)?)?;
    visit_text(path, &text, size, purpose, take)
}

/// [`visit`] for a file that has been read and decoded.
pub fn visit_text<B>(
    path: &Path,
    text: &str,
    size: Size,
    purpose: Purpose,
    mut take: impl FnMut(usize, Entry) -> ControlFlow<B>,
) -> Result<Option<B>> {
    let mut entries = parse(path, text, size, purpose).zip(1..).peekable();
    if entries.peek().is_none() {
        return Err(Error::in_file(
            path,
            "holds no moves: expected SGF, psq, PlayOK's or RenjuNet's records, or lines such as h8i7 or 0,0, 1,-1",
        ));
    }
    while let Some((entry, number)) = entries.next() {
        if entry.is_err() && number > 1 && entries.peek().is_none() && ends_inside_a_move(text) {
            warn(path, format!("cut short inside game {number}; read those before it"));
            break;
        }
        if number > MAX_GAMES {
            return Err(Error::in_file(path, format!("too many games: the limit is {MAX_GAMES}")));
        }
        if let ControlFlow::Break(found) = take(number, entry) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Text and psq have no end mark, so this is the only cut that shows.
fn ends_inside_a_move(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z' | b','] | [.., b',' | b' ', b'-'])
}

/// The games of `text`, which is the file at `path`.
pub(super) fn parse<'a>(
    path: &'a Path,
    text: &'a str,
    size: Size,
    purpose: Purpose,
) -> Box<dyn Iterator<Item = Entry> + 'a> {
    let warn = move |flaw| warn(path, flaw);
    if renjunet::is_renjunet(text) {
        Box::new(renjunet::parse(text, warn))
    } else if sgf_tree::is_sgf(text) {
        Box::new(parse_sgf(text, purpose, warn))
    } else if psq::is_psq(text) {
        Box::new(psq::parse(text))
    } else if playok::is_playok(text) {
        Box::new(playok::parse(text))
    } else if has_ending(path, &["rec"]) || psq::is_rec(text) {
        Box::new(psq::parse_rec(text).into_iter())
    } else {
        let lines = joining::by_numbers(text::lines(text, size, warn));
        match purpose {
            Purpose::Games => Box::new(joining::unnumbered(lines, warn)),
            Purpose::Openings => Box::new(lines.map(|line| Ok(line?.list.record))),
        }
    }
}

fn parse_sgf(text: &str, purpose: Purpose, warn: impl Fn(String)) -> impl Iterator<Item = Entry> {
    let mut games = sgf_tree::Games::new(text, purpose == Purpose::Openings);
    (1..).map_while(move |number| match games.next_line()? {
        Ok((line, properties)) => Some(sgf::record(line, properties)),
        Err(Broken::Cut(line)) if number > 1 => {
            warn(format!(
                "cut short inside game {number}, which starts on line {line}; read those before it"
            ));
            None
        }
        Err(broken) => Some(Err(broken.to_string())),
    })
}

/// Whether a file is in one of rowsmith's binary formats. A pipe can be read only once, so it is taken for text unseen.
pub fn is_rowsmith_file(path: &Path) -> bool {
    let mut magic = [0; 8];
    let mut peek = || File::open(path)?.read_exact(&mut magic);
    path.is_file() && peek().is_ok() && Kind::of(&magic).is_some()
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// `path` itself or, if it is a folder, the SGF, psq, rec and RIF files in it, by name.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().at(path)?.map(|entry| Ok(entry.at(path)?.path()));
    let mut found: Vec<PathBuf> = entries.collect::<Result<_>>()?;
    // macOS leaves a `._` file of attributes beside each file of an archive.
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    found.retain(|file| has_ending(file, &["sgf", "psq", "rec", "rif"]) && !is_hidden(file));
    found.sort();
    if found.is_empty() {
        Err(Error::in_file(path, "holds no .sgf, .psq, .rec or .rif file"))
    } else {
        Ok(found)
    }
}
