//! With a proven loss: make every four there is, and otherwise resist.

use super::masks::LineMasks;
use super::{harvest, won};
use crate::game::{Board, Cell};
use crate::search::Report;

/// A loss this near needs only an open four, which no opponent misses, so resisting is no use.
const HOPELESS_PLIES: u32 = 4;

/// The move to play when `report` proves that every move loses.
pub fn choose(board: &Board, report: &Report) -> Cell {
    let (masks, side) = (LineMasks::new(board), board.to_move());
    let best_by = |worth: &dyn Fn(Cell) -> i32| {
        board.empty_cells().iter().max_by_key(|&cell| (worth(cell), cell == report.best))
    };
    let choice = match masks.fives(!side).len() {
        0 => harvest::plan(&masks, side).map(|harvest| harvest.first).or_else(|| {
            let hopeless = report.score.plies_to_end()? <= HOPELESS_PLIES;
            hopeless.then(|| best_by(&|cell| masks.gain(cell, side)))?
        }),
        1 => None,
        _ => best_by(&|cell| -won::lead_after_five(&masks.after(cell, side), !side).unwrap_or_default()),
    };
    choice.unwrap_or(report.best)
}
