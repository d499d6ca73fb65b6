//! Reading the manager's commands.

use crate::bot::input::{Line, quoted};
use crate::game::Cell;

/// An answer, or the reason that follows `ERROR`.
pub type Answer<T = String> = Result<T, String>;

/// Column and row as the manager wrote them, not yet known to be on the board.
pub type Point = [i64; 2];

/// Whose stone it is. The protocol has no colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Bot,
    Opponent,
}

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

/// A command that only the Yixin dialect has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum YixinCommand {
    /// A position, with no request for a move.
    Board(Vec<(Point, Owner)>),
    /// A move, after a search for this many of the best.
    NBest(i64),
    ShowForbid,
    ShowInfo,
    HashClear,
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    BlockReset,
    /// One that Yixin-Board sends by itself, about a database or blocked paths. The bot has neither.
    Moot,
}

/// The next command and its last line, from which its clock runs. `None` is the end of the input.
pub fn read(lines: &mut dyn Iterator<Item = Line>) -> Option<(Answer<Command>, Line)> {
    let mut line = lines.next()?;
    let (word, rest) = first_word(&line.text);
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
        "YXBOARD" => block(lines, &mut line, stone)?.map(YixinCommand::Board).map(Command::Yixin),
        "YXNBEST" => {
            numbers(rest, "a number of moves").map(|[count]| Command::Yixin(YixinCommand::NBest(count)))
        }
        "YXSHOWFORBID" => Ok(Command::Yixin(YixinCommand::ShowForbid)),
        "YXSHOWINFO" => Ok(Command::Yixin(YixinCommand::ShowInfo)),
        "YXHASHCLEAR" => Ok(Command::Yixin(YixinCommand::HashClear)),
        "YXBLOCK" => block(lines, &mut line, point)?.map(YixinCommand::Block).map(Command::Yixin),
        "YXBLOCKUNDO" => block(lines, &mut line, point)?.map(YixinCommand::Unblock).map(Command::Yixin),
        "YXBLOCKRESET" => Ok(Command::Yixin(YixinCommand::BlockReset)),
        "YXBLOCKPATHRESET" => Ok(Command::Yixin(YixinCommand::Moot)),
        "YXQUERYDATABASEALLT" => block(lines, &mut line, point)?.map(|_| Command::Yixin(YixinCommand::Moot)),
        _ => Ok(Command::Unknown(format!("command {}", quoted(word)))),
    };
    Some((command, line))
}

/// The items up to `DONE`, which is left in `last`. A bad one does not end the block, so that the
/// whole command still gets one answer. `None` means that `END` or the end of the input came first.
fn block<T>(
    lines: &mut dyn Iterator<Item = Line>,
    last: &mut Line,
    item: fn(&str) -> Answer<T>,
) -> Option<Answer<Vec<T>>> {
    let mut items = Ok(Vec::new());
    loop {
        *last = lines.next().filter(|line| !line.text.eq_ignore_ascii_case("END"))?;
        if last.text.eq_ignore_ascii_case("DONE") {
            return Some(items);
        }
        items = items.and_then(|mut items| {
            if items.len() == Cell::MAX_SIZE * Cell::MAX_SIZE {
                return Err("more stones than the largest board holds".to_owned());
            }
            items.push(item(last.whole().map_err(|error| error.to_string())?)?);
            Ok(items)
        });
    }
}

/// A cell as the protocol has it.
pub fn written(cell: Cell) -> String {
    format!("{},{}", cell.x(), cell.y())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn point(text: &str) -> Answer<Point> {
    numbers(text, "x,y")
}

fn stone(text: &str) -> Answer<(Point, Owner)> {
    match numbers(text, "x,y,field or DONE")? {
        [x, y, 1] => Ok(([x, y], Owner::Bot)),
        [x, y, 2] => Ok(([x, y], Owner::Opponent)),
        [_, _, 3] => Err("continuous games are not supported".to_owned()),
        [_, _, field] => Err(format!("a stone's field is 1 or 2, not {field}")),
    }
}

/// Exactly `N` integers, between commas or spaces.
fn numbers<const N: usize>(text: &str, expected: &str) -> Answer<[i64; N]> {
    let words = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    let found: Option<Vec<i64>> =
        words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
    found
        .and_then(|found| found.try_into().ok())
        .ok_or_else(|| format!("expected {expected}, not {}", quoted(text)))
}
