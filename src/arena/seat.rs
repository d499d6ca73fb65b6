//! A player at one board, with its clock.

use std::time::{Duration, Instant};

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
        self.clock = GameClock::new(self.clock.control, self.clock.grace);
        match &mut self.occupant {
            Occupant::Player(player, _) => player.engine.new_game(),
            Occupant::Program(session) => session.end_game(),
        }
    }
}

/// One player's time in one game.
#[derive(Clone, Copy)]
pub(super) struct GameClock {
    control: TimeControl,
    grace: Duration,
    spent: Duration,
    moves: u32,
}

impl GameClock {
    pub fn new(control: TimeControl, grace: Duration) -> GameClock {
        GameClock { control, grace, spent: Duration::ZERO, moves: 0 }
    }

    /// What the clock shows, if there is one.
    pub fn left(self) -> Option<Duration> {
        Some(self.earned()?.saturating_sub(self.spent))
    }

    /// How long this move may take before the game is lost. The grace is given once a game.
    pub fn until_flag(self) -> Option<Duration> {
        Some((self.earned()? + self.grace).saturating_sub(self.spent))
    }

    fn earned(self) -> Option<Duration> {
        Some(self.control.game? + self.control.increment.unwrap_or_default() * self.moves)
    }

    fn press(&mut self, time: Duration) {
        (self.spent, self.moves) = (self.spent + time, self.moves + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_earns_the_increment_and_an_overrun_stays_owed() {
        let ms = Duration::from_millis;
        let control = TimeControl { game: Some(ms(1000)), increment: Some(ms(50)), ..TimeControl::default() };
        let mut clock = GameClock::new(control, ms(200));
        clock.press(ms(300));
        assert_eq!((clock.left(), clock.until_flag()), (Some(ms(750)), Some(ms(950))));
        clock.press(ms(900));
        assert_eq!((clock.left(), clock.until_flag()), (Some(ms(0)), Some(ms(100))));
    }
}
