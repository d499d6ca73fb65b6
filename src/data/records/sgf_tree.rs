//! SGF's syntax: from text to the properties on each game's main line.

use super::text::count_moves;

/// A main line has a few for each move. The limit bounds the memory that a wild file can take.
const MAX_PROPERTIES: usize = 100_000;
/// Only a game's first node has these.
const ROOT_NAMES: [&str; 3] = ["FF", "GM", "SZ"];

/// A property with one value; `AB[aa][bb]` gives two.
pub struct Property {
    pub name: String,
    pub value: String,
    /// Properties of one node share this number.
    pub node: usize,
    pub line: usize,
}

/// What keeps a game from being read, and on which line.
#[derive(Debug, thiserror::Error)]
pub enum Broken {
    #[error("line {0}: the file ends inside this game: a ] or ) is missing")]
    Cut(usize),
    #[error("line {0}: the next game starts inside this one: a ) is missing")]
    Unclosed(usize),
    #[error("line {0}: moves outside any game: a ( is missing, or a ) came too soon")]
    Stray(usize),
    #[error("line {0}: a move lacks its [")]
    Bare(usize),
    #[error("line {0}: a game of over {MAX_PROPERTIES} properties")]
    Long(usize),
}

pub fn is_sgf(text: &str) -> bool {
    find_game(text).is_some()
}

/// Where the next game starts: at a `(` that a `;` follows or, as some programs write it, a property.
fn find_game(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|&at| {
        matches!(
            text[at + 1..].trim_start().as_bytes(),
            [b';', ..] | [b'A'..=b'Z', b'[', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..]
        )
    })
}

/// Whether a line between games, where titles and mail headers may stand, holds moves.
fn holds_moves(line: &str) -> bool {
    [";B[", ";W["].iter().any(|start| line.contains(start)) || count_moves(line) > 1
}

/// The games of a file. Each comes with the line on which it starts.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    rest: &'a str,
    line: usize,
}

impl Games<'_> {
    pub fn new(text: &str) -> Games<'_> {
        Games { rest: text, line: 1 }
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.line += usize::from(next == '\n');
        Some(next)
    }

    /// Reads one game, and stops where the next may start.
    ///
    /// The main line takes the first branch at every fork, so it is all that precedes the first `)`.
    fn main_line(&mut self) -> Result<Vec<Property>, Broken> {
        let (start, mut properties, mut flaw) = (self.line, Vec::new(), None);
        let (mut depth, mut node, mut on_main_line) = (0_usize, 0, true);
        // The latest branch while it is in its first node, in case it proves to be the next game.
        let mut branch = None;
        let (mut name, mut previous) = (String::new(), ' ');
        loop {
            let before = *self;
            let next = self.next_char().ok_or(Broken::Cut(start))?;
            match next {
                '(' => {
                    branch = (depth > 0 && !properties.is_empty()).then_some((before, node + 1));
                    depth += 1;
                }
                ')' if depth == 1 => return flaw.map_or(Ok(properties), Err),
                ')' => (depth, on_main_line) = (depth - 1, false),
                ';' => node += 1,
                '[' => {
                    let (line, value) = (self.line, self.value(start)?);
                    let name = canonical(&name);
                    if let Some((game, _)) =
                        branch.filter(|&(_, root)| node <= root && ROOT_NAMES.contains(&&*name))
                    {
                        *self = game;
                        return Err(Broken::Unclosed(start));
                    } else if on_main_line && properties.len() == MAX_PROPERTIES {
                        flaw = Some(Broken::Long(start));
                    } else if on_main_line {
                        properties.push(Property { name, value, node, line });
                    }
                }
                letter if letter.is_ascii_alphabetic() => {
                    if on_main_line && previous == ';' && is_bare_move(before.rest) {
                        flaw = flaw.or(Some(Broken::Bare(self.line)));
                    }
                    if !previous.is_ascii_alphabetic() {
                        name.clear();
                    }
                    if name.len() < 32 {
                        name.push(letter);
                    }
                }
                _ => {}
            }
            previous = if next.is_whitespace() { previous } else { next };
        }
    }

    /// A property's value, in the game that begins on line `start`.
    fn value(&mut self, start: usize) -> Result<String, Broken> {
        let mut value = String::new();
        loop {
            match self.next_char().ok_or(Broken::Cut(start))? {
                ']' => return Ok(value),
                '\n' if starts_unquoted_game(self.rest) => return Err(Broken::Unclosed(start)),
                '\\' => value.extend(self.next_char().filter(|&escaped| escaped != '\n')),
                other => value.push(other),
            }
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<(usize, Vec<Property>), Broken>;

    fn next(&mut self) -> Option<Self::Item> {
        // A file that is cut right after a game's first bracket ends in it.
        let cut = || self.rest.trim_end().strip_suffix('(').map(str::len);
        let (skipped, rest) =
            self.rest.split_at(find_game(self.rest).or_else(cut).unwrap_or(self.rest.len()));
        let stray = skipped.lines().position(holds_moves).map(|lines| Broken::Stray(self.line + lines));
        self.rest = rest;
        self.line += skipped.matches('\n').count();
        let line = self.line;
        match stray {
            Some(stray) => Some(Err(stray)),
            None => (!rest.is_empty()).then(|| self.main_line().map(|properties| (line, properties))),
        }
    }
}

/// Whether `text` starts a game. One that a comment quotes has its brackets escaped.
fn starts_unquoted_game(text: &str) -> bool {
    let first_mark = || text.chars().take(80).find(|&mark| mark == ']' || mark == '\\');
    matches!(
        text.as_bytes(),
        [b'(', b';', b'A'..=b'Z', b'[', ..] | [b'(', b';', b'A'..=b'Z', b'A'..=b'Z', b'[', ..]
    ) && first_mark() == Some(']')
}

/// Whether a node starts as `Bhh]` does.
fn is_bare_move(node: &str) -> bool {
    node.starts_with(['B', 'W'])
        && node.chars().take(8).find(|&mark| "[];)".contains(mark)).is_some_and(|mark| mark != '[')
}

/// Old files spell `AB` as `AddBlack`, and people type `ab`.
fn canonical(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() || name.len() <= 2 { name.to_ascii_uppercase() } else { capitals }
}
