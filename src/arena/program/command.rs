//! A program's command, and how long to wait for it.

use std::fmt;
use std::time::Duration;

use super::protocol::Protocol;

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
    pub(super) protocol: Protocol,
    command: String,
    /// The command split as a shell would, though no shell runs it. Never empty.
    pub(super) words: Vec<String>,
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

    /// The program and its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.protocol.name(), self.command)
    }
}
