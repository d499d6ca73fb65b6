//! Game files: whole self-play games, appended one checksummed record at a time.

mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{Cell, CellSet, Rules, Side};
pub use reader::GameReader;
pub use writer::GameWriter;

const VERSION: u16 = 1;

/// What a game file says of all its games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The rules that they were played under.
    pub rules: Rules,
    /// The settings that made them, by name.
    pub origin: BTreeMap<String, String>,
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

/// A move that a search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoredMove {
    /// Where.
    pub cell: Cell,
    /// The search's score, for the side that made the move.
    pub score: i16,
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
}

impl Game {
    /// Every stone, in the order of play.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.opening.iter().copied().chain(self.moves.iter().map(|played| played.cell))
    }

    /// A hash of its stones and its end, the same in every release. Repeats of a game share it.
    pub fn fingerprint(&self) -> u64 {
        let words =
            [self.opening.len(), end_code(self.end).into()].into_iter().chain(self.cells().map(Cell::index));
        words.fold(0x243F_6A88_85A3_08D3, |hash: u64, word| {
            let mixed = (hash ^ word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        })
    }
}

#[derive(Serialize, Deserialize)]
enum Record {
    Game(Packed),
    /// The last record, so that a file cut between two games is known to be cut.
    End {
        games: u64,
    },
}

/// A game as stored. A cell is `22 y + x`; a move is 24 bits, its cell in the low nine.
#[derive(Serialize, Deserialize)]
struct Packed {
    number: u64,
    end: u8,
    opening: Vec<[u8; 2]>,
    moves: Vec<[u8; 3]>,
}

const ENDS: [End; 4] = [End::Won(Side::First), End::Won(Side::Second), End::Drawn, End::CutShort];

fn end_code(end: End) -> u8 {
    ENDS.iter().position(|&known| known == end).expect("all four are listed") as u8
}

/// No score lies between the estimates and the proofs, so closing that gap fits both in 15 bits.
const LARGEST_ESTIMATE: i32 = 8_191;
const PROOF_GAP: i32 = 14_000;

/// Moves a proof `by` further from zero, and leaves an estimate.
fn shift_proof(score: i32, by: i32) -> i32 {
    if score.abs() > LARGEST_ESTIMATE { score + score.signum() * by } else { score }
}

impl Packed {
    fn of(game: &Game) -> Packed {
        let number = |cell: Cell| (cell.y() * Cell::MAX_SIZE + cell.x()) as u16;
        let pack = |played: &ScoredMove| {
            let [a, b, c, _] = (shift_proof(played.score.into(), -PROOF_GAP) << 9
                | i32::from(number(played.cell)))
            .to_le_bytes();
            [a, b, c]
        };
        Packed {
            number: game.number,
            end: end_code(game.end),
            opening: game.opening.iter().map(|&cell| number(cell).to_le_bytes()).collect(),
            moves: game.moves.iter().map(pack).collect(),
        }
    }

    /// The game, unless it has a stone off the board or on another stone, or an unknown end.
    fn unpack(self, rules: Rules) -> Option<Game> {
        let mut taken = CellSet::EMPTY;
        let mut place = |number: i64| {
            let size = Cell::MAX_SIZE as i64;
            let cell = rules.cell(number % size, number / size).filter(|&cell| !taken.contains(cell))?;
            taken.insert(cell);
            Some(cell)
        };
        let opening = self
            .opening
            .into_iter()
            .map(|bytes| place(u16::from_le_bytes(bytes).into()))
            .collect::<Option<_>>()?;
        let unpack = |[a, b, c]: [u8; 3]| {
            let bits = i32::from_le_bytes([0, a, b, c]) >> 8;
            let score = shift_proof(bits >> 9, PROOF_GAP).clamp(-30_000, 30_000) as i16;
            Some(ScoredMove { cell: place((bits & 511).into())?, score })
        };
        let moves = self.moves.into_iter().map(unpack).collect::<Option<_>>()?;
        Some(Game { number: self.number, opening, moves, end: *ENDS.get(usize::from(self.end))? })
    }
}
