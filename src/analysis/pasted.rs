//! Reading pictures of boards: a diagram that rowsmith printed, any grid of `X`, `O` and `.`, or a Toto position.

use std::iter;

use super::diagram::{Colour, FORBIDDEN};
use crate::game::{Board, Cell, Rules, Side, Size, toto_text};

/// The smallest board's side.
const LEAST_SIZE: usize = 3;
/// A page of pictures has its first within so many lines, and says no more than that between two.
const PROSE_LINES: usize = 1000;
/// What counts of the text above the first picture, which every picture falls back on.
const HEADING_LINES: usize = 20;

/// One row of a picture.
struct Row {
    /// The number at its side, if any.
    number: Option<usize>,
    cells: Vec<Option<Colour>>,
    /// The stone in round brackets: the latest move.
    latest: Option<Colour>,
    line: usize,
}

/// A run of rows, and the text that is about it.
struct Diagram<'a> {
    rows: Vec<Row>,
    words: Vec<&'a str>,
}

/// Whether `text` is a page of diagrams or of Toto positions.
pub fn holds_pictures(text: &str) -> bool {
    (holds_toto(text) && !text.contains("(;")) || holds_diagram(text)
}

/// Whether `text` has a diagram. One in a comment of SGF is only a comment.
pub fn holds_diagram(text: &str) -> bool {
    let rows = lines(text).take(PROSE_LINES).filter_map(|(line, text)| row(text, line));
    rows.take(LEAST_SIZE).count() == LEAST_SIZE && !text.contains("(;")
}

/// The boards on a page of pictures. A diagram is under the rules `chosen`, or else those that its text
/// names, or else `usual` if they fit, or else freestyle.
pub fn pictures(
    text: &str,
    chosen: Option<Rules>,
    usual: Rules,
) -> Box<dyn Iterator<Item = Result<Board, String>> + '_> {
    if holds_toto(text) {
        Box::new(toto_positions(text))
    } else {
        Box::new(diagrams(text).map(move |diagram| diagram.board(chosen, usual)))
    }
}

/// The lines that are not blank, each after its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, text)| !text.is_empty())
}

/// Whether a line of numbers is followed by a row of cells, as in no list of moves.
fn holds_toto(text: &str) -> bool {
    let is_cells = |text: &str| {
        text.chars().all(|letter| ".XxХхOoОо0 \t,;".contains(letter))
            && text.contains(['.', 'X', 'x', 'Х', 'х'])
    };
    let mut start = lines(text)
        .take(PROSE_LINES)
        .map(|(_, text)| text)
        .skip_while(|text| !is_toto_header(text) && !is_cells(text));
    start.next().is_some_and(is_toto_header) && start.take(LEAST_SIZE).any(is_cells)
}

/// Two numbers, or three by a slip. Those over the columns of a diagram start at 0 or 1, and so does a row
/// of noughts.
fn is_toto_header(text: &str) -> bool {
    let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let numbers: Result<Vec<u32>, _> = words.take(4).map(str::parse).collect();
    matches!(numbers.as_deref(), Ok([size, _] | [size, _, _]) if *size > 1)
}

/// Text between the positions is passed over.
fn toto_positions(text: &str) -> impl Iterator<Item = Result<Board, String>> {
    let mut lines = lines(text).peekable();
    iter::from_fn(move || {
        let header = lines.find(|(_, text)| is_toto_header(text))?;
        let rows = iter::from_fn(|| lines.next_if(|(_, text)| !is_toto_header(text)));
        let mut own = iter::once(header).chain(rows).map(|(line, text)| Ok((line, text.to_owned())));
        Some(toto_text::read(&mut own).map_err(|cause| cause.to_string()))
    })
}

/// The text between two diagrams is about the one above, as rowsmith prints it, unless the page starts by
/// saying who is to move: then each diagram has its title over it.
fn diagrams(text: &str) -> impl Iterator<Item = Diagram<'_>> {
    let mut lines = lines(text).map(|(line, text)| row(text, line).ok_or(text)).peekable();
    let mut above = prose(&mut lines);
    let heading: Vec<&str> = above.iter().copied().take(HEADING_LINES).collect();
    let has_titles = stated_mover(&heading).is_some();
    iter::from_fn(move || {
        let mut rows = vec![lines.next()?.ok()?];
        while let Some(Ok(row)) = lines.next_if(|next| next.as_ref().is_ok_and(|row| goes_on(&rows, row))) {
            rows.push(row);
        }
        let below = prose(&mut lines);
        let title = std::mem::replace(&mut above, below.clone());
        let is_last = lines.peek().is_none();
        let own = if has_titles { [title, if is_last { below } else { Vec::new() }].concat() } else { below };
        Some(Diagram { rows, words: [own, heading.clone()].concat() })
    })
}

/// Takes the lines up to the next row.
fn prose<'a>(lines: &mut iter::Peekable<impl Iterator<Item = Result<Row, &'a str>>>) -> Vec<&'a str> {
    let mut texts = iter::from_fn(|| lines.next_if(Result::is_err)?.err());
    let kept = texts.by_ref().take(PROSE_LINES).collect();
    texts.for_each(drop);
    kept
}

/// Whether `next` is the next of `rows`. Blank lines end only a diagram that is whole.
fn goes_on(rows: &[Row], next: &Row) -> bool {
    let is_short = rows.len() < rows[0].cells.len();
    rows.len() <= Cell::MAX_SIZE && (is_short || rows[rows.len() - 1].line + 1 == next.line)
}

