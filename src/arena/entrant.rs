//! Who plays: a PLAYER argument, what it resolves to, and its seat at one board.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::program::{Program, Session, Timeouts};
use super::turn::{NoMove, Turn};
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::player::{Player, Style, TABLE_BYTES, TimeControl, embedded_weights};
use crate::search::{Engine, Limits};
use crate::stop::Stop;

/// A PLAYER argument: a weights file, `embedded`, `zero` or `PROTOCOL:COMMAND`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerSpec {
    Embedded,
    Zero,
    File(PathBuf),
    Program(Program),
}

impl PlayerSpec {
    /// The rules in the first weights file among `players`, or else Connect Five.
    pub fn default_rules<'a>(players: impl IntoIterator<Item = &'a PlayerSpec>) -> Result<Rules> {
        let file = players.into_iter().find_map(|player| match player {
            PlayerSpec::File(path) => Some(path),
            _ => None,
        });
        file.map_or(Ok(Rules::CONNECT5), |path| Ok(Weights::load(path)?.rules()))
    }

    /// The files that it may be read from, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match self {
            PlayerSpec::Embedded | PlayerSpec::Zero => Vec::new(),
            PlayerSpec::File(path) => vec![path.clone()],
            PlayerSpec::Program(program) => program.words().iter().map(PathBuf::from).collect(),
        }
    }

    /// Its weights, which must fit `rules`. A program has none and is refused.
    pub fn weights(&self, rules: Rules) -> Result<Arc<Weights>> {
        match self {
            PlayerSpec::Embedded => Ok(embedded_weights(rules)),
            PlayerSpec::Zero => Ok(Arc::new(Weights::zero(rules))),
            PlayerSpec::File(path) => {
                let weights = Weights::load(path)?;
                weights.check_fits(rules).map_err(|cause| Error::in_file(path, cause))?;
                Ok(Arc::new(weights))
            }
            PlayerSpec::Program(_) => Err(Error::input(format!(
                "{self} is a program, but weights are needed here: a weights file, embedded or zero"
            ))),
        }
    }

    /// The player, ready for games under `rules`. A program is launched once, to see that it starts.
    pub fn load(
        &self,
        rules: Rules,
        control: TimeControl,
        timeouts: Timeouts,
        stop: &Stop,
    ) -> Result<Entrant> {
        let kind = match self {
            PlayerSpec::Program(program) => {
                Session::new(program.clone(), control, timeouts, stop).check(rules)?;
                Kind::Program(program.clone(), timeouts)
            }
            _ => Kind::Weights(self.weights(rules)?),
        };
        Ok(Entrant { name: self.to_string(), control, style: Style::SearchOnly, kind })
    }

    /// Loads a field. A player entered twice gets its number after its name.
    pub fn load_all(
        specs: &[PlayerSpec],
        rules: Rules,
        control: TimeControl,
        timeouts: Timeouts,
        stop: &Stop,
    ) -> Result<Vec<Entrant>> {
        let load = |(index, spec): (usize, &PlayerSpec)| {
            let mut player = spec.load(rules, control, timeouts, stop)?;
            if specs[..index].contains(spec) {
                player.name += &format!(" #{}", index + 1);
            }
            Ok(player)
        };
        specs.iter().enumerate().map(load).collect()
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<PlayerSpec, String> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "" => return Err("expected a weights file, embedded, zero or PROTOCOL:COMMAND".into()),
            "embedded" => PlayerSpec::Embedded,
            "zero" => PlayerSpec::Zero,
            _ => Program::parse(text)?.map_or_else(|| PlayerSpec::File(text.into()), PlayerSpec::Program),
        })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PlayerSpec::Embedded => f.write_str("embedded"),
            PlayerSpec::Zero => f.write_str("zero"),
            PlayerSpec::File(path) => path.display().fmt(f),
            PlayerSpec::Program(program) => program.fmt(f),
        }
    }
}

/// A player as it is entered in a match, with its limits. It holds no state of any game, so threads share it.
#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    pub control: TimeControl,
    /// How weights play. A program has its own.
    pub style: Style,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Weights(Arc<Weights>),
    Program(Program, Timeouts),
}

impl Entrant {
    /// rowsmith's own search with these weights.
    pub fn with_weights(name: &str, weights: Arc<Weights>, control: TimeControl) -> Entrant {
        Entrant { name: name.into(), control, style: Style::SearchOnly, kind: Kind::Weights(weights) }
    }

    /// The same player as it would enter a contest.
    pub fn for_contest(self) -> Entrant {
        Entrant { style: Style::Contest, ..self }
    }

    /// Whether it can start from a position other than the empty board.
    pub fn takes_openings(&self) -> bool {
        !matches!(&self.kind, Kind::Program(program, _) if !program.takes_openings())
    }

    /// Whether its moves follow from the position alone.
    pub fn is_deterministic(&self) -> bool {
        matches!(self.kind, Kind::Weights(_)) && self.control.turn.or(self.control.game).is_none()
    }

    /// A seat at a board of the rules that the player was loaded for.
    pub fn seat(&self, rules: Rules, stop: &Stop) -> Seat {
        let occupant = match &self.kind {
            Kind::Weights(weights) => {
                let player = Player::new(rules, Arc::clone(weights), self.table_bytes(), self.style);
                // A contest's player keeps the bot's margin.
                Occupant::Player(
                    Box::new(player),
                    (self.style == Style::SearchOnly).then_some(Duration::ZERO),
                )
            }
            Kind::Program(program, timeouts) => {
                Occupant::Program(Box::new(Session::new(program.clone(), self.control, *timeouts, stop)))
            }
        };
        Seat { occupant, control: self.control, stop: stop.clone() }
    }

    fn table_bytes(&self) -> usize {
        const NODES_PER_MICROSECOND: u64 = 2;
        let by_time = self.control.turn.map(|time| time.as_micros() as u64 * NODES_PER_MICROSECOND);
        let nodes = self.control.nodes.or(by_time).filter(|_| self.style == Style::SearchOnly);
        nodes.map_or(TABLE_BYTES, Engine::table_bytes_for)
    }
}

/// A player at one board: its tables, or its running process. Dropping it ends the process.
pub struct Seat {
    occupant: Occupant,
    control: TimeControl,
    stop: Stop,
}

enum Occupant {
    /// With the margin that it keeps on its time.
    Player(Box<Player>, Option<Duration>),
    Program(Box<Session>),
}

impl Seat {
    /// The player's move on an unfinished board.
    pub fn choose(&mut self, board: &Board) -> Result<Turn, NoMove> {
        let start = Instant::now();
        let turn = match &mut self.occupant {
            Occupant::Player(player, margin) => {
                let limits =
                    Limits { stop: Some(self.stop.clone()), ..self.control.limits(start, board, *margin) };
                let report = player.choose(board, &limits).report;
                Ok(Turn { cell: report.best, time: start.elapsed(), nodes: Some(report.nodes) })
            }
            Occupant::Program(session) => session.choose(board),
        };
        // A search that was cut short did not give the player's real move.
        self.stop.check()?;
        turn
    }

    /// Forgets the game, so that the next starts from clean tables or a new process.
    pub fn end_game(&mut self) {
        match &mut self.occupant {
            Occupant::Player(player, _) => player.engine.new_game(),
            Occupant::Program(session) => session.end_game(),
        }
    }
}
