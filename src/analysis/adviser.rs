//! Who is asked for the best moves of a position, and with what limit.

use std::sync::Arc;
use std::time::Duration;

use crate::clock::Instant;
use crate::error::Result;
use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::Weights;
use crate::player::{Choice, Player, Style, TimeControl};
use crate::search::Limits;
use crate::stop::Stop;

/// Gives a move on an unfinished board.
type Chooser = Box<dyn FnMut(&Board) -> Result<Cell> + Send>;

/// An outside program that chooses the move. No protocol tells a score, so the adviser's weights add it.
pub struct Program {
    pub name: String,
    pub choose: Chooser,
}

/// A player that analyses, with its limit for each position.
pub struct Adviser {
    pub weights: Arc<Weights>,
    /// The id of those weights.
    pub id: String,
    pub player: Player,
    pub control: TimeControl,
    pub program: Option<Program>,
    stop: Stop,
}

impl Adviser {
    /// An adviser on games of `rules`, which `weights` must fit.
    pub fn new(rules: Rules, weights: Arc<Weights>, control: TimeControl, stop: &Stop) -> Adviser {
        let player = Player::new(rules, Arc::clone(&weights), control.table_bytes(), Style::Contest);
        Adviser { id: weights.id(), weights, player, control, program: None, stop: stop.clone() }
    }

    pub fn program_name(&self) -> Option<String> {
        self.program.as_ref().map(|program| program.name.clone())
    }

    /// The `count` best moves of an unfinished board, the best first. A program gives one.
    pub fn advise(&mut self, board: &Board, count: usize) -> Result<Vec<Choice>> {
        let Some(program) = &mut self.program else {
            let lines = self.player.best_lines(board, count, &self.limits(board));
            return self.stop.check().map(|()| lines);
        };
        let cell = (program.choose)(board)?;
        self.search(board, CellSet::from_iter([cell]), 1)
    }

    /// The same among the moves in `allowed`, by the search alone.
    pub fn search(&mut self, board: &Board, allowed: CellSet, count: usize) -> Result<Vec<Choice>> {
        let lines = self.player.search_lines(board, allowed, count, &self.limits(board));
        self.stop.check().map(|()| lines)
    }

    fn limits(&self, board: &Board) -> Limits {
        Limits {
            stop: Some(self.stop.clone()),
            ..self.control.limits(Instant::now(), board, Some(Duration::ZERO))
        }
    }
}
