//! PlayOK's records: tags such as `[Black "ann"]`, and then numbered moves, as in chess's PGN.
//!
//! The tags and the result go by seat, and `Black` is whoever placed the first stone. The seats take turns at
//! stones, at choosing a colour (`white` or `black`), and at doing nothing (`--`). The stones take turns by colour.

use super::move_list::{MoveList, result_named};
use super::record::{Record, read_size};
use crate::game::{Family, RowKind, Side, Size, notation};

/// PlayOK's number for gomoku, which it plays to exactly five.
const GOMOKU: &str = "61";

/// A line that is not blank, and its number.
type Line<'a> = (&'a str, usize);

pub fn is_playok(text: &str) -> bool {
    text.lines().any(|line| tag(line).is_some())
}

/// The games of a file. Whatever stands above the first tag is a title.
pub fn parse(text: &str) -> impl Iterator<Item = Result<Record, String>> {
    let is_tag = |(text, _): &Line| tag(text).is_some();
    let lines = text.lines().zip(1..).filter(|(text, _)| notation::words(text).next().is_some());
    let mut lines = lines.skip_while(move |line| !is_tag(line) && !holds_moves(line.0)).peekable();
    std::iter::from_fn(move || {
        let mut game = Game::starting_on(lines.peek()?.1);
        let mut fault = None;
        while let Some((text, line)) = lines.next_if(|line| !(is_tag(line) && game.ends_before(line.0))) {
            fault = fault.or_else(|| game.read(text).err().map(|cause| format!("line {line}: {cause}")));
            game.has_moves |= tag(text).is_none();
        }
        Some(fault.map_or_else(|| Ok(game.into_record()), Err))
    })
}

fn holds_moves(line: &str) -> bool {
    super::text::count_moves(line) > 1
}

/// The name and the value of a line `[Name "value"]`.
fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
    let (name, value) = (name.trim(), value.trim_end().strip_suffix('"')?);
    (name.len() > 2 && name.chars().all(|letter| letter.is_ascii_alphabetic())).then_some((name, value))
}

/// One game, as far as it has been read.
struct Game {
    list: MoveList,
    size: Size,
    /// The turns at which no stone was placed.
    idle: usize,
    /// Whether the second seat has the black stones.
    is_swapped: bool,
    has_event: bool,
    has_moves: bool,
}

impl Game {
    fn starting_on(line: usize) -> Game {
        let list = MoveList { record: Record { line, ..Record::default() }, ..MoveList::default() };
        Game { list, size: Size::square(15), idle: 0, is_swapped: false, has_event: false, has_moves: false }
    }

    /// Whether the tag on this line is the next game's. A game may have no moves, and `Event` comes first.
    fn ends_before(&self, line: &str) -> bool {
        self.has_moves || (self.has_event && tag(line).is_some_and(|(name, _)| name == "Event"))
    }

    fn read(&mut self, line: &str) -> Result<(), String> {
        match tag(line) {
            Some((name, value)) => self.read_tag(&name.to_ascii_lowercase(), value.trim()),
            None => notation::words(line).try_for_each(|word| self.read_word(&word.to_ascii_lowercase())),
        }
    }

    fn read_tag(&mut self, name: &str, value: &str) -> Result<(), String> {
        let record = &mut self.list.record;
        match name {
            "event" => self.has_event = true,
            "black" => record.players[0] = value.into(),
            "white" => record.players[1] = value.into(),
            "result" => record.result = result_named(value),
            "gametype" => {
                let mut fields = value.split(',').map(str::trim);
                if fields.next() != Some(GOMOKU) {
                    return Err(format!("GameType \"{value:.20}\" is not gomoku, which is {GOMOKU}"));
                }
                self.size = fields.next().map_or(Ok(self.size), |side| read_size(side, &['x']))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str) -> Result<(), String> {
        let stones = self.list.record.moves.len();
        match word.rsplit('.').next().unwrap_or(word) {
            "*" => {}
            "--" => self.idle += 1,
            "white" | "black" => (self.idle, self.list.record.opening) = (self.idle + 1, Some(stones)),
            _ => self.list.read(word, self.size).map_err(|cause| cause.to_string())?,
        }
        if self.list.record.moves.len() > stones {
            self.is_swapped = Side::after(self.idle) == Side::Second;
        }
        Ok(())
    }

    fn into_record(self) -> Record {
        let mut record = self.list.record;
        if self.is_swapped {
            record.swap_players();
        }
        let rules_name = Some(Family::Gomocup(RowKind::Exact).name().into());
        Record { size: Some(self.size), rules_name, ..record }
    }
}
