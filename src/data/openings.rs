//! Files of openings: any records, each taken as a position to play on from.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use super::records::{self, Intake, Record};
use crate::error::{Error, Result, warn};
use crate::game::{Board, Cell, Rules};

/// Unfinished positions that come from moves in turn. They take about as much memory as their text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpeningList {
    rules: Rules,
    /// The moves of all, end to end.
    moves: Vec<Cell>,
    /// Where each starts in `moves`, and where the last one ends.
    bounds: Vec<usize>,
    /// How many were left out of a file for being an earlier one, mirrored or not.
    pub repeats: usize,
}

impl OpeningList {
    /// A list of these boards, which are under `rules`.
    pub fn new(rules: Rules, boards: impl IntoIterator<Item = Board>) -> OpeningList {
        let mut list = OpeningList { rules, moves: Vec::new(), bounds: vec![0], repeats: 0 };
        boards.into_iter().for_each(|board| list.push(&board));
        list
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The moves of opening number `index`, from 0.
    pub fn moves(&self, index: usize) -> &[Cell] {
        &self.moves[self.bounds[index]..self.bounds[index + 1]]
    }

    /// The board after those moves.
    pub fn board(&self, index: usize) -> Board {
        Board::from_moves(self.rules, self.moves(index)).expect("the moves came from a board")
    }

    fn push(&mut self, board: &Board) {
        self.moves.extend(board.moves());
        self.bounds.push(self.moves.len());
    }
}

/// Reads the distinct openings of a file or folder, in order, and at least one. Every branch of an SGF tree
/// is a record. Of each it takes `plies` moves, or else those marked as its opening, or else all.
/// `skip_bad` is the flag `--skip-bad`.
pub fn read(path: &Path, rules: Rules, plies: Option<usize>, skip_bad: bool) -> Result<OpeningList> {
    let (mut list, mut seen, mut intake) =
        (OpeningList::new(rules, []), HashSet::new(), Intake::of_openings(skip_bad));
    for file in records::files_at(path)? {
        intake.read(&file, rules.size(), |record| {
            let board = position(record, rules, plies)?;
            if seen.insert(fingerprint(&board)) {
                list.push(&board)
            } else {
                list.repeats += 1
            }
            Ok(())
        })?;
    }
    if list.count() == 0 {
        return Err(Error::in_file(path, format!("holds no opening; {}", intake.summary())));
    }
    if intake.refused > 0 {
        warn(path, intake.summary());
    }
    Ok(list)
}

/// The same for a position and its mirror images.
pub fn fingerprint(board: &Board) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(board.canonical())
}

fn position(record: Record, rules: Rules, plies: Option<usize>) -> Result<Board, String> {
    let plies = plies.or(record.opening).unwrap_or(usize::MAX);
    let record = record.first(plies).in_turn_under(rules)?;
    let board = record.board(rules, plies)?;
    match (board.outcome(), board.foul()) {
        (None, _) => Ok(board),
        (_, Some(foul)) => Err(record.fault(format!("{foul} is forbidden under {rules}"))),
        _ => Err(record.fault("the game is over; take its first moves with --opening-plies".into())),
    }
}
