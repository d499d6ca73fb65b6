//! Reading the commands that only analysis boards send. Every one of Yixin-Board's is here.

use super::openings::Step;
use super::syntax::{Answer, Owner, Point, block, numbers, point, stone};
use crate::bot::input::Line;

/// A command of the Yixin dialect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum YixinCommand {
    /// A position, with no request for a move.
    Board(Vec<(Point, Owner)>),
    /// A move, after a search for this many of the best.
    NBest(usize),
    /// A move, after a search for the score of every move near the stones.
    SearchDefend,
    /// One move or two, after which the side that is now to move should have the score `aim`.
    Balance {
        stones: usize,
        aim: i64,
    },
    /// A decision under an opening rule, with the stones so far unless the position is set already.
    Opening(Step, Option<Vec<Point>>),
    ShowForbid,
    ShowInfo,
    HashClear,
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    BlockReset,
    /// One that the user sends for something that the bot does not have, in words.
    Lacking(&'static str),
    /// The same, but the board sends it by itself, and needs no answer.
    Moot,
}

impl YixinCommand {
    /// Whether the board now waits for stones.
    pub fn asks_for_stones(&self) -> bool {
        use YixinCommand::{Balance, NBest, Opening, SearchDefend};
        matches!(self, NBest(_) | SearchDefend | Balance { .. } | Opening(..))
    }
}

const DATABASE: YixinCommand = YixinCommand::Lacking("database");

/// The command that starts with `word` and `rest`, if the dialect has it. Its last line is left in `last`.
/// The outer `None` means that `END` or the end of the input came first.
pub fn read(
    word: &str,
    rest: &str,
    lines: &mut dyn Iterator<Item = Line>,
    last: &mut Line,
) -> Option<Answer<Option<YixinCommand>>> {
    use YixinCommand::{Balance, Lacking, Moot, Opening};
    let count = || match numbers(rest, "a number of moves")? {
        [count] if count > 0 => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        [count] => Err(format!("{} takes a number from 1, not {count}", word.to_ascii_uppercase())),
    };
    let balance = |stones| {
        let aim = if rest.is_empty() { Ok([0]) } else { numbers(rest, "a score") };
        aim.map(|[aim]| Balance { stones, aim })
    };
    let mut points = || block(lines, last, point);
    let step = |step: Answer<Step>, points: Answer<_>| Ok(Opening(step?, Some(points?)));
    let command = match word.to_ascii_lowercase().as_str() {
        "yxboard" => block(lines, last, stone)?.map(YixinCommand::Board),
        "yxnbest" => count().map(YixinCommand::NBest),
        "yxsearchdefend" => Ok(YixinCommand::SearchDefend),
        "yxbalanceone" => balance(1),
        "yxbalancetwo" => balance(2),
        "yxshowforbid" => Ok(YixinCommand::ShowForbid),
        "yxshowinfo" => Ok(YixinCommand::ShowInfo),
        "yxhashclear" => Ok(YixinCommand::HashClear),
        "yxblock" => points()?.map(YixinCommand::Block),
        "yxblockundo" => points()?.map(YixinCommand::Unblock),
        "yxblockreset" => Ok(YixinCommand::BlockReset),

        "yxswap2step1" => Ok(Opening(Step::Swap2Stones, Some(Vec::new()))),
        "yxswap2step2" => Ok(Opening(Step::Swap2First, None)),
        "yxswap2step3" => Ok(Opening(Step::Swap2Second, None)),
        "yxsoosorvstep1" => Ok(Opening(Step::SoosorvStones, Some(Vec::new()))),
        "yxsoosorvstep2" => step(Ok(Step::SoosorvFirst), points()?),
        "yxsoosorvstep3" => step(Ok(Step::SoosorvFourth), points()?),
        "yxsoosorvstep4" => step(count().map(Step::SoosorvSecond), points()?),
        "yxsoosorvstep5" => step(count().map(Step::SoosorvOffer), points()?),
        "yxsoosorvstep6" => step(Ok(Step::SoosorvPick), points()?),

        "yxblockpathreset" => Ok(Moot),
        "yxquerydatabaseall" | "yxquerydatabaseallt" | "yxquerydatabasetext" => points()?.map(|_| Moot),
        "yxedittextdatabase" => skip_comment(rest, lines, last)?.map(|()| Moot),
        "yxquerydatabaseone"
        | "yxsetbestmovedatabase"
        | "yxclearbestmovedatabase"
        | "yxedittvddatabase"
        | "yxeditlabeldatabase"
        | "yxdeletedatabaseone"
        | "yxdeletedatabaseall" => points()?.map(|_| DATABASE),
        "yxsavedatabase" | "yxdbcheck" | "yxdbfix" => Ok(DATABASE),
        // A file's name follows these, on a line of its own.
        "yxsetdatabase" | "yxdbtopos" | "yxdbtotxt" | "yxdbtotxtall" | "yxtxttodb" | "yxlibtodb"
        | "yxdbtolib" | "yxdbmerge" | "yxdbsplit" => lines.next().map(|_| Ok(DATABASE))?,
        "yxhashdump" | "yxhashload" => lines.next().map(|_| Ok(Lacking("files of its table")))?,
        "yxblockpath" | "yxblockpathundo" => points()?.map(|_| Lacking("blocked paths")),
        "yxforbid" => Ok(Lacking("forbidden cells but renju's")),
        "yxshowhashusage" | "yxprintfeature" => Ok(Lacking("such figures")),
        "yxdraw" | "yxresign" => Ok(Lacking("way to end a game early")),
        _ => return Some(Ok(None)),
    };
    Some(command.map(Some))
}

/// Passes over a text in double quotes, which begins in `start` and may span lines, and the position after it.
/// The first line of that follows the closing quote with no break.
fn skip_comment(start: &str, lines: &mut dyn Iterator<Item = Line>, last: &mut Line) -> Option<Answer<()>> {
    let mut text = start.strip_prefix('"').unwrap_or(start).to_owned();
    // The end of a line that is too long is lost, and most likely the quote with it.
    while !last.too_long {
        match text.replace("\\\\", "").replace("\\\"", "").split_once('"') {
            Some((_, after)) if after.trim().eq_ignore_ascii_case("DONE") => return Some(Ok(())),
            Some(_) => break,
            None => *last = lines.next()?,
        }
        text.clone_from(&last.text);
    }
    block(lines, last, point).map(|points| points.map(drop))
}
