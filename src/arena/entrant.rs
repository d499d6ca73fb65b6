//! Who plays: a PLAYER argument, and what it resolves to.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::game_clock::GameClock;
use super::program::{CONTEST_MOVE_TIME, Program, Session};
use super::seat::{Occupant, Seat};
use super::setup::{Profile, Setup};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::model::Weights;
use crate::player::{Player, Style, TABLE_BYTES, TimeControl, embedded_weights};
use crate::search::Searcher;
use crate::stop::Stop;

/// A PLAYER argument: a weights file, a run folder for its best weights, `embedded`, `zero` or `PROTOCOL:COMMAND`.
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
        file.map_or(Ok(Rules::CONNECT5), |path| Ok(Weights::load(&weights_file(path))?.rules()))
    }

    /// The files that it may be read from, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        match self {
            PlayerSpec::Embedded | PlayerSpec::Zero => Vec::new(),
            PlayerSpec::File(path) => vec![weights_file(path)],
            PlayerSpec::Program(program) => program.files().map(PathBuf::from).collect(),
        }
    }

    /// Its weights, which must fit `rules`. A program has none and is refused.
    pub fn weights(&self, rules: Rules) -> Result<Arc<Weights>> {
        match self {
            PlayerSpec::Embedded => embedded_weights(rules),
            PlayerSpec::Zero => Ok(Arc::new(Weights::zero(rules))),
            PlayerSpec::File(path) => {
                let path = &weights_file(path);
                let weights = Weights::load(path)?;
                weights.check_fits(rules).map_err(|cause| Error::in_file(path, cause))?;
                Ok(Arc::new(weights))
            }
            PlayerSpec::Program(_) => Err(Error::input(format!(
                "{self} is a program, but weights are needed here: a weights file, embedded or zero"
            ))),
        }
    }

    /// The player with these limits, and none on its memory.
    pub fn load(&self, rules: Rules, control: TimeControl, stop: &Stop) -> Result<Entrant> {
        self.enter(rules, Setup { control, memory_mb: Some(0), ..Setup::default() }, stop)
    }

    /// The player, ready for games under `rules`. A program is launched once, to see that it starts.
    pub fn enter(&self, rules: Rules, setup: Setup, stop: &Stop) -> Result<Entrant> {
        let kind = match self {
            PlayerSpec::Program(program) => {
                let mut sum = program.checksum()?;
                let about = Session::new(program.clone(), setup.clone(), stop).check(rules)?;
                sum.update(about.as_deref().unwrap_or_default().as_bytes());
                Kind::Program { program: program.clone(), id: sum.finalize(), about }
            }
            _ => Kind::Weights(self.weights(rules)?),
        };
        let (source, style) = (self.to_string(), Style::SearchOnly);
        Ok(Entrant { name: setup.name.clone().unwrap_or(source.clone()), source, setup, style, kind })
    }
}

/// The file at `path`, or the best weights of the run there.
pub fn weights_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("best.weights") } else { path.into() }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<PlayerSpec, String> {
        Ok(match text.to_ascii_lowercase().as_str() {
            "" => {
                return Err(
                    "expected a weights file, a run folder, embedded, zero or PROTOCOL:COMMAND".into()
                );
            }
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
    pub setup: Setup,
    /// How weights play. A program has its own.
    pub style: Style,
    source: String,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Weights(Arc<Weights>),
    Program { program: Program, id: u32, about: Option<String> },
}

impl Entrant {
    /// rowsmith's own search with these weights, and no name.
    pub fn with_weights(weights: Arc<Weights>, control: TimeControl) -> Entrant {
        let (setup, kind) = (Setup { control, ..Setup::default() }, Kind::Weights(weights));
        Entrant { name: String::new(), source: String::new(), setup, style: Style::SearchOnly, kind }
    }

    /// What it is. This reads through all its weights.
    pub fn profile(&self) -> Profile {
        let (id, about, settings) = match &self.kind {
            Kind::Weights(weights) => (weights.id(), None, self.setup.describe(false, false)),
            Kind::Program { program, id, about } => {
                (format!("{id:08x}"), about.clone(), self.setup.describe(true, program.takes_limits()))
            }
        };
        Profile { name: self.name.clone(), source: self.source.clone(), id, about, settings }
    }

    /// The same player as it would enter a contest.
    pub fn for_contest(self) -> Entrant {
        Entrant { style: Style::Contest, ..self }
    }

    /// Whether it can start from a position other than the empty board.
    pub fn takes_openings(&self) -> bool {
        !matches!(&self.kind, Kind::Program { program, .. } if !program.takes_openings())
    }

    /// Whether it can be told its limits, or has those of its contest.
    pub fn knows_its_limits(&self) -> bool {
        !matches!(&self.kind, Kind::Program { program, .. } if !program.takes_limits())
            || self.setup.control == TimeControl::per_move(CONTEST_MOVE_TIME)
    }

    /// Whether it is rowsmith's own search, whose proofs can be trusted.
    pub fn is_weights(&self) -> bool {
        matches!(self.kind, Kind::Weights(_))
    }

    /// Whether its moves follow from the position alone.
    pub fn is_deterministic(&self) -> bool {
        self.is_weights() && self.setup.control.turn.or(self.setup.control.game).is_none()
    }

    /// A seat at a board of the rules that the player was loaded for.
    pub fn seat(&self, rules: Rules, stop: &Stop) -> Seat {
        let Setup { control, timeouts, threads, .. } = self.setup;
        let occupant = match &self.kind {
            Kind::Weights(weights) => {
                let mut player = Player::new(rules, Arc::clone(weights), self.table_bytes(), self.style);
                player.engine.set_threads(threads.unwrap_or(1));
                // A contest's player keeps the bot's margin.
                Occupant::Player(
                    Box::new(player),
                    (self.style == Style::SearchOnly).then_some(Duration::ZERO),
                )
            }
            Kind::Program { program, .. } => {
                let setup = Setup { name: Some(self.name.clone()), ..self.setup.clone() };
                Occupant::Program(Box::new(Session::new(program.clone(), setup, stop)))
            }
        };
        Seat { occupant, clock: GameClock::new(control, timeouts.grace), stop: stop.clone() }
    }

    fn table_bytes(&self) -> usize {
        const NODES_PER_MICROSECOND: u64 = 2;
        let Setup { control, memory_mb, .. } = self.setup;
        let by_time = control.turn.map(|time| time.as_micros() as u64 * NODES_PER_MICROSECOND);
        let nodes = control.nodes.or(by_time).filter(|_| self.style == Style::SearchOnly);
        let asked = memory_mb.filter(|&mb| mb > 0).map(|mb| (mb << 20) as usize);
        asked.unwrap_or(nodes.map_or(TABLE_BYTES, Searcher::table_bytes_for))
    }
}
