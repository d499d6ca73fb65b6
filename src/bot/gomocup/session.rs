//! The state between commands, and the answer to each.

use std::time::Instant;

use super::command::{Answer, Command, Owner, Point};
use super::settings::Settings;
use crate::bot::input::Line;
use crate::bot::options::Options;
use crate::game::{Board, Cell, Rules, Side};
use crate::player::{Player, Slots, Style};
use crate::search::Limits;

const ABOUT: &str = concat!("name=\"rowsmith\", version=\"", env!("CARGO_PKG_VERSION"), "\"");

/// The stones as the manager sees them. The rule may still change, so this is not yet a [`Board`].
#[derive(Clone)]
struct Stones {
    /// Freestyle on a board of the right size.
    grid: Rules,
    stones: Vec<(Cell, Owner)>,
}

impl Stones {
    fn empty(grid: Rules) -> Stones {
        Stones { grid, stones: Vec::new() }
    }

    fn cell(&self, [x, y]: Point) -> Answer<Cell> {
        self.grid.cell(x, y).ok_or_else(|| format!("{x},{y} is off the board"))
    }

    fn with(mut self, point: Point, owner: Owner) -> Answer<Stones> {
        let cell = self.cell(point)?;
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is taken", written(cell)));
        }
        self.stones.push((cell, owner));
        Ok(self)
    }

    /// The position with the bot to move.
    fn board(&self, rules: Rules) -> Answer<Board> {
        let of = |owner| self.stones.iter().filter(move |stone| stone.1 == owner).map(|stone| stone.0);
        let (own, other): (Vec<_>, Vec<_>) = (of(Owner::Bot).collect(), of(Owner::Opponent).collect());
        let board = if own.len() < other.len() {
            Board::from_stones(rules, [&other, &own], Side::Second)
        } else {
            Board::from_stones(rules, [&own, &other], Side::First)
        };
        let board = board.map_err(|why| why.to_string())?;
        if board.outcome().is_some() { Err("the game is over".to_owned()) } else { Ok(board) }
    }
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
}

impl<'a> Session<'a> {
    pub fn new(slots: &'a Slots, options: &'a Options) -> Session<'a> {
        let settings = Settings::new(options);
        Session { slots, settings, position: None, player: None, last_answer: None, interrupted: false }
    }

    /// Whether a later command cut the latest search short.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }

    /// Carries out `command`, which ended with `line`. Some commands have no answer.
    pub fn obey(&mut self, command: Command, line: &Line) -> Answer<Option<String>> {
        self.interrupted = false;
        let answer = match command {
            Command::Start { width, height } => self.start(width, height)?,
            Command::Restart => self.new_game(self.position()?.grid),
            Command::Begin if self.position()?.stones.is_empty() => self.make_move(self.position()?, line)?,
            Command::Begin => return Err("BEGIN needs an empty board".to_owned()),
            Command::Turn(point) => self.make_move(self.position()?.with(point, Owner::Opponent)?, line)?,
            Command::Board(stones) => self.make_move(self.set_up(stones)?, line)?,
            Command::Swap2Board(points) => self.swap2(&points, line)?,
            Command::Takeback(point) => self.take_back(point)?,
            Command::Play(point @ [x, y]) => {
                self.position = Some(self.position()?.with(point, Owner::Bot)?);
                format!("{x},{y}")
            }
            Command::About => ABOUT.to_owned(),
            Command::Unknown(what) => format!("UNKNOWN {what}"),
            Command::Info { key, value } => {
                self.settings.set(&key, &value);
                return Ok(None);
            }
            Command::MoveNow | Command::End => return Ok(None),
        };
        Ok(Some(answer))
    }

    fn position(&self) -> Answer<Stones> {
        self.position.clone().ok_or_else(|| "no game has been started: send START first".to_owned())
    }

    fn set_up(&self, stones: impl IntoIterator<Item = (Point, Owner)>) -> Answer<Stones> {
        let empty = Stones::empty(self.position()?.grid);
        stones.into_iter().try_fold(empty, |position, (point, owner)| position.with(point, owner))
    }

    fn start(&mut self, width: i64, height: i64) -> Answer {
        if width != height {
            return Err(format!("only square boards are supported, not {width}x{height}"));
        }
        let grid = usize::try_from(width).ok().and_then(|size| Rules::freestyle(size).ok());
        let grid = grid.ok_or_else(|| format!("the board's size is 5 to {}, not {width}", Cell::MAX_SIZE))?;
        Ok(self.new_game(grid))
    }

    fn new_game(&mut self, grid: Rules) -> String {
        self.position = Some(Stones::empty(grid));
        self.settings.new_game();
        if let Some((_, player)) = &mut self.player {
            player.engine.new_game();
        }
        "OK".to_owned()
    }

    fn take_back(&mut self, point: Point) -> Answer {
        let mut position = self.position()?;
        let cell = position.cell(point)?;
        let found = position.stones.iter().position(|&(taken, _)| taken == cell);
        position.stones.remove(found.ok_or_else(|| format!("{} is empty", written(cell)))?);
        self.position = Some(position);
        Ok("OK".to_owned())
    }

    fn make_move(&mut self, mut position: Stones, line: &Line) -> Answer {
        let cell = self.think(&position, line, Player::choose)?.report.best;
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
        let rules = self.settings.rules(position.grid.size())?;
        let board = position.board(rules)?;
        let start = self.last_answer.map_or(line.arrived, |answered| answered.max(line.arrived));
        let limits = Limits { stop: Some(line.hurry.clone()), ..self.settings.limits(start, &board) };
        let decision = decide(self.player(rules)?, &board, &limits);
        self.interrupted = line.hurry.is_requested();
        self.settings.spend(start.elapsed());
        self.last_answer = Some(Instant::now());
        Ok(decision)
    }

    /// The player is made at the first move, when the rule and `max_memory` are known.
    fn player(&mut self, rules: Rules) -> Answer<&mut Player> {
        let (table_bytes, threads) = self.settings.table_bytes_and_threads()?;
        let shape = (rules, table_bytes);
        // The old table goes first, so that two are never held at once.
        drop(self.player.take_if(|(made_for, _)| *made_for != shape));
        let make = || (shape, Player::new(rules, self.slots.weights_for(rules), table_bytes, Style::Contest));
        let player = &mut self.player.get_or_insert_with(make).1;
        player.engine.set_threads(threads);
        Ok(player)
    }
}

fn written(cell: Cell) -> String {
    format!("{},{}", cell.x(), cell.y())
}
