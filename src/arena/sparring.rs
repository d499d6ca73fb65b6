//! Simple Toto opponents, and a record of how the bot's moves against them were found.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::game::{Board, Cell, Outcome, Rules, Side};
use crate::model::{Score, Weights};
use crate::player::{Choice, Player, Source, Style};
use crate::search::Limits;
use crate::search::solver::{Effort, Solver, Value};

const NO_LIMIT: Effort = Effort::nodes(u64::MAX);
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
pub struct Ring {
    solver: Solver,
    rng: ChaCha8Rng,
}

impl Ring {
    pub fn new(rules: Rules, seed: u64, game: u64) -> Ring {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(game);
        Ring { solver: Solver::new(rules), rng }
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
                .or_else(|| (1..=moves).rev().find_map(|moves| first_safe(solver, Some(moves), NO_LIMIT)))
                .unwrap_or(cells[0]),
            Partner::Perfect => {
                let solution = solver.prove(board, NO_LIMIT).expect("nothing limits the proof");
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
        mut player: impl FnMut(&mut Ring, &Board) -> Cell,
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

/// The contest bot, keeping notes on one game.
pub struct Watched {
    weights: Arc<Weights>,
    time: Duration,
    pub choices: Vec<Choice>,
    pub slowest: Duration,
}

impl Watched {
    pub fn new(weights: Arc<Weights>, time: Duration) -> Watched {
        Watched { weights, time, choices: Vec::new(), slowest: Duration::ZERO }
    }

    pub fn choose(&mut self, board: &Board) -> Cell {
        let start = Instant::now();
        let mut player = Player::new(board.rules(), Arc::clone(&self.weights), 1 << 16, Style::Contest);
        let choice = player.choose(board, &Limits::time(self.time));
        self.slowest = self.slowest.max(start.elapsed());
        self.choices.push_mut(choice).report.best
    }

    /// The moves that came from `source`.
    pub fn count(&self, source: Source) -> usize {
        self.choices.iter().filter(|choice| choice.source == source).count()
    }

    /// Whether the game, which ended in `result`, ever went below a value that had been proved.
    pub fn slipped(&self, result: i32) -> bool {
        !self.proofs().map(|score| score.get().signum()).chain([result]).is_sorted()
    }

    /// Whether a move ever failed to bring a proved win nearer.
    pub fn drifted(&self) -> bool {
        !self.proofs().filter(|score| score.is_win()).is_sorted_by(|earlier, later| earlier < later)
    }

    fn proofs(&self) -> impl Iterator<Item = Score> {
        self.choices.iter().filter(|choice| choice.source != Source::Search).map(|choice| choice.report.score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watched(values: &[Score]) -> Watched {
        let mut bot = Watched::new(Arc::new(Weights::zero(Rules::toto(3, 3).unwrap())), Duration::ZERO);
        let choice = |&score| Choice::unsearched(Cell::default(), score, Source::Solver);
        bot.choices = values.iter().map(choice).collect();
        bot
    }

    #[test]
    fn slips_and_drift_are_noticed() {
        let win = Score::win_in;
        let sound = watched(&[Score::ZERO, win(5), win(1)]);
        assert!(!sound.slipped(1) && !sound.drifted());
        assert!(sound.slipped(0));
        assert!(watched(&[win(5), Score::ZERO]).slipped(1));
        assert!(watched(&[win(5), win(5)]).drifted());
    }
}
