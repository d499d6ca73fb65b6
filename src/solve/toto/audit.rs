//! The Toto player's games against simple opponents: whether each move was proved and kept the value.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::solver::Solver;
use super::sparring::{Partner, Partners};
use super::{Decision, Unsolved, Value, decide};
use crate::game::{Board, Rules, Side};
use crate::model::Weights;
use crate::search::Searcher;

/// A greedy player completes a row if it can, and else blocks one.
pub const OPPONENTS: [Partner; 3] = [Partner::Random, Partner::Sighted(1), Partner::Perfect];

/// Games of one variant from the empty board, `pairs` with each side against each opponent.
pub struct Audit {
    pub rules: Rules,
    /// They rank the moves that are equally good.
    pub weights: Arc<Weights>,
    pub pairs: u64,
    pub move_time: Duration,
    pub seed: u64,
}

/// One game, from the player's side.
pub struct Audited {
    pub side: Side,
    pub board: Board,
    slowest: Duration,
    /// The value of the empty board and the result: 1, 0 or -1.
    ends: [i32; 2],
    /// `None` for a move that was not proved in time.
    moves: Vec<Option<Decision>>,
}

/// The value of the empty board for the first player: 1 or 0.
pub fn value(rules: Rules) -> i32 {
    Solver::new(rules).solve(&Board::new(rules)).value.sign()
}

impl Audit {
    /// Plays each of [`OPPONENTS`], and calls `tick` after each game.
    pub fn games(&self, tick: impl Fn() + Sync) -> Vec<Audited> {
        let value = value(self.rules);
        let game = |number: u64| self.game(number, OPPONENTS[number as usize / 2 % OPPONENTS.len()], value);
        (0..2 * self.pairs * OPPONENTS.len() as u64).into_par_iter().map(game).inspect(|_| tick()).collect()
    }

    /// The games of a drawn variant that the player wins against one who sees `depth` moves ahead, and
    /// those that any drawing move wins.
    pub fn trap_wins(&self, depth: u8, tick: impl Fn() + Sync) -> [u64; 2] {
        let opponent = Partner::Sighted(depth);
        let result = |number: u64| match number / 2 % 2 {
            0 => self.game(number, opponent, 0).ends[1],
            _ => {
                self.partners(number)
                    .play(self.rules, Side::after(number as usize), opponent, |partners, board| {
                        partners.choose(Partner::Perfect, board)
                    })
                    .0
            }
        };
        let won: Vec<u64> = (0..4 * self.pairs)
            .into_par_iter()
            .inspect(|_| tick())
            .filter(|&number| result(number) == 1)
            .collect();
        [0, 1].map(|player| won.iter().filter(|&number| number / 2 % 2 == player).count() as u64)
    }

    fn partners(&self, number: u64) -> Partners {
        Partners::new(self.rules, self.seed, number)
    }

    fn game(&self, number: u64, opponent: Partner, value: i32) -> Audited {
        let mut engine = Searcher::new(self.rules, self.weights.clone(), 1 << 16);
        let (side, mut slowest, mut moves) = (Side::after(number as usize), Duration::ZERO, Vec::new());
        let (result, board) = self.partners(number).play(self.rules, side, opponent, |_, board| {
            let start = Instant::now();
            let decided = decide(board, &engine.ranked_moves(board), start + self.move_time);
            slowest = slowest.max(start.elapsed());
            moves.push(decided.ok());
            match decided {
                Ok(decision) => decision.solution.cell,
                Err(Unsolved { candidates }) => candidates.iter().next().expect("the game is not over"),
            }
        });
        Audited { side, board, slowest, ends: [[value, -value][side], result], moves }
    }
}

/// What happened in some games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub won: usize,
    pub drawn: usize,
    pub lost: usize,
    /// The moves whose value the solver proved, those whose value the book gave, and the others.
    pub proved: usize,
    pub book: usize,
    pub unproved: usize,
    /// The games that fell below a proved value.
    pub below_value: usize,
    /// The games in which a move did not bring a proved win nearer.
    pub drifted: usize,
    pub slowest: Duration,
}

impl Totals {
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Audited>) -> Totals {
        let mut totals = Totals::default();
        for Audited { slowest, ends: [value, result], moves, .. } in games {
            *match result {
                1 => &mut totals.won,
                0 => &mut totals.drawn,
                _ => &mut totals.lost,
            } += 1;
            for decision in moves {
                *match decision {
                    Some(Decision { from_book: false, .. }) => &mut totals.proved,
                    Some(_) => &mut totals.book,
                    None => &mut totals.unproved,
                } += 1;
            }
            let values = || moves.iter().flatten().map(|decision| decision.solution.value);
            let signs = [*value].into_iter().chain(values().map(Value::sign)).chain([*result]);
            let wins = values().map(Value::score).filter(|score| score.is_win());
            totals.below_value += usize::from(!signs.is_sorted());
            totals.drifted += usize::from(!wins.is_sorted_by(|earlier, later| earlier < later));
            totals.slowest = totals.slowest.max(*slowest);
        }
        totals
    }

    /// What a perfect player has none of.
    pub fn faults(&self) -> usize {
        self.unproved + self.below_value + self.drifted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;
    use crate::solve::toto::Solution;

    #[test]
    fn slips_and_drift_are_noticed() {
        let flaws = |values: &[Value], result| {
            let decision =
                |&value| Decision { solution: Solution { cell: Cell::default(), value }, from_book: false };
            let moves = values.iter().map(decision).map(Some).collect();
            let (board, slowest) = (Board::new(Rules::CONNECT5), Duration::ZERO);
            let totals =
                Totals::of([&Audited { side: Side::First, board, slowest, ends: [0, result], moves }]);
            [totals.below_value, totals.drifted]
        };
        let (win, draw) = (|plies| Value::Win { plies }, Value::Draw);
        assert_eq!(flaws(&[draw, win(5), win(1)], 1), [0, 0]);
        assert_eq!(flaws(&[draw, win(5), win(1)], 0), [1, 0]);
        assert_eq!(flaws(&[win(5), draw], 1), [1, 0]);
        assert_eq!(flaws(&[win(5), win(5)], 1), [0, 1]);
    }
}
