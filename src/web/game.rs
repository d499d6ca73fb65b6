//! A game as the board component shows it.

use serde::Serialize;

use crate::analysis::RecordedBoard;
use crate::analysis::diagram::{self, Colour};
use crate::data::records::leader_on_points;
use crate::game::{Cell, Family, Outcome, RowKind, Rules, Side};

/// How a side's stones are drawn.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Black,
    White,
    Cross,
    Nought,
}

impl Look {
    pub fn of(rules: Rules, side: Side) -> Look {
        match (rules.family(), side == Colour::Black.side(rules)) {
            (Family::Toto, true) => Look::Cross,
            (Family::Toto, false) => Look::Nought,
            (_, true) => Look::Black,
            (_, false) => Look::White,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Look::Black => "Black",
            Look::White => "White",
            Look::Cross => "X",
            Look::Nought => "O",
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameView {
    rules: Rules,
    width: usize,
    height: usize,
    looks: [Look; 2],
    names: [&'static str; 2],
    players: [String; 2],
    stones: Vec<(String, usize)>,
    placed: usize,
    to_move: usize,
    is_over: bool,
    result: Option<String>,
    rows: Vec<Vec<String>>,
    /// For each number of stones, under renju.
    forbidden: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl GameView {
    pub fn new(game: &RecordedBoard) -> GameView {
        let RecordedBoard { board, record } = game;
        let (rules, size) = (board.rules(), board.rules().size());
        let looks = Side::BOTH.map(|side| Look::of(rules, side));
        let stones = record.moves.iter().enumerate();
        let plies = if rules.row().kind == RowKind::Renju { record.moves.len() + 1 } else { 0 };
        GameView {
            rules,
            width: size.width,
            height: size.height,
            looks,
            names: looks.map(Look::name),
            players: record.players.clone(),
            stones: stones.map(|(ply, cell)| (cell.to_string(), record.side_at(ply) as usize)).collect(),
            placed: record.placed(),
            to_move: board.to_move() as usize,
            is_over: board.outcome().is_some(),
            result: result(game),
            rows: board.winning_rows().into_iter().map(names).collect(),
            forbidden: (0..plies).map(|ply| names(diagram::forbidden(&game.board_at(ply)).iter())).collect(),
            notes: record.notes.iter().map(ToString::to_string).collect(),
        }
    }
}

pub fn names(cells: impl IntoIterator<Item = Cell>) -> Vec<String> {
    cells.into_iter().map(|cell| cell.to_string()).collect()
}

/// How the game ended, on the board or off it.
fn result(RecordedBoard { board, record }: &RecordedBoard) -> Option<String> {
    let leader = leader_on_points(board).filter(|_| board.outcome() == Some(Outcome::Draw));
    let name = |side| Look::of(board.rules(), side).name();
    let result = match (leader, board.outcome().or(record.result)?) {
        (Some(side), _) => {
            format!("{} has won on fours, {} to {}", name(side), board.fours(side), board.fours(!side))
        }
        (None, Outcome::Win(side)) => format!("{} has won", name(side)),
        (None, Outcome::Draw) => "The game is drawn".to_owned(),
    };
    Some(record.reason.iter().fold(result, |result, reason| format!("{result}: {reason}")))
}
