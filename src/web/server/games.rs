//! Reading the page's games, and changing them.

use std::cell::RefCell;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::analysis::{PASTED, RecordedBoard, Selection};
use crate::data::records::{Document, Format, Record};
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Rules, Side, notation};
use crate::player::Slot;
use crate::web::GameView;

/// A game that the page can send back.
#[derive(Serialize)]
pub struct OpenGame {
    #[serde(flatten)]
    view: GameView,
    sgf: String,
    /// The shortest text that [`open`] reads as the same stones.
    link: String,
    slot: String,
}

impl OpenGame {
    pub fn new(game: &RecordedBoard) -> OpenGame {
        let (record, rules) = (&game.record, game.board.rules());
        let Record { moves, set_up, passes, .. } = record.clone();
        let is_in_turn = set_up.is_none() && passes.is_empty();
        let bare = Record { moves, set_up, passes, ..Record::empty(rules) };
        let link = if is_in_turn { notation::pos(&bare.moves) } else { sgf(&bare) };
        OpenGame { view: GameView::new(game), sgf: sgf(record), link, slot: Slot::of(rules).name() }
    }
}

fn sgf(record: &Record) -> String {
    Format::Sgf.write(record).expect("SGF holds any record").trim_end().to_owned()
}

#[derive(Serialize)]
pub struct Opened {
    game: OpenGame,
    /// How many games the file has.
    count: usize,
    warnings: Vec<String>,
}

/// Game `number`, from 1, of the file called `name`, or of pasted text.
pub fn open(name: Option<String>, bytes: &[u8], usual: Rules, number: usize) -> Result<Opened> {
    let warnings = RefCell::new(Vec::new());
    let (game, count) =
        read(name.as_deref(), bytes, usual, number, &|flaw| warnings.borrow_mut().push(flaw))?;
    Ok(Opened { game: OpenGame::new(&game), count, warnings: warnings.take() })
}

fn read(
    name: Option<&str>,
    bytes: &[u8],
    usual: Rules,
    number: usize,
    warn: &dyn Fn(String),
) -> Result<(RecordedBoard, usize)> {
    let selection = Selection { rules: None, usual, ply: None, to_move: None };
    let is_list =
        |text: &&str| name.is_none() && !text.trim().contains('\n') && !Selection::is_document(text);
    if let Some(text) = str::from_utf8(bytes).ok().filter(is_list) {
        return Ok((selection.after_moves(text, warn)?, 1));
    }
    let name = Path::new(name.unwrap_or(PASTED));
    let mut document = Document::read(name, bytes, warn)?;
    let (mut picked, mut count) = (None, 0);
    for entry in selection.find(&mut document) {
        match entry {
            // As on the command line, what follows the game may be damaged.
            Err(fault) if picked.is_some() => {
                warn(fault.to_string());
                break;
            }
            entry if count + 1 == number => picked = Some(entry?),
            entry => drop(entry?),
        }
        count += 1;
    }
    let found = picked.ok_or_else(|| Error::in_file(name, format!("the number of games is {count}")))?;
    let game = found.and_then(|found| selection.position(found));
    Ok((game.map_err(|cause| Error::in_file(name, cause))?, count))
}

/// The game of an [`OpenGame`].
pub fn whole(sgf: &str) -> Result<RecordedBoard> {
    Ok(read(None, sgf.as_bytes(), Rules::CONNECT5, 1, &|_| ())?.0)
}

/// A position in such a game.
#[derive(Deserialize)]
pub struct At {
    sgf: String,
    ply: usize,
}

impl At {
    /// The game up to there, with no result but the board's.
    pub fn position(&self) -> Result<RecordedBoard> {
        let RecordedBoard { board, record } = whole(&self.sgf)?;
        let record = Record { result: None, reason: None, ..record.first(self.ply) };
        RecordedBoard::replay(record, board.rules()).map_err(Error::Input)
    }
}

/// The game after one more move. With `refuses_foul`, a player who has a choice is kept off a forbidden cell.
pub fn play(
    RecordedBoard { board, mut record }: RecordedBoard,
    cell: &str,
    refuses_foul: bool,
    players: Option<[String; 2]>,
) -> Result<RecordedBoard> {
    let (cell, allowed) = (cell_named(cell, &board)?, board.allowed_cells());
    if refuses_foul && board.is_forbidden(cell) && !allowed.contains(cell) && !allowed.is_empty() {
        return Err(Error::input(format!("{cell} is forbidden to Black")));
    }
    board.clone().play(cell).map_err(Error::input)?;
    record.moves.push(cell);
    record.players = players.unwrap_or(record.players);
    RecordedBoard::replay(record, board.rules()).map_err(Error::Input)
}

/// The stones of `game` as a set-up, with `cell` given to `side` or emptied.
pub fn edit(
    game: &RecordedBoard,
    cell: Option<&str>,
    side: Option<usize>,
    to_move: usize,
) -> Result<RecordedBoard> {
    let board = &game.board;
    let cell = cell.map(|cell| cell_named(cell, board)).transpose()?;
    let stones = Side::BOTH.map(|owner| {
        let kept = board.stones(owner).iter().filter(|&stone| Some(stone) != cell);
        kept.chain(cell.filter(|_| side == Some(owner as usize))).collect()
    });
    let edited =
        RecordedBoard::of_stones(board.rules(), stones, Side::after(to_move)).map_err(Error::Input)?;
    // The page is shown the game that it will send back.
    whole(&sgf(&edited.record))
}

fn cell_named(name: &str, board: &Board) -> Result<Cell> {
    match notation::parse_pos(name, board.rules().size()).map_err(Error::input)?[..] {
        [cell] => Ok(cell),
        _ => Err(Error::input(format!("{name:?} is not one cell"))),
    }
}
