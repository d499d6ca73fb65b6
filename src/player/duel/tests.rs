use std::sync::Arc;

use super::*;
use crate::game::{Cell, Outcome, Rules, Side};
use crate::model::Weights;
use crate::player::{Player, Style, TABLE_BYTES};
use crate::search::Limits;
use crate::testing::cells;

fn duellist(counts_fours: bool) -> impl FnMut(&Board) -> Cell {
    let (rules, style) = (Rules::CONNECT5, if counts_fours { Style::Contest } else { Style::SearchOnly });
    let mut player = Player::new(rules, Arc::new(Weights::zero(rules)), TABLE_BYTES, style);
    move |board| player.choose(board, &Limits::nodes(5000)).report.best
}

/// The first side is to move.
fn position(first: &str, second: &str) -> Board {
    Board::from_stones(Rules::CONNECT5, [&cells(first), &cells(second)], Side::First).unwrap()
}

/// Plays on to the end, with the tactics on for the first side or not, and off for the second.
fn play_out(mut board: Board, counts_fours: bool) -> Board {
    let mut players = [duellist(counts_fours), duellist(false)];
    while board.outcome().is_none() {
        let cell = players[board.to_move()](&board);
        board.play(cell).unwrap();
    }
    board
}

fn lead(board: &Board) -> i32 {
    LineMasks::new(board).lead(Side::First)
}

/// Two threes that are shut at one end, and the stones that shut them.
const SPARE: [&str; 2] = ["b2 c2 d2 b19 c19 d19", "a2 a19"];

#[test]
fn the_winner_makes_its_spare_fours_and_still_wins() {
    let start = position(&format!("{} j10 k10 l10", SPARE[0]), SPARE[1]);
    let (greedy, plain) = (play_out(start.clone(), true), play_out(start, false));
    assert_eq!([greedy.outcome(), plain.outcome()], [Some(Outcome::Win(Side::First)); 2]);
    assert!(lead(&greedy) >= lead(&plain) + 2, "{} against {}", lead(&greedy), lead(&plain));
}

#[test]
fn the_winner_takes_its_five_when_the_opponent_has_one_too() {
    let board = position(&format!("{} j10 k10 l10 m10", SPARE[0]), &format!("{} i10 p3 p4 p5 p6", SPARE[1]));
    assert_eq!(duellist(true)(&board), cells("n10")[0]);
}

#[test]
fn the_winner_leaves_a_four_whose_block_would_win_for_the_opponent() {
    // The block of e2 on f2 would make an open four.
    let board = position("b2 c2 d2 j10 k10 l10", "a2 f3 f4 f5");
    assert_eq!(play_out(board, true).outcome(), Some(Outcome::Win(Side::First)));
}

#[test]
fn the_loser_makes_its_fours_first() {
    let end = play_out(position(SPARE[0], &format!("{} j10 k10 l10 q3 q4 q5", SPARE[1])), true);
    assert_eq!(end.outcome(), Some(Outcome::Win(Side::Second)));
    assert!(end.fours(Side::First) >= 2);
}

#[test]
fn the_last_move_of_a_lost_game_makes_a_four() {
    let board = position("b2 c2 d2", "a2 f2 j10 k10 l10 m10");
    assert_eq!(duellist(true)(&board), cells("e2")[0]);
}

/// A board with no run longer than two, but for `gaps`.
fn filled_but_for(gaps: impl Fn(Cell) -> bool) -> Board {
    let of = |side: Side| -> Vec<Cell> {
        let is_own = |cell: &Cell| !gaps(*cell) && Side::after(cell.x() / 2 + cell.y()) == side;
        Rules::CONNECT5.cells().iter().filter(is_own).collect()
    };
    Board::from_stones(Rules::CONNECT5, [&of(Side::First), &of(Side::Second)], Side::First).unwrap()
}

#[test]
fn a_board_that_fills_up_is_won_on_points() {
    let start = filled_but_for(|cell| cell.x() % 8 < 4 && cell.y() % 7 < 3);
    let (greedy, plain) = (play_out(start.clone(), true), play_out(start, false));
    assert_ne!(greedy.outcome(), Some(Outcome::Win(Side::Second)));
    assert!(lead(&greedy) > lead(&plain).max(0), "{} against {}", lead(&greedy), lead(&plain));
}
