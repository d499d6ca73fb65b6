//! Smart Game Format. The first player is written as Black, as gomoku programs expect.

use super::note::Note;
use super::record::{Record, SetUp, read_size};
use super::rules_name;
use super::sgf_tree::Property;
use crate::game::{Cell, Family, Outcome, Side, Size, notation};

/// The comment by which c-gomoku-cli marks the moves of an opening.
const OPENING_MARK: &str = "opening move";
/// SGF's default for gomoku.
const DEFAULT_SIZE: Size = Size::square(15);
/// SGF's numbers for Go, which many programs write for any game, and for gomoku and renju.
const GO: u8 = 1;
const GOMOKU: u8 = 4;
/// The numbers of the other games that SGF knows.
const OTHER_GAMES: std::ops::RangeInclusive<u8> = 2..=40;
const GO_SIZES: [&str; 3] = ["9", "13", "19"];
const COLOURS: [&str; 2] = ["B", "W"];

/// A game on one line.
pub fn write(record: &Record) -> String {
    let mut text = root(record);
    // The main line is the first branch at every fork, so the others follow its end, the latest first.
    let mut variations = Vec::new();
    let node = |side: Side, cell: Cell| format!(";{}[{}]", COLOURS[side], point_text(cell));
    let pass = |ply| record.has_pass_at(ply).then(|| format!(";{}[]", COLOURS[!record.side_at(ply)]));
    for (ply, &cell) in record.moves.iter().enumerate().skip(record.placed()) {
        text.extend(pass(ply));
        let note = record.notes.get(ply).cloned().unwrap_or_default();
        if note.better.is_empty() {
            text += &node(record.side_at(ply), cell);
        } else {
            text += &format!("({}BM[1]", node(record.side_at(ply), cell));
            let sides = [record.side_at(ply), !record.side_at(ply)].into_iter().cycle();
            let line: String = note.better.iter().zip(sides).map(|(&cell, side)| node(side, cell)).collect();
            variations.push(format!(")({line})"));
        }
        text += &match (Some(ply) < record.opening, note.to_string()) {
            (true, note) if note.is_empty() => property("C", OPENING_MARK),
            (true, note) => property("C", &format!("{OPENING_MARK}; {note}")),
            (false, note) if without_mark(&note).is_some() => property("C", &format!("; {note}")),
            (false, note) => property("C", &note),
        };
    }
    text.extend(pass(record.moves.len()));
    text.extend(variations.into_iter().rev());
    text + ")\n"
}

fn root(record: &Record) -> String {
    let result = record.result.map(|result| match result {
        Outcome::Win(side) => ["B+", "W+"][side],
        Outcome::Draw => "0",
    });
    let size = record.size.map(|size| size.brief(':'));
    // Other programs know Gomocup's rules by name; the size has its own property.
    let rules = record.rules_name.as_deref().map(|name| match name.split_once(':') {
        Some((family, _)) if matches!(Family::named(family), Some(Family::Gomocup(_))) => family,
        _ => name,
    });
    let properties = [
        ("SZ", size.as_deref()),
        ("RU", rules),
        ("PB", Some(&record.players[0])),
        ("PW", Some(&record.players[1])),
        ("RE", result),
        ("GC", record.reason.as_deref()),
        ("C", record.conditions.as_deref()),
    ];
    let mut text = String::from("(;FF[4]GM[4]CA[UTF-8]");
    text.extend(properties.map(|(name, value)| property(name, value.unwrap_or_default())));
    if let Some(SetUp { owners, to_move }) = &record.set_up {
        for side in Side::BOTH.into_iter().filter(|side| owners.contains(side)) {
            let stones = record.moves.iter().zip(owners).filter(|&(_, &owner)| owner == side);
            text += &format!("A{}", COLOURS[side]);
            text.extend(stones.map(|(&cell, _)| format!("[{}]", point_text(cell))));
        }
        text += &property("PL", COLOURS[*to_move]);
    }
    text
}

/// A property, unless its value is empty.
fn property(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ");
    if value.is_empty() { value } else { format!("{name}[{value}]") }
}

fn point_text(cell: Cell) -> String {
    [cell.x(), cell.y()].into_iter().map(|value| char::from(b'a' + value as u8)).collect()
}

