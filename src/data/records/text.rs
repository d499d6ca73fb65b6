//! Lines of moves in pos or offset notation, with or without a label.

use super::joining::Line;
use super::move_list;
use super::record::Record;
use crate::game::{Cell, Size, notation};

/// What a spreadsheet writes for a formula that failed. Taken for a comment, it would hide the moves after it.
const CELL_ERRORS: [&str; 7] = ["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

pub fn write(record: &Record) -> String {
    notation::pos(&record.moves) + "\n"
}

/// Skips blank lines, comments after `#` or `//`, and titles above the first game. `doubt` hears of a
/// title that may hold a move.
pub fn lines(text: &str, size: Size, doubt: impl Fn(String)) -> impl Iterator<Item = Line> {
    let lines = text.lines().map(without_comment).zip(1..);
    let games =
        lines.filter(|(text, _)| text.contains(char::is_alphanumeric)).skip_while(move |(text, line)| {
            let is_title = is_title(text) && without_label(text).is_none();
            if is_title && may_hold_moves(text) {
                doubt(format!(
                    "line {line}: took \"{:.40}\" for a title",
                    text.trim().escape_debug().to_string()
                ));
            }
            is_title
        });
    let mut previous = 0;
    games.map(move |(text, line)| {
        let follows_a_gap = std::mem::replace(&mut previous, line) + 1 < line;
        let mut read = Line { follows_a_gap, ..Line::default() };
        read.list.record.line = line;
        read.fault = read_line(text, size, &mut read).err().map(|cause| format!("line {line}: {cause}"));
        read
    })
}

fn read_line(whole: &str, size: Size, line: &mut Line) -> Result<(), String> {
    if let Some(name) = doubtful_name(whole) {
        return Err(format!("{name} may be a move or a name; a label ends in a colon"));
    }
    let (list, unlabelled) = (&mut line.list, without_label(whole));
    let numbered = leading_number(whole).inspect(|&(number, _)| list.number(number));
    let text = numbered.map(|(_, rest)| rest).or(unlabelled).unwrap_or(whole);
    line.has_label = numbered.is_none() && unlabelled.is_some();
    line.is_offsets = !text.contains(char::is_alphabetic) && move_list::result_named(text.trim()).is_none();
    line.is_unsigned = line.is_offsets && !text.contains(['-', '−', '–', '+']);
    let read = if line.is_offsets {
        notation::parse_moves(text, size).map(|moves| (list.turns, list.record.moves) = (moves.len(), moves))
    } else {
        // Pos notation means the same on every board, so its size is checked when the game is replayed.
        notation::words(text).try_for_each(|word| list.read(word, Size::LARGEST))
    };
    let hint = if has_word(text) { "; a label ends in a colon, and a comment starts with #" } else { "" };
    read.map_err(|cause| format!("{cause}{hint}"))
}

/// The number of a line such as `2) i8 g9` or `2,i8,g9`, and its moves.
fn leading_number(line: &str) -> Option<(usize, &str)> {
    let (number, rest) =
        line.trim_start_matches([' ', '\t', '"']).split_once([':', ')', ',', ';', ' ', '\t', '"'])?;
    let is_move = |word: &str| leading_cells(word).is_some() || move_list::is_pass(word);
    let starts_with_move = notation::words(rest).next().is_some_and(is_move) && !rest.contains([':', '：']);
    Some((number.parse().ok()?, rest)).filter(|_| starts_with_move)
}

fn without_comment(line: &str) -> &str {
    let line = line.split_once("//").map_or(line, |(before, _)| before);
    // In `Opening #3: h8i7` the first mark is part of a label.
    let label_marks = line
        .split_once('#')
        .filter(|(before, after)| after.trim_start().starts_with(char::is_numeric) && is_title(before));
    let is_mark = |&(at, _): &(usize, _)| !CELL_ERRORS.iter().any(|error| line[at..].starts_with(error));
    line.match_indices('#')
        .filter(is_mark)
        .nth(label_marks.iter().count())
        .map_or(line, |(at, _)| &line[..at])
}

/// The moves after a label. One that ends in a colon may be anything short of a list of moves, such as
/// `D1`. One that ends as a spreadsheet's cell does must have a word in it, so that a typo is no label.
fn without_label(line: &str) -> Option<&str> {
    let by_colon = line.split_once([':', '：']).filter(|(label, rest)| {
        let (before, after) = (count_moves(label), count_moves(rest));
        before < 2 && after > before
    });
    let by_cell = || {
        let (label, rest) = line.split_once(['\t', ',', ';', '='])?;
        (has_word(label) && count_moves(label) == 0 && count_moves(rest) > 0 && !has_word(rest))
            .then_some(rest)
    };
    by_colon.map(|(_, rest)| rest).filter(|rest| !has_word(rest) || count_moves(rest) > 1).or_else(by_cell)
}

/// A first column of one cell before a column of several. Renju's openings have names such as `D1`.
fn doubtful_name(line: &str) -> Option<&str> {
    let (name, rest) = line.trim().split_once(['\t', ',', ';'])?;
    let next = rest.split(['\t', ',', ';']).next()?;
    (count_moves(name) == 1 && leading_cells(name.trim_matches('"')) == Some(1) && count_moves(next) > 1)
        .then_some(name)
}

/// Whether a title has anything like moves in it, behind whatever marks or letters.
fn may_hold_moves(title: &str) -> bool {
    let plain = title.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    let words: Vec<&str> = plain.split_whitespace().collect();
    let cells = |word: &str| {
        word.as_bytes()
            .windows(2)
            .filter(|two| two[0].is_ascii_alphabetic() && two[1].is_ascii_digit())
            .count()
    };
    count_moves(title).max(count_moves(&plain)) > 0
        || words.iter().any(|word| cells(word) > 2)
        || words.windows(4).any(|four| four.iter().all(|word| word.len() <= 2 && word.parse::<u8>().is_ok()))
}

/// Whether a line has a word in it, does not start as moves do, and holds no list of them.
fn is_title(line: &str) -> bool {
    let start = line.trim_start_matches(|c: char| !c.is_alphanumeric()).as_bytes();
    let starts_with_move = match start {
        [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic() => true,
        _ => matches!(start, [b'0'..=b'9', b',', ..]),
    };
    has_word(line) && !starts_with_move && count_moves(line) < 2
}

pub fn has_word(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !move_list::is_pass(word));
    words.any(|letters| letters.chars().count() >= 3 || !letters.is_ascii())
}

/// The most moves that follow each other in `text`, in either notation, whatever else it holds.
pub fn count_moves(text: &str) -> usize {
    let (mut most, mut cells, mut offsets) = (0, 0, 0);
    for word in notation::words(text).flat_map(|word| word.split([':', '：', '='])) {
        cells =
            if word.ends_with('.') { cells } else { leading_cells(word).map_or(0, |count| cells + count) };
        let offset = word.replace(['−', '–'], "-").parse::<i8>();
        let is_offset = offset.is_ok_and(|offset| usize::from(offset.unsigned_abs()) <= Cell::MAX_SIZE / 2);
        offsets = if is_offset { offsets + 1 } else { 0 };
        most = most.max(cells).max(offsets / 2);
    }
    most
}

/// How many cells a word starts with, if any. A typo further on does not hide them.
fn leading_cells(word: &str) -> Option<usize> {
    let mut rest =
        word.trim_start_matches(|c: char| c.is_ascii_digit() && word.contains('.')).trim_start_matches('.');
    let mut count = 0;
    while let Some(row) = rest.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
        rest = row.trim_start_matches(|c: char| c.is_ascii_digit());
        if !(1..=2).contains(&(row.len() - rest.len())) {
            break;
        }
        (count, rest) = (count + 1, rest.trim_start_matches('-'));
    }
    (count > 0).then_some(count)
}
