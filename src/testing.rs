//! Positions and generators that the unit tests share.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::policy::{CODE_TABLES, NEARNESS};
use crate::model::{Context, Head, Weights};
use crate::position::{Code, Patterns};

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

/// Weights of about the size that tuning gives, with every usable entry set at random.
pub fn random_weights(rules: Rules, lanes: usize, rng: &mut ChaCha8Rng) -> Weights {
    let (mut weights, patterns) = (Weights::zero(rules), Patterns::of(rules.row()));
    let mut fill = |values: &mut [i16], size: i16| values.fill_with(|| rng.random_range(-size..=size));
    for code in patterns.codes().filter(|&code| !patterns.is_blank(code)) {
        fill(&mut weights.patterns[code.index()].mover[..lanes], 40);
        fill(&mut weights.patterns[code.index()].waiter[..lanes], 40);
    }
    weights.states.iter_mut().for_each(|state| fill(&mut state[..lanes], 100));
    (0..CODE_TABLES).for_each(|table| {
        fill(&mut weights.policy.table[table * Code::SLOTS..][..patterns.code_count()], 200)
    });
    fill(&mut weights.policy.table[NEARNESS..], 200);
    if lanes > 1 {
        let head = weights.head.insert(Head::default());
        fill(head.input.as_flattened_mut().as_flattened_mut(), 400);
        fill(&mut head.output, 300);
        let context = weights.context.insert(Context::zero());
        for mesh in [&mut context.value, &mut context.policy] {
            fill(&mut mesh.bias, 40);
            for both in mesh.crossings[1..].iter_mut().chain(&mut mesh.codes[..patterns.code_count()]) {
                fill(&mut both.mover, 40);
                fill(&mut both.waiter, 40);
            }
            fill(mesh.gates.as_flattened_mut(), 16_000);
        }
        fill(bytemuck::cast_slice_mut(&mut context.inputs), 200);
        fill(context.distances.as_flattened_mut(), 40);
        fill(context.states.as_flattened_mut(), 40);
        head.bias.fill_with(|| rng.random_range(-200_000..200_000));
    }
    weights
}