/// The game that starts on `line` and has these properties from its root to its end.
pub fn record(line: usize, properties: &[Property]) -> Result<Record, String> {
    let find =
        |name: &str| properties.iter().find(|found| found.name == name).map(|found| found.value.trim());
    if let Some(game) = other_game(find) {
        return Err(format!("line {line}: {game}; gomoku and renju are GM[{GOMOKU}]"));
    }
    let size = find("SZ").map_or(Ok(DEFAULT_SIZE), |size| {
        read_size(size, &[':', 'x']).map_err(|cause| format!("line {line}: {cause}"))
    })?;

    let mut stones = Stones { size, ..Stones::default() };
    for node in properties.chunk_by(|one, other| one.node == other.node) {
        // A comment is about its node's move, wherever in the node it stands.
        let (comments, others): (Vec<_>, Vec<_>) = node.iter().partition(|property| property.name == "C");
        for property in others {
            stones.read(property).map_err(|cause| format!("line {}: {cause}", property.line))?;
        }
        comments.iter().for_each(|comment| stones.comment(comment.value.trim()));
    }
    let result = find("RE").and_then(|text| match text.to_ascii_lowercase().as_str() {
        "0" | "draw" => Some(Outcome::Draw),
        text => Some(Outcome::Win(colour(text.split_once('+')?.0)?)),
    });
    let fault = find("RE").and_then(|text| match text.to_ascii_lowercase().split_once('+')?.1 {
        "t" | "time" => Some("forfeit on time"),
        "f" | "forfeit" => Some("forfeit"),
        _ => None,
    });
    let record = Record {
        size: Some(size),
        rules_name: find("RU").map(String::from),
        players: ["PB", "PW"].map(|name| find(name).unwrap_or_default().into()),
        result,
        reason: [fault, find("GC").or(find("TE"))]
            .into_iter()
            .flatten()
            .map(String::from)
            .reduce(|fault, rest| fault + ": " + &rest),
        line,
        ..stones.into_record(find("PL").and_then(colour))
    };
    // With nothing set up, whoever starts is the first player, unless the colours differ.
    let is_set_up = record.placed() > 0 || find("PL").and_then(colour) == Some(Side::Second);
    if is_set_up || (record.is_renju() && record.side_at(0) == Side::Second) {
        Ok(record)
    } else {
        Ok(record.without_set_up())
    }
}

/// What shows, among the properties that `find` gives, that this is not k in a row.
fn other_game<'a>(find: impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    let game = find("GM").and_then(|number| number.parse().ok()).unwrap_or(GO);
    if game == GOMOKU || find("RU").is_some_and(rules_name::is_ours) {
        return None;
    }
    if OTHER_GAMES.contains(&game) {
        return Some(format!("GM[{game}] is another game"));
    }
    let amount = |text: &str| text.replace(',', ".").parse::<f64>().map_or(0.0, f64::abs);
    // Gomoku programs write a win as `B+1`.
    let margin = find("RE").and_then(|result| result.split_once('+')).map_or(0.0, |(_, by)| amount(by));
    let signs = [
        (find("KM").is_some_and(|komi| amount(komi) > 0.0), "komi"),
        (find("HA").is_some_and(|stones| amount(stones) > 1.0), "a handicap"),
        (margin > 0.0 && margin != 1.0, "a win by points"),
        (find("TB").or(find("TW")).is_some(), "territory"),
    ];
    let size = find("SZ").map_or(Some("19"), |size| GO_SIZES.into_iter().find(|&known| known == size))?;
    let (_, sign) = signs.into_iter().find(|&(is_there, _)| is_there)?;
    Some(format!("a game on {size}x{size} with {sign} is Go"))
}

/// Black as the first side, and White as the second. Old files count them from 1.
fn colour(text: &str) -> Option<Side> {
    match text {
        "B" | "b" | "1" => Some(Side::First),
        "W" | "w" | "2" => Some(Side::Second),
        _ => None,
    }
}

/// The rest of a comment that starts with the mark of an opening move.
fn without_mark(comment: &str) -> Option<&str> {
    let (mark, rest) = comment.split_once(';').unwrap_or((comment, ""));
    mark.trim().eq_ignore_ascii_case(OPENING_MARK).then_some(rest)
}

