//! With a proven win in hand: make fours first, for as long as the win stays proven.

use std::cmp::Reverse;

use super::harvest;
use super::masks::{FOUR, LineMasks};
use super::probe::score_after;
use crate::game::{Board, Cell, Side};
use crate::player::budget::Budget;
use crate::search::Searcher;

/// A detour must promise this much: a little less than a new three.
const LEAST_GAIN: i32 = 22;
/// The most detours that are tried in one move.
const DETOURS: usize = 16;
/// A detour must be proved with one part in this many of a move's budget. The next move has the whole
/// budget to find that proof again, so the win cannot slip out of sight.
const PROOF_PARTS: u32 = 10;

/// The move to play when `winning` is proved to win.
pub fn choose(engine: &mut Searcher, board: &Board, winning: Cell, budget: &mut Budget) -> Cell {
    let (masks, side) = (LineMasks::new(board), board.to_move());
    for cell in detours(&masks, side, winning).into_iter().take(DETOURS) {
        if budget.is_spent() {
            break;
        }
        if cell == winning || score_after(engine, board, cell, budget, PROOF_PARTS).is_win() {
            return cell;
        }
    }
    best_finish(&masks, side).unwrap_or(winning)
}

/// The lead that `side`, to move, ends with if it makes the best of its fives now.
pub fn lead_after_five(masks: &LineMasks, side: Side) -> Option<i32> {
    masks.fives(side).iter().map(|five| masks.after(five, side).lead(side)).max()
}

/// The moves that promise points and do not bring the end nearer, the best first.
fn detours(masks: &LineMasks, side: Side, winning: Cell) -> Vec<Cell> {
    let (fives, threats) = (masks.fives(side), masks.threats(side));
    // A quiet move lets the opponent cash its own threats, which a win by threats alone would deny it.
    let gives_away = if fives.is_empty() && threats.contains(winning) && masks.fives(!side).is_empty() {
        harvest::plan(masks, !side).map_or(0, |harvest| FOUR * harvest.fours)
    } else {
        0
    };
    let promise = |cell: Cell| {
        let gain = masks.gain(cell, side);
        if !threats.contains(cell) {
            return Some(gain - gives_away);
        }
        let next = masks.after(cell, side);
        match next.fives(side).iter().collect::<Vec<_>>()[..] {
            [block] => Some(gain - next.gain(block, !side)),
            // A double threat is kept for last: it gives the opponent a free move, and then the game ends.
            _ => (!fives.is_empty()).then_some(gain),
        }
    };
    let promising = |cell| promise(cell).filter(|&gain| gain >= LEAST_GAIN).map(|gain| (Reverse(gain), cell));
    let mut found: Vec<_> = (masks.empty_cells() - fives).iter().filter_map(promising).collect();
    found.sort();
    found.into_iter().map(|(_, cell)| cell).collect()
}

/// The five, or else the double threat, that ends the game with the largest lead.
fn best_finish(masks: &LineMasks, side: Side) -> Option<Cell> {
    let five = masks.fives(side).iter().max_by_key(|&five| masks.after(five, side).lead(side));
    let double_threat = |cell: Cell| {
        let next = masks.after(cell, side);
        let fives = next.fives(side);
        let after_block = |block| lead_after_five(&next.after(block, !side), side);
        let lead = fives.iter().map(after_block).min()??;
        next.fives(!side).is_empty().then_some((lead, cell))
    };
    five.or_else(|| masks.threats(side).iter().filter_map(double_threat).max().map(|(_, cell)| cell))
}
