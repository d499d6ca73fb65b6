//! The exact solver for Toto: first a move that keeps the game's value, then the best such move.

#[cfg(feature = "workshop")]
mod check;
mod grid;
mod line_state;
mod pairing;
mod proof;
mod refine;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod threats;

use crate::clock::Instant;
use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::Score;
use grid::{Grid, cell_of, square_of};
use line_state::LineState;
use proof::{Defence, ProofSearch, Reach, Spent};
use table::ProofTable;
use threats::Win;

/// The nodes spent looking for a short win before the search without a limit on length.
const SHORT_WIN_NODES: u64 = 30_000;

/// The result of perfect play for the side to move.
///
/// A distance counts both sides' moves. The game lasts no longer than that; it is exact whenever
/// [`Solver::refine`] has had the nodes to finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win { plies: u32 },
    Draw,
    Loss { plies: u32 },
}

impl Value {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub fn sign(self) -> i32 {
        match self {
            Value::Win { .. } => 1,
            Value::Draw => 0,
            Value::Loss { .. } => -1,
        }
    }

    /// The same as the search would give it.
    pub fn score(self) -> Score {
        match self {
            Value::Win { plies } => Score::win_in(plies),
            Value::Draw => Score::ZERO,
            Value::Loss { plies } => Score::loss_in(plies),
        }
    }
}

/// A position's value, and a move that keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub cell: Cell,
    pub value: Value,
}

impl Solution {
    fn won(win: Win) -> Solution {
        Solution { cell: cell_of(win.square), value: Value::Win { plies: 2 * u32::from(win.moves) - 1 } }
    }

    fn lost(win: Win) -> Solution {
        Solution { cell: cell_of(win.square), value: Value::Loss { plies: 2 * u32::from(win.moves) } }
    }
}

/// What is known when a proof does not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsolved {
    /// The moves still worth considering: one that has withstood a long search, or else all.
    pub candidates: CellSet,
}

/// How much a search may spend. With no deadline, its result is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub nodes: u64,
    pub deadline: Option<Instant>,
}

impl Effort {
    /// Whatever it takes.
    pub const UNLIMITED: Effort = Effort::nodes(u64::MAX);

    /// A limit on nodes alone.
    pub const fn nodes(nodes: u64) -> Effort {
        Effort { nodes, deadline: None }
    }
}

/// Solves unfinished boards of one Toto variant, and remembers its proofs from one to the next.
pub struct Solver {
    search: ProofSearch,
}

impl Solver {
    /// A solver for `rules`, which must be Toto's. Its table takes at most 16 MiB.
    pub fn new(rules: Rules) -> Solver {
        let table = ProofTable::new(rules.area().clamp(12, 20));
        Solver { search: ProofSearch::new(Grid::new(rules), table) }
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.search.nodes
    }

    /// Sets the order, favourite first, in which to try and to choose moves that look equally good.
    pub fn prefer(&mut self, ranked: &[Cell]) {
        self.search.preference = [0; 64];
        for (rank, &cell) in ranked.iter().rev().enumerate() {
            self.search.preference[square_of(cell)] = rank as u8 + 1;
        }
    }

    /// The value of `board`, and some move that keeps it.
    pub fn prove(&mut self, board: &Board, effort: Effort) -> Result<Solution, Unsolved> {
        let position = self.begin(board, effort);
        if let Ok(Some(win)) = self.within(SHORT_WIN_NODES, |solver| solver.shortest_win(position)) {
            return Ok(Solution::won(win));
        }
        // A safe move comes first: it is the one to play if the search for a win does not finish.
        let (mut candidates, mut safe) = (board.empty_cells(), Cell::default());
        for reach in Reach::UNLIMITED.narrower().into_iter().chain([Reach::UNLIMITED]) {
            match self.search.defend(position.swapped(), reach).map_err(|Spent| Unsolved { candidates })? {
                Defence::Holds(square) => safe = cell_of(square),
                Defence::Fails(win) => return Ok(Solution::lost(win)),
            }
            candidates = [safe].into_iter().collect();
        }
        match self.search.attack(position, Reach::UNLIMITED) {
            Ok(win) => Ok(win.map_or(Solution { cell: safe, value: Value::Draw }, Solution::won)),
            Err(Spent) => Err(Unsolved { candidates }),
        }
    }

    /// The best move of the same value as `solution` that `effort` can find: the quickest win, the
    /// draw with most traps, or the slowest loss.
    pub fn refine(&mut self, board: &Board, mut solution: Solution, effort: Effort) -> Solution {
        let position = self.begin(board, effort);
        // Each of these leaves a sound solution behind, however early it is stopped.
        let (Ok(()) | Err(Spent)) = match solution.value {
            Value::Win { plies } => self.hasten(position, plies.div_ceil(2) as u8, &mut solution),
            Value::Draw => self.set_trap(position, effort.nodes / 2, &mut solution),
            Value::Loss { plies } => self.resist(position.swapped(), (plies / 2) as u8, &mut solution),
        };
        solution
    }

    /// Sets the limits, and returns the position with the side to move as the attacker.
    fn begin(&mut self, board: &Board, effort: Effort) -> LineState {
        debug_assert!(board.outcome().is_none());
        self.search.node_limit = self.search.nodes.saturating_add(effort.nodes);
        self.search.deadline = effort.deadline;
        LineState::new(&self.search.grid, board, board.to_move())
    }

    /// Runs `job` on at most `nodes` of those that are left.
    fn within<T>(&mut self, nodes: u64, job: impl FnOnce(&mut Solver) -> T) -> T {
        let limit = self.search.node_limit;
        self.search.node_limit = limit.min(self.search.nodes.saturating_add(nodes));
        let result = job(self);
        self.search.node_limit = limit;
        result
    }

    fn shortest_win(&mut self, position: LineState) -> Result<Option<Win>, Spent> {
        (1..=position.turns())
            .find_map(|moves| self.search.attack(position, Reach::moves(moves)).transpose())
            .transpose()
    }
}
