//! A player at one board, with its clock.

use std::time::{Duration, Instant};

use super::game_clock::GameClock;
use super::program::Session;
use super::turn::{NoMove, Turn};
use crate::game::Board;
use crate::player::{Player, TimeControl};
use crate::search::Limits;
use crate::stop::Stop;

/// A player's tables, or its running process. Dropping it ends the process.
pub struct Seat {
    pub(super) occupant: Occupant,
    pub(super) clock: GameClock,
    pub(super) stop: Stop,
}

pub(super) enum Occupant {
    /// With the margin that it keeps on its time.
    Player(Box<Player>, Option<Duration>),
    Program(Box<Session>),
}

impl Seat {
    /// The player's move on an unfinished board.
    pub fn choose(&mut self, board: &Board) -> Result<Turn, NoMove> {
        let (start, clock) = (Instant::now(), self.clock);
        let turn = match &mut self.occupant {
            Occupant::Player(player, margin) => {
                let limits =
                    TimeControl { game: clock.left(), ..clock.control }.limits(start, board, *margin);
                let report = player.choose(board, &Limits { stop: Some(self.stop.clone()), ..limits }).report;
                let (nodes, depth, score) = (Some(report.nodes), Some(report.depth), Some(report.score));
                Some(Turn { cell: report.best, time: start.elapsed(), nodes, depth, score })
                    .filter(|turn| clock.until_flag().is_none_or(|most| turn.time <= most))
                    .ok_or_else(NoMove::out_of_time)
            }
            Occupant::Program(session) => session.choose(board, clock),
        };
        // A search that was cut short did not give the player's real move.
        self.stop.check()?;
        turn.inspect(|turn| self.clock.press(turn.time))
    }

    /// Forgets the game, so that the next starts from a full clock, and clean tables or a new process.
    pub fn end_game(&mut self) {
        self.clock = self.clock.reset();
        match &mut self.occupant {
            Occupant::Player(player, _) => player.engine.new_game(),
            Occupant::Program(session) => session.end_game(),
        }
    }
}
