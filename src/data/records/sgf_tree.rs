//! SGF's syntax: from text to the properties on each game's main line.

/// A property with one value; `AB[aa][bb]` gives two.
pub struct Property {
    pub name: String,
    pub value: String,
    pub line: usize,
}

pub fn is_sgf(text: &str) -> bool {
    find_game(text).is_some()
}

/// Where the next game starts: at a `(` that a `;` follows.
fn find_game(text: &str) -> Option<usize> {
    text.match_indices('(').map(|(at, _)| at).find(|&at| text[at + 1..].trim_start().starts_with(';'))
}

/// The games of a file. Each comes with the line on which it starts.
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

    /// Reads one game; `None` if the file ends inside it.
    ///
    /// The main line takes the first branch at every fork, so it is all that precedes the first `)`.
    fn main_line(&mut self) -> Option<Vec<Property>> {
        let (mut properties, mut name) = (Vec::new(), String::new());
        let (mut depth, mut on_main_line, mut name_was_used) = (0_usize, true, false);
        loop {
            match self.next_char()? {
                '(' => depth += 1,
                ')' if depth == 1 => return Some(properties),
                ')' => (depth, on_main_line) = (depth - 1, false),
                '[' => {
                    let (line, value) = (self.line, self.value()?);
                    if on_main_line {
                        properties.push(Property { name: canonical(&name), value, line });
                    }
                    name_was_used = true;
                }
                letter if letter.is_ascii_alphabetic() => {
                    if std::mem::take(&mut name_was_used) {
                        name.clear();
                    }
                    if name.len() < 32 {
                        name.push(letter);
                    }
                }
                _ => {}
            }
        }
    }

    fn value(&mut self) -> Option<String> {
        let mut value = String::new();
        loop {
            match self.next_char()? {
                ']' => return Some(value),
                '\\' => value.extend(Some(self.next_char()?).filter(|&escaped| escaped != '\n')),
                other => value.push(other),
            }
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<(usize, Vec<Property>), String>;

    fn next(&mut self) -> Option<Self::Item> {
        let (skipped, rest) = self.rest.split_at(find_game(self.rest)?);
        self.rest = rest;
        self.line += skipped.matches('\n').count();
        let line = self.line;
        let cut = || format!("line {line}: the file ends inside this game: a ] or ) is missing");
        Some(self.main_line().map(|properties| (line, properties)).ok_or_else(cut))
    }
}

/// Old files spell `AB` as `AddBlack`, and people type `ab`.
fn canonical(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() || name.len() <= 2 { name.to_ascii_uppercase() } else { capitals }
}
