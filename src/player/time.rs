//! The time manager: from a time control to the limits of one move.

use std::fmt;
use std::time::Duration;

use crate::clock::Instant;
use crate::game::Board;
use crate::search::{Clock, Limits};

/// Covers a pause of 20 ms, and a manager that looks for the answer every 10 ms.
const LEAST_MARGIN: Duration = Duration::from_millis(30);
const MOST_MARGIN: Duration = Duration::from_millis(250);
/// What a manager may charge for a move that took no time.
const MOVE_OVERHEAD: Duration = Duration::from_millis(10);
const LEAST_OVERHEAD: Duration = Duration::from_millis(1);
/// Most games are decided within this many moves of one side, so a match clock is spread over them.
const HORIZON: u32 = 14;
/// A move "at once": well under a millisecond, and no blunder in one.
const GLANCE_NODES: u64 = 400;

/// The transposition table for moves of under a second. Each second of a longer move fills twice that.
pub const TABLE_BYTES: usize = 16 << 20;
/// A table grows with the time up to so many seconds' worth, which fits the tournament's 350 MB.
const MOST_TABLE_SECONDS: u64 = 8;
/// Setting a table up may take one of so many parts of a move.
const SETUP_SHARE: u128 = 5;

/// What a player may spend. Every limit that is given applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    /// The nodes of one move.
    pub nodes: Option<u64>,
    /// The time of one move.
    pub turn: Option<Duration>,
    /// What is left on the game's clock.
    pub game: Option<Duration>,
    /// What each move adds to that clock.
    pub increment: Option<Duration>,
}

impl TimeControl {
    /// A node limit alone.
    pub fn nodes(nodes: u64) -> TimeControl {
        TimeControl { nodes: Some(nodes), ..TimeControl::default() }
    }

    /// A time for each move alone.
    pub fn per_move(time: Duration) -> TimeControl {
        TimeControl { turn: Some(time), ..TimeControl::default() }
    }

    /// The limits of a move on `board` that was asked for at `start`. See [`less_margin`] for `margin`.
    pub fn limits(self, start: Instant, board: &Board, margin: Option<Duration>) -> Limits {
        let most_stones = board.stone_limit().unwrap_or(board.rules().area());
        match self.soft_and_hard(most_stones.saturating_sub(board.moves().len()), margin) {
            Some((_, hard)) if hard < Duration::from_millis(1) => {
                Limits::nodes(self.nodes.unwrap_or(GLANCE_NODES).min(GLANCE_NODES))
            }
            times => {
                let clock = times.map(|(soft, hard)| Clock::new(start, soft, hard));
                Limits { nodes: self.nodes, clock, ..Limits::default() }
            }
        }
    }

    /// The table that suits its moves. A larger one takes longer to set up and to reach into.
    pub fn table_bytes(self) -> usize {
        match self.usual_move().map(|time| time.as_secs()) {
            Some(0) => TABLE_BYTES,
            Some(seconds) if self.nodes.is_none() => {
                (2 * TABLE_BYTES) << seconds.min(MOST_TABLE_SECONDS).ilog2()
            }
            _ => 2 * TABLE_BYTES,
        }
    }

    /// The largest table that leaves most of the first move's time to think in. A megabyte takes about a
    /// millisecond to set up.
    pub fn most_table_bytes(self) -> usize {
        let megabytes = self.usual_move().map_or(u128::MAX, |time| time.as_millis() / SETUP_SHARE);
        let megabytes = 1 << megabytes.clamp(1, (usize::MAX >> 20) as u128).ilog2();
        self.table_bytes().max(megabytes << 20)
    }

    /// About how long a move takes, if there is a time limit.
    pub fn usual_move(self) -> Option<Duration> {
        let share = self.game.map(|game| game / HORIZON + self.increment.unwrap_or_default());
        self.turn.into_iter().chain(share).min()
    }

