//! The incremental state against a rebuild, and against the referee.

use rand::RngExt;

use super::*;
use crate::testing::{all_rules, random_board, rng};

/// Checks the incremental state against a fresh reading of the rings, and against the referee.
fn check(position: &Position, board: &Board) {
    let mut hash = 0;
    for cell in board.rules().cells().iter() {
        let stone = board.stone(cell);
        hash ^= stone.map_or(0, |side| stone_key(cell, side));
        let expected = if stone.is_some() { Spot::default() } else { position.read_spot(cell) };
        assert_eq!(position.spots[cell.index()], expected, "{cell} in {:?}", board.moves());
    }
    assert_eq!(position.frames[position.count].hash, hash);
    assert_eq!((position.empty_cells(), position.to_move()), (board.empty_cells(), board.to_move()));
    let forbidden = if board.to_move() == Side::First { board.forbidden_cells() } else { CellSet::EMPTY };
    assert_eq!(position.forbidden_cells(), forbidden, "{:?}", board.moves());
    for side in Side::BOTH {
        let wins: CellSet = board.empty_cells().iter().filter(|&cell| board.wins_at(cell, side)).collect();
        assert_eq!(position.cells_with(side, Threats::FIVE), wins);
        let all =
            board.empty_cells().iter().map(|cell| position.patterns.threats(position.code(cell, side), side));
        assert_eq!(position.threats(side), all.fold(Threats::default(), |a, b| a | b));
    }
}

#[test]
fn incremental_state_equals_a_rebuild_after_every_move_and_undo() {
    let mut rng = rng(2);
    for (rules, simd) in
        all_rules().into_iter().zip(Simd::available().collect::<Vec<_>>().into_iter().cycle())
    {
        // These games fill the board, so they reach every edge and corner.
        let game = random_board(rules, rules.area(), &mut rng);
        let (mut position, mut board) = (Position::new(rules, simd), Board::new(rules));
        for &cell in game.moves() {
            let hash = crate::position::hash_after(position.hash(), cell, position.to_move());
            position.play(cell);
            assert_eq!(position.hash(), hash);
            board.play(cell).unwrap();
            check(&position, &board);
        }
        while board.undo().is_some() {
            position.undo();
            check(&position, &board);
        }
    }
}

#[test]
fn a_prospect_names_the_threats_of_a_move_and_the_fives_that_it_leaves() {
    let (mut rng, mut fours) = (rng(35), 0);
    for rules in all_rules().into_iter().cycle().take(200) {
        let mut position = Position::new(rules, Simd::detect());
        position.set(&random_board(rules, rules.area().min(90) / 3, &mut rng));
        let side = position.to_move();
        if position.threats(side).has(Threats::FIVE) {
            continue;
        }
        for cell in (position.empty_cells() - position.forbidden_cells()).iter() {
            let prospect = position.rings().prospect(position.patterns(), cell, side);
            assert_eq!(prospect.threats, position.threats_at(cell, side));
            position.play(cell);
            assert_eq!(
                prospect.fives.collect::<CellSet>(),
                position.cells_with(side, Threats::FIVE),
                "{rules}"
            );
            fours += usize::from(prospect.threats.has(Threats::FOUR));
            position.undo();
        }
    }
    assert!(fours > 100, "only {fours} fours");
}

#[test]
fn no_cell_outside_the_blocks_stops_an_open_four() {
    let (mut rng, mut threatened) = (rng(3), 0);
    for rules in all_rules().into_iter().cycle().take(400) {
        let mut position = Position::new(rules, Simd::detect());
        position.set(&random_board(rules, rules.area().min(90) / 3, &mut rng));
        let attacker = !position.to_move();
        let threats = position.threats(attacker);
        if threats.has(Threats::OPEN_FOUR) && !threats.has(Threats::FIVE) {
            threatened += 1;
            for cell in (position.empty_cells() - position.open_four_blocks(attacker)).iter() {
                position.play(cell);
                assert!(position.threats(attacker).has(Threats::OPEN_FOUR));
                position.undo();
            }
        }
    }
    assert!(threatened > 50);
}

#[test]
fn forbidden_cells_are_the_referees_where_black_stones_crowd() {
    let (mut rng, mut position) = (rng(25), Position::new(Rules::RENJU, Simd::detect()));
    let (mut forbidden, mut false_threes) = (0, 0);
    for _ in 0..3000 {
        let (corner, mut stones) = (rng.random_range(0..7), [Vec::new(), Vec::new()]);
        for cell in (0..81).map(|at| Cell::new(corner + at % 9, corner + at / 9)) {
            match rng.random_range(0..100) {
                0..28 => stones[0].push(cell),
                28..32 => stones[1].push(cell),
                _ => {}
            }
        }
        let board = Board::from_stones(Rules::RENJU, [&stones[0], &stones[1]], Side::First).unwrap();
        position.set(&board);
        assert_eq!(position.forbidden_cells(), board.forbidden_cells(), "{stones:?}");
        forbidden += board.forbidden_cells().len();
        false_threes += (position.suspects(Side::First) - position.forbidden_cells()).len();
    }
    assert!(forbidden > 5000 && false_threes > 500, "{forbidden} and {false_threes}");
}

#[test]
fn the_blocks_of_a_five_are_the_moves_after_which_the_referee_finds_none() {
    let (mut rng, mut counts) = (rng(26), [0; 3]);
    for name in ["caro:9", "caro6:9", "renju:15", "standard:9"].into_iter().cycle().take(2000) {
        let rules: Rules = name.parse().unwrap();
        let (mut board, mut position) =
            (random_board(rules, rng.random_range(25..60), &mut rng), Position::new(rules, Simd::detect()));
        position.set(&board);
        let attacker = !board.to_move();
        if position.threats(attacker).has(Threats::FIVE) && !position.threats(!attacker).has(Threats::FIVE) {
            let mut stops = |&cell: &Cell| {
                board.play(cell).unwrap();
                let stops = board.outcome().is_none()
                    && !board.empty_cells().iter().any(|five| board.wins_at(five, attacker));
                board.undo();
                stops
            };
            let expected: CellSet = position.empty_cells().iter().filter(&mut stops).collect();
            assert_eq!(
                position.five_blocks().into_iter().collect::<CellSet>(),
                expected,
                "{rules} {:?}",
                board.moves()
            );
            counts[expected.len()] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}
