//! The Swap2 opening: one side lays three stones, and the other picks a colour.

use super::budget::Budget;
use crate::game::{Board, Cell, CellSet};
use crate::model::Score;
use crate::search::Engine;

pub fn choose(engine: &mut Engine, board: &Board, budget: &mut Budget) -> Vec<Cell> {
    if board.moves().is_empty() {
        return propose(engine, board, budget);
    }
    let report = budget.search(engine, board);
    if report.score < Score::ZERO { Vec::new() } else { vec![report.best] }
}

/// Three stones that leave the opponent as little as possible to gain by choosing.
fn propose(engine: &mut Engine, empty: &Board, budget: &mut Budget) -> Vec<Cell> {
    let rules = empty.rules();
    // The first player's lead is too large in the middle of the board; an edge takes it away.
    let pair = [Cell::new(1, 1), Cell::new(3, 2)];
    let taken: CellSet = pair.into_iter().collect();
    let thirds = (taken.grown().grown() & rules.cells()) - taken;
    let imbalance = |&third: &Cell| {
        let board = Board::from_moves(rules, &[pair[0], pair[1], third]).expect("the three cells differ");
        budget.search_part(engine, &board, thirds.len() as u32).score.get().abs()
    };
    let third = thirds.iter().min_by_key(imbalance).expect("the smallest board has room for three stones");
    vec![pair[0], pair[1], third]
}