    /// When an ordinary search starts no new iteration, and when to stop dead. Time saved from a turn limit is lost,
    /// so only a game clock sets the first before the second.
    fn soft_and_hard(self, plies_left: usize, margin: Option<Duration>) -> Option<(Duration, Duration)> {
        let turn = self.turn.map(|turn| less_margin(turn, margin));
        let Some(game) = self.game else { return turn.map(|turn| (turn, turn)) };
        let moves_left = plies_left.div_ceil(2).max(1) as u32;
        // A small margin says that moves cost little on their way. A fallen flag still loses the game.
        let overhead = margin.map_or(MOVE_OVERHEAD, |margin| margin.clamp(LEAST_OVERHEAD, MOVE_OVERHEAD));
        let increment = self.increment.unwrap_or_default();
        let set_aside = overhead + overhead.saturating_sub(increment) * (moves_left - 1);
        let usable = less_margin(game, margin).min(less_margin(game, None)).saturating_sub(set_aside);
        let share = usable / moves_left.min(HORIZON) + increment.saturating_sub(overhead);
        let hard = (share * 3).min(usable).min(turn.unwrap_or(Duration::MAX));
        Some(((share * 3 / 4).min(hard), hard))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = self.nodes.map(|nodes| format!("{nodes} nodes a move"));
        let times = [(self.turn, "a move"), (self.game, "a game"), (self.increment, "of increment")]
            .map(|(time, each)| time.map(|time| format!("{} ms {each}", time.as_millis())));
        f.write_str(&[nodes].into_iter().chain(times).flatten().collect::<Vec<_>>().join(", "))
    }
}

/// `limit` less `margin`, or else less the usual one, which leaves a short limit a quarter to think in.
pub fn less_margin(limit: Duration, margin: Option<Duration>) -> Duration {
    let usual = (limit / 20).clamp(LEAST_MARGIN, MOST_MARGIN).min(limit * 3 / 4);
    limit.saturating_sub(margin.unwrap_or(usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_turn_is_used_up_to_the_margin() {
        let turn = |turn| TimeControl { game: Some(ms(100_000_000)), ..TimeControl::per_move(ms(turn)) };
        assert_eq!(turn(200).soft_and_hard(300, None), Some((ms(170), ms(170))));
        assert_eq!(turn(2000).soft_and_hard(300, None), Some((ms(1900), ms(1900))));
        assert_eq!(turn(200).soft_and_hard(300, Some(ms(5))), Some((ms(195), ms(195))));
        let board = Board::new(crate::game::Rules::CONNECT5);
        assert_eq!(turn(0).limits(Instant::now(), &board, None).nodes, Some(GLANCE_NODES));
        assert_eq!(TimeControl::default().soft_and_hard(300, None), None);
    }

    #[test]
    fn the_table_grows_with_the_time_of_a_move() {
        for (turn, game, megabytes) in [
            (200, 120_000, 16),
            (1000, 120_000, 32),
            (2000, 120_000, 64),
            (5000, 120_000, 128),
            (30_000, 180_000, 256),
            (300_000, 1_000_000, 256),
        ] {
            let control = TimeControl { game: Some(ms(game)), ..TimeControl::per_move(ms(turn)) };
            assert_eq!(control.table_bytes(), megabytes << 20);
            assert_eq!(TimeControl { nodes: Some(9), ..control }.table_bytes(), megabytes.min(32) << 20);
        }
    }

    #[test]
    fn an_increment_is_spent_and_never_before_it_is_earned() {
        let mut left = ms(500);
        for plies_left in (1..=400).rev().step_by(2) {
            let control =
                TimeControl { game: Some(left), increment: Some(ms(200)), ..TimeControl::default() };
            let (_, hard) = control.soft_and_hard(plies_left, None).unwrap();
            assert!(hard >= ms(150), "{hard:?} with {left:?} left");
            left = left.checked_sub(hard + MOVE_OVERHEAD).expect("the clock ran out") + ms(200);
        }
    }

    #[test]
    fn a_match_clock_lasts_a_full_board_of_the_longest_moves() {
        for (turn, game) in [(5000, 120_000), (30_000, 180_000), (300_000, 1_000_000), (1000, 10_000)] {
            let mut left = ms(game);
            for plies_left in (1..=400).rev().step_by(2) {
                let control = TimeControl { game: Some(left), ..TimeControl::per_move(ms(turn)) };
                let (soft, hard) = control.soft_and_hard(plies_left, None).unwrap();
                assert!(soft <= hard && hard < ms(turn));
                left = left.checked_sub(hard + MOVE_OVERHEAD).expect("the clock ran out");
            }
            assert!(left < ms(game) / 20, "{left:?} went unused");
        }
    }
}
