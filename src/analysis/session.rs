//! A person's game against an opponent: their moves, undo, hints and the review.

use std::time::Duration;

use super::adviser::Adviser;
use super::diagram;
use super::finding::Line;
use super::recorded::RecordedBoard;
use super::review::Review;
use crate::data::records::Record;
use crate::error::Result;
use crate::game::{Board, Cell, Outcome, Side};

/// The game and what has been said about it. An action that is refused says why, in words for the person.
pub struct Session {
    /// Where each game begins.
    pub start: RecordedBoard,
    pub board: Board,
    pub person: Side,
    /// The opponent's name.
    pub opponent: String,
    /// The latest hint, until the board changes.
    pub hint: Option<Line>,
    /// The latest review, until the board changes.
    pub review: Option<Review>,
    /// How the opponent plays, for the record.
    conditions: String,
    /// How many of the stones are the opening of `start`, which a review does not blame.
    opening: usize,
    /// Why the opponent has lost without a row against it.
    forfeit: Option<String>,
}

impl Session {
    /// The usual time for a hint.
    pub const HINT_TIME: Duration = Duration::from_secs(1);

    pub fn new(start: RecordedBoard, person: Side, opponent: String, conditions: String) -> Session {
        let (board, opening) = (start.board.clone(), start.record.given());
        Session {
            start,
            board,
            person,
            opponent,
            hint: None,
            review: None,
            conditions,
            opening,
            forfeit: None,
        }
    }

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

    /// Plays the next stone. The person is kept off a forbidden cell, unless no other is left.
    pub fn play(&mut self, cell: Cell) -> Result<(), String> {
        if self.is_over() {
            return Err("The game is over".to_owned());
        }
        let allowed = self.board.allowed_cells();
        let is_foul = self.board.is_forbidden(cell) && !allowed.contains(cell) && !allowed.is_empty();
        if is_foul && !self.awaits_opponent() {
            return Err(format!("{cell} is forbidden to Black"));
        }
        self.board.play(cell).map_err(|cause| cause.to_string())?;
        self.forget_advice();
        Ok(())
    }

    /// Ends the game, because the opponent did what `cause` says.
    pub fn forfeit(&mut self, cause: String) {
        self.forfeit = Some(cause);
        self.forget_advice();
    }

    /// Takes back the person's latest move, and the answer to it.
    pub fn undo(&mut self) -> Result<(), String> {
        let mut played = self.board.moves().iter().skip(self.start.record.placed());
        if !played.any(|&cell| self.board.stone(cell) == Some(self.person)) {
            return Err("You have no move to take back".to_owned());
        }
        while self.board.undo().is_some() && self.board.to_move() != self.person {}
        (self.forfeit, self.opening) = (None, self.opening.min(self.board.moves().len()));
        self.forget_advice();
        Ok(())
    }

    /// Starts again with the sides swapped, once the game is over.
    pub fn rematch(&mut self) -> Result<(), String> {
        if !self.is_over() || self.start.board.outcome().is_some() {
            return Err("A rematch comes after a game".to_owned());
        }
        *self =
            Session::new(self.start.clone(), !self.person, self.opponent.clone(), self.conditions.clone());
        Ok(())
    }

    /// Fills `hint`, unless the game is over.
    pub fn make_hint(&mut self, adviser: &mut Adviser) -> Result<()> {
        if !self.is_over() {
            self.hint = Some(Line::new(&self.board, &adviser.advise(&self.board, 1)?[0]));
        }
        Ok(())
    }

    /// Fills `review`, if a move has been played.
    pub fn make_review(&mut self, adviser: &mut Adviser) -> Result<()> {
        let game = RecordedBoard { board: self.board.clone(), record: self.record() };
        if game.has_moves() && self.review.is_none() {
            self.review = Some(Review::new(game, None, adviser, 1, |_| ())?);
        }
        Ok(())
    }

    /// The game so far, with the remarks of its review if it has one.
    pub fn record(&self) -> Record {
        if let Some(review) = &self.review {
            return review.annotated();
        }
        let mut record = Record {
            set_up: self.start.record.set_up.clone(),
            passes: self.start.record.passes.clone(),
            opening: Some(self.opening),
            conditions: Some(self.conditions.clone()),
            ..Record::of(&self.board)
        };
        record.players[self.person] = "person".to_owned();
        record.players[!self.person] = self.opponent.clone();
        if let Some(cause) = &self.forfeit {
            record.result = Some(Outcome::Win(self.person));
            record.reason = Some(format!("forfeit: {} {cause}", self.opponent));
        }
        record
    }

    fn forget_advice(&mut self) {
        (self.hint, self.review) = (None, None);
    }
}
