//! RenjuNet's database in XML, which is often called RIF. Its tables of rules and players precede its games.

use std::collections::HashMap;
use std::error::Error;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::move_list::MoveList;
use super::record::Record;
use crate::game::{Outcome, Rules, Side};

/// The ids of the rules that are gomoku's, for a file that has no table of them. All others are renju's.
const GOMOKU_IDS: [&str; 4] = ["7", "11", "15", "28"];
/// Renju's `category` in that table.
const RENJU: &str = "1";
/// A title of more lines than this above the XML is not expected.
const TITLE_LINES: usize = 10;

pub fn is_renjunet(text: &str) -> bool {
    let starts_xml = |line: &str| ["<?xml", "<database", "<game"].iter().any(|start| line.starts_with(start));
    text.lines().map(str::trim).filter(|line| !line.is_empty()).take(TITLE_LINES).any(starts_xml)
}

/// The games of a file. `warn` hears of those that are passed over.
pub fn parse(text: &str, warn: impl Fn(String)) -> impl Iterator<Item = Result<Record, String>> {
    let (mut database, mut empty) = (Some(Database::new(text)), 0);
    std::iter::from_fn(move || {
        let mut open = database.take()?;
        loop {
            let unread = open.unread();
            let end = match open.next_game() {
                Ok(Some(Ok(game))) if game.moves.is_empty() => {
                    empty += 1;
                    continue;
                }
                Ok(Some(game)) => {
                    database = Some(open);
                    return Some(game);
                }
                Ok(None) => None,
                Err(_) if unread.len() < text.len() && !unread.contains("</game>") => {
                    warn(format!("cut short on line {}; read the whole games before it", open.line()));
                    None
                }
                Err(broken) => Some(Err(format!("line {}: {broken}", open.line()))),
            };
            if empty > 0 {
                warn(format!("games with no moves are passed over: {empty}"));
            }
            return end;
        }
    })
}

/// What keeps the rest of a file from being read.
#[derive(Debug, thiserror::Error)]
enum Broken {
    #[error("the file ends inside an element")]
    Cut,
    #[error("a game starts inside another: a </game> is missing, so nothing further is read")]
    Unclosed,
    #[error("broken XML, so nothing further is read: {0:.200}")]
    Xml(String),
}

impl From<quick_xml::Error> for Broken {
    fn from(error: quick_xml::Error) -> Broken {
        Broken::Xml(error.source().unwrap_or(&error).to_string().replace('\n', " "))
    }
}

struct Database<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// How many elements are open.
    depth: usize,
    /// A place in the text, and its line.
    counted: (usize, usize),
    rules: HashMap<String, Rules>,
    players: HashMap<String, String>,
}

impl<'a> Database<'a> {
    fn new(text: &'a str) -> Database<'a> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Database { text, reader, depth: 0, counted: (0, 1), rules: HashMap::new(), players: HashMap::new() }
    }

    /// Reads up to the end of the next game, which may be a bad one.
    fn next_game(&mut self) -> Result<Option<Result<Record, String>>, Broken> {
        let mut game = None;
        loop {
            match self.reader.read_event()? {
                Event::Start(element) if element.name().0 == "move" => {
                    let moves = self.reader.read_text(element.name())?;
                    game = game.map(|game: Result<Record, String>| with_moves(game?, &moves.xml10_content()));
                }
                Event::Start(element) => {
                    self.depth += 1;
                    match element.name().0 {
                        "rule" => self.learn_rule(&element),
                        "player" => self.learn_player(&element),
                        "game" if game.is_some() => return Err(Broken::Unclosed),
                        "game" => game = Some(self.game(&element)),
                        _ => {}
                    }
                }
                Event::End(element) => {
                    self.depth -= 1;
                    if element.name().0 == "game" {
                        return Ok(game);
                    }
                }
                Event::Eof if self.depth > 0 => return Err(Broken::Cut),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn unread(&self) -> &'a str {
        &self.text[self.text.floor_char_boundary(self.text.len() - self.reader.get_ref().len())..]
    }

    /// The line that the reader has come to.
    fn line(&mut self) -> usize {
        let ((from, line), to) = (self.counted, self.text.len() - self.unread().len());
        self.counted =
            (to, line + self.text.as_bytes()[from..to].iter().filter(|&&byte| byte == b'\n').count());
        self.counted.1
    }

    fn learn_rule(&mut self, rule: &BytesStart) {
        if let (Some(id), Some(category)) = (attribute(rule, "id"), attribute(rule, "category")) {
            self.rules.insert(id, if category == RENJU { Rules::RENJU } else { Rules::STANDARD });
        }
    }

    fn learn_player(&mut self, player: &BytesStart) {
        let names: Vec<String> =
            ["name", "surname"].iter().filter_map(|key| attribute(player, key)).collect();
        self.players.extend(attribute(player, "id").map(|id| (id, names.join(" "))));
    }

    /// A game as its attributes give it.
    fn game(&mut self, game: &BytesStart) -> Result<Record, String> {
        let line = self.line();
        if let Some(cause) = game.attributes().find_map(Result::err) {
            return Err(format!("line {line}: in <game>, {cause}"));
        }
        let rule = attribute(game, "rule").unwrap_or_default();
        let by_id = if GOMOKU_IDS.contains(&&*rule) { Rules::STANDARD } else { Rules::RENJU };
        let result = match attribute(game, "bresult").and_then(|points| points.replace(',', ".").parse().ok())
        {
            Some(1.0) => Some(Outcome::Win(Side::First)),
            Some(0.5) => Some(Outcome::Draw),
            Some(0.0) => Some(Outcome::Win(Side::Second)),
            _ => None::<Outcome>,
        };
        let name = |colour| attribute(game, colour).and_then(|id| self.players.get(&id).cloned());
        let players = ["black", "white"].map(|colour| name(colour).unwrap_or_default());
        Ok(Record { players, result, line, ..Record::empty(self.rules.get(&rule).copied().unwrap_or(by_id)) })
    }
}

fn with_moves(game: Record, text: &str) -> Result<Record, String> {
    let list = MoveList::parse(text, Rules::RENJU.size()).map_err(|cause| game.fault(cause.to_string()))?;
    Ok(Record { moves: list.record.moves, passes: list.record.passes, ..game })
}

/// The value of an attribute, unless it is blank.
fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.try_get_attribute(name).ok()??;
    let value = found.normalized_value(XmlVersion::Implicit1_0).unwrap_or(found.value.clone());
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
