//! Positions and generators that the unit tests share.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::game::{Board, Cell, CellSet, Rules};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Every playable set of rules.
pub fn all_rules() -> Vec<Rules> {
    let freestyle = (5..=22).map(Rules::freestyle);
    let toto = (3..=7).flat_map(|size| (3..=size).map(move |length| Rules::toto(size, length)));
    freestyle.chain(toto).flatten().chain([Rules::CONNECT5, Rules::STANDARD]).collect()
}

/// Cells from text such as `"h8 i7"`.
pub fn cells(text: &str) -> Vec<Cell> {
    let cell = |word: &str| {
        Cell::new(usize::from(word.as_bytes()[0] - b'a'), word[1..].parse::<usize>().unwrap() - 1)
    };
    text.split_whitespace().map(cell).collect()
}

/// An unfinished game of up to `stones` random moves, which cluster as real ones do.
pub fn random_board(rules: Rules, stones: usize, rng: &mut ChaCha8Rng) -> Board {
    let mut board = Board::new(rules);
    while board.moves().len() < stones.min(rules.area() - 1) {
        let near = board.moves().iter().copied().collect::<CellSet>().grown();
        let pool = if near.is_empty() { rules.cells() } else { near & board.empty_cells() };
        let choices: Vec<Cell> = pool.iter().filter(|&cell| !board.wins_at(cell, board.to_move())).collect();
        let Some(&cell) = choices.choose(rng) else { break };
        board.play(cell).unwrap();
    }
    board
}
