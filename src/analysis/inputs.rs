//! The positions that an argument stands for: moves, pasted text, stdin, a file or a folder.

use std::io;
use std::path::{Path, PathBuf};

use super::recorded::RecordedBoard;
use super::selection::{PASTED, Selection};
use super::series::Origin;
use crate::data::records::{self, Document, Intake, Record};
use crate::error::{Error, Result, warn};
use crate::game::{Board, Rules, Side};

/// Where positions are read from.
pub enum Source<'a> {
    Moves(&'a str),
    /// A record or a diagram, given whole.
    Pasted(&'a str),
    Stdin,
    Files(Vec<PathBuf>),
}

/// A position or a game that has been checked. It holds no board, so that a million fit in memory.
pub struct Case {
    pub origin: Origin,
    pub rules: Rules,
    pub record: Record,
    /// Whether every move is to be judged, and not only the last position.
    pub is_reviewed: bool,
    /// The player whose mistakes matter, or `None` for both.
    pub side: Option<Side>,
}

impl Case {
    fn new(origin: Origin, position: RecordedBoard) -> Case {
        let (rules, is_reviewed) = (position.board.rules(), position.is_finished());
        Case { origin, rules, record: position.record, is_reviewed, side: None }
    }

    /// The stones of `board`, whatever their order.
    pub fn of_board(board: &Board) -> Case {
        Case::new(Origin { file: None, game: 1, is_alone: true }, RecordedBoard::set_up(board.clone()))
    }

    pub fn position(&self) -> RecordedBoard {
        RecordedBoard::replay(self.record.clone(), self.rules).expect("it was replayed when it was read")
    }
}

impl<'a> Source<'a> {
    /// What an argument names. An empty one is the empty board.
    pub fn of(text: &'a str) -> Result<Source<'a>> {
        Ok(match text {
            "-" => Source::Stdin,
            _ if Selection::is_document(text) => Source::Pasted(text),
            _ if Path::new(text).exists() || looks_like_a_path(text) => {
                Source::Files(records::files_at(Path::new(text))?)
            }
            // Offsets may start with a minus, so the parser of arguments hands over whatever it does not know.
            _ if text.starts_with("--") => {
                return Err(Error::input(format!("unknown option {text}; try --help")));
            }
            _ => Source::Moves(text),
        })
    }

    /// The files that it reads, which no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Source::Moves(_) | Source::Pasted(_) => Vec::new(),
            Source::Stdin => vec!["/dev/stdin".into()],
            Source::Files(paths) => paths.clone(),
        }
    }

    /// Game number `game`, from 1. The count goes on from one file of a folder to the next.
    pub fn one(&self, selection: &Selection, game: usize) -> Result<Case> {
        let too_few = |count| Error::input(format!("--game {game}: the number of games is {count}"));
        if let Source::Moves(text) = self {
            let position = selection.after_moves(text, |doubt| warn(Path::new(PASTED), doubt))?;
            let origin = Origin { file: None, game, is_alone: true };
            return if game == 1 { Ok(Case::new(origin, position)) } else { Err(too_few(1)) };
        }
        let mut passed = 0;
        for name in self.names() {
            match selection.pick(&mut self.open(name)?, game - passed)? {
                Ok(position) => return Ok(Case::new(self.origin(name, game - passed), position)),
                Err(count) => passed += count,
            }
        }
        Err(too_few(passed))
    }

    /// Every game and position, in order. `intake` counts them, and deals with the bad ones.
    pub fn all(&self, selection: &Selection, intake: &mut Intake) -> Result<Vec<Case>> {
        if let Source::Moves(_) = self {
            return Ok(vec![self.one(selection, 1)?]);
        }
        let (mut cases, names) = (Vec::new(), self.names());
        for &name in &names {
            let Some(mut document) = intake.unless_spoilt(name, self.open(name))? else { continue };
            let checked = |found| selection.position(found);
            let mut entries =
                selection.find(&mut document).map(|entry| Ok(entry?.and_then(checked))).peekable();
            let first = entries.next();
            let is_alone = entries.peek().is_none();
            if let (Some(Ok(Err(cause))), true, [_]) = (&first, is_alone, &names[..]) {
                return Err(Error::in_file(name, cause));
            }
            intake.admit(name, first.into_iter().chain(entries), |game, position| {
                cases.push(Case::new(Origin { is_alone, ..self.origin(name, game) }, position));
                Ok(())
            })?;
        }
        if cases.is_empty() {
            return Err(Error::input(format!("nothing to analyse: {}", intake.summary())));
        }
        Ok(cases)
    }

    fn names(&self) -> Vec<&Path> {
        match self {
            Source::Moves(_) | Source::Pasted(_) => vec![Path::new(PASTED)],
            Source::Stdin => vec![Path::new("stdin")],
            Source::Files(paths) => paths.iter().map(PathBuf::as_path).collect(),
        }
    }

    fn open<'b>(&'b self, name: &'b Path) -> Result<Document<'b>> {
        let warn = move |flaw| warn(name, flaw);
        match self {
            Source::Moves(text) | Source::Pasted(text) => Document::read(name, text.as_bytes(), warn),
            Source::Stdin => Document::read(name, io::stdin(), warn),
            Source::Files(_) => Document::open(name),
        }
    }

    fn origin(&self, name: &Path, game: usize) -> Origin {
        let file = matches!(self, Source::Files(_)).then(|| name.display().to_string());
        Origin { file, game, is_alone: false }
    }
}

/// Moves hold no slash but in a draw's `1/2-1/2`, and a dot only after a move number.
fn looks_like_a_path(text: &str) -> bool {
    let is_word = |ending: &str| !ending.is_empty() && ending.chars().all(char::is_alphabetic);
    text.trim_end_matches("1/2-1/2").contains('/')
        || text.rsplit_once('.').is_some_and(|(_, ending)| is_word(ending))
}
