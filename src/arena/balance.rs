//! Random openings that a search calls balanced.
//!
//! The first player wins from an empty board, so games from there would all be alike.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::game::{Board, Cell, Family, Rules};
use crate::model::Score;
use crate::search::{Limits, Searcher};

/// Stones fall within this many steps of a random middle.
const SPREAD: usize = 3;
/// Each search of the sieve has so many times the nodes of the one before,
const DEEPENING: u64 = 4;
/// and the first has at least these.
const FIRST_NODES: u64 = 300;
/// One opening may take the nodes of so many of the last search. Only rules with hardly any level position need them.
const MOST_SEARCHES: u64 = 40;

/// How to draw an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpeningSpec {
    /// The fewest stones.
    pub min_stones: usize,
    /// The most stones.
    pub max_stones: usize,
    /// The largest score, either way, that counts as balanced.
    pub balance: i32,
    /// The nodes of the last search that judges an opening.
    pub nodes: u64,
    /// Openings drawn before the most nearly balanced is taken.
    pub tries: u32,
}

impl OpeningSpec {
    /// Cheap openings that suit `rules`, as self-play needs them.
    pub fn for_rules(rules: Rules) -> OpeningSpec {
        if is_cramped(rules) {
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

    /// Openings that are still level after a search of `nodes`.
    pub fn level(rules: Rules, nodes: u64) -> OpeningSpec {
        let cheap = OpeningSpec::for_rules(rules);
        OpeningSpec {
            balance: if is_cramped(rules) { cheap.balance } else { 100 },
            nodes,
            tries: 400,
            ..cheap
        }
    }

    /// The nodes of each search that an opening must pass, the shortest first.
    fn searches(&self) -> Vec<u64> {
        let shorter = |nodes: &u64| Some(nodes / DEEPENING).filter(|&nodes| nodes >= FIRST_NODES);
        let mut searches = Vec::from_iter(std::iter::successors(Some(self.nodes), shorter));
        searches.reverse();
        searches
    }
}

/// Whether the board is so small that few positions are level. Any opening that is not already won will do there.
pub fn is_cramped(rules: Rules) -> bool {
    rules.family() == Family::Toto || rules.size().shorter() < 9
}

/// What the sieve found.
pub struct Sieved {
    pub board: Board,
    /// If not, it is the one that came nearest.
    pub is_balanced: bool,
}

/// The moves of what [`sieve`] finds.
pub fn balanced_opening(engine: &mut Searcher, spec: &OpeningSpec, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    sieve(engine, spec, rng).board.moves().to_vec()
}

/// Draws unfinished positions until one passes ever deeper searches, so that most are turned down cheaply.
///
/// The result depends on `rng` and the weights alone, and the engine's tables are left clean.
pub fn sieve(engine: &mut Searcher, spec: &OpeningSpec, rng: &mut ChaCha8Rng) -> Sieved {
    let (stones, searches) = (rng.random_range(spec.min_stones..=spec.max_stones), spec.searches());
    let most_nodes = engine.nodes_searched() + MOST_SEARCHES * spec.nodes;
    let mut nearest = (Verdict { searches_left: usize::MAX, lean: 0 }, Board::new(engine.rules()));
    engine.new_game();
    for _ in 0..spec.tries.max(1) {
        let board = scatter(engine.rules(), stones, rng);
        let verdict = judge(engine, &board, &searches, spec.balance);
        if verdict < nearest.0 {
            nearest = (verdict, board);
        }
        if verdict.searches_left == 0 || engine.nodes_searched() > most_nodes {
            break;
        }
    }
    engine.new_game();
    Sieved { board: nearest.1, is_balanced: nearest.0.searches_left == 0 }
}

/// How far a position got in the sieve. The lesser of two is the more level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Verdict {
    /// Those that it has not passed.
    searches_left: usize,
    /// The size of its last score.
    lean: i32,
}

fn judge(engine: &mut Searcher, board: &Board, searches: &[u64], balance: i32) -> Verdict {
    let mut verdict = Verdict { searches_left: searches.len(), lean: engine.evaluate(board).get().abs() };
    // The static score turns most of them down for the price of one node.
    if verdict.lean > 2 * balance {
        return verdict;
    }
    for &nodes in searches {
        verdict.lean = engine.search(board, &Limits::nodes(nodes)).score.get().abs();
        if verdict.lean > balance {
            break;
        }
        verdict.searches_left -= 1;
    }
    verdict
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
    use crate::player::opening_judge;
    use crate::testing::{all_rules, random_weights, rng};

    #[test]
    fn deepening_leaves_fewer_openings_that_a_fresh_search_calls_lopsided() {
        let (rules, mut rng) = (Rules::CONNECT5, rng(4));
        let mut engine = Searcher::new(rules, opening_judge(rules), 1 << 20);
        let mut total_lean = |spec: OpeningSpec| -> i32 {
            let lean = |_| {
                let board = sieve(&mut engine, &spec, &mut rng).board;
                engine.search(&board, &Limits::nodes(5000)).score.get().abs().min(500)
            };
            (0..30).map(lean).sum()
        };
        let [cheap, level] =
            [OpeningSpec::for_rules(rules), OpeningSpec::level(rules, 5000)].map(&mut total_lean);
        assert!(3 * level < 2 * cheap, "{level} against {cheap}");
    }

    #[test]
    fn every_opening_can_be_played_on_even_when_none_is_balanced() {
        let mut rng = rng(13);
        for rules in all_rules() {
            let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 12);
            let usual = OpeningSpec::for_rules(rules);
            for spec in [usual, OpeningSpec { balance: 0, min_stones: 60, max_stones: 60, ..usual }] {
                let opening = balanced_opening(&mut engine, &spec, &mut rng);
                assert!((1..=spec.max_stones).contains(&opening.len()));
                assert_eq!(Board::from_moves(rules, &opening).unwrap().outcome(), None);
            }
        }
    }
}
