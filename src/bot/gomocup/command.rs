//! Reading the manager's commands.

use super::dialect::{self, YixinCommand};
use super::syntax::{Answer, Owner, Point, block, first_word, numbers, point, stone};
use crate::bot::input::Line;
use crate::error::quoted;

/// One command, with all its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start {
        width: i64,
        height: i64,
    },
    Restart,
    Begin,
    Turn(Point),
    Board(Vec<(Point, Owner)>),
    Swap2Board(Vec<Point>),
    Takeback(Point),
    Play(Point),
    Info {
        key: String,
        value: String,
    },
    About,
    /// The input has acted on it already, if there was a search to stop.
    MoveNow,
    End,
    Yixin(YixinCommand),
    Unknown(String),
}

impl Command {
    /// Whether the manager now waits for stones.
    pub fn asks_for_stones(&self) -> bool {
        match self {
            Command::Begin | Command::Turn(_) | Command::Board(_) => true,
            Command::Yixin(command) => command.asks_for_stones(),
            _ => false,
        }
    }
}

/// The next command and its last line, from which its clock runs. `None` is the end of the input.
pub fn read(lines: &mut dyn Iterator<Item = Line>) -> Option<(Answer<Command>, Line)> {
    let mut line = lines.next()?;
    let text = line.text.clone();
    let (word, rest) = first_word(&text);
    let command = match word.to_ascii_uppercase().as_str() {
        "INFO" => {
            let (key, value) = first_word(rest);
            Ok(Command::Info { key: key.to_ascii_lowercase(), value: value.to_owned() })
        }
        _ if line.too_long => Ok(Command::Unknown("line too long".to_owned())),
        "START" => numbers(rest, "width height")
            .or_else(|_| numbers(rest, "a size").map(|[size]| [size, size]))
            .map(|[width, height]| Command::Start { width, height }),
        "RECTSTART" => numbers(rest, "width,height").map(|[width, height]| Command::Start { width, height }),
        "RESTART" => Ok(Command::Restart),
        "BEGIN" => Ok(Command::Begin),
        "TURN" => point(rest).map(Command::Turn),
        "BOARD" => block(lines, &mut line, stone)?.map(Command::Board),
        "SWAP2BOARD" => block(lines, &mut line, point)?.map(Command::Swap2Board),
        "TAKEBACK" => point(rest).map(Command::Takeback),
        "PLAY" => point(rest).map(Command::Play),
        "ABOUT" => Ok(Command::About),
        "YXSTOP" | "STOP" => Ok(Command::MoveNow),
        "END" => Ok(Command::End),
        _ => dialect::read(word, rest, lines, &mut line)?.map(|command| {
            command.map_or_else(|| Command::Unknown(format!("command {}", quoted(word))), Command::Yixin)
        }),
    };
    Some((command, line))
}
