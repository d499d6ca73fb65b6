//! On a board that is filling up with no five in sight: play for the win on points.

use std::cmp::Reverse;

use super::masks::LineMasks;
use super::probe::score_after;
use crate::game::{Board, Cell, Side};
use crate::player::budget::Budget;
use crate::search::{Report, Searcher};

/// Points come first once each side has room for five in at most this many places, of 1,152.
const CRAMPED: u32 = 200;
/// How much of the engine's score a move may give up for points: about 4% of a game.
const TOLERANCE: i32 = 32;
/// The engine checks this many of the best moves for points.
const CHECKED: usize = 4;
/// Moves tried in each position. With no more empty cells than this, a finished search is exact.
const WIDTH: usize = 10;
/// What a position of this search costs, in the engine's nodes.
const NODES_A_POSITION: u64 = 40;
/// Bounds the search under limits that do not, such as a depth.
const MOST_POSITIONS: u32 = 50_000;
/// The worth of a five: more than all the fours that a board can hold.
const FIVE: i32 = 1_000_000;

/// Whether the game is likely to end on a full board.
pub fn is_cramped(masks: &LineMasks) -> bool {
    Side::BOTH.into_iter().all(|side| masks.room_for_five(side) <= CRAMPED)
}

/// The move that makes the most points among those that the engine finds about as good as its own.
pub fn choose(engine: &mut Searcher, board: &Board, report: &Report, budget: &mut Budget) -> Cell {
    for cell in ranked(&LineMasks::new(board), board.to_move(), budget).into_iter().take(CHECKED) {
        if cell == report.best || budget.is_spent() {
            break;
        }
        if score_after(engine, board, cell, budget, 3 * CHECKED as u32).get()
            >= report.score.get() - TOLERANCE
        {
            return cell;
        }
    }
    report.best
}

/// The most promising moves for points, the best first, by searches of growing depth.
fn ranked(masks: &LineMasks, side: Side, budget: &mut Budget) -> Vec<Cell> {
    let mut moves = candidates(masks, side);
    let mut search = PointsSearch { budget, positions: 0 };
    // Even depths give both sides as many moves.
    for depth in (2..masks.empty_cells().len() + 2).step_by(2) {
        let score = |&(gain, cell): &(i32, Cell)| {
            let reply = search.best(&masks.after(cell, side), !side, depth - 1, -2 * FIVE, 2 * FIVE)?;
            Some((gain - reply, (gain, cell)))
        };
        let Some(mut scored) = moves.iter().map(score).collect::<Option<Vec<_>>>() else { break };
        scored.sort_by_key(|&(score, _)| Reverse(score));
        moves = scored.into_iter().map(|(_, entry)| entry).collect();
    }
    moves.into_iter().map(|(_, cell)| cell).collect()
}

/// The moves worth trying, each with its gain, the best first.
fn candidates(masks: &LineMasks, side: Side) -> Vec<(i32, Cell)> {
    let blocks = masks.fives(!side);
    let cells = if blocks.is_empty() { masks.empty_cells() } else { blocks };
    let mut moves: Vec<_> = cells.iter().map(|cell| (masks.gain(cell, side), cell)).collect();
    moves.sort_by_key(|&(gain, _)| Reverse(gain));
    moves.truncate(WIDTH);
    moves
}

struct PointsSearch<'a, 'b> {
    budget: &'a mut Budget<'b>,
    positions: u32,
}

impl PointsSearch<'_, '_> {
    /// What `side` can gain on its opponent in `depth` plies, or `None` if the budget ran out.
    fn best(
        &mut self,
        masks: &LineMasks,
        side: Side,
        depth: usize,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        if !masks.fives(side).is_empty() {
            return Some(FIVE);
        }
        if depth == 0 || masks.empty_cells().is_empty() {
            return Some(0);
        }
        self.positions += 1;
        self.budget.nodes_used += NODES_A_POSITION;
        // The last third is for the engine's checks.
        if self.positions > MOST_POSITIONS || self.budget.has_used(2, 3) {
            return None;
        }
        for (gain, cell) in candidates(masks, side) {
            let reply = self.best(&masks.after(cell, side), !side, depth - 1, gain - beta, gain - alpha)?;
            alpha = alpha.max(gain - reply);
            if alpha >= beta {
                break;
            }
        }
        Some(alpha)
    }
}
