//! Toto positions as text: lenient to read, strict to write.

use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Rules, Side};

/// Reads `N K` and then N rows from numbered lines, and takes no line beyond them.
pub fn read(lines: &mut dyn Iterator<Item = Result<(usize, String)>>) -> Result<Board> {
    let (mut number, header) = lines.next().ok_or_else(|| at(1, "expected `N K`, found no input"))??;
    let rules = read_header(&header).map_err(|cause| at(number, cause))?;
    let size = rules.size();
    let mut stones = [Vec::new(), Vec::new()];
    for y in 0..size {
        let ended = || at(number + 1, format!("the input ends after {y} of {size} rows"));
        let text;
        (number, text) = lines.next().ok_or_else(ended)??;
        for (x, stone) in read_row(&text, size).map_err(|cause| at(number, cause))?.into_iter().enumerate() {
            if let Some(side) = stone {
                stones[side].push(Cell::new(x, y));
            }
        }
    }
    reachable_board(rules, &stones).map_err(|cause| at(number, cause))
}

/// The position in the contest's format, less its final newline.
pub fn write(board: &Board) -> String {
    let (size, length) = (board.rules().size(), board.rules().row().length);
    let row = |y| {
        ['\n'].into_iter().chain((0..size).map(move |x| board.stone(Cell::new(x, y)).map_or('.', letter)))
    };
    format!("{size} {length}{}", (0..size).flat_map(row).collect::<String>())
}

/// A side's letter.
pub fn letter(side: Side) -> char {
    ['X', 'O'][side]
}

fn at(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("line {line}: {cause}"))
}

fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';')
}

fn read_header(text: &str) -> Result<Rules, String> {
    let numbers = text.split(is_separator).filter(|word| !word.is_empty()).map(str::parse);
    match numbers.take(3).collect::<Result<Vec<usize>, _>>().as_deref() {
        Ok(&[size, length]) => Rules::toto(size, length).map_err(|cause| cause.to_string()),
        _ => {
            let shown: String = text.chars().take(40).collect();
            Err(format!("expected the board size and row length, as in `3 3`, found {shown:?}"))
        }
    }
}

fn read_row(text: &str, size: usize) -> Result<Vec<Option<Side>>, String> {
    let stone = |symbol| match symbol {
        '.' => Ok(None),
        // The last two of each are the Cyrillic look-alikes.
        'X' | 'x' | '\u{425}' | '\u{445}' => Ok(Some(Side::First)),
        'O' | 'o' | '0' | '\u{41e}' | '\u{43e}' => Ok(Some(Side::Second)),
        char::REPLACEMENT_CHARACTER => Err("a cell is not UTF-8 text; use X, O or `.`".to_owned()),
        _ => Err(format!("a cell is X, O or `.`, not {symbol:?}")),
    };
    let row: Vec<_> =
        text.chars().filter(|&symbol| !is_separator(symbol)).map(stone).collect::<Result<_, _>>()?;
    if row.len() == size { Ok(row) } else { Err(format!("a row has {size} cells, not {}", row.len())) }
}

fn reachable_board(rules: Rules, stones: &[Vec<Cell>; 2]) -> Result<Board, String> {
    let [crosses, noughts] = [stones[0].len(), stones[1].len()];
    if crosses != noughts && crosses != noughts + 1 {
        return Err(format!(
            "impossible counts, {crosses} X and {noughts} O: X moves first, so it has as many as O or one more"
        ));
    }
    let to_move = Side::after(crosses + noughts);
    let board =
        Board::from_stones(rules, [&stones[0], &stones[1]], to_move).map_err(|cause| cause.to_string())?;
    if stones[to_move].iter().any(|&cell| board.wins_at(cell, to_move)) {
        let (winner, other) = (letter(to_move), letter(!to_move));
        return Err(format!("impossible position: {other} has moved after {winner} won"));
    }
    if board.outcome() == Some(Outcome::Win(!to_move)) && !won_by_last_stone(rules, &stones[!to_move]) {
        return Err(format!("impossible position: {} has moved again after winning", letter(!to_move)));
    }
    Ok(board)
}

/// Whether one of the winner's stones is part of all its rows.
fn won_by_last_stone(rules: Rules, stones: &[Cell]) -> bool {
    stones.iter().any(|last| {
        let earlier: Vec<Cell> = stones.iter().copied().filter(|cell| cell != last).collect();
        Board::from_stones(rules, [&earlier, &[]], Side::First).is_ok_and(|board| board.outcome().is_none())
    })
}
