//! Piskvork's format: a header, one move a line counted from 1, then the players' names.

use super::{Record, square_size};
use crate::game::notation;

const MAGIC: &str = "Piskvorky";

pub fn write(record: &Record) -> String {
    let size = record.size.unwrap_or(20);
    let moves: String =
        record.moves.iter().map(|cell| format!("{},{},0\n", cell.x() + 1, cell.y() + 1)).collect();
    let [first, second] = record.players.each_ref().map(|name| name_line(name));
    format!("{MAGIC} {size}x{size}, 11:11, 0\n{moves}{first}\n{second}\n-1\n")
}

/// A name as one line that no reader takes for a move, a header or the end of the file.
fn name_line(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    match name.trim() {
        "" => "unknown".into(),
        name if name.starts_with(|c: char| c.is_numeric() || "+-".contains(c)) || header(name).is_some() => {
            format!("_{name}")
        }
        name => name.into(),
    }
}

pub fn is_psq(text: &str) -> bool {
    text.lines().any(|line| header(line).is_some())
}

/// Reads one game, or several that were joined into one file.
pub fn parse(text: &str) -> impl Iterator<Item = Result<Record, String>> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(text, _)| !text.is_empty()).peekable();
    std::iter::from_fn(move || {
        let (fields, line) = lines.find_map(|(text, line)| Some((header(text)?, line)))?;
        let body: Vec<_> = std::iter::from_fn(|| lines.next_if(|(text, _)| header(text).is_none())).collect();
        Some(game(fields, line, &body))
    })
}

/// What follows the magic word on a header line.
fn header(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start().split_at_checked(MAGIC.len())?;
    (word.eq_ignore_ascii_case(MAGIC) && rest.trim_start().starts_with(char::is_numeric)).then_some(rest)
}

fn game(header: &str, line: usize, body: &[(&str, usize)]) -> Result<Record, String> {
    let fields: Vec<&str> = header.split([',', ';']).map(str::trim).collect();
    let (width, height) = fields[0].split_once(['x', 'X']).unwrap_or((fields[0], fields[0]));
    let size = square_size(width, height).map_err(|cause| format!("line {line}: {cause}"))?;

    let mut moves = Vec::new();
    for ((x, y), line) in body.iter().map_while(|&(text, line)| Some((coordinates(text)?, line))) {
        let cell = notation::on_board(i64::from(x) - 1, i64::from(y) - 1, size, || format!("{x},{y}"));
        moves.push(cell.map_err(|cause| format!("line {line}: {cause}"))?);
    }
    let tail = &body[moves.len()..];
    if let [(text, line), (next, _), ..] = tail
        && coordinates(next).is_some()
    {
        return Err(format!("line {line}: cannot read \"{text:.20}\" as a move: expected x,y,ms"));
    }
    // Gomocup's referee stores the move on a taken cell that lost the game.
    if moves.split_last().is_some_and(|(last, earlier)| earlier.contains(last)) {
        moves.pop();
    }

    let mut players = match tail {
        [(first, _), (second, _), _, ..] => [first.to_string(), second.to_string()],
        _ => Default::default(),
    };
    if fields.get(2) == Some(&"1") {
        players.reverse();
    }
    Ok(Record { size: Some(size), moves, players, line, ..Record::default() })
}

/// The first two of a line of two or three integers.
fn coordinates(line: &str) -> Option<(i32, i32)> {
    let numbers = line.split([',', ';', ' ', '\t']).filter(|word| !word.is_empty());
    match numbers.take(4).map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>()?[..] {
        [x, y] | [x, y, _] => Some((x, y)),
        _ => None,
    }
}
