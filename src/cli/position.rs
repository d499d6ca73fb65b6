//! A position from the command line: a list of moves, a file of games, or a Toto position.

use std::ops::ControlFlow;
use std::path::Path;

use crate::bot::{input, toto};
use crate::data::records::{self, Record};
use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::game::{Board, Rules, notation};

/// A Toto position, however it is spaced and encoded, is far smaller than this many bytes.
const TOTO_BYTES: usize = 1 << 16;
/// The most that is taken from a pipe.
const PIPE_BYTES: usize = 64 << 20;

/// `--rules`, `--game` and `--ply`: which position a source stands for.
#[derive(clap::Args)]
pub struct Choice {
    /// connect5, freestyle:N, standard:15 or toto:N,K [default: as in the file or the weights, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    game: u32,
    /// The position after this many moves [default: all]
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
}

/// A board, and whether its moves are in the order in which they were played.
pub struct Position {
    pub board: Board,
    pub has_history: bool,
}

impl Choice {
    /// The position in `source`; with none, the empty board. `usual` gives the rules if nothing else does.
    pub fn read(&self, source: Option<&str>, usual: Rules) -> Result<Position> {
        let (text, rules) = (source.unwrap_or_default(), self.rules.unwrap_or(usual));
        let path = Path::new(if text == "-" { "/dev/stdin" } else { text });
        if path.is_file() {
            return self.read_file(path, rules);
        }
        if path.exists() || looks_like_a_path(text) {
            return self.read_pipe(path, rules);
        }
        // Offsets may start with a minus, so the parser of arguments hands over whatever it does not know.
        if text.starts_with("--") {
            return Err(Error::input(format!("unknown option {text}; try --help")));
        }
        let moves = notation::parse_moves(text, rules.size()).map_err(Error::input)?;
        if self.game > 1 {
            return Err(self.no_such_game(1));
        }
        let game = Record { moves, ..Record::default() };
        let board = Board::from_moves(rules, &game.moves[..self.plies(&game)?]).map_err(Error::input)?;
        Ok(Position { board, has_history: true })
    }

    /// A pipe can be read only once, and telling its format takes more than that.
    fn read_pipe(&self, path: &Path, rules: Rules) -> Result<Position> {
        let bytes = files::read(path, PIPE_BYTES, "a game")?;
        let copy = tempfile::NamedTempFile::new().at(&std::env::temp_dir())?;
        std::fs::write(&copy, bytes).at(copy.path())?;
        self.read_file(copy.path(), rules).map_err(|error| {
            Error::input(error.to_string().replace(&*copy.path().to_string_lossy(), &path.to_string_lossy()))
        })
    }

    fn read_file(&self, path: &Path, rules: Rules) -> Result<Position> {
        let in_file = |cause: String| Error::in_file(path, cause);
        if let Some(board) = read_toto(path) {
            return self.whole(board.map_err(|cause| in_file(cause.to_string()))?).map_err(in_file);
        }
        let game = self.pick(path, rules)?;
        let rules =
            if self.rules.is_some() { rules } else { game.rules().map_err(in_file)?.unwrap_or(rules) };
        Ok(Position { board: game.board(rules, self.plies(&game)?).map_err(in_file)?, has_history: true })
    }

    /// A Toto position, which leaves nothing to choose.
    fn whole(&self, board: Board) -> Result<Position, String> {
        match self.rules {
            Some(rules) if rules != board.rules() => Err(format!("is for {}, not {rules}", board.rules())),
            _ if self.ply.is_some() || self.game > 1 => {
                Err("is one position with no order of moves, so --ply and --game do not apply".to_owned())
            }
            _ => Ok(Position { board, has_history: false }),
        }
    }

    /// The game that `--game` names. Faults in the others do not matter.
    fn pick(&self, path: &Path, rules: Rules) -> Result<Record> {
        let mut found = 0;
        let picked = records::visit(path, rules.size(), |number, game| {
            found = number;
            if number == self.game as usize { ControlFlow::Break(game) } else { ControlFlow::Continue(()) }
        })?;
        picked.ok_or_else(|| self.no_such_game(found))?.map_err(|cause| Error::in_file(path, cause))
    }

    fn no_such_game(&self, games: usize) -> Error {
        Error::input(format!("--game {}: the number of games is {games}", self.game))
    }

    fn plies(&self, game: &Record) -> Result<usize> {
        let played = game.moves.len();
        match self.ply {
            Some(ply) if ply > played => {
                Err(Error::input(format!("--ply {ply}: the number of moves is {played}")))
            }
            ply => Ok(ply.unwrap_or(played)),
        }
    }
}

/// Moves hold no slash, and a dot only after a move number.
fn looks_like_a_path(text: &str) -> bool {
    let is_word = |ending: &str| !ending.is_empty() && ending.chars().all(char::is_alphabetic);
    text.contains('/') || text.rsplit_once('.').is_some_and(|(_, ending)| is_word(ending))
}

/// The file as a Toto position, if it starts with a digit and has a row of cells. No list of moves does.
fn read_toto(path: &Path) -> Option<Result<Board>> {
    let bytes = files::read(path, TOTO_BYTES, "a Toto position").ok()?;
    let lines: Vec<_> = input::lines(bytes.as_slice()).collect();
    let is_row = |text: &str| {
        text.chars().all(|letter| ".XxХхOoОо0 \t,;".contains(letter))
            && text.contains(['.', 'X', 'x', 'Х', 'х'])
    };
    let (header, rows) = lines.split_first()?;
    let is_toto = header.starts_toto() && rows.iter().any(|row| is_row(&row.text));
    is_toto.then(|| toto::read(&mut lines.iter().map(input::Line::numbered)))
}