/// The stones of one game as its file gives them.
#[derive(Default)]
struct Stones {
    size: Size,
    /// Set-up stones: Black's, then White's.
    placed: [Vec<Cell>; 2],
    played: Vec<(Side, Cell, Note)>,
    /// Who made the latest move or pass.
    latest: Option<Side>,
    /// How many played moves there are up to the last one marked as part of the opening.
    marked: Option<usize>,
    /// The comment before the first move.
    conditions: Option<String>,
}

impl Stones {
    fn read(&mut self, Property { name, value, .. }: &Property) -> Result<(), String> {
        let value = value.trim();
        if let Some(side) = colour(name) {
            let is_pass = value.is_empty() || (value.eq_ignore_ascii_case("tt") && self.size.longer() <= 19);
            if is_pass {
                self.latest = Some(side);
                return Ok(());
            }
            let cell = self.point(value)?;
            let is_again = self.played.last().is_some_and(|&(last, ..)| last == side);
            if self.latest.replace(side) == Some(side) && is_again {
                return Err(format!("{name}[{value}] is that colour's second move in a row"));
            }
            self.played.push((side, cell, Note::default()));
        } else if ["AB", "AW", "AE"].contains(&name.as_str()) && !value.is_empty() {
            if !self.played.is_empty() {
                return Err(format!("{name} edits the board, so the game is not a list of moves"));
            }
            self.place(colour(&name[1..]), value)?;
        }
        Ok(())
    }

    fn comment(&mut self, text: &str) {
        let rest = without_mark(text).inspect(|_| self.marked = Some(self.played.len())).unwrap_or(text);
        match self.played.last_mut() {
            _ if rest.is_empty() => {}
            Some((.., note)) if *note == Note::default() => *note = Note::parse(rest),
            Some((.., note)) => note.comment.extend([" ", rest]),
            None => self.conditions = self.conditions.take().or(Some(rest.into())),
        }
    }

    /// Sets up or clears a point, or a rectangle such as `aa:bc`.
    fn place(&mut self, owner: Option<Side>, value: &str) -> Result<(), String> {
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let (from, to) = (self.point(from)?, self.point(to)?);
        let span = |one: usize, other: usize| one.min(other)..=one.max(other);
        let (columns, rows) = (span(from.x(), to.x()), span(from.y(), to.y()));
        for stones in &mut self.placed {
            stones.retain(|cell| !(columns.contains(&cell.x()) && rows.contains(&cell.y())));
        }
        if let Some(side) = owner {
            self.placed[side].extend(rows.flat_map(|y| columns.clone().map(move |x| Cell::new(x, y))));
        }
        Ok(())
    }

    fn point(&self, text: &str) -> Result<Cell, String> {
        match *text.to_ascii_lowercase().as_bytes() {
            [x @ b'a'..=b'z', y @ b'a'..=b'z'] => {
                notation::on_board((x - b'a').into(), (y - b'a').into(), self.size, || format!("[{text}]"))
                    .map_err(|cause| cause.to_string())
            }
            _ => Err(format!(
                "cannot read [{:.8}] as a point: expected two letters",
                text.escape_debug().to_string()
            )),
        }
    }

    /// Set-up stones are listed in turn as far as their numbers allow. Where the file does not say who
    /// is to move, it is White if Black has more stones.
    fn into_record(self, to_play: Option<Side>) -> Record {
        let [black, white] = self.placed.each_ref().map(Vec::len);
        let by_count = if black > white { Side::Second } else { Side::First };
        let to_move = self.played.first().map(|&(side, ..)| side).or(to_play).unwrap_or(by_count);
        let turns = (0..black.max(white)).rev().flat_map(|age| [(age, to_move), (age, !to_move)]);
        let placed = turns.filter_map(|(age, side)| Some((side, *self.placed[side].iter().rev().nth(age)?)));
        let (owners, moves): (Vec<Side>, Vec<Cell>) = placed.unzip();
        let mut record = Record {
            opening: self.marked.map(|marked| moves.len() + marked),
            moves,
            set_up: Some(SetUp { owners, to_move }),
            conditions: self.conditions,
            ..Record::default()
        };
        let ends_in_a_pass = self.played.last().is_some_and(|&(side, ..)| self.latest == Some(!side));
        for (side, cell, note) in self.played {
            if side != record.side_at(record.moves.len()) {
                record.pass();
            }
            if note != Note::default() {
                *record.note_mut(record.moves.len()) = note;
            }
            record.moves.push(cell);
        }
        if ends_in_a_pass {
            record.pass();
        }
        record
    }
}
