//! Game files: whole self-play games, appended one checksummed record at a time.

mod packed;
mod reader;
#[cfg(test)]
mod tests;
#[cfg(feature = "workshop")]
mod writer;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{Cell, Rules, Side};
pub use reader::GameReader;
#[cfg(feature = "workshop")]
pub use writer::GameWriter;

const LATEST_VERSION: u16 = 2;

/// What a game file says of all its games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The rules that they were played under.
    pub rules: Rules,
    /// The settings that made them, by name.
    pub origin: BTreeMap<String, String>,
}

impl Header {
    /// The setting that says how many variations a game may have.
    pub const VARIATIONS: &str = "variations";
}

/// How a self-play game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// This side made its row, or a search proved that it would.
    Won(Side),
    /// The board filled.
    Drawn,
    /// The cap on moves ended it, so it has no result.
    CutShort,
}

impl End {
    const ALL: [End; 4] = [End::Won(Side::First), End::Won(Side::Second), End::Drawn, End::CutShort];

    fn code(self) -> u8 {
        End::ALL.iter().position(|&known| known == self).expect("all four are listed") as u8
    }
}

/// A move that a search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoredMove {
    /// Where.
    pub cell: Cell,
    /// The search's score, for the side that made the move.
    pub score: i16,
}

/// A few searched moves from a position that one of a game's searches only evaluated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The stones of the game that it starts from.
    pub from: usize,
    /// The moves from there to that position.
    pub path: Vec<Cell>,
    /// The searched moves after those.
    pub moves: Vec<ScoredMove>,
}

/// A game itself, or one of its variations.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// The stones of the game that it starts from.
    pub from: usize,
    /// The opening, or the variation's path.
    pub unscored: &'a [Cell],
    pub moves: &'a [ScoredMove],
    /// A variation is always cut short.
    pub end: End,
}

/// One self-play game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Its number in its job, which is also its random stream.
    pub number: u64,
    /// The random stones that it started from.
    pub opening: Vec<Cell>,
    /// The searched moves after those; each is one *position*.
    pub moves: Vec<ScoredMove>,
    /// Its result.
    pub end: End,
    /// Only the tuner has a use for these.
    pub variations: Vec<Variation>,
}

impl Game {
    /// The game itself, then its variations.
    pub fn branches(&self) -> impl Iterator<Item = Branch<'_>> {
        let own = Branch { from: 0, unscored: &self.opening, moves: &self.moves, end: self.end };
        [own].into_iter().chain(self.variations.iter().map(|Variation { from, path, moves }| Branch {
            from: *from,
            unscored: path,
            moves,
            end: End::CutShort,
        }))
    }

    /// The searched moves of all its branches.
    pub fn positions(&self) -> usize {
        self.branches().map(|branch| branch.moves.len()).sum()
    }

    /// Its own stones, in the order of play.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.opening.iter().copied().chain(self.moves.iter().map(|played| played.cell))
    }

    /// The first `from` of those, and then `path`.
    pub fn cells_via(&self, from: usize, path: &[Cell]) -> impl Iterator<Item = Cell> {
        self.cells().take(from).chain(path.iter().copied())
    }

    /// A hash of its stones and its end, the same in every release. Repeats of a game share it.
    pub fn fingerprint(&self) -> u64 {
        let words =
            [self.opening.len(), self.end.code().into()].into_iter().chain(self.cells().map(Cell::index));
        words.fold(0x243F_6A88_85A3_08D3, |hash: u64, word| {
            let mixed = (hash ^ word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        })
    }
}
