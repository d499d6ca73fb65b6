//! Which patterns a score comes from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::evaluator::Evaluator;
use super::line_accumulator::Site;
use super::score::Score;
use super::weights::Weights;
use crate::game::{Board, Cell, Side};
use crate::position::{Code, Patterns, Position};
use crate::simd::Simd;

/// One pattern's part in a score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// Who could make it.
    pub side: Side,
    /// What it is.
    pub code: Code,
    /// Where it could be made.
    pub cells: Vec<Cell>,
    /// How much lower the side to move's score would be without it. With one channel that is its
    /// weight times its count; with a head, terms interact and need not add up to the score.
    pub worth: Score,
}

/// Every pattern on `board`, the weightiest first.
pub fn explain(weights: &Weights, board: &Board) -> Vec<Term> {
    let patterns = Patterns::of(board.rules().row());
    let mut position = Position::new(board.rules(), Simd::detect());
    position.set(board);
    let sites: Vec<_> = position.empty_cells().iter().map(|cell| Site::of(&position, cell)).collect();
    let (evaluator, state) = (Evaluator::new(weights), position.threat_state());
    let whole = evaluator.score_of(board.to_move(), &sites, state);

    let mut terms = Vec::new();
    for side in Side::BOTH {
        let mut places: BTreeMap<Code, Vec<Cell>> = BTreeMap::new();
        board
            .empty_cells()
            .iter()
            .for_each(|cell| places.entry(position.code(cell, side)).or_default().push(cell));
        for (code, cells) in places.into_iter().filter(|&(code, _)| !patterns.is_blank(code)) {
            let place = usize::from(side != board.to_move());
            let cleared = |&site: &Site| match site.spot {
                spot if spot.codes[place] == code => Site { spot: spot.without(patterns, place), ..site },
                _ => site,
            };
            let without: Vec<_> = sites.iter().map(cleared).collect();
            let worth =
                Score::guess(whole.get() - evaluator.score_of(board.to_move(), &without, state).get());
            terms.push(Term { side, code, cells, worth });
        }
    }
    terms.sort_by_key(|term| Reverse(term.worth.get().abs()));
    terms
}