/// The side in words such as `White (O) to move` or `x to play`.
fn stated_mover(lines: &[&str]) -> Option<Colour> {
    lines.iter().find_map(|line| {
        let line = line.to_ascii_lowercase();
        let (before, _) = line.split_once(" to move").or(line.split_once(" to play"))?;
        before.rsplit(|mark: char| !mark.is_alphabetic()).find(|word| !word.is_empty())?.parse().ok()
    })
}

fn row(text: &str, line: usize) -> Option<Row> {
    let is_margin = |mark: char| mark.is_ascii_digit() || mark.is_whitespace();
    let number = text.trim_start().split(|mark: char| !mark.is_ascii_digit()).next()?.parse().ok();
    let (mut row, mut previous) = (Row { number, cells: Vec::new(), latest: None, line }, ' ');
    for mark in text.trim_matches(is_margin).chars() {
        match mark {
            'X' | 'x' => row.cells.push(Some(Colour::Black)),
            'O' | 'o' => row.cells.push(Some(Colour::White)),
            '.' | '+' | '*' | '·' | FORBIDDEN => row.cells.push(None),
            _ if mark.is_whitespace() || "()[]|,;".contains(mark) => {}
            _ => return None,
        }
        if previous == '(' {
            row.latest = row.cells.last().copied().flatten();
        }
        previous = mark;
    }
    // A rule of stars or pluses is no row.
    (row.cells.len() >= LEAST_SIZE && text.contains(['X', 'x', 'O', 'o', '.', '·'])).then_some(row)
}

impl Diagram<'_> {
    fn board(&self, chosen: Option<Rules>, usual: Rules) -> Result<Board, String> {
        let size = self.size()?;
        let words = self.words.iter().flat_map(|line| line.split_whitespace());
        let named = words.filter_map(|word| word.trim_end_matches([',', ':']).parse::<Rules>().ok());
        let rules = chosen.or(named.chain([usual]).find(|rules| rules.size() == size));
        // Unless the rules call for a rectangle, one is more likely a square with a slip in it.
        if !size.is_square() && rules.is_none_or(|rules| rules.size().is_square()) {
            return Err(format!(
                "line {}: a diagram {} cells wide ends after {} rows; a row holds only X, O and dots, \
                 and a rectangle needs --rules",
                self.rows[size.height - 1].line,
                size.width,
                size.height
            ));
        }
        let rules = rules
            .map_or_else(|| Rules::freestyle(size.width), Ok)
            .map_err(|cause| format!("{cause}; choose rules with --rules"))?;
        if rules.size() != size {
            return Err(format!("a diagram of {size} does not fit {rules}"));
        }
        // Other programs number the rows from the bottom. A cell keeps its name.
        let is_upside_down = self.rows[0].number == Some(size.height);
        let mut stones = [Vec::new(), Vec::new()];
        for (y, row) in self.rows.iter().enumerate() {
            let y = if is_upside_down { size.height - 1 - y } else { y };
            for (x, colour) in row.cells.iter().enumerate() {
                colour.inspect(|colour| stones[colour.side(rules)].push(Cell::new(x, y)));
            }
        }
        let by_count = if stones[0].len() > stones[1].len() { Side::Second } else { Side::First };
        let by_latest = self.rows.iter().find_map(|row| row.latest).map(|colour| !colour.side(rules));
        let to_move =
            stated_mover(&self.words).map(|colour| colour.side(rules)).or(by_latest).unwrap_or(by_count);
        Board::from_stones(rules, [&stones[0], &stones[1]], to_move).map_err(|cause| cause.to_string())
    }

    fn size(&self) -> Result<Size, String> {
        let width = self.rows[0].cells.len();
        if let Some(Row { cells, line, .. }) = self.rows.iter().find(|row| row.cells.len() != width) {
            return Err(format!(
                "line {line}: a row of {} cells, in a diagram whose first has {width}",
                cells.len()
            ));
        }
        Ok(Size { width, height: self.rows.len() })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::analysis::diagram;
    use crate::testing::{all_rules, cells, random_board, rng};

    fn read(text: &str) -> Result<Board, String> {
        assert!(holds_diagram(text));
        pictures(text, None, Rules::CONNECT5).next().unwrap()
    }

    #[test]
    fn a_printed_diagram_reads_back_with_either_side_to_move() {
        let mut rng = rng(1);
        for rules in all_rules() {
            let board = random_board(rules, rng.random_range(0..40), &mut rng);
            let to_move = Side::BOTH[rng.random_range(0..2)];
            let picture = diagram::plain(&board, board.moves().last().copied());
            let caption = format!("{rules}, {} to move, weights 0", diagram::name(rules, to_move));
            for (text, to_move) in [
                (format!("{picture}\n\n{caption}"), to_move),
                (format!("{rules}:\n{picture}"), board.to_move()),
            ] {
                let read = read(&text).unwrap();
                assert_eq!((read.rules(), read.to_move()), (rules, to_move), "{text}");
                assert_eq!(
                    Side::BOTH.map(|side| read.stones(side)),
                    Side::BOTH.map(|side| board.stones(side))
                );
            }
        }
    }

    #[test]
    fn a_typed_diagram_needs_no_frame_and_its_slips_are_named() {
        let board = read("5 xx...\n4 .....\n3 .....\n2 .....\n1 ....o").unwrap();
        assert_eq!((board.moves(), board.to_move()), (&cells("a5 e1 b5")[..], Side::Second));
        assert!(read(".....\n.....\n....\n.....\n.....").unwrap_err().starts_with("line 3: a row of 4"));
        assert!(read(".....\n.....\n.....\n..Y..\n.....").unwrap_err().contains("ends after 3 rows"));
        assert!(read("...\n...\n...").unwrap_err().contains("--rules"));
    }
}
