//! The incremental state against a rebuild, and against the referee.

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
    for side in Side::BOTH {
        let wins: CellSet = board.empty_cells().iter().filter(|&cell| board.wins_at(cell, side)).collect();
        assert_eq!(position.cells_with(side, Threats::FIVE), wins);
        let all = board.empty_cells().iter().map(|cell| position.patterns.threats(position.code(cell, side)));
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
            let hash = position.hash_after(cell);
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
