//! Which lines of text make one game. As a rule each is its own, unless move numbers say otherwise.

use std::iter::Peekable;

use super::move_list::MoveList;
use super::record::Record;
use crate::game::{Board, Cell, Rules};

/// With fewer lines of one move each, nothing suggests a game.
const LEAST_COLUMN: usize = 3;

/// One line of moves.
#[derive(Default)]
pub struct Line {
    pub list: MoveList,
    /// Why the rest of it cannot be read.
    pub fault: Option<String>,
    pub is_offsets: bool,
    /// Whether its numbers, if it has only two, could as well be counted from a corner.
    pub is_unsigned: bool,
    pub has_label: bool,
    pub follows_a_gap: bool,
}

/// Joins each line to the one above if its move numbers go on from there.
pub fn by_numbers(lines: impl Iterator<Item = Line>) -> impl Iterator<Item = Result<Line, String>> {
    let mut lines = lines.peekable();
    std::iter::from_fn(move || Some(join_numbered(lines.next()?, &mut lines)))
}

fn join_numbered(mut game: Line, lines: &mut Peekable<impl Iterator<Item = Line>>) -> Result<Line, String> {
    let mut fault = game.fault.take();
    while let Some(next) = lines.next_if(|next| goes_on(&game.list, next)) {
        if let Some((number, _)) = next.list.first_number.filter(|_| !game.list.leads_to(&next.list)) {
            let cause = format!("move number {number} does not follow the {} moves above", game.list.turns);
            fault = fault.or(Some(next.list.record.fault(cause)));
        }
        fault = fault.or(next.fault);
        game.list.append(next.list);
    }
    fault.map_or(Ok(game), Err)
}

fn goes_on(game: &MoveList, next: &Line) -> bool {
    if next.has_label || next.is_offsets || game.record.result.is_some() {
        return false;
    }
    match (game.numbers, next.list.first_number) {
        (_, None) if next.list.turns == 0 => next.list.record.result.is_some(),
        (0, _) | (_, Some((0 | 1, _))) => false,
        // One number may be that of an entry in a list of openings, and those tend to share cells.
        (1, _) => {
            game.first_number == Some((1, 0))
                && game.leads_to(&next.list)
                && !next
                    .list
                    .record
                    .moves
                    .iter()
                    .take(Cell::SLOTS)
                    .any(|cell| game.record.moves.contains(cell))
        }
        (_, Some(_)) => true,
        // The line broke after the last number.
        (_, None) => next.list.turns <= 2 && next.fault.is_none() && !next.follows_a_gap,
    }
}

/// Deals with a file that may be one game with no move numbers. One move a line is joined, and longer
/// lines are left apart. `warn` hears of either.
pub fn unnumbered(
    mut lines: impl Iterator<Item = Result<Line, String>>,
    warn: impl Fn(String),
) -> impl Iterator<Item = Result<Record, String>> {
    let mut start: Vec<_> = lines.by_ref().take(Cell::SLOTS).collect();
    let run = one_game(&start);
    if let [first, .., last] = run[..] {
        let (line, after) = (first.list.record.line, start.get(run.len()));
        let place = format!("lines {line} to {}", last.list.record.line);
        let is_column =
            after.is_none() && run.len() >= LEAST_COLUMN && run.iter().all(|line| line.list.turns == 1);
        let is_paragraph = after.is_none_or(|next| next.as_ref().is_ok_and(|next| next.follows_a_gap));
        if is_column && run.iter().all(|line| line.is_unsigned) {
            start = vec![Err(format!(
                "line {line}: two numbers a line may be one game or many, counted from the centre or from a \
                 corner; write a game on one line, as h8i7 or as offsets from the centre"
            ))];
        } else if is_column {
            warn(format!("{place} hold one move each, and are read as one game"));
            let join = |mut game: Line, next: Line| {
                game.list.append(next.list);
                game
            };
            start = start.into_iter().flatten().reduce(join).map(Ok).into_iter().collect();
        } else if is_paragraph && !run.iter().all(|line| line.has_label || line.list.numbers > 1) {
            warn(format!(
                "{place} are read as {} games, but would also make one; if they are one, join them or number \
                 the moves",
                run.len()
            ));
        }
    }
    start.into_iter().chain(lines).map(|line| Ok(line?.list.record))
}

/// The first of `lines`, as far as their moves could be played one after another.
fn one_game(lines: &[Result<Line, String>]) -> Vec<&Line> {
    let mut board = Board::new(Rules::freestyle(Cell::MAX_SIZE).expect("the largest board is one"));
    let is_playable = |line: &&Line| line.list.record.moves.iter().all(|&cell| board.play(cell).is_ok());
    lines.iter().map_while(|line| line.as_ref().ok()).take_while(is_playable).collect()
}
