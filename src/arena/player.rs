//! Who plays: a PLAYER argument, what it resolves to, and its seat at one board.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::program::{Patience, Program, Session};
use crate::bot::duel::Duellist;
use crate::bot::embedded;
use crate::bot::timing::Allowance;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Rules};
use crate::model::Weights;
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

    /// Its weights, which must fit `rules`. A program has none and is refused.
    pub fn weights(&self, rules: Rules) -> Result<Arc<Weights>> {
        match self {
            PlayerSpec::Embedded => Ok(embedded::weights_for(rules)),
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
    pub fn load(&self, rules: Rules, budget: Budget, patience: Patience, stop: &Stop) -> Result<Player> {
        let brain = match self {
            PlayerSpec::Program(program) => {
                program.check(rules, budget, patience, stop)?;
                Brain::Program(program.clone(), patience)
            }
            _ => Brain::Search(self.weights(rules)?),
        };
        Ok(Player { name: self.to_string(), budget, brain })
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

/// What a player may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    /// The node limit, if it is one.
    pub fn nodes(self) -> Option<u64> {
        if let Budget::Nodes(nodes) = self { Some(nodes) } else { None }
    }

    fn time(self) -> Option<Duration> {
        if let Budget::Time(time) = self { Some(time) } else { None }
    }

    /// The limits of a search that starts now.
    pub fn limits(self, stop: &Stop) -> Limits {
        let limits = match self {
            Budget::Nodes(nodes) => Limits::nodes(nodes),
            Budget::Time(time) => Limits::time(time),
        };
        Limits { stop: Some(stop.clone()), ..limits }
    }

    fn table_bytes(self) -> usize {
        const NODES_PER_MICROSECOND: u64 = 2;
        Engine::table_bytes_for(match self {
            Budget::Nodes(nodes) => nodes,
            Budget::Time(time) => time.as_micros() as u64 * NODES_PER_MICROSECOND,
        })
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Budget::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Budget::Time(time) => write!(f, "{} ms a move", time.as_millis()),
        }
    }
}

/// A player with its limit. It holds no state of any game, so threads share it.
#[derive(Clone)]
pub struct Player {
    pub name: String,
    pub budget: Budget,
    brain: Brain,
}

#[derive(Clone)]
enum Brain {
    Search(Arc<Weights>),
    Duellist(Arc<Weights>),
    Program(Program, Patience),
}

impl Player {
    /// rowsmith's own search with these weights.
    pub fn with_weights(name: &str, weights: Arc<Weights>, budget: Budget) -> Player {
        Player { name: name.into(), budget, brain: Brain::Search(weights) }
    }

    /// The same player for a Connect Five duel, where weights play for fours as the bot does.
    pub fn into_duellist(self) -> Player {
        match self.brain {
            Brain::Search(weights) => Player { brain: Brain::Duellist(weights), ..self },
            _ => self,
        }
    }

    /// Whether it can start from a position other than the empty board.
    pub fn takes_openings(&self) -> bool {
        !matches!(&self.brain, Brain::Program(program, _) if !program.takes_openings())
    }

    /// Whether its moves follow from the position alone.
    pub fn is_deterministic(&self) -> bool {
        matches!((&self.brain, self.budget), (Brain::Search(_) | Brain::Duellist(_), Budget::Nodes(_)))
    }

    /// A seat at a board of the rules that the player was loaded for.
    pub fn seat(&self, rules: Rules, stop: &Stop) -> Seat {
        let mind = match &self.brain {
            Brain::Search(weights) => {
                Mind::Search(Box::new(Engine::new(rules, Arc::clone(weights), self.budget.table_bytes())))
            }
            Brain::Duellist(weights) => Mind::duellist(rules, weights),
            Brain::Program(program, patience) => {
                Mind::Program(Box::new(Session::new(program.clone(), self.budget, *patience, stop)))
            }
        };
        Seat { mind, budget: self.budget, stop: stop.clone() }
    }
}

/// A player at one board: its tables, or its running process. Dropping it ends the process.
pub struct Seat {
    mind: Mind,
    budget: Budget,
    stop: Stop,
}

enum Mind {
    Search(Box<Engine>),
    Duellist { duellist: Box<Duellist>, rules: Rules, weights: Arc<Weights> },
    Program(Box<Session>),
}

impl Mind {
    fn duellist(rules: Rules, weights: &Arc<Weights>) -> Mind {
        let duellist = Box::new(Duellist::new(rules, Arc::clone(weights)));
        Mind::Duellist { duellist, rules, weights: Arc::clone(weights) }
    }
}

/// A legal move and what it cost.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub cell: Cell,
    pub time: Duration,
    /// Only the plain search tells.
    pub nodes: Option<u64>,
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoMove {
    /// It broke the rules, as the text says: "ran out of time".
    #[error("{0}")]
    Forfeit(String),
    /// The job must end, through no fault of the player's.
    #[error(transparent)]
    Abort(#[from] Error),
}

impl Seat {
    /// The player's move on an unfinished board.
    pub fn choose(&mut self, board: &Board) -> Result<Turn, NoMove> {
        let start = Instant::now();
        let turn = match &mut self.mind {
            Mind::Search(engine) => {
                let report = engine.search(board, &self.budget.limits(&self.stop));
                Ok(Turn { cell: report.best, time: start.elapsed(), nodes: Some(report.nodes) })
            }
            Mind::Duellist { duellist, .. } => {
                let allowance = Allowance { turn: self.budget.time(), ..Allowance::default() };
                let mut budget = allowance.budget(start, board.empty_cells().len(), self.budget.nodes());
                budget.whole.stop = Some(self.stop.clone());
                Ok(Turn { cell: duellist.choose(board, budget), time: start.elapsed(), nodes: None })
            }
            Mind::Program(session) => session.choose(board),
        };
        // A search that was cut short did not give the player's real move.
        self.stop.check()?;
        turn
    }

    /// Forgets the game, so that the next starts from clean tables or a new process.
    pub fn end_game(&mut self) {
        match &mut self.mind {
            Mind::Search(engine) => engine.new_game(),
            Mind::Duellist { rules, weights, .. } => self.mind = Mind::duellist(*rules, weights),
            Mind::Program(session) => session.end_game(),
        }
    }
}
