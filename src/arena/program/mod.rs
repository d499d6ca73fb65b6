//! Other programs as players, over the three protocols.

mod process;
mod protocol;
mod session;

use std::fmt;
use std::time::Duration;

use super::turn::NoMove;
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::player::TimeControl;
use crate::stop::Stop;
use protocol::Protocol;
pub use session::Session;

/// The time for a move in both contests.
pub const CONTEST_MOVE_TIME: Duration = Duration::from_secs(2);

/// How long to wait for a program.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// From its launch until it is ready, which is off its clock.
    pub startup: Duration,
    /// Past its time for a move, before it forfeits.
    pub grace: Duration,
    /// From a Gomocup program's move until the next command: Rapfi drops one that comes sooner.
    pub pause: Duration,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        let [startup, grace, pause] = [10_000, 1000, 15].map(Duration::from_millis);
        Timeouts { startup, grace, pause }
    }
}

/// A command and the protocol that it speaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    protocol: Protocol,
    command: String,
    /// The command split as a shell would, though no shell runs it. Never empty.
    words: Vec<String>,
}

impl Program {
    /// Reads `PROTOCOL:COMMAND`; `None` if the text starts with no protocol.
    pub fn parse(text: &str) -> Result<Option<Program>, String> {
        let named = text.split_once(':').and_then(|(name, command)| Some((Protocol::named(name)?, command)));
        let Some((protocol, command)) = named else { return Ok(None) };
        match shlex::split(command) {
            None => Err("the command has an unclosed quote".into()),
            Some(words) if words.is_empty() => Err(format!("a command must follow {}:", protocol.name())),
            Some(words) => Ok(Some(Program { protocol, command: command.trim().into(), words })),
        }
    }

    /// Whether its protocol can set up a position.
    pub fn takes_openings(&self) -> bool {
        self.protocol != Protocol::Connect5
    }

    /// Whether its protocol can tell it how long to think.
    pub fn takes_limits(&self) -> bool {
        self.protocol == Protocol::Gomocup
    }

    /// Checks that the protocol can play `rules` and that the program starts.
    pub fn check(&self, rules: Rules, control: TimeControl, timeouts: Timeouts, stop: &Stop) -> Result<()> {
        if let Err(games) = self.protocol.check_plays(rules) {
            return Err(Error::input(format!("{self} cannot play {rules}: its protocol is for {games}")));
        }
        match Session::new(self.clone(), control, timeouts, stop).launch(&Board::new(rules)) {
            Ok(_) => Ok(()),
            Err(NoMove::Forfeit(cause)) => Err(Error::failure(format!("{self} {cause}"))),
            Err(NoMove::Abort(error)) => Err(error),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.protocol.name(), self.command)
    }
}
