//! Solutions of the openings that are too slow to prove at the board.
//!
//! A book is text. Each line holds the rules, the moves so far (`-` for none), a move that keeps the value,
//! and that value for the side to move: `draw`, or `win` or `loss` with the most plies it takes.

use std::collections::HashSet;

use super::solver::{Solution, Solver, Value};
use crate::game::{Board, Family, Rules, Side, notation};

const EMBEDDED: &str = include_str!("../../../weights/toto.book");

/// A position and its solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub board: Board,
    pub solution: Solution,
}

impl Entry {
    fn parse(line: &str) -> Result<Entry, String> {
        let line = line.to_ascii_lowercase();
        let words: Vec<&str> = line.split_whitespace().collect();
        let [rules, moves, best, value @ ..] = words.as_slice() else {
            return Err("expected rules, moves, a move and a value, as in `toto:7,5 d4 c3 draw`".into());
        };
        let rules = rules.parse::<Rules>().map_err(|cause| cause.to_string())?;
        if rules.family() != Family::Toto {
            return Err(format!("a book is for Toto, not {rules}"));
        }
        let cells = |text| notation::parse_pos(text, rules.size()).map_err(|cause| cause.to_string());
        let moves = if *moves == "-" { Vec::new() } else { cells(moves)? };
        let board = Board::from_moves(rules, &moves).map_err(|cause| cause.to_string())?;
        let &[cell] = cells(best)?.as_slice() else { return Err("the third word is one move".into()) };
        board.clone().play(cell).map_err(|cause| cause.to_string())?;
        let value = match (value, value.last().and_then(|plies| plies.parse().ok())) {
            (["draw"], _) => Value::Draw,
            (["win", _], Some(plies)) => Value::Win { plies },
            (["loss", _], Some(plies)) => Value::Loss { plies },
            _ => return Err("the value is `draw`, `win PLIES` or `loss PLIES`".into()),
        };
        Ok(Entry { board, solution: Solution { cell, value } })
    }

    /// The solution as it applies to `board`, if that is this position or a mirror image of it.
    fn applied_to(&self, board: &Board) -> Option<Solution> {
        if (self.board.rules(), self.board.to_move()) != (board.rules(), board.to_move()) {
            return None;
        }
        let size = board.rules().size();
        let symmetry = size.symmetries().find(|symmetry| {
            let image =
                |side| self.board.stones(side).iter().map(|cell| symmetry.apply(cell, size)).collect();
            Side::BOTH.into_iter().all(|side| board.stones(side) == image(side))
        })?;
        Some(Solution { cell: symmetry.apply(self.solution.cell, size), ..self.solution })
    }
}

#[cfg(feature = "workshop")]
impl Entry {
    /// The entry for `board`, if its proof takes more than `nodes`. A fresh solver makes that repeatable.
    pub fn if_slow(board: &Board, nodes: u64) -> Option<Entry> {
        let mut solver = Solver::new(board.rules());
        let solution = solver.solve(board);
        (solver.nodes() > nodes).then(|| Entry { board: board.clone(), solution })
    }

    /// Whether it can be proved again.
    pub fn holds(&self) -> bool {
        Solver::new(self.board.rules()).confirms(&self.board, self.solution)
    }
}

#[cfg(feature = "workshop")]
impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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

/// The entries of a book. Blank lines are skipped, and `#` starts a comment.
pub fn parse(text: &str) -> Result<Vec<Entry>, String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()).zip(1..);
    let entry = |(line, number)| Entry::parse(line).map_err(|cause| format!("line {number}: {cause}"));
    lines.filter(|(line, _)| !line.is_empty()).map(entry).collect()
}

/// The book inside the binary.
pub fn embedded() -> Vec<Entry> {
    parse(EMBEDDED).expect("the embedded book is sound")
}

/// What `entries` say of `board`.
pub fn look_up(entries: &[Entry], board: &Board) -> Option<Solution> {
    entries.iter().find_map(|entry| entry.applied_to(board))
}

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
