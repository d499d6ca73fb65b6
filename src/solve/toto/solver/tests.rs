use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::game::Outcome;
use crate::testing::{cells, random_board, rng};

const ANY: Effort = Effort::UNLIMITED;

fn toto(size: usize, length: usize, moves: &str) -> Board {
    Board::from_moves(Rules::toto(size, length).unwrap(), &cells(moves)).unwrap()
}

fn solve(board: &Board) -> Solution {
    let mut solver = Solver::new(board.rules());
    let solution = solver.prove(board, ANY).unwrap();
    solver.refine(board, solution, ANY)
}

/// Plain minimax with a memory. A win in `n` plies scores `100 - n`.
#[derive(Default)]
struct Minimax(HashMap<[CellSet; 2], i32>);

impl Minimax {
    fn score(&mut self, board: &mut Board) -> i32 {
        let key = crate::game::Side::BOTH.map(|side| board.stones(side));
        if let Some(&score) = self.0.get(&key) {
            return score;
        }
        let score = board.empty_cells().iter().map(|cell| self.score_of(board, cell)).max().unwrap();
        self.0.insert(key, score);
        score
    }

    fn score_of(&mut self, board: &mut Board, cell: Cell) -> i32 {
        board.play(cell).unwrap();
        let reply = match board.outcome() {
            Some(Outcome::Win(_)) => -100,
            Some(Outcome::Draw) => 0,
            None => self.score(board),
        };
        board.undo();
        reply.signum() - reply
    }
}

fn score(value: Value) -> i32 {
    match value {
        Value::Win { plies } => 100 - plies as i32,
        Value::Draw => 0,
        Value::Loss { plies } => plies as i32 - 100,
    }
}

/// A board with `empty` cells left that is not decided in a move or two, if random play gets there.
fn quiet_board(rules: Rules, empty: usize, rng: &mut ChaCha8Rng) -> Option<Board> {
    // Stones land away from a focus, so that the cells left share lines.
    let focus = rules.cells().iter().choose(rng)?;
    let distance = |cell: &Cell| cell.distance(focus);
    let mut board = Board::new(rules);
    while board.empty_cells().len() > empty {
        let makes_no_threat = |&cell: &Cell| {
            let (mut after, side) = (board.clone(), board.to_move());
            after.play(cell).is_ok() && !after.empty_cells().iter().any(|next| after.wins_at(next, side))
        };
        let mut sample = board.empty_cells().iter().sample(rng, 6);
        sample.sort_by_key(distance);
        board.play(sample.into_iter().rfind(makes_no_threat)?).unwrap();
    }
    Some(board)
}

/// Checks the proof, and then that the refined move and distance are exactly the best. Returns the value.
fn check(solver: &mut Solver, minimax: &mut Minimax, board: &mut Board) -> Value {
    let truth = minimax.score(board);
    let proved = solver.prove(board, ANY).unwrap();
    assert_eq!(proved.value.sign(), truth.signum(), "{board:?}");
    assert_eq!(minimax.score_of(board, proved.cell).signum(), truth.signum(), "{board:?}");
    let refined = solver.refine(board, proved, ANY);
    assert_eq!((score(refined.value), minimax.score_of(board, refined.cell)), (truth, truth), "{board:?}");
    assert!(solver.confirms(board, refined), "{board:?}");
    refined.value
}

#[test]
fn every_position_of_tic_tac_toe_agrees_with_minimax() {
    fn walk(solver: &mut Solver, minimax: &mut Minimax, board: &mut Board, seen: &mut Vec<[CellSet; 2]>) {
        if board.outcome().is_some() || seen.contains(&board.canonical()) {
            return;
        }
        seen.push(board.canonical());
        check(solver, minimax, board);
        for cell in board.empty_cells().iter() {
            board.play(cell).unwrap();
            walk(solver, minimax, board, seen);
            board.undo();
        }
    }
    let (mut board, mut seen) = (toto(3, 3, ""), Vec::new());
    walk(&mut Solver::new(board.rules()), &mut Minimax::default(), &mut board, &mut seen);
    // 765 positions, of which 138 are over.
    assert_eq!(seen.len(), 627);
}

#[test]
fn endings_of_larger_boards_agree_with_minimax() {
    let mut rng = rng(4);
    let mut signs = [0; 3];
    for (size, length) in [(4, 3), (4, 4), (5, 4), (6, 4), (7, 4), (6, 5), (7, 5), (7, 7)] {
        let rules = Rules::toto(size, length).unwrap();
        // One solver for all, so that a wrong entry in its table would show.
        let mut solver = Solver::new(rules);
        let empty = if length == 3 { 11 } else { 10 };
        let boards = (0..3000).filter_map(|_| quiet_board(rules, empty - rng.random_range(0..2), &mut rng));
        for mut board in boards.take(25) {
            signs[(check(&mut solver, &mut Minimax::default(), &mut board).sign() + 1) as usize] += 1;
        }
    }
    assert!(signs.iter().all(|&count| count > 0), "losses, draws and wins: {signs:?}");
}

