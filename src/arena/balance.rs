//! Random openings that a short search calls balanced.
//!
//! The first player wins from an empty board, so games from there would all be alike.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::game::{Board, Cell, Family, Rules};
use crate::model::Score;
use crate::search::{Engine, Limits};

/// Stones fall within this many steps of a random middle.
const SPREAD: usize = 3;

/// How to draw an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpeningSpec {
    /// The fewest stones.
    pub min_stones: usize,
    /// The most stones.
    pub max_stones: usize,
    /// The largest score, either way, that counts as balanced.
    pub balance: i32,
    /// Nodes for judging one opening.
    pub nodes: u64,
    /// Openings drawn before the most nearly balanced is taken.
    pub tries: u32,
}

impl OpeningSpec {
    /// Defaults that suit `rules`. A small board has few level positions, so there any opening
    /// that is not already won will do.
    pub fn for_rules(rules: Rules) -> OpeningSpec {
        if rules.family() == Family::Toto || rules.size().shorter() < 9 {
            OpeningSpec {
                min_stones: 1,
                max_stones: rules.size().shorter(),
                balance: Score::BEST_GUESS.get(),
                nodes: 100,
                tries: 4,
            }
        } else {
            OpeningSpec { min_stones: 4, max_stones: 9, balance: 150, nodes: 600, tries: 40 }
        }
    }
}

/// An unfinished position for the engine's rules. It depends on `rng` and the weights alone, and
/// leaves the engine's tables clean.
pub fn balanced_opening(engine: &mut Engine, spec: &OpeningSpec, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    let stones = rng.random_range(spec.min_stones..=spec.max_stones);
    let mut best = (i32::MAX, Vec::new());
    engine.new_game();
    for _ in 0..spec.tries.max(1) {
        let board = scatter(engine.rules(), stones, rng);
        // The static score turns most of them down for the price of one node.
        let mut lean = engine.evaluate(&board).get().abs();
        if lean <= 2 * spec.balance {
            lean = engine.search(&board, &Limits::nodes(spec.nodes)).score.get().abs();
        }
        if lean < best.0 {
            best = (lean, board.moves().to_vec());
        }
        if lean <= spec.balance {
            break;
        }
    }
    engine.new_game();
    best.1
}

/// Up to `stones` random moves near one another, none of which ends the game.
fn scatter(rules: Rules, stones: usize, rng: &mut ChaCha8Rng) -> Board {
    let spread = SPREAD.max(stones.isqrt());
    let mut around_a_middle = |side: usize| {
        let margin = 2.min((side - 1) / 2);
        let middle = rng.random_range(margin..side - margin);
        middle.saturating_sub(spread)..side.min(middle + spread + 1)
    };
    let (columns, rows) = (around_a_middle(rules.size().width), around_a_middle(rules.size().height));
    let mut free: Vec<Cell> = rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y))).collect();

    let mut board = Board::new(rules);
    while let Some(&cell) = free.choose(rng).filter(|_| board.moves().len() < stones) {
        free.retain(|&other| other != cell);
        board.play(cell).expect("the cell is free and the game is not over");
        if board.outcome().is_some() {
            board.undo();
        }
    }
    board
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::testing::{all_rules, random_weights, rng};

    #[test]
    fn every_opening_can_be_played_on_even_when_none_is_balanced() {
        let mut rng = rng(13);
        for rules in all_rules() {
            let mut engine = Engine::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 12);
            let usual = OpeningSpec::for_rules(rules);
            for spec in [usual, OpeningSpec { balance: 0, min_stones: 60, max_stones: 60, ..usual }] {
                let opening = balanced_opening(&mut engine, &spec, &mut rng);
                assert!((1..=spec.max_stones).contains(&opening.len()));
                assert_eq!(Board::from_moves(rules, &opening).unwrap().outcome(), None);
            }
        }
    }
}
