//! What the terminal shows: the board, two columns a cell, and a panel beside it.
//!
//! The largest board takes 23 rows and 48 columns, which leaves room for the panel at 80x24.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::{Color, Print, PrintStyledContent, StyledContent, Stylize};
use crossterm::terminal::{Clear, ClearType};

use super::game::Game;
use crate::cli::diagram;
use crate::game::{Cell, Rules};

/// The screen column of the gap before the first cell.
const LEFT: usize = 3;
const PANEL_WIDTH: usize = 30;
const WOOD: Color = Color::AnsiValue(180);
const KEYS: [&str; 4] =
    ["click, or arrows and Enter", "u undo   h hint", "s save   q quit", "[ ] cursor   ( ) last move"];

/// The cell under the mouse. A cell owns the gap to its left.
pub fn cell_at(rules: Rules, column: u16, row: u16) -> Option<Cell> {
    rules.cell((i64::from(column) - LEFT as i64).div_euclid(2), i64::from(row) - 1)
}

/// Draws everything on a terminal of `columns` by `rows`.
pub fn draw(out: &mut impl Write, game: &Game, cursor: Cell, (columns, rows): (u16, u16)) -> io::Result<()> {
    let rules = game.board.rules();
    let panel_left = LEFT + 2 * rules.size() + 3;
    let (least_columns, least_rows) = (panel_left + PANEL_WIDTH, rules.size() + 1);
    if usize::from(columns) < least_columns || usize::from(rows) < least_rows {
        let plea = format!("The window must be {least_columns}x{least_rows} or larger; q quits.");
        queue!(out, Clear(ClearType::All), MoveTo(0, 0), Print(plea))?;
        return out.flush();
    }
    let panel = panel(game, cursor);
    for row in 0..rows {
        queue!(out, MoveTo(0, row))?;
        match usize::from(row) {
            0 => queue!(out, Print(diagram::column_letters(rules)))?,
            row if row <= rules.size() => draw_row(out, game, cursor, row - 1)?,
            _ => {}
        }
        queue!(out, Clear(ClearType::UntilNewLine))?;
        if let Some(text) = panel.get(usize::from(row)) {
            queue!(out, MoveTo(panel_left as u16, row), PrintStyledContent(text.clone()))?;
        }
    }
    out.flush()
}

/// Brackets as well as colours mark the cursor and the last move, so a terminal needs no colour.
fn draw_row(out: &mut impl Write, game: &Game, cursor: Cell, y: usize) -> io::Result<()> {
    let size = game.board.rules().size();
    let column_of = |cell: Option<&Cell>| cell.filter(|cell| cell.y() == y).map(|cell| cell.x());
    let marks = [(column_of(Some(&cursor)), ['[', ']']), (column_of(game.board.moves().last()), ['(', ')'])];
    queue!(out, Print(format!("{:>2} ", y + 1)))?;
    for x in 0..=size {
        let bracket =
            |&(column, pair): &(Option<usize>, [char; 2])| pair.get(x.checked_sub(column?)?).copied();
        let gap = marks.iter().find_map(bracket).unwrap_or(' ');
        queue!(out, PrintStyledContent(gap.with(Color::AnsiValue(18)).on(WOOD).bold()))?;
        if x < size {
            queue!(out, PrintStyledContent(face(game, Cell::new(x, y))))?;
        }
    }
    Ok(())
}

fn face(game: &Game, cell: Cell) -> StyledContent<char> {
    let board = &game.board;
    let Some(side) = board.stone(cell) else {
        let hinted = '*'.with(Color::AnsiValue(231)).on(Color::AnsiValue(28)).bold();
        return if game.hint == Some(cell) { hinted } else { '.'.with(Color::AnsiValue(94)).on(WOOD) };
    };
    let stone = diagram::stone(board.rules(), side);
    let (ink, paper) = match stone {
        _ if board.wins_at(cell, side) => (231, 160),
        'X' => (231, 16),
        _ => (16, 231),
    };
    stone.with(Color::AnsiValue(ink)).on(Color::AnsiValue(paper)).bold()
}

fn panel(game: &Game, cursor: Cell) -> Vec<StyledContent<String>> {
    let rules = game.board.rules();
    let mut facts = vec![
        format!("{rules}, {} stones", game.board.moves().len()),
        format!("You: {}", diagram::name(rules, game.person)),
        format!("Against: {}", game.opponent.name),
        format!("Cursor: {}", game.spelled(cursor)),
    ];
    facts.extend(diagram::fours(&game.board));
    facts.push(String::new());
    facts.extend(KEYS.map(String::from));
    facts.push(String::new());
    let cut = |text: String| wrapped(&text).concat().chars().take(PANEL_WIDTH).collect::<String>().stylize();
    let status = wrapped(&game.status()).into_iter().map(Stylize::bold);
    let message = wrapped(&game.message).into_iter().map(Stylize::stylize);
    facts.into_iter().map(cut).chain(status).chain(message).collect()
}

/// `text` in lines as wide as the panel, without the control characters that a name may hold.
fn wrapped(text: &str) -> Vec<String> {
    let mut rest: Vec<char> =
        text.chars().map(|letter| if letter.is_control() { '?' } else { letter }).collect();
    let mut lines = Vec::new();
    while rest.len() > PANEL_WIDTH {
        let end =
            rest[..PANEL_WIDTH].iter().rposition(|&letter| letter == ' ').map_or(PANEL_WIDTH, |at| at + 1);
        lines.push(rest.drain(..end).collect());
    }
    lines.push(rest.into_iter().collect());
    lines
}
