//! What both interfaces can do: a session, with the opponent's moves, a message and the saved file.

use std::path::Path;

use crate::analysis::{Adviser, Judged, Review, Session, diagram};
use crate::arena::{Entrant, NoMove, Seat};
use crate::data::records::Saves;
use crate::error::{Error, Result};
use crate::game::{Board, Cell};
use crate::player::TimeControl;

/// May move in the seat's place: by lot in the opening, or at a level throughout.
pub type StandIn = Box<dyn FnMut(&Board) -> Result<Option<Cell>> + Send>;

/// Every action leaves its outcome in `message`; only a fault that ends the command is an error.
pub struct Game {
    pub session: Session,
    pub opponent: Entrant,
    pub seat: Seat,
    /// `None` against a program.
    pub stand_in: Option<StandIn>,
    /// What decides its lots.
    pub seed: u64,
    pub adviser: Adviser,
    pub message: String,
    pub saves: Saves,
}

impl Game {
    /// Plays the person's stone, if it can go there.
    pub fn play(&mut self, cell: Cell) {
        let played = self.session.play(cell);
        self.report(played, "");
    }

    /// Lets the opponent move.
    pub fn answer(&mut self) -> Result<()> {
        let board = &self.session.board;
        let drawn = self.stand_in.as_mut().map(|choose| choose(board)).transpose()?.flatten();
        match drawn.map_or_else(|| self.seat.choose(board).map(|turn| turn.cell), Ok) {
            Ok(cell) => {
                self.session.play(cell).map_err(Error::failure)?;
                self.keep(&format!("The opponent played {}", spelled(cell)));
            }
            Err(NoMove::Forfeit(cause)) => {
                self.session.forfeit(cause);
                self.keep("");
            }
            Err(NoMove::Abort(error)) => return Err(error),
        }
        Ok(())
    }

    pub fn undo(&mut self) {
        if self.opponent.takes_openings() {
            let undone = self.session.undo();
            self.report(undone, "Took your move back");
        } else {
            self.message = "The connect5 protocol cannot take a move back".to_owned();
        }
    }

    pub fn give_hint(&mut self) -> Result<()> {
        self.adviser.control = TimeControl::per_move(Session::HINT_TIME);
        self.session.make_hint(&mut self.adviser)?;
        self.message = match &self.session.hint {
            Some(hint) => format!("Hint: {}, {}", spelled(hint.best), hint.verdict),
            None => "The game is over".to_owned(),
        };
        Ok(())
    }

    /// Reviews the game, if a move has been played. From then on it is saved with the remarks.
    pub fn make_review(&mut self) -> Result<()> {
        self.adviser.control = TimeControl::per_move(Review::MOVE_TIME);
        self.session.make_review(&mut self.adviser)?;
        self.keep(if self.session.review.is_some() { "" } else { "There is no move to review" });
        Ok(())
    }

    /// The moves of the review, if there is one.
    pub fn judged(&self) -> &[Judged] {
        self.session.review.as_ref().map_or(&[], |review| &review.moves)
    }

    pub fn rematch(&mut self) {
        let started = self.session.rematch().inspect(|()| {
            self.seat.end_game();
            self.saves.next_game();
        });
        let you = diagram::name(self.session.board.rules(), self.session.person);
        self.report(started, &format!("A new game: you are {you}"));
    }

    /// Saves to `path`, or to where the game was saved before.
    pub fn save(&mut self, path: Option<&Path>) -> Result<()> {
        self.message = format!("Saved as {}", self.saves.write(path, &self.session.record())?.display());
        Ok(())
    }

    /// Like [`Game::save`], but a game is worth more than one failed attempt to keep it.
    pub fn try_to_save(&mut self, path: Option<&Path>) {
        if let Err(error) = self.save(path) {
            self.message = format!("Not saved: {error}");
        }
    }

    /// Says why an action was refused, or else keeps what it changed and says `done`.
    fn report(&mut self, action: Result<(), String>, done: &str) {
        match action {
            Ok(()) => self.keep(done),
            Err(refusal) => self.message = refusal,
        }
    }

    /// Saves under `--save`, and says `message` unless that fails.
    fn keep(&mut self, message: &str) {
        let saved = self.saves.is_automatic().then(|| self.saves.write(None, &self.session.record()));
        self.message =
            if let Some(Err(error)) = saved { format!("Not saved: {error}") } else { message.into() };
    }
}

/// A cell in pos notation and as column and row, which is how Connect Five writes it.
pub fn spelled(cell: Cell) -> String {
    format!("{cell} ({} {})", cell.x() + 1, cell.y() + 1)
}
