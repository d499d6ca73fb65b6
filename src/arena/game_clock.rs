//! The referee's clock.

use std::time::Duration;

use crate::player::TimeControl;

/// One player's time in one game.
#[derive(Clone, Copy)]
pub(super) struct GameClock {
    pub control: TimeControl,
    grace: Duration,
    spent: Duration,
    moves: u32,
}

impl GameClock {
    pub fn new(control: TimeControl, grace: Duration) -> GameClock {
        GameClock { control, grace, spent: Duration::ZERO, moves: 0 }
    }

    /// The same clock before a game.
    pub fn reset(self) -> GameClock {
        GameClock::new(self.control, self.grace)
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

    pub fn press(&mut self, time: Duration) {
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
