//! Game records in the formats that other gomoku programs use: SGF, psq and text.

mod log;
mod psq;
mod sgf;
mod sgf_tree;
mod text;

use std::path::{Path, PathBuf};

use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::game::{Board, Cell, Family, Outcome, Rules, Side};
pub use log::Log;

const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_GAMES: usize = 1_000_000;

/// One game or position. Colours alternate from the first move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The board's side, if stored.
    pub size: Option<usize>,
    /// The name of the rules, if stored. They may be rules that rowsmith does not play.
    pub rules_name: Option<String>,
    /// Every move, the opening included.
    pub moves: Vec<Cell>,
    /// How many of the moves were given as the opening, if stored.
    pub opening: Option<usize>,
    /// The players in turn order; empty if unknown.
    pub players: [String; 2],
    /// The result, which the moves do not show after a forfeit.
    pub result: Option<Outcome>,
    /// Why the game ended, if the moves do not show it.
    pub reason: Option<String>,
    /// The line of its file on which the record starts.
    pub line: usize,
}

impl Record {
    /// The game on `board` so far.
    pub fn of(board: &Board) -> Record {
        Record { moves: board.moves().to_vec(), result: result_of(board), ..Record::empty(board.rules()) }
    }

    /// No moves yet.
    pub fn empty(rules: Rules) -> Record {
        Record { size: Some(rules.size()), rules_name: Some(rules.to_string()), ..Record::default() }
    }

    /// The stored rules; failing that, freestyle on the stored board; `None` if neither is stored.
    pub fn rules(&self) -> Result<Option<Rules>, String> {
        let name = self.rules_name.as_deref().unwrap_or_default().trim().to_ascii_lowercase();
        let rules = match (name.as_str(), self.size) {
            ("", None) => return Ok(None),
            ("" | "0" | "freestyle" | "gomoku", Some(size)) => Rules::freestyle(size),
            ("1" | "standard", Some(size)) => Rules::standard(size),
            _ => name.parse(),
        };
        rules.map(Some).map_err(|cause| format!("line {}: {cause}; choose rules with --rules", self.line))
    }

    /// The board after the first `plies` moves, or all of them if there are fewer.
    pub fn board(&self, rules: Rules, plies: usize) -> Result<Board, String> {
        let line = self.line;
        if let Some(size) = self.size.filter(|&size| size != rules.size()) {
            return Err(format!("line {line}: a game on a {size}x{size} board does not fit {rules}"));
        }
        Board::from_moves(rules, &self.moves[..plies.min(self.moves.len())])
            .map_err(|cause| format!("line {line}: {cause} under {rules}"))
    }
}

/// The result of a finished game, which unlike [`Board::outcome`] counts a win on points.
pub fn result_of(board: &Board) -> Option<Outcome> {
    match board.outcome()? {
        Outcome::Draw => Some(leader_on_points(board).map_or(Outcome::Draw, Outcome::Win)),
        row => Some(row),
    }
}

/// The side with more fours, under the rules that count them.
pub fn leader_on_points(board: &Board) -> Option<Side> {
    let counts_fours = board.rules().family() == Family::Connect5;
    Side::BOTH.into_iter().find(|&side| counts_fours && board.fours(side) > board.fours(!side))
}

/// A way to write records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Smart Game Format: many games a file, with rules, names and results
    Sgf,
    /// Piskvork's format: one game a file
    Psq,
    /// One game a line in pos notation, such as h8i7
    #[value(alias = "txt", alias = "pos")]
    Text,
}

impl Format {
    /// The format that a file's extension names, if any.
    pub fn of(path: &Path) -> Option<Format> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// One record as text, with its final line break. Records of a file follow each other directly.
    pub fn write(self, record: &Record) -> String {
        match self {
            Format::Sgf => sgf::write(record),
            Format::Psq => psq::write(record),
            Format::Text => text::write(record),
        }
    }
}

/// Reads a file of at least one record, in whichever format it holds.
///
/// Offset notation stores no board size, so it is read for the size of `rules`. Moves are only known
/// to be legal once [`Record::board`] has replayed them.
pub fn read(path: &Path, rules: Rules) -> Result<Vec<Record>> {
    let text = files::read_text(path, MAX_FILE_BYTES, "a file of games in SGF, psq or text")?;
    parse(&text, rules).map_err(|cause| Error::in_file(path, cause))
}

/// `path` itself or, if it is a folder, the SGF and psq files in it, by name.
pub fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().at(path)?.map(|entry| Ok(entry.at(path)?.path()));
    let mut found: Vec<PathBuf> = entries.collect::<Result<_>>()?;
    found.retain(|file| matches!(Format::of(file), Some(Format::Sgf | Format::Psq)));
    found.sort();
    if found.is_empty() { Err(Error::in_file(path, "holds no .sgf or .psq file")) } else { Ok(found) }
}

fn parse(text: &str, rules: Rules) -> Result<Vec<Record>, String> {
    let limit = MAX_GAMES + 1;
    let records: Vec<Record> = if sgf_tree::is_sgf(text) {
        sgf::parse(text).take(limit).collect::<Result<_, _>>()?
    } else if psq::is_psq(text) {
        psq::parse(text).take(limit).collect::<Result<_, _>>()?
    } else {
        text::parse(text, rules.size()).take(limit).collect::<Result<_, _>>()?
    };
    match records.len() {
        0 => Err("holds no moves: expected SGF, psq, or lines such as h8i7 or 0,0, 1,-1".into()),
        1..=MAX_GAMES => Ok(records),
        _ => Err(format!("too many games: the limit is {MAX_GAMES}")),
    }
}

/// The side of a board that a file gives as width and height.
fn square_size(width: &str, height: &str) -> Result<usize, String> {
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(size @ 3..=Cell::MAX_SIZE), Ok::<usize, _>(other)) if size == other => Ok(size),
        _ => Err(format!(
            "a board of {:.8}x{:.8} is not a square of 3 to {} cells a side",
            width.trim(),
            height.trim(),
            Cell::MAX_SIZE
        )),
    }
}

#[cfg(test)]
mod tests;
