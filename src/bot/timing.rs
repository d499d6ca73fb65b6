//! From a contest's time limits to the limits of one search.

use std::time::{Duration, Instant};

use super::budget::Budget;
use crate::search::{Clock, Limits};

/// Covers a pause of 20 ms, and a manager that looks for the answer every 10 ms.
const LEAST_MARGIN: Duration = Duration::from_millis(30);
const MOST_MARGIN: Duration = Duration::from_millis(250);
/// What a manager may charge for a move that took no time.
const MOVE_OVERHEAD: Duration = Duration::from_millis(10);
/// Most games are decided within this many moves of one side, so a match clock is spread over them.
const HORIZON: u32 = 18;
/// A move "at once": well under a millisecond, and no blunder in one.
const GLANCE_NODES: u64 = 400;

/// The time that a move may take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// The limit of one move.
    pub turn: Option<Duration>,
    /// What is left of the limit of the whole game.
    pub game: Option<Duration>,
    /// The margin that the user chose.
    pub margin: Option<Duration>,
}

impl Allowance {
    /// The budget of a move asked for at `start`, with `empty_cells` left on the board.
    pub fn budget(self, start: Instant, empty_cells: usize, nodes: Option<u64>) -> Budget {
        let limits = match self.soft_and_hard(empty_cells) {
            Some((_, hard)) if hard < Duration::from_millis(1) => {
                Limits::nodes(nodes.unwrap_or(GLANCE_NODES).min(GLANCE_NODES))
            }
            times => {
                let clock = times.map(|(soft, hard)| Clock::new(start, soft, hard));
                Limits { nodes, clock, ..Limits::default() }
            }
        };
        Budget::from(&limits)
    }

    /// The transposition table that suits this much thinking, in bytes.
    pub fn table_bytes(self) -> usize {
        if self.turn.is_some_and(|turn| turn < Duration::from_secs(1)) { 16 << 20 } else { 32 << 20 }
    }

    /// When to start no new iteration, and when to stop dead. Time saved from a turn limit is lost,
    /// so only a match clock sets the first before the second.
    fn soft_and_hard(self, empty_cells: usize) -> Option<(Duration, Duration)> {
        let turn = self.turn.map(|turn| self.less_margin(turn));
        let Some(game) = self.game else { return turn.map(|turn| (turn, turn)) };
        let moves_left = empty_cells.div_ceil(2).max(1) as u32;
        let usable = self.less_margin(game).saturating_sub(MOVE_OVERHEAD * moves_left);
        let share = usable / moves_left.min(HORIZON);
        let hard = (share * 2).min(usable).min(turn.unwrap_or(Duration::MAX));
        Some(((share * 3 / 4).min(hard), hard))
    }

    /// `limit` less the margin. A limit too short for the default margin keeps a quarter to think in.
    pub fn less_margin(self, limit: Duration) -> Duration {
        let default = (limit / 20).clamp(LEAST_MARGIN, MOST_MARGIN).min(limit * 3 / 4);
        limit.saturating_sub(self.margin.unwrap_or(default))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_turn_is_used_up_to_the_margin() {
        let turn = |turn, margin| Allowance { turn: Some(ms(turn)), game: Some(ms(100_000_000)), margin };
        assert_eq!(turn(200, None).soft_and_hard(300), Some((ms(170), ms(170))));
        assert_eq!(turn(2000, None).soft_and_hard(300), Some((ms(1900), ms(1900))));
        assert_eq!(turn(200, Some(ms(5))).soft_and_hard(300), Some((ms(195), ms(195))));
        assert_eq!(turn(0, None).budget(Instant::now(), 300, None).whole.nodes, Some(GLANCE_NODES));
        assert_eq!(Allowance::default().soft_and_hard(300), None);
    }

    #[test]
    fn a_match_clock_lasts_a_full_board_of_the_longest_moves() {
        for (turn, game) in [(5000, 120_000), (30_000, 180_000), (300_000, 1_000_000), (1000, 10_000)] {
            let mut left = ms(game);
            for empty_cells in (1..=400).rev().step_by(2) {
                let allowance = Allowance { turn: Some(ms(turn)), game: Some(left), margin: None };
                let (soft, hard) = allowance.soft_and_hard(empty_cells).unwrap();
                assert!(soft <= hard && hard < ms(turn));
                left = left.checked_sub(hard + MOVE_OVERHEAD).expect("the clock ran out");
            }
            assert!(left < ms(game) / 20, "{left:?} went unused");
        }
    }
}
