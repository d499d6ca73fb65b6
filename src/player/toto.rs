//! Choosing a Toto move: from the book, by proof, or else by the learned evaluation.

use super::choice::{Choice, Source};
use crate::game::Board;
use crate::search::{Clock, Limits, Searcher};
use crate::solve::toto::{self, Decision, Unsolved};

/// The share of the time that the solver may take. The evaluation gets the rest.
const SOLVER_SHARE: f64 = 0.97;
/// The moves shown of a drawn game, each of which takes a proof.
const DRAWN_LINE: u32 = 6;

pub(super) fn choose(engine: &mut Searcher, board: &Board, clock: Clock) -> Choice {
    let (start, time) = clock.span();
    match toto::decide(board, &engine.ranked_moves(board), start + time.mul_f64(SOLVER_SHARE)) {
        Ok(Decision { solution, from_book }) => {
            let source = if from_book { Source::Book } else { Source::Solver };
            Choice::unsearched(solution.cell, solution.value.score(), source)
        }
        Err(Unsolved { candidates }) => {
            let clock = Some(Clock::new(start, time, time));
            engine.search_among(board, &candidates, &Limits { clock, ..Limits::default() }).into()
        }
    }
}

/// A proved move comes with perfect play by both sides, for as long as there is time to prove it.
pub(super) fn choose_with_line(engine: &mut Searcher, board: &Board, clock: Clock) -> Choice {
    let (mut choice, mut board) = (choose(engine, board, clock), board.clone());
    let (mut latest, (start, time)) = (choice.clone(), clock.span());
    let replies = std::iter::from_fn(|| {
        let goes_on = board.play(latest.report.best).is_ok() && board.outcome().is_none();
        (goes_on && latest.source != Source::Search && start.elapsed() < time).then_some(())?;
        latest = choose(engine, &board, clock);
        (latest.source != Source::Search).then_some(latest.report.best)
    });
    let plies = choice.report.score.plies_to_end().unwrap_or(DRAWN_LINE);
    choice.report.line.extend(replies.take(plies as usize - 1));
    choice
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::game::Rules;
    use crate::model::Weights;
    use crate::testing::cells;

    #[test]
    fn with_no_time_the_evaluation_still_blocks() {
        let board = Board::from_moves(Rules::toto(7, 5).unwrap(), &cells("b4 a4 c4 g1 d4 g7 e4")).unwrap();
        let mut engine = Searcher::new(board.rules(), Arc::new(Weights::zero(board.rules())), 1 << 16);
        let choice = choose(&mut engine, &board, Clock::new(Instant::now(), Duration::ZERO, Duration::ZERO));
        assert_eq!((choice.report.best, choice.source), (cells("f4")[0], Source::Search));
    }
}
