//! Simple Toto opponents.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::solver::{Effort, Solver, Value};
use crate::game::{Board, Cell, Outcome, Rules, Side};

/// What a perfect partner spends on one random move before it tries another, and on hurrying a win.
const TRIAL: Effort = Effort::nodes(100_000);

/// A way to play Toto without weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partner {
    /// Any empty cell.
    Random,
    /// Sees wins of up to this many moves for both sides. It takes its own, and else any move that avoids the other's.
    Sighted(u8),
    /// Never gives up the value; in a drawn position, any move that draws.
    Perfect,
}

/// One game's partners: they share a solver and a stream of random numbers.
pub struct Partners {
    solver: Solver,
    rng: ChaCha8Rng,
}

impl Partners {
    pub fn new(rules: Rules, seed: u64, game: u64) -> Partners {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(game);
        Partners { solver: Solver::new(rules), rng }
    }

    /// The move of `partner` on an unfinished board.
    pub fn choose(&mut self, partner: Partner, board: &Board) -> Cell {
        let mut cells: Vec<Cell> = board.empty_cells().iter().collect();
        cells.shuffle(&mut self.rng);
        let solver = &mut self.solver;
        solver.prefer(&cells);
        let first_safe = |solver: &mut Solver, moves, effort| {
            cells.iter().copied().find(|&cell| solver.is_safe(board, cell, moves, effort))
        };
        match partner {
            Partner::Random => cells[0],
            Partner::Sighted(moves) => solver
                .win_within(board, moves)
                .or_else(|| {
                    (1..=moves).rev().find_map(|moves| first_safe(solver, Some(moves), Effort::UNLIMITED))
                })
                .unwrap_or(cells[0]),
            Partner::Perfect => {
                let solution = solver.solve(board);
                match solution.value {
                    Value::Draw => first_safe(solver, None, TRIAL).unwrap_or(solution.cell),
                    _ => solver.refine(board, solution, TRIAL).cell,
                }
            }
        }
    }

    /// Plays a game from the empty board between `player`, as `side`, and `partner`.
    /// The result is 1 if the player wins, 0 for a draw and -1 for a loss.
    pub fn play(
        &mut self,
        rules: Rules,
        side: Side,
        partner: Partner,
        mut player: impl FnMut(&mut Partners, &Board) -> Cell,
    ) -> (i32, Board) {
        let mut board = Board::new(rules);
        loop {
            let cell = match board.outcome() {
                Some(Outcome::Draw) => return (0, board),
                Some(Outcome::Win(winner)) => return (if winner == side { 1 } else { -1 }, board),
                None if board.to_move() == side => player(self, &board),
                None => self.choose(partner, &board),
            };
            board.play(cell).expect("both sides choose empty cells");
        }
    }
}
