//! A file of games in whichever format, from its bytes.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::iter;
use std::path::Path;

use super::record::Record;
use super::sgf_tree::{self, Broken};
use super::{charset, joining, playok, psq, renjunet, sgf, text};
use crate::data::games::{Game, GameReader};
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result};
use crate::game::{Rules, Size};

/// Text is held in memory. Self-play's games are not, and have no limit.
const MAX_TEXT_BYTES: usize = 64 << 20;
const MAX_GAMES: usize = 1_000_000;
/// Enough of its start to know a file of rowsmith's own by.
pub(super) const MAGIC_BYTES: usize = 8;

/// A game, or why it is bad.
pub type Entry<T = Record> = Result<T, String>;

/// The games of a file. An [`Error`] is a fault of the whole file, and nothing after it is to be read.
pub type Entries<'a, T = Record> = Box<dyn Iterator<Item = Result<Entry<T>>> + 'a>;

/// What a file is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Games,
    /// Every branch of an SGF tree is one, and so may a single stone be.
    Openings,
}

/// A game as its file holds it.
pub enum Stored {
    /// With its scores and variations.
    SelfPlay(Game, Rules),
    Record(Box<Record>),
}

/// A file that is ready to give its games, once.
pub struct Document<'a> {
    name: &'a Path,
    contents: Contents<'a>,
    warn: Box<dyn Fn(String) + 'a>,
}

enum Contents<'a> {
    SelfPlay(GameReader<Box<dyn BufRead + 'a>>),
    Text(String),
}

impl<'a> Document<'a> {
    /// The file whose bytes are `input`. Errors call it `name`, and `warn` hears of every flaw that is
    /// read past.
    pub fn read(name: &'a Path, mut input: impl Read + 'a, warn: impl Fn(String) + 'a) -> Result<Self> {
        let mut bytes = Vec::new();
        input.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut bytes).at(name)?;
        let contents = if Kind::of(&bytes).is_some() {
            let whole: Box<dyn BufRead> = Box::new(BufReader::new(Cursor::new(bytes).chain(input)));
            Contents::SelfPlay(GameReader::new(name, whole)?)
        } else {
            input.take(MAX_TEXT_BYTES as u64).read_to_end(&mut bytes).at(name)?;
            if bytes.len() > MAX_TEXT_BYTES {
                let cause = format!("too large for {}: the limit is {MAX_TEXT_BYTES} bytes", charset::KIND);
                return Err(Error::in_file(name, cause));
            }
            Contents::Text(charset::decode(name, &bytes, &warn)?)
        };
        Ok(Document { name, contents, warn: Box::new(warn) })
    }

    pub fn name(&self) -> &'a Path {
        self.name
    }

    /// Its text, unless it holds games of self-play.
    pub fn text(&self) -> Option<&str> {
        if let Contents::Text(text) = &self.contents { Some(text) } else { None }
    }

    /// Its games as records. A file that is cut yields its whole games, with a warning.
    ///
    /// Offsets store no board size, so they are read for `size`. Moves are only known to be legal once
    /// [`Record::board`] has replayed them.
    pub fn entries(&mut self, size: Size, purpose: Purpose) -> Entries<'_> {
        let record = |stored| match stored {
            Stored::SelfPlay(game, rules) => Record::of_game(&game, rules),
            Stored::Record(record) => *record,
        };
        Box::new(self.stored(size, purpose).map(move |entry| Ok(entry?.map(record))))
    }

    /// The same games as they are stored.
    pub fn stored(&mut self, size: Size, purpose: Purpose) -> Entries<'_, Stored> {
        match &mut self.contents {
            Contents::SelfPlay(reader) => self_play(reader, &self.warn),
            Contents::Text(text) => text_entries(self.name, text, size, purpose, &self.warn),
        }
    }
}

fn self_play<'a>(reader: &'a mut GameReader<impl BufRead>, warn: &'a dyn Fn(String)) -> Entries<'a, Stored> {
    let next = move || {
        let game = reader.next();
        reader.cut().into_iter().for_each(warn);
        Some(game?.map(|game| Ok(Stored::SelfPlay(game, reader.rules()))))
    };
    Box::new(iter::from_fn(next).fuse())
}

fn text_entries<'a>(
    name: &'a Path,
    text: &'a str,
    size: Size,
    purpose: Purpose,
    warn: &'a dyn Fn(String),
) -> Entries<'a, Stored> {
    let mut entries = parse(name, text, size, purpose, warn).zip(1..).peekable();
    if entries.peek().is_none() {
        let cause = "holds no moves: expected SGF, psq, PlayOK's or RenjuNet's records, or lines such as h8i7 \
                     or 0,0, 1,-1";
        return Box::new(iter::once(Err(Error::in_file(name, cause))));
    }
    Box::new(iter::from_fn(move || {
        let (entry, number) = entries.next()?;
        if entry.is_err() && number > 1 && entries.peek().is_none() && ends_inside_a_move(text) {
            warn(format!("cut short inside game {number}; read those before it"));
            return None;
        }
        let too_many = || Error::in_file(name, format!("too many games: the limit is {MAX_GAMES}"));
        Some((number <= MAX_GAMES).then_some(entry.map(Box::new).map(Stored::Record)).ok_or_else(too_many))
    }))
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
    warn: &'a dyn Fn(String),
) -> Box<dyn Iterator<Item = Entry> + 'a> {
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

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}
