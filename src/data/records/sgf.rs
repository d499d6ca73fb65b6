//! Smart Game Format. The first player is written as Black, as gomoku programs expect.

use super::sgf_tree::{Games, Property};
use super::{Record, square_size};
use crate::game::{Cell, Outcome, Side, notation};

/// The comment by which c-gomoku-cli marks the moves of an opening.
const OPENING_MARK: &str = "opening move";
/// SGF's default for gomoku.
const DEFAULT_SIZE: usize = 15;

pub fn write(record: &Record) -> String {
    let result = record.result.map(|result| match result {
        Outcome::Win(Side::First) => "B+",
        Outcome::Win(Side::Second) => "W+",
        Outcome::Draw => "0",
    });
    let size = record.size.map(|size| size.to_string());
    // Other programs know `freestyle` and `standard` by name; the size has its own property.
    let rules = record.rules_name.as_deref().map(|name| match name.split_once(':') {
        Some((family @ ("freestyle" | "standard"), _)) => family,
        _ => name,
    });
    let [black, white] =
        record.players.each_ref().map(|name| Some(name.as_str()).filter(|name| !name.is_empty()));
    let reason = record.reason.as_deref();
    let root = [
        ("SZ", size.as_deref()),
        ("RU", rules),
        ("PB", black),
        ("PW", white),
        ("RE", result),
        ("GC", reason),
    ];

    let mut text = String::from("(;FF[4]GM[4]CA[UTF-8]");
    text.extend(root.iter().filter_map(|&(name, value)| Some(format!("{name}[{}]", escape(value?)))));
    for (ply, cell) in record.moves.iter().enumerate() {
        let [x, y] = [cell.x(), cell.y()].map(|value| char::from(b'a' + value as u8));
        text += &format!(";{}[{x}{y}]", ["B", "W"][Side::after(ply)]);
        if Some(ply) < record.opening {
            text += &format!("C[{OPENING_MARK}]");
        }
    }
    text + ")\n"
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ")
}

pub fn parse(text: &str) -> impl Iterator<Item = Result<Record, String>> {
    Games::new(text).map(|game| game.and_then(|(line, properties)| record(line, &properties)))
}

fn record(line: usize, properties: &[Property]) -> Result<Record, String> {
    let find =
        |name: &str| properties.iter().find(|found| found.name == name).map(|found| found.value.trim());
    let at_start = |cause| format!("line {line}: {cause}");
    let size = find("SZ").map_or(Ok(DEFAULT_SIZE), |size| {
        let (width, height) = size.split_once(':').unwrap_or((size, size));
        square_size(width, height).map_err(at_start)
    })?;

    let mut stones = Stones { size, ..Stones::default() };
    for property in properties {
        stones.read(property).map_err(|cause| format!("line {}: {cause}", property.line))?;
    }
    let (moves, black) = stones.in_turn(find("PL").and_then(colour)).map_err(at_start)?;

    let side = |colour| if colour == Colour::Black { black } else { !black };
    let result = find("RE").and_then(|text| match text.to_ascii_lowercase().as_str() {
        "0" | "draw" => Some(Outcome::Draw),
        text => Some(Outcome::Win(side(colour(text.split_once('+')?.0)?))),
    });
    let names = ["PB", "PW"].map(|name| find(name).unwrap_or_default());
    let players = [names[black], names[!black]].map(String::from);
    let opening = stones.marked.map(|marked| moves.len() - stones.played.len() + marked);
    let reason = find("GC").or(find("TE")).map(String::from);
    Ok(Record {
        size: Some(size),
        rules_name: find("RU").map(String::from),
        moves,
        opening,
        players,
        result,
        reason,
        line,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colour {
    Black,
    White,
}

fn colour(text: &str) -> Option<Colour> {
    match text {
        "B" | "b" => Some(Colour::Black),
        "W" | "w" => Some(Colour::White),
        _ => None,
    }
}

/// The stones of one game as its file gives them.
#[derive(Default)]
struct Stones {
    size: usize,
    /// Set-up stones: Black's, then White's.
    placed: [Vec<Cell>; 2],
    played: Vec<(Colour, Cell)>,
    /// How many played moves there are up to the last one marked as part of the opening.
    marked: Option<usize>,
}

impl Stones {
    fn read(&mut self, Property { name, value, .. }: &Property) -> Result<(), String> {
        let value = value.trim();
        if let Some(colour) = colour(name) {
            let is_pass = value.is_empty() || (value.eq_ignore_ascii_case("tt") && self.size <= 19);
            if is_pass {
                return Ok(());
            }
            if self.played.last().is_some_and(|&(last, _)| last == colour) {
                return Err(format!("{name}[{value:.8}] is that colour's second move in a row"));
            }
            self.played.push((colour, self.point(value)?));
        } else if let Some(colour) =
            name.strip_prefix('A').and_then(colour).filter(|_| self.played.is_empty())
        {
            self.place(colour, value)?;
        } else if ["AB", "AW", "AE"].contains(&name.as_str()) {
            return Err(format!("{name} edits the board, so the game is not a list of moves"));
        } else if name == "C" && value.eq_ignore_ascii_case(OPENING_MARK) {
            self.marked = Some(self.played.len());
        }
        Ok(())
    }

    /// Sets up a point, or a rectangle such as `aa:bc`.
    fn place(&mut self, colour: Colour, value: &str) -> Result<(), String> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (from, to) = (self.point(from)?, self.point(to)?);
        let placed = &mut self.placed[colour as usize];
        placed.extend((from.y()..=to.y()).flat_map(|y| (from.x()..=to.x()).map(move |x| Cell::new(x, y))));
        if placed.len() > self.size * self.size {
            Err("more set-up stones than cells".into())
        } else {
            Ok(())
        }
    }

    fn point(&self, text: &str) -> Result<Cell, String> {
        match *text.to_ascii_lowercase().as_bytes() {
            [x @ b'a'..=b'z', y @ b'a'..=b'z'] => {
                notation::on_board((x - b'a').into(), (y - b'a').into(), self.size, || format!("[{text}]"))
                    .map_err(|cause| cause.to_string())
            }
            _ => Err(format!("cannot read [{text:.8}] as a point: expected two letters")),
        }
    }

    /// All stones as alternating moves, and which side Black is.
    fn in_turn(&self, to_play: Option<Colour>) -> Result<(Vec<Cell>, Side), String> {
        let [black, white] = &self.placed;
        let next = self.played.first().map(|&(colour, _)| colour).or(to_play);
        let (first, second, black_side) = match (black.len() as i64 - white.len() as i64, next) {
            (0, None | Some(Colour::Black)) | (1, None | Some(Colour::White)) => (black, white, Side::First),
            (0, Some(Colour::White)) | (-1, None | Some(Colour::Black)) => (white, black, Side::Second),
            _ => {
                let (black, white) = (black.len(), white.len());
                return Err(format!(
                    "{black} black and {white} white set-up stones, with that side to move, cannot come from moves in turn"
                ));
            }
        };
        let placed = (0..first.len()).flat_map(|i| [first.get(i), second.get(i)]).flatten().copied();
        Ok((placed.chain(self.played.iter().map(|&(_, cell)| cell)).collect(), black_side))
    }
}
