//! The pieces that commands are made of.

use crate::bot::input::Line;
use crate::error::quoted;
use crate::game::Cell;

/// An answer, or the reason that follows `ERROR`.
pub type Answer<T = String> = Result<T, String>;

/// Column and row as the manager wrote them, not yet known to be on the board.
pub type Point = [i64; 2];

/// Whose stone it is. The protocol has no colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Bot,
    Opponent,
}

impl Owner {
    pub fn other(self) -> Owner {
        if self == Owner::Bot { Owner::Opponent } else { Owner::Bot }
    }
}

/// The items up to `DONE`, which is left in `last`. A bad one does not end the block, so that the
/// whole command still gets one answer. `None` means that `END` or the end of the input came first.
pub fn block<T>(
    lines: &mut dyn Iterator<Item = Line>,
    last: &mut Line,
    item: fn(&str) -> Answer<T>,
) -> Option<Answer<Vec<T>>> {
    let mut items = Ok(Vec::new());
    loop {
        *last = lines.next().filter(|line| !line.text.eq_ignore_ascii_case("END"))?;
        if last.text.eq_ignore_ascii_case("DONE") {
            return Some(items);
        }
        items = items.and_then(|mut items| {
            if items.len() == Cell::MAX_SIZE * Cell::MAX_SIZE {
                return Err("more stones than the largest board holds".to_owned());
            }
            items.push(item(last.whole().map_err(|error| error.to_string())?)?);
            Ok(items)
        });
    }
}

/// A cell as the protocol has it.
pub fn written(cell: Cell) -> String {
    format!("{},{}", cell.x(), cell.y())
}

/// Several cells, with spaces between.
pub fn all_written(cells: &[Cell]) -> String {
    cells.iter().copied().map(written).collect::<Vec<_>>().join(" ")
}

pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

pub fn point(text: &str) -> Answer<Point> {
    numbers(text, "x,y")
}

pub fn stone(text: &str) -> Answer<(Point, Owner)> {
    match numbers(text, "x,y,field or DONE")? {
        [x, y, 1] => Ok(([x, y], Owner::Bot)),
        [x, y, 2] => Ok(([x, y], Owner::Opponent)),
        [_, _, 3] => Err("continuous games are not supported".to_owned()),
        [_, _, field] => Err(format!("a stone's field is 1 or 2, not {field}")),
    }
}

/// Exactly `N` integers, between commas or spaces.
pub fn numbers<const N: usize>(text: &str, expected: &str) -> Answer<[i64; N]> {
    let words = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    let found: Option<Vec<i64>> =
        words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
    found
        .and_then(|found| found.try_into().ok())
        .ok_or_else(|| format!("expected {expected}, not {}", quoted(text)))
}
