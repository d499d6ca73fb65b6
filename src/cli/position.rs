//! A position from the command line: a list of moves, a file of games, a diagram or a Toto position.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::diagram::{self, Colour};
use super::output::note;
use super::pasted;
use crate::data::records::{self, MoveList, Purpose, Record};
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::game::{Board, Cell, Rules, Side, notation, toto_text};

/// A Toto position or a page of diagrams, however it is spaced and encoded, is far smaller than this.
const PICTURE_BYTES: usize = 1 << 20;

/// `--rules`, `--game`, `--ply` and `--to-move`: which position a source stands for.
#[derive(clap::Args)]
pub struct Selection {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: as in the file or the weights, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Which game or diagram of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    game: u32,
    /// The position after this many stones [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Give the turn to this side, whatever the position says
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    to_move: Option<Colour>,
}

/// A board, and the record that leads to it.
#[derive(Clone)]
pub struct RecordedBoard {
    pub board: Board,
    pub record: Record,
}

impl RecordedBoard {
    /// A board whose stones have no order.
    fn set_up(board: Board) -> RecordedBoard {
        RecordedBoard { record: Record::set_up(&board), board }
    }

    /// The same from each side's stones.
    fn of_stones(rules: Rules, [first, second]: [Vec<Cell>; 2], to_move: Side) -> Result<RecordedBoard> {
        Board::from_stones(rules, [&first, &second], to_move).map(RecordedBoard::set_up).map_err(Error::input)
    }

    /// Whether any stone was played and not placed.
    pub fn has_moves(&self) -> bool {
        self.record.moves.len() > self.record.placed()
    }

    /// The board as text, with the latest move marked.
    pub fn diagram(&self) -> String {
        diagram::plain(&self.board, self.record.moves.last().copied().filter(|_| self.has_moves()))
    }
}

impl Selection {
    /// The position in `source`; with none, the empty board. `usual` gives the rules if nothing else does.
    pub fn read(&self, source: Option<&str>, usual: Rules) -> Result<RecordedBoard> {
        let position = self.read_source(source.unwrap_or_default(), self.rules.unwrap_or(usual))?;
        let board = &position.board;
        match self.to_move.map(|colour| colour.side(board.rules())) {
            Some(side) if side != board.to_move() => RecordedBoard::of_stones(
                board.rules(),
                Side::BOTH.map(|side| board.stones(side).iter().collect()),
                side,
            ),
            _ => Ok(position),
        }
    }

    fn read_source(&self, text: &str, rules: Rules) -> Result<RecordedBoard> {
        let path = Path::new(text);
        if text == "-" {
            let (name, mut bytes) = (Path::new("stdin"), Vec::new());
            io::stdin().take(records::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).at(name)?;
            return self.read_bytes(name, &bytes, rules);
        }
        if pasted::holds_diagram(text) || is_a_record(text) {
            return self.read_bytes(Path::new("the position"), text.as_bytes(), rules);
        }
        if records::is_rowsmith_file(path) {
            return self.pick(path, rules, |take| records::visit(path, rules.size(), Purpose::Games, take));
        }
        if path.exists() || looks_like_a_path(text) {
            return self.read_bytes(path, &files::read(path, records::MAX_FILE_BYTES, "a game")?, rules);
        }
        // Offsets may start with a minus, so the parser of arguments hands over whatever it does not know.
        if text.starts_with("--") {
            return Err(Error::input(format!("unknown option {text}; try --help")));
        }
        let record = if text.contains(char::is_alphabetic) {
            MoveList::parse(text, rules.size()).map(|list| list.record)
        } else {
            notation::parse_moves(text, rules.size()).map(|moves| Record { moves, ..Record::default() })
        };
        let record = record.map_err(Error::input)?;
        if self.game > 1 {
            return Err(self.no_such_game(1));
        }
        let game = self.at_ply(record.clone(), rules).map_err(Error::Input)?;
        // Puzzles list their stones by turns, but in no order that could be played.
        let stones = &record.moves[..self.ply.unwrap_or(record.moves.len())];
        let Some(foul) = game.board.foul().filter(|foul| stones.last() != Some(foul)) else {
            return Ok(game);
        };
        note(format!("note: {foul} is forbidden and moves follow it, so the stones are taken as a set-up"));
        let own = |side| {
            (0..stones.len()).filter(|&ply| record.side_at(ply) == side).map(|ply| stones[ply]).collect()
        };
        RecordedBoard::of_stones(rules, Side::BOTH.map(own), record.side_at(stones.len()))
    }

