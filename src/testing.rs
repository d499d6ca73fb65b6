//! Positions and generators that the unit tests share.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::games::{Game, ScoredMove, Variation};
use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::tables::Start;
use crate::model::{Table, Weights};

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// All of Toto, freestyle on every square, and a sample of the other rules.
pub fn all_rules() -> Vec<Rules> {
    let freestyle = (5..=22).map(Rules::freestyle);
    let toto = (3..=7).flat_map(|size| (3..=size).map(move |length| Rules::toto(size, length)));
    let others =
        ["connect5", "standard:15", "standard:9", "standard:22x7", "freestyle:5x22", "freestyle:12x9"];
    let others = others.into_iter().chain([
        "mnk:7,6,4",
        "mnk:5,8,3",
        "mnk:19,19,6",
        "mnk:5,11,7",
        "renju:15",
        "caro:15",
        "caro6:8",
    ]);
    freestyle.chain(toto).chain(others.map(str::parse)).map(Result::unwrap).collect()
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
    with_random_moves(Board::new(rules), stones, rng)
}

/// Up to six random moves from somewhere in `game`, which is unfinished.
pub fn random_variation(game: &Game, rules: Rules, rng: &mut ChaCha8Rng) -> Variation {
    let stones: Vec<Cell> = game.cells().collect();
    let from = rng.random_range(0..=stones.len());
    let board = with_random_moves(Board::from_moves(rules, &stones[..from]).unwrap(), from + 6, rng);
    let (path, rest) = board.moves()[from..].split_at(rng.random_range(0..=board.moves().len() - from));
    let moves = rest.iter().map(|&cell| ScoredMove { cell, score: rng.random_range(-500..500) });
    Variation { from, path: path.to_vec(), moves: moves.collect() }
}

fn with_random_moves(mut board: Board, stones: usize, rng: &mut ChaCha8Rng) -> Board {
    let rules = board.rules();
    while board.moves().len() < stones.min(rules.area() - 1) {
        let near = board.moves().iter().copied().collect::<CellSet>().grown();
        let pool = if near.is_empty() { rules.cells() } else { near };
        let pool = pool & board.allowed_cells();
        let choices: Vec<Cell> = pool.iter().filter(|&cell| !board.wins_at(cell, board.to_move())).collect();
        let Some(&cell) = choices.choose(rng) else { break };
        board.play(cell).unwrap();
    }
    board
}

/// Weights of about the size that tuning gives, with every usable entry set at random.
pub fn random_weights(rules: Rules, channels: usize, rng: &mut ChaCha8Rng) -> Weights {
    let mut weights = Weights::zero_with_channels(rules, channels);
    for table in Table::ALL {
        let (spec, [_, width]) = (table.spec(), weights.shape(table));
        let size = match table {
            Table::Patterns => 0.08,
            Table::MoveCodes | Table::MoveDistances => 1.5,
            _ => match spec.start {
                Start::Zero => 0.16,
                Start::Uniform(size) | Start::Mirrored(size) | Start::Signs(size) => size.max(0.16),
            },
        };
        let reach = (size * spec.scale as f32) as i32;
        for (_, values) in
            weights[table].chunks_mut(width).enumerate().filter(|&(row, _)| !table.is_blank(rules.row(), row))
        {
            values.fill_with(|| rng.random_range(-reach..=reach));
        }
    }
    weights
}