#[test]
fn a_middle_game_is_worth_its_best_move() {
    let mut rng = rng(5);
    let sign = |board: &Board| Solver::new(board.rules()).prove(board, ANY).unwrap().value.sign();
    for (size, length, empty) in [(5, 4, 21), (6, 4, 28), (7, 4, 35), (6, 5, 28), (7, 5, 33)] {
        let rules = Rules::toto(size, length).unwrap();
        for board in (0..100).filter_map(|_| quiet_board(rules, empty, &mut rng)).take(3) {
            let mut solver = Solver::new(rules);
            let after = |cell| {
                let mut board = board.clone();
                board.play(cell).unwrap();
                -solver.prove(&board, ANY).unwrap().value.sign()
            };
            assert_eq!(board.empty_cells().iter().map(after).max(), Some(sign(&board)), "{board:?}");
        }
    }
}

#[test]
fn the_empty_boards_have_their_published_values() {
    for (size, length) in (3..=7).flat_map(|size| (3..=size).map(move |length| (size, length))) {
        let first_player_wins = (length == 3 && size > 3) || (length == 4 && size > 5);
        let board = toto(size, length, "");
        let value = Solver::new(board.rules()).prove(&board, Effort::nodes(1_000_000)).unwrap().value;
        assert_eq!(value.sign(), i32::from(first_player_wins), "{size},{length}");
    }
}

#[test]
fn early_positions_of_the_hardest_variant_are_proved_in_few_nodes() {
    let (mut rng, rules) = (rng(7), Rules::toto(7, 5).unwrap());
    for stones in (3..=8).cycle().take(30) {
        let board = random_board(rules, stones, &mut rng);
        assert!(Solver::new(rules).prove(&board, Effort::nodes(500_000)).is_ok(), "{board:?}");
    }
}

#[test]
fn a_lost_side_still_blocks() {
    assert_eq!(
        solve(&toto(3, 3, "b2 b1 c2")),
        Solution { cell: cells("a2")[0], value: Value::Loss { plies: 4 } }
    );
}

#[test]
fn a_drawn_side_leaves_the_fewest_safe_replies() {
    // Only the centre answers a corner, but four replies answer the centre or an edge.
    assert!(cells("a1 c1 a3 c3").contains(&solve(&toto(3, 3, "")).cell));
}

#[test]
fn preference_decides_between_equal_moves() {
    let board = toto(3, 3, "a1 b1");
    for (ranked, expected) in [("c3 a3 b2", "a3"), ("c3 b2 a3", "b2")] {
        let mut solver = Solver::new(board.rules());
        solver.prefer(&cells(ranked));
        let proved = solver.prove(&board, ANY).unwrap();
        assert_eq!(solver.refine(&board, proved, ANY).cell, cells(expected)[0]);
    }
}

#[test]
fn a_search_cut_short_claims_nothing_and_spoils_nothing() {
    let board = toto(6, 4, "a1 f6");
    let mut solver = Solver::new(board.rules());
    assert_eq!(solver.prove(&board, Effort::nodes(3)), Err(Unsolved { candidates: board.empty_cells() }));
    assert!(solver.prove(&board, Effort { nodes: u64::MAX, deadline: Some(Instant::now()) }).is_err());
    let proved = solver.prove(&board, ANY).unwrap();
    for nodes in [0, 10, 1000] {
        let refined = solver.refine(&board, proved, Effort::nodes(nodes));
        assert!(Solver::new(board.rules()).confirms(&board, refined));
    }
}

#[test]
fn false_claims_are_not_confirmed() {
    let confirms = |moves, cell, value| {
        let board = toto(3, 3, moves);
        Solver::new(board.rules()).confirms(&board, Solution { cell: cells(cell)[0], value })
    };
    assert!(confirms("a1", "b2", Value::Draw));
    assert!(!confirms("a1", "b1", Value::Draw));
    assert!(!confirms("a1", "a1", Value::Draw));
    assert!(!confirms("a1", "b2", Value::Loss { plies: 8 }));
    assert!(confirms("a1 b1", "b2", Value::Win { plies: 5 }));
    assert!(!confirms("a1 b1", "b2", Value::Win { plies: 3 }));
    assert!(!confirms("a1 b1", "b2", Value::Draw));
}
