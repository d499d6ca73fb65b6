//! Which patterns a score comes from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::weights::{Lanes, add, subtract};
use super::{Code, Patterns, Position, Score, Simd, Threats, Weights};
use crate::game::{Board, Cell, Side};

/// One pattern's part in a score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// Who could make it.
    pub side: Side,
    /// What it is.
    pub code: Code,
    /// Where it could be made.
    pub cells: Vec<Cell>,
    /// How much lower the side to move's score would be without it. With one lane that is its
    /// weight times its count; with a head, terms interact and need not add up to the score.
    pub worth: Score,
}

/// Every pattern on `board`, the weightiest first.
pub fn explain(weights: &Weights, board: &Board) -> Vec<Term> {
    let (patterns, simd) = (Patterns::of(board.rules().row()), Simd::detect());
    let mut position = Position::new(board.rules(), simd);
    position.set(board);
    let whole = sum_from_scratch(weights, &position);

    let mut terms = Vec::new();
    for side in Side::BOTH {
        let mut places: BTreeMap<Code, Vec<Cell>> = BTreeMap::new();
        board
            .empty_cells()
            .iter()
            .for_each(|cell| places.entry(position.code(cell, side)).or_default().push(cell));
        for (code, cells) in places.into_iter().filter(|&(code, _)| !patterns.is_blank(code)) {
            let without =
                cells.iter().fold(whole, |sum, &cell| subtract(sum, weight(weights, &position, cell, side)));
            let worth = Score::guess(weights.score(whole, simd).get() - weights.score(without, simd).get());
            terms.push(Term { side, code, cells, worth });
        }
    }
    terms.sort_by_key(|term| Reverse(term.worth.get().abs()));
    terms
}

/// The sum that an [`super::Evaluator`] keeps incrementally.
pub(super) fn sum_from_scratch(weights: &Weights, position: &Position) -> Lanes {
    let mover = position.to_move();
    let state = weights.states[Threats::state(position.threats(mover), position.threats(!mover))];
    let both_sides = |cell| Side::BOTH.map(|side| weight(weights, position, cell, side));
    position.empty_cells().iter().flat_map(both_sides).fold(state, add)
}

fn weight<'a>(weights: &'a Weights, position: &Position, cell: Cell, side: Side) -> &'a Lanes {
    let by_role = &weights.patterns[position.code(cell, side).index()];
    if side == position.to_move() { &by_role.mover } else { &by_role.waiter }
}
