//! Games as the library gives them: replayed, and the same whichever format they came from.

use std::path::Path;

use super::records::{Document, Purpose, Record, Stored};
use crate::error::{Error, Result};
use crate::game::{Board, Outcome, Rules};
use crate::model::Score;

/// A game from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedGame {
    /// The last position, with the rules and all the moves.
    pub board: Board,
    /// How many of the first stones were given, and not chosen by a player.
    pub opening: usize,
    /// For each move, the score that its player gave it, if the file says.
    pub scores: Vec<Option<Score>>,
    /// The result. The board does not show it after a resignation, a forfeit or a proof.
    pub result: Option<Outcome>,
    /// The players' names in turn order; empty if the file has none.
    pub players: [String; 2],
}

/// The games in a file of self-play, SGF, psq, PlayOK, RenjuNet or plain moves. Those that name no rules get the `usual` ones.
///
/// A bad game is an error that names it. A file that is only cut short gives its whole games, and a warning on stderr.
///
/// ```
/// use rowsmith::{Outcome, Rules, Side, read_games};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.sgf");
/// std::fs::write(&path, "(;GM[4]SZ[15]RU[renju]RE[W+R];B[hh];W[ii])")?;
/// let games = read_games(&path, Rules::STANDARD)?;
/// assert_eq!(games[0].board.rules(), Rules::RENJU);
/// assert_eq!(games[0].result, Some(Outcome::Win(Side::Second)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_games(path: impl AsRef<Path>, usual: Rules) -> Result<Vec<RecordedGame>> {
    let path = path.as_ref();
    let mut document = Document::open(path)?;
    let games = document.stored(usual.size(), Purpose::Games).zip(1..).map(|(entry, number)| {
        let game = entry?.and_then(|stored| RecordedGame::of(stored, usual));
        game.map_err(|cause| Error::in_file(path, format!("game {number}: {cause}")))
    });
    games.collect()
}

impl RecordedGame {
    fn of(stored: Stored, usual: Rules) -> Result<RecordedGame, String> {
        let record = match stored {
            Stored::SelfPlay(game, rules) => Record::of_game(&game, rules).with_scores_of(&game),
            Stored::Record(record) => *record,
        };
        let rules = record.rules()?.unwrap_or(usual);
        let record = record.replayed(rules)?;
        Ok(RecordedGame {
            board: record.board(rules, usize::MAX)?,
            opening: record.given(),
            scores: (0..record.moves.len()).map(|ply| record.notes.get(ply)?.score).collect(),
            result: record.result,
            players: record.players,
        })
    }
}
