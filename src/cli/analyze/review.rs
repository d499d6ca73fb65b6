//! One review as text: the board, a row for each move, and the mistakes summed up.

use std::fmt;

use super::position::spaced;
use crate::analysis::{Judged, Review, diagram};
use crate::cli::table::TextTable;
use crate::game::{Cell, Side};

/// The moves of a better line that are printed.
const LINE_SHOWN: usize = 7;

pub struct Text<'a>(pub &'a Review);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Text(review) = self;
        writeln!(f, "{}\n", review.game.diagram())?;
        if !review.moves.is_empty() {
            let scores = format!("after it, for {}", diagram::name(review.rules, review.viewer()));
            let mut table = TextTable::new(["move", "played", "best", &scores, ""]);
            review.moves.iter().for_each(|judged| table.push(row(review, judged)));
            writeln!(f, "{table}\n\n{}\n\n{}", mistakes(review), printable(&review.credit()))?;
        }
        diagram::fours(&review.game.board).map_or(Ok(()), |fours| writeln!(f, "{fours}"))?;
        f.write_str(&printable(review.result.as_deref().unwrap_or("The game is unfinished")))
    }
}

fn row(review: &Review, judged: &Judged) -> [String; 5] {
    let best: Vec<Cell> = judged.finding.lines.iter().map(|line| line.best).collect();
    let remark = match (judged.mistake, judged.opening) {
        _ if review.lost_at == Some(judged.number) => "lost the game",
        (true, _) => "mistake",
        (_, true) => "opening",
        _ => "",
    };
    [
        format!("{:>4}", judged.number),
        played(review, judged),
        if best == [judged.played] { String::new() } else { spaced(&best) },
        review.outlooks(judged)[1].brief(review.rules, review.viewer()),
        remark.into(),
    ]
}

/// Each player's count of mistakes, the mistakes with the worst first, and where the game was lost.
fn mistakes(review: &Review) -> String {
    let count = |side: Side| {
        let own = review.mistakes.iter().filter(|&&number| review.numbered(number).mover() == side).count();
        format!("{} made {}.", player(review, side), counted(own, "mistake"))
    };
    let sides = Side::BOTH.into_iter().filter(|&side| review.side.is_none_or(|own| own == side));
    let mut lines = vec![sides.map(count).collect::<Vec<_>>().join(" ")];
    if !review.mistakes.is_empty() {
        let chances = format!("chances of {}", diagram::name(review.rules, review.viewer()));
        let mut table = TextTable::new(["move", "mistake", &chances, "better"]);
        for judged in review.mistakes.iter().map(|&number| review.numbered(number)) {
            let line = &judged.finding.top.line;
            let better = spaced(&line[..line.len().min(LINE_SHOWN)]);
            table.push([
                format!("{:>4}", judged.number),
                played(review, judged),
                swing(review, judged, review.viewer()),
                better,
            ]);
        }
        lines.push(table.to_string());
    }
    lines.extend(review.lost_at.map(|number| {
        let Judged { played, finding, .. } = review.numbered(number);
        let loser = player(review, finding.to_move);
        format!("{loser} lost the game at move {number}, with {played} in place of {}.", finding.top.best)
    }));
    lines.join("\n")
}

pub fn played(review: &Review, judged: &Judged) -> String {
    format!("{} {}", diagram::stone(review.rules, judged.mover()), judged.played)
}

/// The chances of `side` before and after a move.
pub fn swing(review: &Review, judged: &Judged, side: Side) -> String {
    let outlooks = review.outlooks(judged).map(|outlook| outlook.seen_by(side, review.viewer()));
    outlooks.map(|outlook| format!("{:.0}%", 100.0 * outlook.chance)).join(" to ")
}

fn player(review: &Review, side: Side) -> String {
    match (diagram::name(review.rules, side), review.players[side].as_str()) {
        (colour, "") => colour,
        (colour, name) => format!("{} as {colour}", printable(name)),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// Text from a file, less what a terminal would take for a command.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}
