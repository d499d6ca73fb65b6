//! Positions as NumPy's `.npz`: a zip archive of arrays in version 1.0 of the `.npy` format.
//!
//! An array starts with its length, and an archive takes one array at a time. So the passages are spooled to
//! a file, which is read again for each array.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::passage::{Passage, for_mover};
use crate::envelope;
use crate::game::{Rules, Side};
use crate::stop::Stop;

/// The magic string and the version.
const NPY: &[u8] = b"\x93NUMPY\x01\x00";
/// An array's data starts at a multiple of this.
const ALIGNMENT: usize = 64;
/// Boards are mostly zeros, so even a quick level shrinks them well.
const COMPRESSION_LEVEL: i64 = 2;

/// A passage as it waits in the spool.
#[derive(Serialize, Deserialize)]
struct Spooled {
    game: u32,
    /// Each move as `row * width + column`.
    moves: Vec<i16>,
    scores: Vec<Option<i16>>,
    result: Option<i8>,
    is_variation: bool,
}

/// The arrays, each of which has an entry for every position.
#[derive(Clone, Copy)]
enum Column {
    Boards,
    Move,
    Score,
    Result,
    Side,
    Game,
    Variation,
}

/// Each with its name and NumPy's name for its type.
const COLUMNS: [(Column, &str, &str); 7] = [
    (Column::Boards, "boards", "|i1"),
    (Column::Move, "move", "<i2"),
    (Column::Score, "score", "<f4"),
    (Column::Result, "result", "<f4"),
    (Column::Side, "side", "|u1"),
    (Column::Game, "game", "<u4"),
    (Column::Variation, "variation", "|b1"),
];

impl Column {
    /// Appends its entry for the position of `passage` that has so many `stones`.
    fn append(self, bytes: &mut Vec<u8>, passage: &Spooled, stones: usize, area: usize) {
        let float = |value: Option<i16>| value.map_or(f32::NAN, f32::from).to_le_bytes();
        match self {
            Column::Boards => {
                let start = bytes.len();
                bytes.resize(start + area, 0);
                // The latest stone is the opponent's.
                for (&cell, stone) in passage.moves[..stones].iter().rev().zip([-1, 1].into_iter().cycle()) {
                    bytes[start + cell as usize] = i8::cast_unsigned(stone);
                }
            }
            Column::Move => bytes.extend(passage.moves[stones].to_le_bytes()),
            Column::Score => {
                bytes.extend(float(passage.scores[stones + passage.scores.len() - passage.moves.len()]))
            }
            Column::Result => bytes.extend(float(for_mover(passage.result, stones).map(i16::from))),
            Column::Side => bytes.push([0, 1][Side::after(stones)]),
            Column::Game => bytes.extend(passage.game.to_le_bytes()),
            Column::Variation => bytes.push(passage.is_variation.into()),
        }
    }
}

/// Positions under one set of rules, which wait to be written.
pub struct Arrays {
    spool: BufWriter<File>,
    rules: Rules,
    passages: u64,
    positions: usize,
}

impl Arrays {
    pub fn new(spool: File) -> Arrays {
        Arrays { spool: BufWriter::new(spool), rules: Rules::CONNECT5, passages: 0, positions: 0 }
    }

    /// Adds a passage from game number `game`.
    pub fn push(&mut self, game: usize, passage: &Passage) -> io::Result<()> {
        let Passage { rules, ref moves, ref scores, result, is_variation } = *passage;
        let moves = moves.iter().map(|cell| (cell.y() * rules.size().width + cell.x()) as i16).collect();
        let mut bytes = Vec::new();
        let spooled = Spooled { game: game as u32, moves, scores: scores.clone(), result, is_variation };
        envelope::write_record(&mut bytes, &spooled);
        (self.rules, self.passages, self.positions) =
            (rules, self.passages + 1, self.positions + scores.len());
        self.spool.write_all(&bytes)
    }

    /// Writes the archive, unless `stop` is requested.
    pub fn write(self, out: &mut File, stop: &Stop) -> io::Result<()> {
        let (mut spool, mut zip) = (BufReader::new(self.spool.into_inner()?), ZipWriter::new(out));
        let options =
            SimpleFileOptions::default().compression_level(Some(COMPRESSION_LEVEL)).large_file(true);
        let (size, mut bytes) = (self.rules.size(), Vec::new());
        for (column, name, kind) in COLUMNS {
            let shape = [self.positions, size.height, size.width];
            zip.start_file(format!("{name}.npy"), options)?;
            let mut array = BufWriter::with_capacity(1 << 16, &mut zip);
            array.write_all(&header(
                kind,
                if matches!(column, Column::Boards) { &shape } else { &shape[..1] },
            ))?;
            spool.rewind()?;
            for _ in 0..self.passages {
                stop.check().map_err(io::Error::other)?;
                let (passage, _): (Spooled, _) =
                    envelope::read_record(&mut spool).map_err(io::Error::other)?;
                bytes.clear();
                for stones in passage.moves.len() - passage.scores.len()..passage.moves.len() {
                    column.append(&mut bytes, &passage, stones, self.rules.area());
                }
                array.write_all(&bytes)?;
            }
            array.into_inner().map_err(io::IntoInnerError::into_error)?;
        }
        let rules = self.rules.to_string();
        let letters: Vec<u8> = rules.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
        zip.start_file("rules.npy", options)?;
        zip.write_all(&[header(&format!("<U{}", rules.len()), &[]), letters].concat())?;
        Ok(zip.finish().map(drop)?)
    }
}

/// What precedes the data of an array.
fn header(kind: &str, shape: &[usize]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape})}}");
    let before = NPY.len() + size_of::<u16>();
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [NPY, &(length as u16).to_le_bytes(), format!("{text:0$}\n", length - 1).as_bytes()].concat()
}
