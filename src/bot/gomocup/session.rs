//! The state between commands, and the answer to each.

mod yixin;

use std::time::Instant;

use super::command::Command;
use super::dialect::YixinCommand;
use super::settings::Settings;
use super::stones::Stones;
use super::syntax::{Answer, Owner, Point, all_written, written};
use super::thoughts;
use crate::bot::input::Line;
use crate::bot::options::Options;
use crate::game::{Board, Cell, CellSet, RowKind, Rules, Size};
use crate::player::{Player, Slots, Style};
use crate::search::{Limits, Report};

/// The name and the author, which `ship` replaces.
const IDENTITY: &str = include_str!("../about.txt");

/// The only answer but a move that ends Yixin-Board's wait for one.
const NO_MOVE: &str = "-1,-1";

/// Where lines of thought go, ahead of the answer.
type Voice<'a> = &'a mut dyn FnMut(String);

/// Which moves a search should name, beside the one that it plays.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    None,
    Best(usize),
    /// All within two steps of a stone, as every defence is.
    AllNear,
}

/// One manager's dealings with the bot. A command that gets `ERROR` leaves the stones as they were.
pub struct Session<'a> {
    slots: &'a Slots,
    settings: Settings<'a>,
    position: Option<Stones>,
    /// The player, with the rules and the size of table that it was made for.
    player: Option<((Rules, usize), Player)>,
    /// A command that was sent ahead is on the clock only from the answer before it.
    last_answer: Option<Instant>,
    interrupted: bool,
    /// The cells that the bot may not choose. They outlast `START`, which Yixin-Board sends before every move.
    blocked: CellSet,
    /// What the command before this one was refused for want of.
    last_lack: Option<&'static str>,
}

