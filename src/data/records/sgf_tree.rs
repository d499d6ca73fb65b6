//! SGF's syntax: from text to the properties along a game's main line, or along each of its lines.

use super::text::count_moves;

/// A line of play has a few for each move. The limit bounds the memory that a wild file can take.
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
    /// How many brackets are open around it.
    depth: usize,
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

/// A place in the text.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl Cursor<'_> {
    fn next_char(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.line += usize::from(next == '\n');
        Some(next)
    }

    /// Moves to the start of the next game, or to the end.
    fn skip_to_game(&mut self) -> Result<(), Broken> {
        // A file that is cut right after a game's first bracket ends in it.
        let cut = || self.rest.trim_end().strip_suffix('(').map(str::len);
        let (skipped, rest) =
            self.rest.split_at(find_game(self.rest).or_else(cut).unwrap_or(self.rest.len()));
        let stray = skipped.lines().position(holds_moves).map(|lines| Broken::Stray(self.line + lines));
        *self = Cursor { rest, line: self.line + skipped.matches('\n').count() };
        stray.map_or(Ok(()), Err)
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

/// The lines of play in a file. A game's main line takes the first branch at every fork.
pub struct Games<'a> {
    cursor: Cursor<'a>,
    /// Whether the other branches count too.
    with_variations: bool,
    /// The properties from the game's root to the cursor.
    path: Vec<Property>,
    /// How many brackets are open.
    depth: usize,
    node: usize,
    /// The line on which the game starts.
    start: usize,
}

impl Games<'_> {
    pub fn new(text: &str, with_variations: bool) -> Games<'_> {
        let cursor = Cursor { rest: text, line: 1 };
        Games { cursor, with_variations, path: Vec::new(), depth: 0, node: 0, start: 1 }
    }

    /// The next line of play, and the line of text on which it leaves the one before.
    pub fn next_line(&mut self) -> Option<Result<(usize, &[Property]), Broken>> {
        loop {
            if self.depth == 0 {
                if let Err(stray) = self.cursor.skip_to_game() {
                    return Some(Err(stray));
                }
                self.start = (!self.cursor.rest.is_empty()).then_some(self.cursor.line)?;
            }
            match self.read_line() {
                Ok(Some(line)) => return Some(Ok((line, &self.path))),
                Ok(None) => {}
                Err(broken) => {
                    if matches!(broken, Broken::Cut(_) | Broken::Unclosed(_)) {
                        self.depth = 0;
                    }
                    return Some(Err(broken));
                }
            }
        }
    }

    /// Reads the game's next line of play into `path`, if it has another. That ends at the first `)`
    /// after a `(`. Without variations the rest of the game is passed over.
    fn read_line(&mut self) -> Result<Option<usize>, Broken> {
        let (mut first_line, mut is_on_line, mut flaw) = (None, false, None);
        // The latest branch while it is in its first node, in case it proves to be the next game.
        let mut branch = None;
        let (mut name, mut previous) = (String::new(), ' ');
        loop {
            let before = self.cursor;
            let next = self.cursor.next_char().ok_or(Broken::Cut(self.start))?;
            match next {
                '(' => {
                    if first_line.is_none() {
                        self.path.truncate(self.path.partition_point(|kept| kept.depth <= self.depth));
                        (first_line, is_on_line) = (Some(before.line), true);
                    }
                    branch = (self.depth > 0 && !self.path.is_empty()).then_some((before, self.node + 1));
                    self.depth += 1;
                }
                ')' => {
                    (self.depth, is_on_line) = (self.depth - 1, false);
                    if self.depth == 0 || (self.with_variations && first_line.is_some()) {
                        return flaw.map_or(Ok(first_line), Err);
                    }
                }
                ';' => self.node += 1,
                '[' => {
                    let (line, value) = (self.cursor.line, self.cursor.value(self.start)?);
                    let name = canonical(&name);
                    if let Some((game, _)) =
                        branch.filter(|&(_, root)| self.node <= root && ROOT_NAMES.contains(&&*name))
                    {
                        self.cursor = game;
                        return Err(Broken::Unclosed(self.start));
                    } else if is_on_line && self.path.len() == MAX_PROPERTIES {
                        flaw = Some(Broken::Long(self.start));
                    } else if is_on_line {
                        self.path.push(Property { name, value, node: self.node, line, depth: self.depth });
                    }
                }
                letter if letter.is_ascii_alphabetic() => {
                    if is_on_line && previous == ';' && is_bare_move(before.rest) {
                        flaw = flaw.or(Some(Broken::Bare(before.line)));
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