    /// The position in `bytes`, which came from `name`.
    fn read_bytes(&self, name: &Path, bytes: &[u8], rules: Rules) -> Result<RecordedBoard> {
        let in_file = |cause: String| Error::in_file(name, cause);
        if bytes.len() > records::MAX_FILE_BYTES {
            return Err(in_file(format!(
                "too large for a game: the limit is {} bytes",
                records::MAX_FILE_BYTES
            )));
        }
        // Self-play's games are read from a file, so those from a pipe are put in one.
        if Kind::of(bytes).is_some() {
            let copy = tempfile::NamedTempFile::new().at(&std::env::temp_dir())?;
            std::fs::write(&copy, bytes).at(copy.path())?;
            return self
                .pick(name, rules, |take| records::visit(copy.path(), rules.size(), Purpose::Games, take));
        }
        let (text, is_small) = (records::decode(name, bytes)?, bytes.len() <= PICTURE_BYTES);
        if let Some(board) = is_small.then(|| read_toto(&text)).flatten() {
            if self.game > 1 {
                return Err(self.no_such_game(1));
            }
            return self.whole(board.map_err(|cause| in_file(cause.to_string()))?).map_err(in_file);
        }
        if !(is_small && pasted::holds_diagram(&text)) {
            return self.pick(name, rules, |take| {
                records::visit_text(name, &text, rules.size(), Purpose::Games, take)
            });
        }
        let diagrams = pasted::diagrams(&text);
        let diagram =
            diagrams.get(self.game as usize - 1).ok_or_else(|| self.no_such_game(diagrams.len()))?;
        diagram.board(self.rules, rules).and_then(|board| self.whole(board)).map_err(in_file)
    }

    /// A picture of a board, which leaves nothing to choose.
    fn whole(&self, board: Board) -> Result<RecordedBoard, String> {
        match self.rules {
            Some(rules) if rules != board.rules() => Err(format!("is for {}, not {rules}", board.rules())),
            _ if self.ply.is_some() => Err("has no order of moves, so --ply does not apply".to_owned()),
            _ => Ok(RecordedBoard::set_up(board)),
        }
    }

    /// The game that `--game` names, of those that `visit` hands over. Faults in the others do not matter.
    fn pick(
        &self,
        name: &Path,
        rules: Rules,
        visit: impl FnOnce(
            &mut dyn FnMut(usize, records::Entry) -> ControlFlow<records::Entry>,
        ) -> Result<Option<records::Entry>>,
    ) -> Result<RecordedBoard> {
        let mut found = 0;
        let picked = visit(&mut |number, game| {
            found = number;
            if number == self.game as usize { ControlFlow::Break(game) } else { ControlFlow::Continue(()) }
        })?;
        let position = picked.ok_or_else(|| self.no_such_game(found))?.and_then(|game| {
            let stored = if self.rules.is_some() { None } else { game.rules()? };
            self.at_ply(game, stored.unwrap_or(rules))
        });
        position.map_err(|cause| Error::in_file(name, cause))
    }

    fn no_such_game(&self, games: usize) -> Error {
        Error::input(format!("--game {}: the number of games is {games}", self.game))
    }

    fn at_ply(&self, game: Record, rules: Rules) -> Result<RecordedBoard, String> {
        let (ply, stones) = (self.ply.unwrap_or(game.moves.len()), game.moves.len());
        if ply > stones {
            return Err(format!("--ply {ply}: the number of moves is {stones}"));
        }
        if ply < game.placed() && game.clone().first(game.placed()).in_turn().is_err() {
            return Err(format!(
                "--ply {ply}: the first {} stones are a set-up, and have no order",
                game.placed()
            ));
        }
        let record = game.first(ply).replayed(rules)?;
        Ok(RecordedBoard { board: record.board(rules, ply)?, record })
    }
}

/// Whether an argument is SGF, PlayOK's tags or XML, pasted whole.
fn is_a_record(text: &str) -> bool {
    ["(;", "[Event ", "<?xml", "<game "].iter().any(|start| text.trim_start().starts_with(start))
}

/// Moves hold no slash, and a dot only after a move number.
fn looks_like_a_path(text: &str) -> bool {
    let is_word = |ending: &str| !ending.is_empty() && ending.chars().all(char::is_alphabetic);
    text.contains('/') || text.rsplit_once('.').is_some_and(|(_, ending)| is_word(ending))
}

/// The file as a Toto position, if it starts with a line of numbers and has a row of cells. No list of
/// moves does.
fn read_toto(text: &str) -> Option<Result<Board>> {
    let lines: Vec<_> = files::lines(text.as_bytes()).collect();
    let has_cells = |text: &str| text.contains(['.', 'X', 'x', 'Х', 'х']);
    let is_row =
        |text: &str| text.chars().all(|letter| ".XxХхOoОо0 \t,;".contains(letter)) && has_cells(text);
    let (header, rows) = lines.split_first()?;
    let is_toto = toto_text::is_start(&header.text)
        && !pasted::is_row(&header.text)
        && rows.iter().any(|row| is_row(&row.text));
    is_toto.then(|| toto_text::read(&mut lines.iter().map(files::Line::numbered)))
}
