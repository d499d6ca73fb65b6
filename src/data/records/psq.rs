//! Piskvork's formats. psq has a header, one move a line counted from 1, and then the players' names.
//! The older rec has the names first, counts from 0, and stores no size.

use std::time::Duration;

use super::league::{self, League};
use super::note::parse_millis;
use super::record::{Record, read_size};
use super::text::has_word;
use crate::game::{Cell, Outcome, Side, Size, notation};

const MAGIC: &str = "Piskvorky";
/// A game has far fewer lines, and what is kept of a longer one is enough to refuse it.
const MAX_LINES: usize = 4 * Cell::SLOTS;

/// A line that is not blank, and its number.
type Line<'a> = (&'a str, usize);

pub fn write(record: &Record) -> String {
    let size = record.size.unwrap_or(Size::square(20));
    let line = |(ply, cell): (usize, &Cell)| {
        // Readers know the opening by its taking no time.
        let time = record.notes.get(ply).and_then(|note| note.time).filter(|_| ply >= record.given());
        format!("{},{},{}\n", cell.x() + 1, cell.y() + 1, time.map_or(0, |time| time.as_millis().max(1)))
    };
    let moves: String = record.moves.iter().enumerate().map(line).collect();
    let [first, second] = record.players.each_ref().map(|name| name_line(name));
    format!("{MAGIC} {size}, 11:11, 0\n{moves}{first}\n{second}\n-1\n{}", league::line(record))
}

/// A name as one line that no reader takes for a move, a header, SGF or the end of the file.
fn name_line(name: &str) -> String {
    let name = name.replace(char::is_control, " ").replace(';', ",").replace('[', "(").replace(']', ")");
    match name.trim() {
        "" => "unknown".into(),
        name if is_like_a_move(name) => format!("player_{}", name.replace([',', ' '], "_")),
        name if name.starts_with(|c: char| c.is_numeric() || "+-".contains(c)) || header(name).is_some() => {
            format!("_{name}")
        }
        name => name.into(),
    }
}

pub fn is_psq(text: &str) -> bool {
    text.lines().any(|line| header(line).is_some())
}

/// Two names and then three numbers are nothing else: offsets come in pairs.
pub fn is_rec(text: &str) -> bool {
    let start: Vec<&str> = lines(text).take(3).map(|(text, _)| text).collect();
    let is_name = |text: &str| !is_like_a_move(text) && notation::parse_pos(text, Size::LARGEST).is_err();
    matches!(start[..], [one, other, first] if is_name(one) && is_name(other)
        && fields(first).count() == 3 && stone(first).is_some_and(|(x, y, _)| x.min(y) >= 0))
}

/// Reads one game, or several that were joined into one file.
pub fn parse(text: &str) -> impl Iterator<Item = Result<Record, String>> {
    let mut lines = lines(text).peekable();
    std::iter::from_fn(move || {
        let (text, line) = lines.find(|(text, _)| header(text).is_some() || stone(text).is_some())?;
        let mut rest = std::iter::from_fn(|| lines.next_if(|(text, _)| header(text).is_none())).fuse();
        let body: Vec<Line> = rest.by_ref().take(MAX_LINES).collect();
        Some(match (header(text), rest.count()) {
            (Some(header), 0) => game(header, line, &body),
            (Some(_), _) => Err(format!("line {line}: a game of over {MAX_LINES} lines")),
            (None, _) => Err(format!("line {line}: moves with no line such as \"{MAGIC} 15x15\" above them")),
        })
    })
}

/// Reads the one game of a rec file, if it has any moves.
pub fn parse_rec(text: &str) -> Option<Result<Record, String>> {
    let all: Vec<Line> = lines(text).take(MAX_LINES).collect();
    let (names, body) = all.split_at(all.iter().position(|(text, _)| is_like_a_move(text))?);
    let players = match names {
        [.., (first, _), (second, _)] => [first.to_string(), second.to_string()],
        _ => Default::default(),
    };
    Some(moves(body, 0, Size::LARGEST).map(|(record, _)| Record { players, line: all[0].1, ..record }))
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().map(str::trim).zip(1..).filter(|(text, _)| fields(text).next().is_some())
}

/// What follows the magic word on a header line.
fn header(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start().split_at_checked(MAGIC.len())?;
    (word.eq_ignore_ascii_case(MAGIC) && rest.trim_start().starts_with(char::is_numeric)).then_some(rest)
}

