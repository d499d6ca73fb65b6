//! Files of openings: any records, each taken as a position to play on from.

use std::collections::HashSet;
use std::path::Path;

use super::records::{self, Record};
use crate::error::{Error, Result};
use crate::game::{Board, Rules};

/// The distinct openings of a file, in its order.
pub struct OpeningList {
    pub boards: Vec<Board>,
    /// How many were left out for being an earlier one, mirrored or not.
    pub repeats: usize,
}

/// Reads openings. Of each record it takes `plies` moves, or else those marked as its opening, or else all.
pub fn read(path: &Path, rules: Rules, plies: Option<usize>) -> Result<OpeningList> {
    let (mut list, mut seen) = (OpeningList { boards: Vec::new(), repeats: 0 }, HashSet::new());
    for file in records::files_at(path)? {
        for record in records::read(&file, rules)? {
            let board = position(&record, rules, plies).map_err(|cause| Error::in_file(&file, cause))?;
            if seen.insert(board.canonical()) { list.boards.push(board) } else { list.repeats += 1 }
        }
    }
    Ok(list)
}

fn position(record: &Record, rules: Rules, plies: Option<usize>) -> Result<Board, String> {
    let board = record.board(rules, plies.or(record.opening).unwrap_or(usize::MAX))?;
    match board.outcome() {
        None => Ok(board),
        Some(_) => {
            Err(format!("line {}: the game is over; take its first moves with --opening-plies", record.line))
        }
    }
}
