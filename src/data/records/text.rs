//! One game a line, in pos or offset notation.

use super::Record;
use crate::game::{Cell, notation};

pub fn write(record: &Record) -> String {
    notation::pos(&record.moves) + "\n"
}

/// Skips blank lines, comments after `#` or `//`, and titles above the first game.
pub fn parse(text: &str, size: usize) -> impl Iterator<Item = Result<Record, String>> {
    let lines = text.lines().map(without_comment).zip(1..);
    let lines = lines.filter(|(text, _)| text.contains(char::is_alphanumeric));
    lines.skip_while(|(text, _)| is_title(text)).map(move |(text, line)| {
        // Pos notation means the same on every board, so its size is checked when the game is replayed.
        let size = if text.contains(char::is_alphabetic) { Cell::MAX_SIZE } else { size };
        let moves = notation::parse_moves(text, size).map_err(|cause| format!("line {line}: {cause}"))?;
        Ok(Record { moves, line, ..Record::default() })
    })
}

fn without_comment(line: &str) -> &str {
    ["#", "//"].iter().fold(line, |line, mark| line.split_once(mark).map_or(line, |(before, _)| before))
}

/// Whether a line has a word in it and does not start as moves do, so that a typo is never a title.
fn is_title(line: &str) -> bool {
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().count() >= 3);
    let start = line.trim_start_matches(|c: char| !c.is_alphanumeric()).as_bytes();
    let starts_with_move = match start {
        [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic() => true,
        _ => matches!(start, [b'0'..=b'9', b',', ..]),
    };
    has_word && !starts_with_move
}
