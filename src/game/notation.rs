//! Move lists as text: pos (`h8i7`) and offsets from the centre (`0,0, 1,-1`).

use std::str::FromStr;

use super::{Cell, Size};
use crate::error::{Error, quoted};

/// Why some text is not a list of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    #[error("cannot read {0:?} as a move: expected pos notation (h8i7) or offsets (0,0, 1,-1)")]
    Unreadable(String),
    #[error("offsets come in pairs, but there are {0} numbers")]
    Unpaired(usize),
    #[error("({0}) may be -{0}, as a spreadsheet writes it, or {0}; write it with no brackets")]
    Bracketed(u32),
    #[error("{text} is off a {size} board")]
    OffBoard { text: String, size: Size },
}

/// Moves in pos notation, with no separators.
pub fn pos(moves: &[Cell]) -> String {
    moves.iter().map(Cell::to_string).collect()
}

/// Moves as offsets from the centre of a board of `size`.
pub fn offsets(moves: &[Cell], size: Size) -> String {
    let centre = size.centre();
    let pair = |cell: &Cell| {
        format!("{},{}", cell.x() as i64 - centre.x() as i64, cell.y() as i64 - centre.y() as i64)
    };
    moves.iter().map(pair).collect::<Vec<_>>().join(", ")
}

/// Reads moves in either notation, in any case and with any separators. Pos has letters; offsets do not.
pub fn parse_moves(text: &str, size: Size) -> Result<Vec<Cell>, NotationError> {
    if text.contains(char::is_alphabetic) { parse_pos(text, size) } else { parse_offsets(text, size) }
}

/// Reads moves in pos notation. Move numbers, as in `1. h8 i7 2. j9`, are skipped.
pub fn parse_pos(text: &str, size: Size) -> Result<Vec<Cell>, NotationError> {
    let mut moves = Vec::new();
    for word in words(text) {
        let mut rest = match split_digits(word) {
            (_, after) if after.starts_with('.') => &after[1..],
            _ => word,
        };
        while let Some(letter) = rest.chars().next() {
            let (digits, after) = split_digits(&rest[letter.len_utf8()..]);
            let row = digits.parse::<u8>().ok().filter(|_| letter.is_ascii_alphabetic());
            let row = row.ok_or_else(|| unreadable(rest))?;
            let column = letter.to_ascii_lowercase() as i64 - 'a' as i64;
            moves.push(on_board(column, i64::from(row) - 1, size, || format!("{letter}{digits}"))?);
            rest = after.trim_start_matches('-');
        }
    }
    Ok(moves)
}

/// One cell in pos notation, as `h8`.
impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cell, Error> {
        match parse_pos(text, Size::LARGEST).as_deref() {
            Ok(&[cell]) => Ok(cell),
            _ => Err(Error::input(format!("expected one cell from a1 to v22, not {}", quoted(text)))),
        }
    }
}

fn parse_offsets(text: &str, size: Size) -> Result<Vec<Cell>, NotationError> {
    let alone = |rest: &str| rest.split_once(')')?.0.trim().parse::<u32>().ok().filter(|&number| number > 0);
    if let Some(number) = text.split('(').skip(1).find_map(alone) {
        return Err(NotationError::Bracketed(number));
    }
    // Word processors and spreadsheets turn a hyphen into a minus sign or a dash.
    let number = |word: &str| word.replace(['−', '–'], "-").parse::<i32>().map_err(|_| unreadable(word));
    let numbers: Vec<i32> = words(text).map(number).collect::<Result<_, _>>()?;
    let (pairs, []) = numbers.as_chunks() else { return Err(NotationError::Unpaired(numbers.len())) };
    let (centre, add) = (size.centre(), |middle: usize, offset: i32| middle as i64 + i64::from(offset));
    let cell = |&[x, y]: &[i32; 2]| {
        on_board(add(centre.x(), x), add(centre.y(), y), size, || format!("offset {x},{y}"))
    };
    pairs.iter().map(cell).collect()
}

/// The cell at column `x`, row `y` (from 0). `text` says how the input wrote it, should it be off the board.
pub fn on_board(x: i64, y: i64, size: Size, text: impl Fn() -> String) -> Result<Cell, NotationError> {
    size.cell(x, y).ok_or_else(|| NotationError::OffBoard { text: text(), size })
}

/// What lies between the separators of a list of moves.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| c.is_whitespace() || ",;|_\"'()[]\u{feff}".contains(c);
    text.split(separates).filter(|word| !word.is_empty())
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn unreadable(text: &str) -> NotationError {
    NotationError::Unreadable(text.chars().take(20).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{all_rules, cells, random_board, rng};

    #[test]
    fn both_notations_read_back_on_every_board() {
        let mut rng = rng(1);
        for rules in all_rules() {
            let board = random_board(rules, 60, &mut rng);
            for text in [pos(board.moves()), offsets(board.moves(), rules.size())] {
                assert_eq!(parse_moves(&text, rules.size()).unwrap(), board.moves());
            }
        }
    }

    #[test]
    fn moves_read_as_people_type_them() {
        for text in
            ["h8i7", " H8 I7 ", "h8,i7;", "1. h8 2.i7", "h8-i7", "h8_i7", "0,0, 1,-1", "(0;0)\t(+1;−1)"]
        {
            assert_eq!(parse_moves(text, Size::square(15)), Ok(cells("h8 i7")), "{text}");
        }
    }

    #[test]
    fn faults_are_named() {
        let fault = |text| parse_moves(text, Size::square(15)).unwrap_err().to_string();
        assert_eq!(fault("h8p1"), "p1 is off a 15x15 board");
        assert_eq!(fault("h0"), "h0 is off a 15x15 board");
        assert_eq!(fault("0,0, 8,-9"), "offset 8,-9 is off a 15x15 board");
        assert_eq!(fault("0,0, 1"), "offsets come in pairs, but there are 3 numbers");
        assert!(fault("0,0, 1,(2)").starts_with("(2) may be -2"));
        assert!(fault("h8é7").starts_with("cannot read \"é7\""));
    }
}
