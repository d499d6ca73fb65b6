//! What `INFO` has said. Any key may come before `START`, or never.

use std::time::{Duration, Instant};

use super::memory::{Footprint, LARGEST_TABLE, LEAST_TABLE};
use super::syntax::Answer;
use crate::bot::options::{Options, usable_threads};
use crate::error::quoted;
use crate::game::{Board, RowKind, Rules, Size};
use crate::player::TimeControl;
use crate::search::Limits;

/// The limit of a move when nobody has set any: that of the tournament's fastest league.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// A time this long, in milliseconds, is no limit.
const UNLIMITED: i64 = i32::MAX as i64;
/// A `max_memory` below this is refused. Above it a manager may not be counting, and the bot would rather play than forfeit.
const LEAST_ALLOWED: usize = 8 << 20;
/// Gomocup draws a game of renju at so many stones.
const RENJU_STONES: usize = 200;
/// The `game_type` of a game against a person.
const HUMAN_OPPONENT: i64 = 0;
/// The `rule` that is a continuous game to a manager, and renju to an analysis board.
const CONTINUOUS: i64 = 2;

/// The manager's settings, within those of the command line.
pub struct Settings<'a> {
    options: &'a Options,
    /// Whether an analysis board has made itself known, by `YXSHOWINFO`.
    pub has_board: bool,
    rule: i64,
    game_type: Option<i64>,
    /// The stones at which a game is drawn; 0 is no limit.
    max_moves: Option<i64>,
    timeout_turn: Option<i64>,
    timeout_match: Option<i64>,
    time_increment: Option<i64>,
    /// The match clock as announced for the coming move.
    time_left: Option<i64>,
    /// The most that it was ever announced as.
    most_left: Option<i64>,
    /// The match clock by the bot's own count, for a manager that does not announce it.
    counted_left: Option<Duration>,
    max_memory: Option<u64>,
    footprint: Footprint,
    max_node: Option<u64>,
    max_depth: Option<u64>,
    thread_num: Option<u64>,
    /// The table's size in KB.
    hash_size: Option<u64>,
    pub show_detail: i64,
    /// Whether each move comes with a `MESSAGE` about its search.
    pub messages: bool,
    /// Why the latest value of a key made no sense. The next request for a move is told.
    complaint: Option<(String, String)>,
}

