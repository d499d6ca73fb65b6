//! What the terminal shows: the board, two columns a cell, and a panel beside it.
//!
//! The largest board takes 23 rows and 48 columns, which leaves room for the panel at 80x24.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use crossterm::style::{Color, Print, PrintStyledContent, StyledContent, Stylize};
use crossterm::terminal::{Clear, ClearType};

use super::game::{Game, spelled};
use crate::analysis::{Review, diagram};
use crate::game::{Board, Cell, CellSet, Rules};

/// The screen column of the gap before the first cell.
const LEFT: usize = 3;
const PANEL_WIDTH: usize = 30;
const WOOD: Color = Color::AnsiValue(180);
const KEYS: [&str; 4] =
    ["click, or arrows and Enter", "u undo   h hint", "s save   q quit", "[ ] cursor   ( ) last move"];
const END_KEYS: [&str; 3] = ["r review   n rematch", "u undo", "s save   q quit"];
const REVIEW_KEYS: [&str; 4] =
    ["left, right: a move", "up, down: a mistake", "r back   s save   q quit", "* the better move"];

/// What the person is doing.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// Playing, with the cursor here.
    Play(Cell),
    /// Looking at this one of the review's moves.
    Review(&'a Review, usize),
}

/// A board with its marks.
struct View {
    board: Board,
    cursor: Option<Cell>,
    hint: Option<Cell>,
    forbidden: CellSet,
}

impl View {
    fn of(game: &Game, mode: Mode) -> View {
        let session = &game.session;
        let (board, cursor, hint) = match mode {
            Mode::Review(review, index) => {
                let judged = &review.moves[index];
                (review.game.board_at(judged.number), None, judged.better())
            }
            Mode::Play(cursor) => {
                (session.board.clone(), Some(cursor), session.hint.as_ref().map(|hint| hint.best))
            }
        };
        View { forbidden: diagram::forbidden(&board), board, cursor, hint }
    }
}

/// The cell under the mouse. A cell owns the gap to its left.
pub fn cell_at(rules: Rules, column: u16, row: u16) -> Option<Cell> {
    rules.cell((i64::from(column) - LEFT as i64).div_euclid(2), i64::from(row) - 1)
}

/// Draws everything on a terminal of `columns` by `rows`.
pub fn draw(out: &mut impl Write, game: &Game, mode: Mode, (columns, rows): (u16, u16)) -> io::Result<()> {
    let rules = game.session.board.rules();
    let panel_left = LEFT + 2 * rules.size().width + 3;
    let (least_columns, least_rows) = (panel_left + PANEL_WIDTH, rules.size().height + 1);
    if usize::from(columns) < least_columns || usize::from(rows) < least_rows {
        let plea = format!("The window must be {least_columns}x{least_rows} or larger; q quits.");
        queue!(out, Clear(ClearType::All), MoveTo(0, 0), Print(plea))?;
        return out.flush();
    }
    let (panel, view) = (panel(game, mode), View::of(game, mode));
    for row in 0..rows {
        queue!(out, MoveTo(0, row))?;
        match usize::from(row) {
            0 => queue!(out, Print(diagram::column_letters(rules)))?,
            row if row <= rules.size().height => draw_row(out, &view, row - 1)?,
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
fn draw_row(out: &mut impl Write, view: &View, y: usize) -> io::Result<()> {
    let width = view.board.rules().size().width;
    let column_of = |cell: Option<&Cell>| cell.filter(|cell| cell.y() == y).map(|cell| cell.x());
    let marks =
        [(column_of(view.cursor.as_ref()), ['[', ']']), (column_of(view.board.moves().last()), ['(', ')'])];
    queue!(out, Print(format!("{:>2} ", y + 1)))?;
    for x in 0..=width {
        let bracket =
            |&(column, pair): &(Option<usize>, [char; 2])| pair.get(x.checked_sub(column?)?).copied();
        let gap = marks.iter().find_map(bracket).unwrap_or(' ');
        queue!(out, PrintStyledContent(gap.with(Color::AnsiValue(18)).on(WOOD).bold()))?;
        if x < width {
            queue!(out, PrintStyledContent(face(view, Cell::new(x, y))))?;
        }
    }
    Ok(())
}

fn face(view: &View, cell: Cell) -> StyledContent<char> {
    let board = &view.board;
    let Some(side) = board.stone(cell) else {
        let hinted = '*'.with(Color::AnsiValue(231)).on(Color::AnsiValue(28)).bold();
        return match view.forbidden.contains(cell) {
            _ if view.hint == Some(cell) => hinted,
            true => diagram::FORBIDDEN.with(Color::AnsiValue(160)).on(WOOD).bold(),
            false => '.'.with(Color::AnsiValue(94)).on(WOOD),
        };
    };
    let stone = diagram::stone(board.rules(), side);
    let (ink, paper) = match stone {
        _ if board.wins_at(cell, side) => (231, 160),
        'X' => (231, 16),
        _ => (16, 231),
    };
    stone.with(Color::AnsiValue(ink)).on(Color::AnsiValue(paper)).bold()
}

fn panel(game: &Game, mode: Mode) -> Vec<StyledContent<String>> {
    let rules = game.session.board.rules();
    let mut facts = vec![
        format!("{rules}, {} stones", game.session.board.moves().len()),
        format!("You: {}", diagram::name(rules, game.session.person)),
        format!("Against: {}", game.opponent.name),
    ];
    let (keys, status) = match mode {
        Mode::Play(cursor) => {
            facts.push(format!("Cursor: {}", spelled(cursor)));
            facts.extend(diagram::fours(&game.session.board).or(diagram::legend(&game.session.board)));
            (if game.session.is_over() { &END_KEYS[..] } else { &KEYS }, game.session.status())
        }
        Mode::Review(review, index) => {
            let judged = &review.moves[index];
            facts.push(format!("Mistakes in the game: {}", review.mistakes.len()));
            (
                &REVIEW_KEYS[..],
                format!("Move {}, {}. {}", judged.number, judged.played, review.remark(judged)),
            )
        }
    };
    facts.push(String::new());
    facts.extend(keys.iter().map(ToString::to_string));
    facts.push(String::new());
    let cut = |text: String| wrapped(&text).concat().chars().take(PANEL_WIDTH).collect::<String>().stylize();
    let status = wrapped(&status).into_iter().map(Stylize::bold);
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