impl<'a> Session<'a> {
    pub fn new(slots: &'a Slots, options: &'a Options) -> Session<'a> {
        Session {
            slots,
            settings: Settings::new(options),
            position: None,
            player: None,
            last_answer: None,
            interrupted: false,
            blocked: CellSet::EMPTY,
            last_lack: None,
        }
    }

    /// Whether a later command cut the latest search short.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }

    /// Carries out `command`, which ended with `line`. Some commands have no answer.
    pub fn obey(&mut self, command: Command, line: &Line, voice: Voice) -> Answer<Option<String>> {
        self.interrupted = false;
        self.last_lack.take_if(|_| !matches!(command, Command::Yixin(YixinCommand::Lacking(_))));
        let is_awaited = self.settings.has_board && command.asks_for_stones();
        self.carry_out(command, line, voice)
            .map_err(|why| if is_awaited { format!("{why}\n{NO_MOVE}") } else { why })
    }

    fn carry_out(&mut self, command: Command, line: &Line, voice: Voice) -> Answer<Option<String>> {
        let answer = match command {
            Command::Start { width, height } => self.start(width, height)?,
            Command::Restart => self.new_game(self.position()?.size),
            Command::Begin if self.position()?.stones.is_empty() => {
                self.make_move(self.position()?, Wanted::None, line, voice)?
            }
            Command::Begin => return Err("BEGIN needs an empty board".to_owned()),
            Command::Turn(point) => {
                self.make_move(self.position()?.with(point, Owner::Opponent)?, Wanted::None, line, voice)?
            }
            Command::Board(stones) => self.make_move(self.set_up(stones)?, Wanted::None, line, voice)?,
            Command::Swap2Board(points) => self.swap2(&points, line)?,
            Command::Takeback(point) => self.take_back(point)?,
            Command::Play(point @ [x, y]) => {
                self.position = Some(self.position()?.with(point, Owner::Bot)?);
                format!("{x},{y}")
            }
            Command::About => format!("{}, version=\"{}\"", IDENTITY.trim_end(), env!("CARGO_PKG_VERSION")),
            Command::Unknown(what) => format!("UNKNOWN {what}"),
            Command::Info { key, value } => {
                self.settings.set(&key, &value);
                return Ok(None);
            }
            Command::Yixin(command) => return self.obey_yixin(command, line, voice),
            Command::MoveNow | Command::End => return Ok(None),
        };
        Ok(Some(answer))
    }

    fn position(&self) -> Answer<Stones> {
        self.position.clone().ok_or_else(|| "no game has been started: send START first".to_owned())
    }

    fn set_up(&self, stones: impl IntoIterator<Item = (Point, Owner)>) -> Answer<Stones> {
        Stones::listed(self.position()?.size, stones)
    }

    /// The position after these moves, of which the last was the opponent's.
    fn set_up_in_turn(&self, points: &[Point]) -> Answer<Stones> {
        let owner = |index: usize| if (points.len() - index) % 2 == 1 { Owner::Opponent } else { Owner::Bot };
        self.set_up(points.iter().enumerate().map(|(index, &point)| (point, owner(index))))
    }

    /// The empty cells that are not blocked, of which there is at least one.
    fn unblocked(&self, position: &Stones) -> Answer<CellSet> {
        match position.empty_cells() {
            empty if empty.is_empty() => Err("the game is over".to_owned()),
            empty if (empty - self.blocked).is_empty() => Err("every empty cell is blocked".to_owned()),
            empty => Ok(empty - self.blocked),
        }
    }

    fn start(&mut self, width: i64, height: i64) -> Answer {
        let [columns, rows] = [width, height].map(|side| usize::try_from(side).unwrap_or(0));
        let size = Size { width: columns, height: rows };
        if Rules::five(RowKind::OrMore, size).is_err() {
            let asked = if width == height { width.to_string() } else { format!("{width}x{height}") };
            return Err(format!("the board's size is 5 to {}, not {asked}", Cell::MAX_SIZE));
        }
        Ok(self.new_game(size))
    }

    fn new_game(&mut self, size: Size) -> String {
        if self.position.replace(Stones::empty(size)).is_some_and(|old| old.size != size) {
            self.blocked = CellSet::EMPTY;
        }
        self.settings.new_game();
        // An analysis board starts a game for every move, and clears the tables itself.
        if !self.settings.has_board {
            self.clear_tables();
        }
        "OK".to_owned()
    }

    fn clear_tables(&mut self) {
        self.player.iter_mut().for_each(|(_, player)| player.engine.new_game());
    }

    fn take_back(&mut self, point: Point) -> Answer {
        let mut position = self.position()?;
        let cell = position.cell(point)?;
        let found = position.stones.iter().position(|&(taken, _)| taken == cell);
        position.stones.remove(found.ok_or_else(|| format!("{} is empty", written(cell)))?);
        self.position = Some(position);
        Ok("OK".to_owned())
    }

    /// Plays the best move. An analysis board hears of every iteration, and others of the last if they ask.
    fn make_move(&mut self, mut position: Stones, wanted: Wanted, line: &Line, voice: Voice) -> Answer {
        let (is_first, start) = (self.player.is_none(), self.clock_start(line));
        let Settings { has_board, show_detail, messages, .. } = self.settings;
        let allowed = self.unblocked(&position)?;
        let near = position.taken_cells().grown().grown() & allowed;
        let (allowed, count) = match wanted {
            Wanted::None => (allowed, 1),
            Wanted::Best(count) => (allowed, count),
            Wanted::AllNear => (if near.is_empty() { allowed } else { near }, usize::MAX),
        };
        let told = |lines: &[Report]| {
            let ranking = if wanted == Wanted::None { Vec::new() } else { thoughts::ranking(lines) };
            ranking.into_iter().chain([thoughts::progress(&lines[0], start.elapsed())])
        };
        let mut listener = |lines: &[Report]| {
            let told = has_board.then(|| told(lines)).into_iter().flatten();
            told.chain(thoughts::details(lines, show_detail)).for_each(&mut *voice);
        };
        let lines = self.think(&position, line, |player, board, limits| {
            player.think_aloud(board, allowed, count, limits, &mut listener)
        })?;
        if is_first && let Some(why) = self.settings.lack_of_memory() {
            voice(format!("MESSAGE {why}"));
        }
        if !has_board && (messages || wanted != Wanted::None) {
            told(&lines).for_each(&mut *voice);
        }
        if has_board || messages {
            voice(thoughts::summary(&lines[0], start.elapsed()));
        }
        let cell = lines[0].best;
        position.stones.push((cell, Owner::Bot));
        self.position = Some(position);
        Ok(written(cell))
    }

    /// The manager sends the outcome of Swap2 as a `BOARD`, so the position is left alone.
    fn swap2(&mut self, points: &[Point], line: &Line) -> Answer {
        if ![0, 3, 5].contains(&points.len()) {
            return Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {}", points.len()));
        }
        let cells = self.think(&self.set_up_in_turn(points)?, line, Player::swap2)?;
        Ok(if cells.is_empty() { "SWAP".to_owned() } else { all_written(&cells) })
    }

    /// Runs `decide` on the clock of the request that ended with `line`.
    fn think<T>(
        &mut self,
        position: &Stones,
        line: &Line,
        decide: impl FnOnce(&mut Player, &Board, &Limits) -> T,
    ) -> Answer<T> {
        self.settings.check()?;
        let rules = self.settings.rules(position.size)?;
        let board = position.board(rules, self.settings.stone_limit(rules))?;
        let start = self.clock_start(line);
        let limits = Limits { stop: Some(line.hurry.clone()), ..self.settings.limits(start, &board) };
        let decision = decide(self.player(rules)?, &board, &limits);
        self.interrupted = line.hurry.is_requested();
        self.settings.spend(start.elapsed());
        self.last_answer = Some(Instant::now());
        Ok(decision)
    }

    fn clock_start(&self, line: &Line) -> Instant {
        self.last_answer.map_or(line.arrived, |answered| answered.max(line.arrived))
    }

    /// The player is made at the first move, when the rule and `max_memory` are known.
    fn player(&mut self, rules: Rules) -> Answer<&mut Player> {
        let channels = self.slots.channels_for(rules).map_err(|why| why.to_string())?;
        let (table_bytes, threads) = self.settings.table_bytes_and_threads(rules, channels)?;
        let shape = (rules, table_bytes);
        // The old table goes first, so that two are never held at once.
        let kept = self.player.take().filter(|(made_for, _)| *made_for == shape);
        let player = match kept {
            Some((_, player)) => player,
            None => {
                let weights = self.slots.weights_for(rules).map_err(|why| why.to_string())?;
                Player::new(rules, weights, table_bytes, Style::Contest)
            }
        };
        let player = &mut self.player.insert((shape, player)).1;
        player.engine.set_threads(threads);
        Ok(player)
    }
}