impl Settings<'_> {
    pub fn new(options: &Options) -> Settings<'_> {
        Settings {
            options,
            has_board: false,
            rule: 0,
            game_type: None,
            max_moves: None,
            timeout_turn: None,
            timeout_match: None,
            time_increment: None,
            time_left: None,
            most_left: None,
            counted_left: None,
            max_memory: None,
            footprint: Footprint::default(),
            max_node: None,
            max_depth: None,
            thread_num: None,
            hash_size: None,
            show_detail: 0,
            messages: options.messages,
            complaint: None,
        }
    }

    /// Takes one `INFO` line. Keys that mean nothing to this bot are ignored.
    pub fn set(&mut self, key: &str, value: &str) {
        fn limit(number: i64) -> Option<u64> {
            u64::try_from(number).ok().filter(|&number| number > 0)
        }
        let store: fn(&mut Self, i64) = match key {
            "rule" => |settings, rule| settings.rule = rule,
            "max_moves" => |settings, stones| settings.max_moves = Some(stones),
            "timeout_turn" => |settings, ms| settings.timeout_turn = Some(ms),
            "timeout_match" => {
                |settings, ms| (settings.timeout_match, settings.counted_left) = (Some(ms), None)
            }
            "time_increment" => |settings, ms| settings.time_increment = Some(ms),
            "time_left" => |settings, ms| {
                (settings.time_left, settings.most_left) = (Some(ms), settings.most_left.max(Some(ms)))
            },
            "max_memory" => |settings, bytes| settings.max_memory = limit(bytes),
            "max_node" => |settings, nodes| settings.max_node = limit(nodes),
            "max_depth" => |settings, depth| settings.max_depth = limit(depth),
            "hash_size" => |settings, kb| settings.hash_size = limit(kb),
            "messages" => |settings, wanted| settings.messages = wanted > 0,
            "show_detail" => |settings, kinds| settings.show_detail = kinds,
            // Leave to use more cores is no order, so a value that makes no sense only withdraws it.
            "thread_num" => return self.thread_num = value.parse().ok().and_then(limit),
            "game_type" => return self.game_type = value.parse().ok(),
            _ => return,
        };
        self.complaint.take_if(|(about, _)| about == key);
        // Some managers write "no limit" as the largest unsigned number, and Yixin-Board as -1 nodes.
        match value.parse::<i128>() {
            Ok(number) if number >= 0 || key == "time_left" || (key, number) == ("max_node", -1) => {
                store(self, number.clamp(-1, i64::MAX.into()) as i64);
            }
            _ => {
                let why = format!("INFO {key} takes a whole number from 0, not {}", quoted(value));
                self.complaint = Some((key.to_owned(), why));
            }
        }
    }

    /// Reports, once, a value that made no sense.
    pub fn check(&mut self) -> Answer<()> {
        self.complaint.take().map_or(Ok(()), |(_, why)| Err(why))
    }

    /// Winds the match clock up again.
    pub fn new_game(&mut self) {
        self.counted_left = None;
    }

    /// The rules on a board of `size`.
    pub fn rules(&self, size: Size) -> Answer<Rules> {
        let kind = RowKind::numbered(self.rule).filter(|_| self.rule != CONTINUOUS || self.has_board);
        let kind = kind.ok_or_else(|| {
            let offered = "0 (freestyle), 1 (standard), 4 (renju), 8 (caro where six wins) and 9 (caro)";
            let name = if self.rule & CONTINUOUS != 0 { ", a continuous game," } else { "" };
            format!("rule {}{name} is not supported: only {offered} are", self.rule)
        })?;
        Rules::five(kind, size).map_err(|why| why.to_string())
    }

    /// The stones at which a game of `rules` is drawn. The tournament's referee does not announce its own,
    /// so that is assumed unless a person is playing.
    pub fn stone_limit(&self, rules: Rules) -> Option<usize> {
        let has_person = self.has_board || self.game_type == Some(HUMAN_OPPONENT);
        match self.max_moves {
            Some(stones) => usize::try_from(stones).ok().filter(|&stones| stones > 0),
            None => (rules.row().kind == RowKind::Renju && !has_person).then_some(RENJU_STONES),
        }
    }

    /// The size of the transposition table, and the threads that fit beside it, with weights of these `channels`.
    pub fn table_bytes_and_threads(&mut self, rules: Rules, channels: usize) -> Answer<(usize, usize)> {
        self.footprint.add(rules.row(), channels);
        let allowed = self.allowed_memory();
        if let Some(why) = self.lack_of_memory().filter(|_| allowed < LEAST_ALLOWED) {
            return Err(why);
        }
        let room = allowed.saturating_sub(self.footprint.least()) + LEAST_TABLE;
        // The whole clock counts, so that the table is not made again as it runs down.
        let game =
            self.most_left.or(self.timeout_match).filter(|&ms| ms > 0 || self.timeout_match != Some(0));
        let control = TimeControl { game: game.and_then(duration), ..self.control() };
        let asked = self.hash_size.map(|kb| (kb.min(LARGEST_TABLE as u64 >> 10) as usize) << 10);
        let table = asked.map_or(control.table_bytes(), |asked| asked.min(control.most_table_bytes()));
        let table = table.min(1 << room.ilog2());
        let threads = usable_threads(self.thread_num.into_iter().chain(self.options.threads).min());
        Ok((table, threads.min(1 + self.footprint.helpers_in(room - table))))
    }

    /// Says so, if the bot does not fit `max_memory` even with the smallest table.
    pub fn lack_of_memory(&self) -> Option<String> {
        let (allowed, least) = (self.allowed_memory(), self.footprint.least());
        (allowed < least).then(|| format!("max_memory {allowed} is too little: the bot needs {least}"))
    }

    fn allowed_memory(&self) -> usize {
        self.max_memory.map_or(usize::MAX, |bytes| bytes.try_into().unwrap_or(usize::MAX))
    }

    /// The most threads that `thread_num` can get.
    pub fn most_threads(&self) -> usize {
        usable_threads(self.options.threads.or(Some(u64::MAX)))
    }

    /// The limits of a move asked for at `start`.
    pub fn limits(&self, start: Instant, board: &Board) -> Limits {
        let depth = self.max_depth.map(|depth| depth.try_into().unwrap_or(u32::MAX));
        Limits { depth, ..self.control().limits(start, board, self.options.margin) }
    }

    /// Charges a move to the match clock.
    pub fn spend(&mut self, time: Duration) {
        let increment = self.control().increment.unwrap_or_default();
        self.counted_left = self.game_left().map(|left| left.saturating_sub(time) + increment);
        self.time_left = None;
    }

    fn control(&self) -> TimeControl {
        let (game, nodes) = (self.game_left(), self.max_node.into_iter().chain(self.options.nodes).min());
        let turn = self.timeout_turn.and_then(duration).into_iter().chain(self.options.move_time).min();
        let unbounded = game.is_none() && nodes.is_none() && self.max_depth.is_none();
        TimeControl {
            nodes,
            turn: turn.or(unbounded.then_some(DEFAULT_TURN)),
            game,
            increment: self.time_increment.and_then(duration),
        }
    }

    fn game_left(&self) -> Option<Duration> {
        match (self.time_left, self.timeout_match) {
            // A manager may count down from a limit of 0, which is none.
            (Some(..=0), Some(0)) => None,
            (Some(left), _) => duration(left),
            (None, whole) => self.counted_left.or(whole.filter(|&ms| ms > 0).and_then(duration)),
        }
    }
}

