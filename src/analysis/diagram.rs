//! Boards and sides as a person reads them.

use std::str::FromStr;

use crate::data::records::leader_on_points;
use crate::game::{Board, Cell, CellSet, Family, Outcome, Rules, Side};

/// Marks an empty cell that renju forbids to black.
pub const FORBIDDEN: char = '!';

/// A side by the look of its stones.
#[derive(Clone, Copy)]
pub enum Colour {
    Black,
    White,
}

impl FromStr for Colour {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Colour, Self::Err> {
        match word.to_ascii_lowercase().as_str() {
            "black" | "x" => Ok(Colour::Black),
            "white" | "o" => Ok(Colour::White),
            _ => Err("expected black, white, X or O"),
        }
    }
}

impl Colour {
    pub fn side(self, rules: Rules) -> Side {
        let mark = if matches!(self, Colour::Black) { 'X' } else { 'O' };
        if stone(rules, Side::First) == mark { Side::First } else { Side::Second }
    }
}

/// A side's stone. Connect Five starts with white, which its rules draw as O.
pub fn stone(rules: Rules, side: Side) -> char {
    if rules.family() == Family::Connect5 { ['O', 'X'][side] } else { ['X', 'O'][side] }
}

/// A side as its contest names it.
pub fn name(rules: Rules, side: Side) -> String {
    match (rules.family(), stone(rules, side)) {
        (Family::Toto, stone) => stone.to_string(),
        (_, 'O') => "White (O)".to_owned(),
        _ => "Black (X)".to_owned(),
    }
}

/// The letters over the columns, for rows that start with a number three wide.
pub fn column_letters(rules: Rules) -> String {
    ('a'..='z').take(rules.size().width).fold("   ".to_owned(), |all, letter| format!("{all} {letter}"))
}

/// The cells to mark as forbidden, whoever is to move: none once the game is over.
pub fn forbidden(board: &Board) -> CellSet {
    if board.outcome().is_none() { board.forbidden_cells() } else { CellSet::EMPTY }
}

/// What the mark of those cells means, if the board has any.
pub fn legend(board: &Board) -> Option<String> {
    let cells: Vec<String> = forbidden(board).iter().map(|cell| cell.to_string()).collect();
    (!cells.is_empty()).then(|| format!("Forbidden to Black ({FORBIDDEN}): {}", cells.join(" ")))
}

/// A diagram, with the latest move in brackets.
impl std::fmt::Display for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&plain(self, self.moves().last().copied()))
    }
}

/// The board as plain text, with the latest move in brackets.
pub fn plain(board: &Board, latest: Option<Cell>) -> String {
    let (rules, forbidden) = (board.rules(), forbidden(board));
    let mut text = column_letters(rules);
    for y in 0..rules.size().height {
        let mut row = format!("\n{:>2} ", y + 1);
        let mut gap = ' ';
        for cell in (0..rules.size().width).map(|x| Cell::new(x, y)) {
            let is_latest = latest == Some(cell);
            row.push(if is_latest { '(' } else { gap });
            let empty = if forbidden.contains(cell) { FORBIDDEN } else { '.' };
            row.push(board.stone(cell).map_or(empty, |side| stone(rules, side)));
            gap = if is_latest { ')' } else { ' ' };
        }
        row.push(gap);
        text += row.trim_end();
    }
    text
}

/// How a finished game ended.
pub fn result(board: &Board) -> Option<String> {
    let rules = board.rules();
    Some(match (board.outcome()?, leader_on_points(board)) {
        (Outcome::Win(winner), _) => {
            let foul = board.foul().map(|foul| format!(": {foul} is forbidden to Black"));
            format!("{} has won{}", name(rules, winner), foul.unwrap_or_default())
        }
        (Outcome::Draw, Some(winner)) => format!("{} has won on points", name(rules, winner)),
        (Outcome::Draw, None) => "Drawn: the board is full".to_owned(),
    })
}

/// Both sides' fours, under the rules that count them.
pub fn fours(board: &Board) -> Option<String> {
    let rules = board.rules();
    let [first, second] = Side::BOTH.map(|side| format!("{} {}", stone(rules, side), board.fours(side)));
    (rules.family() == Family::Connect5).then(|| format!("Fours: {first}, {second}"))
}
