//! Making a book, and proving one again.

use std::collections::HashSet;
use std::fmt;

use rayon::prelude::*;

use super::Entry;
use crate::game::{Board, Rules, notation};
use crate::solve::toto::solver::{Solver, Value};

/// Every position of up to `stones`, less mirror images. With so few, none is over.
pub fn openings(rules: Rules, stones: u8) -> Vec<Board> {
    let (mut boards, mut seen) = (vec![Board::new(rules)], HashSet::new());
    let mut next = 0;
    while let Some(parent) = boards.get(next).filter(|board| board.moves().len() < stones.into()).cloned() {
        for cell in parent.empty_cells().iter() {
            let mut board = parent.clone();
            if board.play(cell).is_ok() && seen.insert(board.canonical()) {
                boards.push(board);
            }
        }
        next += 1;
    }
    boards
}

/// An entry for each of `boards` whose proof takes more than `nodes`. It calls `tick` after each proof.
pub fn slow_entries(boards: &[Board], nodes: u64, tick: impl Fn() + Sync) -> Vec<Entry> {
    let if_slow = |board: &Board| {
        // A fresh solver makes the count the same on any number of threads.
        let mut solver = Solver::new(board.rules());
        let solution = solver.solve(board);
        (solver.nodes() > nodes).then(|| Entry { board: board.clone(), solution })
    };
    boards.par_iter().with_max_len(1).map(if_slow).inspect(|_| tick()).flatten().collect()
}

/// Those of `entries` that cannot be proved again. It calls `tick` for each entry.
pub fn wrong_entries(entries: &[Entry], tick: impl Fn() + Sync) -> Vec<&Entry> {
    let is_wrong = |entry: &&Entry| !Solver::new(entry.board.rules()).confirms(&entry.board, entry.solution);
    entries.par_iter().with_max_len(1).inspect(|_| tick()).filter(is_wrong).collect()
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves =
            if self.board.moves().is_empty() { "-".into() } else { notation::pos(self.board.moves()) };
        write!(f, "{} {moves} {} ", self.board.rules(), self.solution.cell)?;
        match self.solution.value {
            Value::Win { plies } => write!(f, "win {plies}"),
            Value::Draw => write!(f, "draw"),
            Value::Loss { plies } => write!(f, "loss {plies}"),
        }
    }
}