fn duration(ms: i64) -> Option<Duration> {
    (ms < UNLIMITED).then(|| Duration::from_millis(ms.max(0) as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_match_clock_is_counted_until_the_manager_corrects_it() {
        let (options, seconds) = (Options::default(), Duration::from_secs);
        let mut settings = Settings::new(&options);
        assert_eq!(settings.control().turn, Some(DEFAULT_TURN));
        settings.set("timeout_match", "60000");
        settings.spend(seconds(10));
        assert_eq!(settings.game_left(), Some(seconds(50)));
        settings.set("time_left", "30000");
        settings.spend(seconds(10));
        assert_eq!(settings.game_left(), Some(seconds(20)));
        settings.new_game();
        assert_eq!(settings.game_left(), Some(seconds(60)));
        settings.set("time_left", "-5");
        assert_eq!(settings.game_left(), Some(Duration::ZERO));
        settings.set("time_left", "2147483647");
        assert_eq!(settings.game_left(), None);
    }

    #[test]
    fn the_table_leaves_room_for_the_rest_of_the_bot() {
        let options = Options::default();
        let mut settings = Settings::new(&options);
        for (max_memory, table) in [
            ("0", 128),
            ("367001600", 128),
            ("35690000", 8),
            ("35590000", 4),
            ("29360128", 2),
            ("9000000", 1),
            ("18446744073709551615", 128),
        ] {
            settings.set("max_memory", max_memory);
            assert_eq!(settings.table_bytes_and_threads(Rules::CONNECT5, 16), Ok((table << 20, 1)));
        }
        settings.set("timeout_turn", "60000");
        for (hash_size, max_memory, table) in
            [("2048", "0", 2), ("262144", "35690000", 8), ("99999999999", "0", 1024)]
        {
            settings.set("hash_size", hash_size);
            settings.set("max_memory", max_memory);
            assert_eq!(settings.table_bytes_and_threads(Rules::CONNECT5, 16), Ok((table << 20, 1)));
        }
        for (rules, channels, least) in
            [(Rules::CONNECT5, 16, 27), (Rules::CONNECT5, 64, 45), (Rules::RENJU, 16, 33)]
        {
            let mut settings = Settings::new(&options);
            settings.set("max_memory", "1000");
            let why = settings.table_bytes_and_threads(rules, channels).unwrap_err();
            assert!(why.ends_with(&format!("too little: the bot needs {}", least << 20)), "{why}");
        }
    }

    #[test]
    fn a_table_that_is_asked_for_can_be_set_up_within_a_move() {
        let options = Options::default();
        let mut settings = Settings::new(&options);
        settings.set("hash_size", "524288");
        for (timeout_turn, table) in [("0", 16), ("100", 16), ("1000", 128), ("3000", 512), ("2000000", 512)]
        {
            settings.set("timeout_turn", timeout_turn);
            assert_eq!(settings.table_bytes_and_threads(Rules::CONNECT5, 16), Ok((table << 20, 1)));
        }
    }

    #[test]
    fn the_table_suits_the_longest_clock_that_was_announced() {
        let options = Options::default();
        let mut settings = Settings::new(&options);
        settings.set("timeout_match", "1000000");
        for (time_left, table) in [("50", 16), ("1000000", 256), ("50", 256)] {
            settings.set("time_left", time_left);
            assert_eq!(settings.table_bytes_and_threads(Rules::CONNECT5, 16), Ok((table << 20, 1)));
        }
    }

    #[test]
    fn threads_keep_within_the_manager_the_flag_the_cores_and_the_memory() {
        let cores = std::thread::available_parallelism().unwrap().get();
        for (flag, thread_num, max_memory, threads) in [
            (None, "2", "0", cores.min(2)),
            (None, "100000", "0", cores),
            (Some(1), "8", "0", 1),
            (Some(2), "1", "0", 1),
            (Some(2), "0", "0", cores.min(2)),
            (None, "many", "0", 1),
            (None, "8", "9000000", 1),
        ] {
            let options = Options { threads: flag, ..Options::default() };
            let mut settings = Settings::new(&options);
            settings.set("thread_num", thread_num);
            settings.set("max_memory", max_memory);
            assert_eq!(
                settings.table_bytes_and_threads(Rules::CONNECT5, 16).unwrap().1,
                threads,
                "{flag:?} {thread_num}"
            );
            assert_eq!(settings.check(), Ok(()));
        }
    }
}
