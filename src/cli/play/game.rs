//! A person's game against a player: what both interfaces show, and what they can do.

use std::path::Path;
use std::time::Duration;

use super::saves::Saves;
use super::variety::Variety;
use crate::arena::{Entrant, NoMove, Seat};
use crate::cli::adviser::{Adviser, verdict};
use crate::cli::analyze::review::{self, Judged, Review};
use crate::cli::diagram;
use crate::cli::position::RecordedBoard;
use crate::data::records::Record;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Side};
use crate::player::TimeControl;

const HINT_TIME: Duration = Duration::from_secs(1);

/// Every action leaves its outcome in `message`; only a fault that ends the command is an error.
pub struct Game {
    /// Where each game begins.
    pub start: RecordedBoard,
    pub board: Board,
    /// How many of the stones are the opening of `start`, which a review does not blame.
    pub opening: usize,
    pub person: Side,
    pub opponent: Entrant,
    pub seat: Seat,
    /// `None` against a program.
    pub variety: Option<Variety>,
    pub adviser: Adviser,
    /// The move that the latest hint gave, until the board changes.
    pub hint: Option<Cell>,
    /// The latest review, until the board changes.
    pub review: Option<Review>,
    pub message: String,
    /// Why the opponent has lost without a row against it.
    pub forfeit: Option<String>,
    pub saves: Saves,
}

impl Game {
    pub fn is_over(&self) -> bool {
        self.board.outcome().is_some() || self.forfeit.is_some()
    }

    pub fn awaits_opponent(&self) -> bool {
        !self.is_over() && self.board.to_move() != self.person
    }

    /// Whose turn it is, or how the game ended.
    pub fn status(&self) -> String {
        let forfeit = self.forfeit.as_ref().map(|cause| format!("You have won: the opponent {cause}"));
        let turn = if self.awaits_opponent() { "Thinking..." } else { "Your move" };
        forfeit.or_else(|| diagram::result(&self.board)).unwrap_or(turn.to_owned())
    }

    /// Plays the person's stone, if it can go there. A forbidden cell is taken only when no other is left.
    pub fn play(&mut self, cell: Cell) {
        let allowed = self.board.allowed_cells();
        if self.is_over() {
            self.message = "The game is over".to_owned();
        } else if self.board.is_forbidden(cell) && !allowed.contains(cell) && !allowed.is_empty() {
            self.message = format!("{cell} is forbidden to Black");
        } else if let Err(cause) = self.board.play(cell) {
            self.message = cause.to_string();
        } else {
            self.changed(String::new());
        }
    }

    /// Lets the opponent move.
    pub fn answer(&mut self) -> Result<()> {
        let drawn = self.variety.as_mut().map(|variety| variety.choose(&self.board)).transpose()?.flatten();
        match drawn.map_or_else(|| self.seat.choose(&self.board).map(|turn| turn.cell), Ok) {
            Ok(cell) => {
                self.board.play(cell).map_err(Error::failure)?;
                self.changed(format!("The opponent played {}", self.spelled(cell)));
            }
            Err(NoMove::Forfeit(cause)) => {
                self.forfeit = Some(cause);
                self.changed(String::new());
            }
            Err(NoMove::Abort(error)) => return Err(error),
        }
        Ok(())
    }

    /// Takes back the person's latest move, and the answer to it.
    pub fn undo(&mut self) {
        let mut played = self.board.moves().iter().skip(self.start.record.placed());
        if !self.opponent.takes_openings() {
            self.message = "The connect5 protocol cannot take a move back".to_owned();
        } else if !played.any(|&cell| self.board.stone(cell) == Some(self.person)) {
            self.message = "You have no move to take back".to_owned();
        } else {
            while self.board.undo().is_some() && self.board.to_move() != self.person {}
            self.forfeit = None;
            self.opening = self.opening.min(self.board.moves().len());
            self.changed("Took your move back".to_owned());
        }
    }

    pub fn give_hint(&mut self) -> Result<()> {
        if self.is_over() {
            self.message = "The game is over".to_owned();
        } else {
            self.adviser.control = TimeControl::per_move(HINT_TIME);
            let advice = self.adviser.advise(&self.board, 1)?.remove(0);
            self.message =
                format!("Hint: {}, {}", self.spelled(advice.report.best), verdict(&self.board, &advice));
            self.hint = Some(advice.report.best);
        }
        Ok(())
    }

    /// Fills `review`, if a move has been played. From then on the game is saved with its remarks.
    pub fn make_review(&mut self) -> Result<()> {
        let game = RecordedBoard { board: self.board.clone(), record: self.record() };
        if !game.has_moves() {
            self.message = "There is no move to review".to_owned();
        } else if self.review.is_none() {
            self.adviser.control = TimeControl::per_move(review::MOVE_TIME);
            self.review = Some(Review::new(game, &mut self.adviser, 1, || ())?);
            self.keep(String::new());
        }
        Ok(())
    }

    /// The moves of the review, if there is one.
    pub fn judged(&self) -> &[Judged] {
        self.review.as_ref().map_or(&[], |review| &review.moves)
    }

    /// Starts again with the sides swapped, once the game is over.
    pub fn rematch(&mut self) {
        if !self.is_over() || self.start.board.outcome().is_some() {
            self.message = "A rematch comes after a game".to_owned();
            return;
        }
        self.seat.end_game();
        self.saves.next_game();
        (self.board, self.opening) = (self.start.board.clone(), self.start.record.given());
        (self.person, self.forfeit) = (!self.person, None);
        self.changed(format!("A new game: you are {}", diagram::name(self.board.rules(), self.person)));
    }

    /// Saves to `path`, or to where the game was saved before.
    pub fn save(&mut self, path: Option<&Path>) -> Result<()> {
        self.message = format!("Saved as {}", self.saves.write(path, &self.record())?.display());
        Ok(())
    }

    /// Like [`Game::save`], but a game is worth more than one failed attempt to keep it.
    pub fn try_to_save(&mut self, path: Option<&Path>) {
        if let Err(error) = self.save(path) {
            self.message = format!("Not saved: {error}");
        }
    }

    /// A cell in pos notation and as column and row, which is how Connect Five writes it.
    pub fn spelled(&self, cell: Cell) -> String {
        format!("{cell} ({} {})", cell.x() + 1, cell.y() + 1)
    }

    fn changed(&mut self, message: String) {
        (self.hint, self.review) = (None, None);
        self.keep(message);
    }

    /// Saves under `--save`, and says `message` unless that fails.
    fn keep(&mut self, message: String) {
        let saved = self.saves.is_automatic().then(|| self.saves.write(None, &self.record()));
        self.message = if let Some(Err(error)) = saved { format!("Not saved: {error}") } else { message };
    }

    fn record(&self) -> Record {
        if let Some(review) = &self.review {
            return review.annotated();
        }
        let seed = self.variety.as_ref().map(|variety| format!(", and seed {}", variety.seed));
        let mut record = Record {
            set_up: self.start.record.set_up.clone(),
            passes: self.start.record.passes.clone(),
            opening: Some(self.opening),
            conditions: Some(format!(
                "The opponent had {}{}.",
                self.opponent.setup.control,
                seed.unwrap_or_default()
            )),
            ..Record::of(&self.board)
        };
        record.players[self.person] = "person".to_owned();
        record.players[!self.person] = self.opponent.name.clone();
        if let Some(cause) = &self.forfeit {
            record.result = Some(Outcome::Win(self.person));
            record.reason = Some(format!("forfeit: {} {cause}", self.opponent.name));
        }
        record
    }
}
