//! Reading a diagram back: one that rowsmith printed, or any grid of `X`, `O` and `.`.

use super::diagram::{Colour, FORBIDDEN};
use crate::game::{Board, Cell, Rules, Side, Size};

/// The smallest board's side.
const LEAST_SIZE: usize = 3;

/// One row of a picture.
struct Row {
    /// The number at its side, if any.
    number: Option<usize>,
    cells: Vec<Option<Colour>>,
    /// The stone in round brackets: the latest move.
    latest: Option<Colour>,
    line: usize,
}

/// A run of rows, and the text from it to the next.
pub struct Diagram<'a> {
    rows: Vec<Row>,
    caption: Vec<&'a str>,
    /// The text above the first diagram of the page.
    heading: Vec<&'a str>,
}

pub fn is_row(text: &str) -> bool {
    row(text, 0).is_some()
}

/// Whether `text` has a picture of a board. One in a comment of SGF is only a comment.
pub fn holds_diagram(text: &str) -> bool {
    text.lines().filter(|line| is_row(line)).take(LEAST_SIZE).count() == LEAST_SIZE && !text.contains("(;")
}

pub fn diagrams(text: &str) -> Vec<Diagram<'_>> {
    let (mut diagrams, mut heading) = (Vec::<Diagram>::new(), Vec::new());
    for (text, line) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        match (row(text, line), diagrams.last_mut()) {
            (Some(row), Some(diagram)) if diagram.goes_on_at(line) => diagram.rows.push(row),
            (Some(row), _) => {
                diagrams.push(Diagram { rows: vec![row], caption: Vec::new(), heading: Vec::new() })
            }
            (None, Some(diagram)) => diagram.caption.push(text),
            (None, None) => heading.push(text),
        }
    }
    // A page seldom says more above its boards than their rules.
    heading.truncate(20);
    diagrams.iter_mut().for_each(|diagram| diagram.heading.clone_from(&heading));
    diagrams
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
    /// The board under the rules `chosen`, or else those that the text names, or else `usual` if they fit,
    /// or else freestyle on a square.
    pub fn board(&self, chosen: Option<Rules>, usual: Rules) -> Result<Board, String> {
        let size = self.size()?;
        let words = self.caption.iter().chain(&self.heading).flat_map(|line| line.split_whitespace());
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
        let to_move = self.stated_mover().map(|colour| colour.side(rules)).or(by_latest).unwrap_or(by_count);
        Board::from_stones(rules, [&stones[0], &stones[1]], to_move).map_err(|cause| cause.to_string())
    }

    /// Whether a row on `line` is its next. Blank lines end only a diagram that is whole.
    fn goes_on_at(&self, line: usize) -> bool {
        let is_short = self.rows.len() < self.rows[0].cells.len();
        self.caption.is_empty() && (is_short || self.rows.last().is_some_and(|last| last.line + 1 == line))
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

    /// The side in words such as `White (O) to move` or `x to play`.
    fn stated_mover(&self) -> Option<Colour> {
        self.caption.iter().chain(&self.heading).find_map(|line| {
            let line = line.to_ascii_lowercase();
            let (before, _) = line.split_once(" to move").or(line.split_once(" to play"))?;
            let word = before.rsplit(|mark: char| !mark.is_alphabetic()).find(|word| !word.is_empty())?;
            clap::ValueEnum::from_str(word, true).ok()
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::cli::diagram;
    use crate::testing::{all_rules, cells, random_board, rng};

    fn read(text: &str) -> Result<Board, String> {
        assert!(holds_diagram(text));
        diagrams(text)[0].board(None, Rules::CONNECT5)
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
