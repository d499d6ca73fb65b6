//! Reading a game file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::packed::Record;
use super::{Game, Header, LATEST_VERSION};
use crate::envelope::{self, Fault, Kind};
use crate::error::{AtPath, Error, Result};
use crate::game::Rules;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Reading,
    Complete,
    Cut,
    Failed,
}

/// The games of one file, in order. A cut ends them quietly, with a [`GameReader::warning`] to
/// show; damage ends them with an error that gives its offset.
pub struct GameReader<R = BufReader<File>> {
    path: PathBuf,
    input: R,
    header: Header,
    offset: u64,
    games: u64,
    state: State,
}

impl GameReader {
    /// Opens a file and checks its header.
    pub fn open(path: &Path) -> Result<GameReader> {
        GameReader::new(path, BufReader::new(File::open(path).at(path)?))
    }

    /// The one game that starts at `offset`, which an earlier reading gave.
    pub fn read_at(path: &Path, offset: u64, rules: Rules) -> Result<Game> {
        let mut file = File::open(path).at(path)?;
        file.seek(SeekFrom::Start(offset)).at(path)?;
        match read_entry(&mut BufReader::with_capacity(512, file), rules) {
            Ok((Entry::Game(game), _)) => Ok(game),
            Ok((Entry::End { .. }, _)) => {
                Err(fault_at(path, offset, Fault::Damaged("it changed while in use".into())))
            }
            Err(fault) => Err(fault_at(path, offset, fault)),
        }
    }

    /// Reads a file to its end marker, and says what is wrong if it does not get there.
    pub fn check_whole(path: &Path) -> Result<()> {
        let mut reader = GameReader::open(path)?;
        reader.try_for_each(|game| game.map(drop))?;
        reader.warning().map_or(Ok(()), |cut| Err(Error::Input(cut)))
    }
}

impl<R: BufRead> GameReader<R> {
    /// Checks the header of the file whose bytes are `input`. Errors call it `path`.
    pub fn new(path: &Path, mut input: R) -> Result<GameReader<R>> {
        let (_, header, offset) =
            envelope::read_header(&mut input, Kind::Games, LATEST_VERSION).map_err(|fault| match fault {
                Fault::Io(cause) => Error::io(path, cause),
                Fault::Cut | Fault::Damaged(_) => Error::in_file(path, format!("in its header: {fault}")),
                _ => Error::in_file(path, fault),
            })?;
        Ok(GameReader { path: path.to_owned(), input, header, offset, games: 0, state: State::Reading })
    }

    /// What the file says of its games.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The rules that its games were played under.
    pub fn rules(&self) -> Rules {
        self.header.rules
    }

    /// Where the next game starts, which is where the last whole one ended.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// After the last game: what to tell the user if the file had no end marker.
    pub fn warning(&self) -> Option<String> {
        self.cut().map(|cut| format!("{} {cut}", self.path.display()))
    }

    /// The same without the file's name.
    pub fn cut(&self) -> Option<String> {
        let games = self.games;
        (self.state == State::Cut)
            .then(|| format!("is cut short or still being written; read its {games} whole games"))
    }

    fn read(&mut self) -> Result<Option<Game>, Fault> {
        match read_entry(&mut self.input, self.header.rules)? {
            (Entry::Game(game), size) => {
                self.offset += size;
                self.games += 1;
                Ok(Some(game))
            }
            (Entry::End { games }, _) if games != self.games => Err(Fault::Damaged(format!(
                "its end marker counts {games} games, but it holds {}",
                self.games
            ))),
            _ if !self.input.fill_buf().map_err(Fault::Io)?.is_empty() => Err(Fault::Damaged(
                "there are bytes after its end marker; name files one by one, do not join them".into(),
            )),
            _ => Ok(None),
        }
    }
}

impl<R: BufRead> Iterator for GameReader<R> {
    type Item = Result<Game>;

    fn next(&mut self) -> Option<Result<Game>> {
        if self.state != State::Reading {
            return None;
        }
        let (state, item) = match self.read() {
            Ok(Some(game)) => (State::Reading, Some(Ok(game))),
            Ok(None) => (State::Complete, None),
            Err(Fault::Cut) => (State::Cut, None),
            Err(fault) => (State::Failed, Some(Err(fault_at(&self.path, self.offset, fault)))),
        };
        self.state = state;
        item
    }
}

enum Entry {
    Game(Game),
    End { games: u64 },
}

fn read_entry(input: &mut impl Read, rules: Rules) -> Result<(Entry, u64), Fault> {
    let (record, size) = envelope::read_record(input)?;
    let entry = match record {
        Record::Game(packed) => packed.unpack(Vec::new(), rules).map(Entry::Game),
        Record::WithVariations(packed, variations) => packed.unpack(variations, rules).map(Entry::Game),
        Record::End { games } => Some(Entry::End { games }),
    };
    Ok((entry.ok_or_else(|| Fault::Damaged("a game has an illegal move or an unknown end".into()))?, size))
}

fn fault_at(path: &Path, offset: u64, fault: Fault) -> Error {
    match fault {
        Fault::Io(cause) => Error::io(path, cause),
        _ => Error::in_file(path, format!("at byte {offset}: {fault}")),
    }
}
