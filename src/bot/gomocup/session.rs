//! The state between commands, and the answer to each.

use std::time::Instant;

use super::command::{Answer, Command, Owner, Point, YixinCommand, written};
use super::settings::{LARGEST_TABLE, Settings};
use super::stones::Stones;
use super::yixin::{self, Yixin};
use crate::bot::input::Line;
use crate::bot::options::Options;
use crate::game::{Board, Cell, CellSet, RowKind, Rules, Size, notation};
use crate::player::{Player, Slots, Style};
use crate::search::{Limits, Report};

/// The name and the author, which `ship` replaces.
const IDENTITY: &str = include_str!("../about.txt");

/// Where lines of thought go, ahead of the answer.
type Voice<'a> = &'a mut dyn FnMut(String);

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
    yixin: Yixin,
}

impl<'a> Session<'a> {
    pub fn new(slots: &'a Slots, options: &'a Options) -> Session<'a> {
        let (settings, yixin) = (Settings::new(options), Yixin::default());
        Session {
            slots,
            settings,
            position: None,
            player: None,
            last_answer: None,
            interrupted: false,
            yixin,
        }
    }

    /// Whether a later command cut the latest search short.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }

    /// Carries out `command`, which ended with `line`. Some commands have no answer.
    pub fn obey(&mut self, command: Command, line: &Line, voice: Voice) -> Answer<Option<String>> {
        self.interrupted = false;
        let answer = match command {
            Command::Start { width, height } => self.start(width, height)?,
            Command::Restart => self.new_game(self.position()?.size),
            Command::Begin if self.position()?.stones.is_empty() => {
                self.make_move(self.position()?, None, line, voice)?
            }
            Command::Begin => return Err("BEGIN needs an empty board".to_owned()),
            Command::Turn(point) => {
                self.make_move(self.position()?.with(point, Owner::Opponent)?, None, line, voice)?
            }
            Command::Board(stones) => self.make_move(self.set_up(stones)?, None, line, voice)?,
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

    fn obey_yixin(&mut self, command: YixinCommand, line: &Line, voice: Voice) -> Answer<Option<String>> {
        match command {
            YixinCommand::NBest(count) => {
                let wanted = usize::try_from(count).ok().filter(|&count| count > 0);
                let wanted = wanted.ok_or_else(|| format!("YXNBEST takes a number from 1, not {count}"))?;
                return self.make_move(self.position()?, Some(wanted), line, voice).map(Some);
            }
            YixinCommand::ShowForbid => {
                let cells = match &self.position {
                    Some(position) => position.forbidden(self.settings.rules(position.size)?)?,
                    None => CellSet::EMPTY,
                };
                return Ok(Some(yixin::forbidden(cells)));
            }
            YixinCommand::ShowInfo => {
                self.yixin.is_spoken = true;
                return Ok(Some(yixin::capacities(self.settings.most_threads(), LARGEST_TABLE)));
            }
            YixinCommand::Board(stones) => self.position = Some(self.set_up(stones)?),
            YixinCommand::HashClear => self.clear_tables(),
            YixinCommand::Block(points) => self.yixin.blocked = self.yixin.blocked | self.cells(points)?,
            YixinCommand::Unblock(points) => self.yixin.blocked = self.yixin.blocked - self.cells(points)?,
            YixinCommand::BlockReset => self.yixin.blocked = CellSet::EMPTY,
            YixinCommand::Moot => {}
        }
        Ok(None)
    }

    fn cells(&self, points: Vec<Point>) -> Answer<CellSet> {
        let position = self.position()?;
        points.into_iter().map(|point| position.cell(point)).collect()
    }

    fn position(&self) -> Answer<Stones> {
        self.position.clone().ok_or_else(|| "no game has been started: send START first".to_owned())
    }

    fn set_up(&self, stones: impl IntoIterator<Item = (Point, Owner)>) -> Answer<Stones> {
        let empty = Stones::empty(self.position()?.size);
        stones.into_iter().try_fold(empty, |position, (point, owner)| position.with(point, owner))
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
            self.yixin.blocked = CellSet::EMPTY;
        }
        self.settings.new_game();
        if !self.yixin.is_spoken {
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

    /// Plays the best move. A `count` of best moves is searched for and named first.
    fn make_move(&mut self, mut position: Stones, count: Option<usize>, line: &Line, voice: Voice) -> Answer {
        let is_first = self.player.is_none();
        let (Yixin { is_spoken, blocked }, show_detail) = (self.yixin, self.settings.show_detail);
        let mut listener = |lines: &[Report]| {
            let messages = is_spoken.then(|| yixin::messages(lines)).into_iter().flatten();
            messages.chain(yixin::details(lines, show_detail)).for_each(&mut *voice);
        };
        let lines = self.think(&position, line, |player, board, limits| {
            let allowed = Some(board.empty_cells() - blocked).filter(|allowed| !allowed.is_empty())?;
            Some(player.think_aloud(board, allowed, count.unwrap_or(1), limits, &mut listener))
        })?;
        let lines = lines.ok_or("every empty cell is blocked")?;
        if is_first && let Some(why) = self.lack_of_memory(position.size) {
            voice(format!("MESSAGE {why}"));
        }
        if count.is_some() && !is_spoken {
            yixin::messages(&lines).into_iter().for_each(voice);
        } else if self.settings.messages {
            let Report { score, depth, nodes, line, .. } = &lines[0];
            voice(format!(
                "MESSAGE depth {depth}, score {score}, nodes {nodes}, line {}",
                notation::pos(line)
            ));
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
        let owners = [Owner::Opponent, Owner::Bot].into_iter().cycle();
        let position = self.set_up(points.iter().copied().zip(owners))?;
        let cells = self.think(&position, line, Player::swap2)?;
        Ok(cells.into_iter().map(written).reduce(|all, next| all + " " + &next).unwrap_or("SWAP".to_owned()))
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
        let board = position.board(rules)?;
        let start = self.last_answer.map_or(line.arrived, |answered| answered.max(line.arrived));
        let limits = Limits { stop: Some(line.hurry.clone()), ..self.settings.limits(start, &board) };
        let decision = decide(self.player(rules)?, &board, &limits);
        self.interrupted = line.hurry.is_requested();
        self.settings.spend(start.elapsed());
        self.last_answer = Some(Instant::now());
        Ok(decision)
    }

    fn lack_of_memory(&self, size: Size) -> Option<String> {
        let rules = self.settings.rules(size).ok()?;
        self.settings.lack_of_memory(rules, self.slots.lanes_for(rules).ok()?)
    }

    /// The player is made at the first move, when the rule and `max_memory` are known.
    fn player(&mut self, rules: Rules) -> Answer<&mut Player> {
        let lanes = self.slots.lanes_for(rules).map_err(|why| why.to_string())?;
        let (table_bytes, threads) = self.settings.table_bytes_and_threads(rules, lanes)?;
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
