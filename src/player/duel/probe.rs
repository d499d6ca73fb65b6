//! The engine's verdict on a move that a tactic proposes.

use super::masks::LineMasks;
use crate::game::{Board, Cell};
use crate::model::Score;
use crate::player::budget::Budget;
use crate::search::Searcher;

/// The score of playing `cell`, which makes no five, found with one of `parts` parts of the budget.
///
/// Forced replies are played out first, because the engine answers those without looking further.
pub fn score_after(
    engine: &mut Searcher,
    board: &Board,
    cell: Cell,
    budget: &mut Budget,
    parts: u32,
) -> Score {
    let mut next = board.clone();
    next.play(cell).expect("tactics propose empty cells");
    if next.outcome().is_some() {
        return Score::ZERO;
    }
    let (masks, opponent) = (LineMasks::new(&next), next.to_move());
    if !masks.fives(opponent).is_empty() {
        return Score::loss_in(2);
    }
    match masks.fives(!opponent).iter().collect::<Vec<_>>()[..] {
        [] => -budget.search_part(engine, &next, parts).score,
        [block] => -score_after(engine, &next, block, budget, parts),
        _ => Score::win_in(3),
    }
}