fn game(header: &str, line: usize, body: &[Line]) -> Result<Record, String> {
    let fields: Vec<&str> = header.split([',', ';']).map(str::trim).take(3).collect();
    let size = read_size(fields[0], &['x', 'X']).map_err(|cause| format!("line {line}: {cause}"))?;
    let (record, tail) = moves(body, 1, size)?;
    let mut players = match tail {
        [(first, _), (second, _), _, ..] => [first.to_string(), second.to_string()],
        _ => Default::default(),
    };
    if fields.get(2) == Some(&"1") {
        players.reverse();
    }
    let leagues = || tail.iter().rev().filter_map(|(text, _)| League::parse(self::fields(text)));
    let rules_name = leagues().find_map(|league| league.rules_name(size));
    let mut record = Record { size: Some(size), rules_name, players, line, ..record };
    let board = record.rules().ok().flatten().and_then(|rules| record.board(rules, usize::MAX).ok());
    if board.as_ref().is_some_and(|board| board.outcome().is_some()) {
        // An illegal move after the end changes nothing.
        (record.result, record.reason) = (None, None);
    }
    if let (Some(board), [_, _, _, (last, _), ..]) = (board, tail)
        && let Some(league) = League::parse(self::fields(last))
    {
        league.judge(&mut record, &board);
    }
    Ok(record)
}

/// The moves that `body` starts with, counted from `origin`, and the lines after them.
fn moves<'a>(body: &'a [Line<'a>], origin: i64, size: Size) -> Result<(Record, &'a [Line<'a>]), String> {
    let stones: Vec<_> = body.iter().map_while(|&(text, line)| Some((stone(text)?, line))).collect();
    let (mut record, tail) = (Record::default(), &body[stones.len()..]);
    for (ply, &((x, y, time), line)) in stones.iter().enumerate() {
        let cell =
            notation::on_board(i64::from(x) - origin, i64::from(y) - origin, size, || format!("{x},{y}"));
        // Gomocup's referee stores the illegal move that lost the game. Only a tail shows that it is no typo.
        let is_last = ply + 1 == stones.len();
        let fault = match cell {
            Ok(cell) if is_last && record.moves.contains(&cell) => format!("{cell} is taken"),
            Err(cause) if is_last && !tail.is_empty() => cause.to_string(),
            Err(cause) => return Err(format!("line {line}: {cause}")),
            Ok(cell) => {
                if !time.is_zero() {
                    record.note_mut(ply).time = Some(time);
                }
                record.moves.push(cell);
                continue;
            }
        };
        record.result = Some(Outcome::Win(!Side::after(ply)));
        record.reason = Some(format!("forfeit: {fault}"));
    }
    if let Some(&(text, line)) = tail.iter().find(|(text, _)| is_like_a_move(text)) {
        // A sound move down here was cut off from the others by the first line of the tail.
        let (text, line) = if stone(text).is_some() { tail[0] } else { (text, line) };
        return Err(format!(
            "line {line}: cannot read \"{:.20}\" as a move: expected x,y,ms",
            text.escape_debug().to_string()
        ));
    }
    if let [.., (before, _), (last, line)] = body
        && tail.is_empty()
        && fields(last).count() < fields(before).count()
    {
        return Err(format!("line {line}: the file seems to end inside the move {last}"));
    }
    Ok((record, tail))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', ' ', '\t', '"']).filter(|field| !field.is_empty())
}

/// A line `x,y` or `x,y,ms`. A clock that was set back leaves a negative time, which counts as none.
fn stone(line: &str) -> Option<(i32, i32, Duration)> {
    let (x, y, time) = match fields(line).take(4).collect::<Vec<_>>()[..] {
        [x, y] => (x, y, Duration::ZERO),
        [x, y, time] => (x, y, time.parse::<f64>().ok().map(|_| parse_millis(time).unwrap_or_default())?),
        _ => return None,
    };
    Some((x.parse().ok()?, y.parse().ok()?, time))
}

/// Whether a line is a move, or one with a typo, and so no name, code or league.
fn is_like_a_move(line: &str) -> bool {
    let numbers = fields(line).filter(|field| field.parse::<i32>().is_ok()).take(2).count();
    let starts_with_two = fields(line).take(2).filter(|field| field.parse::<i32>().is_ok()).count() == 2;
    let is_list = line.contains([',', ';']) || line.matches('.').count() == 2;
    let mut after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
    let starts_as_pair = line.starts_with(|c: char| c.is_ascii_digit())
        && after_digits.next().is_some_and(|mark| !mark.is_alphanumeric())
        && after_digits.next().is_some_and(|next| next.is_ascii_digit());
    starts_with_two
        || starts_as_pair
        || (!has_word(line) && (numbers == 2 || (is_list && line.contains(char::is_numeric))))
}
