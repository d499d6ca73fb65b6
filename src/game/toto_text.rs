//! A Toto position as the contest writes it: `N K`, then N rows. Lenient to read, strict to write.

use super::{Board, Cell, Outcome, Rules, Side};
use crate::error::{Error, Result, quoted};

/// Whether `line` could be the first of a position.
pub fn is_start(line: &str) -> bool {
    line.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Reads `N K` and then N rows from numbered lines, and takes no line beyond them.
pub fn read(lines: &mut dyn Iterator<Item = Result<(usize, String)>>) -> Result<Board> {
    let (mut number, header) = lines.next().ok_or_else(|| at(1, "expected `N K`, found no input"))??;
    let rules = read_header(&header).map_err(|cause| at(number, cause))?;
    let size = rules.size().width;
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
    let (size, length) = (board.rules().size().width, board.rules().row().length);
    let row = |y| {
        ['\n'].into_iter().chain((0..size).map(move |x| board.stone(Cell::new(x, y)).map_or('.', letter)))
    };
    format!("{size} {length}{}", (0..size).flat_map(row).collect::<String>())
}

/// The letter of a side's stones.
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
        _ => Err(format!("expected the board size and row length, as in `3 3`, found {}", quoted(text))),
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

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::game::Family;
    use crate::testing::{all_rules, random_board, rng};

    /// Lines as the bot passes them on, from text in which `/` is a line break.
    fn lines(text: &str) -> impl Iterator<Item = Result<(usize, String)>> {
        let numbered = (1..).zip(text.split(['/', '\n']).map(str::trim));
        numbered.filter(|(_, line)| !line.is_empty()).map(|(number, line)| Ok((number, line.to_owned())))
    }

    fn tidy(text: &str) -> Result<String> {
        read(&mut lines(text)).map(|board| write(&board).replace('\n', "/"))
    }

    fn toto_rules() -> Vec<Rules> {
        all_rules().into_iter().filter(|rules| rules.family() == Family::Toto).collect()
    }

    #[test]
    fn positions_read_as_people_type_them() {
        for text in
            ["3 3/.0./.xx/...", "3\t3//. \u{41e} ./. \u{425} \u{445}/. . .", "3,3/.;o;./.,X,X/.../more"]
        {
            assert_eq!(tidy(text).as_deref(), Ok("3 3/.O./.XX/..."));
        }
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, message) in [
            ("8 3", "line 1: Toto's board size N is 3 to 7, not 8"),
            ("/3 4", "line 2: Toto's row length K is 3 to N = 3, not 4"),
            ("3 3 3", "line 1: expected the board size and row length"),
            ("3 3/.../..", "line 3: a row has 3 cells, not 2"),
            ("3 3/.../.?.", "line 3: a cell is X, O or `.`, not '?'"),
            ("3 3/...", "line 3: the input ends after 1 of 3 rows"),
            ("3 3/O../.../...", "line 4: impossible counts, 0 X and 1 O"),
            ("3 3/XXX/OOO/...", "line 4: impossible position: O has moved after X won"),
            ("3 3/XXX/OOO/X..", "line 4: impossible position: X has moved after O won"),
            (
                "5 3/XXX../OO.OO/XXX../O..../.....",
                "line 6: impossible position: X has moved again after winning",
            ),
        ] {
            let error = tidy(text).unwrap_err();
            assert!(error.to_string().starts_with(message) && error.exit_code() == 2, "{text}: {error}");
        }
    }

    #[test]
    fn garbled_positions_are_refused_in_one_line_or_read_soundly() {
        let symbols: Vec<char> = "XXOO..xo0 \t/,;-+379\u{425}\u{43e}\u{fffd}\0\r\u{1f600}".chars().collect();
        let (variants, mut rng, mut accepted) = (toto_rules(), rng(7), 0);
        for _ in 0..3000 {
            let rules = *variants.choose(&mut rng).unwrap();
            let board = random_board(rules, rng.random_range(0..rules.area()), &mut rng);
            let clean = write(&board);
            assert_eq!(read(&mut lines(&clean)).unwrap().canonical(), board.canonical());
            let mut text: Vec<char> = clean.chars().collect();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..text.len());
                let (removed, added) = (rng.random_range(0..2), rng.random_range(0..2));
                text.splice(at..at + removed, symbols.sample(&mut rng, added).copied());
            }
            match tidy(&text.iter().collect::<String>()) {
                Ok(canonical) => {
                    assert_eq!(tidy(&canonical).as_ref(), Ok(&canonical));
                    accepted += 1;
                }
                Err(error) => {
                    let message = error.to_string();
                    assert!(
                        message.starts_with("line ") && !message.contains(char::is_control),
                        "{message:?}"
                    );
                }
            }
        }
        assert!((300..2700).contains(&accepted), "{accepted}");
    }
}
