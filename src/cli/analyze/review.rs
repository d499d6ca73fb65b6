//! A game, move by move: what was played, what was best, and where it turned.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::finding::Finding;
use crate::cli::adviser::Adviser;
use crate::cli::diagram;
use crate::cli::position::RecordedBoard;
use crate::cli::table::TextTable;
use crate::data::records::Record;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Rules, Side};
use crate::player::Choice;

/// The usual time for each move.
pub const MOVE_TIME: Duration = Duration::from_millis(200);
/// A move is a mistake if it costs this much of the expected result, on a scale of 0 to 1.
const MISTAKE: f64 = 0.2;
/// The words by which an earlier review's remarks are known.
const VERDICT: &str = "Before the move: ";
const CREDIT: &str = "Reviewed by ";

#[derive(Serialize)]
pub struct Review {
    #[serde(skip)]
    game: RecordedBoard,
    rules: Rules,
    /// Who judged, and with what limit.
    #[serde(skip)]
    conditions: String,
    /// The outside program that chose the best moves, if one did.
    program: Option<String>,
    /// `None` while the game goes on.
    result: Option<String>,
    pub moves: Vec<Judged>,
}

/// A move, and the position before it.
#[derive(Serialize)]
pub struct Judged {
    /// Set-up stones count too.
    pub number: usize,
    played: String,
    /// No player chose it, so it is never a mistake.
    opening: bool,
    pub mistake: bool,
    #[serde(flatten)]
    finding: Finding,
    #[serde(skip)]
    pub before: Board,
    #[serde(skip)]
    best_line: Vec<Cell>,
}

impl Review {
    /// Judges the moves of `game`, with `lines` best moves for each, and calls `progress` after each.
    pub fn new(
        game: RecordedBoard,
        adviser: &mut Adviser,
        lines: usize,
        progress: impl Fn(),
    ) -> Result<Review> {
        let (end, record, rules) = (&game.board, &game.record, game.board.rules());
        let mut expected = match end.outcome() {
            Some(outcome) => worth_to_first(outcome),
            None => expectation(end, &adviser.advise(end, 1)?[0]),
        };
        let mut moves = Vec::new();
        // From the end backwards, so that each search starts with what the later ones found out.
        for (ply, &played) in record.moves.iter().enumerate().skip(record.placed()).rev() {
            let before = record.board(rules, ply).map_err(Error::failure)?;
            let choices = adviser.advise(&before, lines)?;
            let after = std::mem::replace(&mut expected, expectation(&before, &choices[0]));
            let cost = [1.0, -1.0][before.to_move()] * (expected - after);
            let (best, opening) = (&choices[0].report, ply < record.given());
            moves.push(Judged {
                number: ply + 1,
                played: played.to_string(),
                opening,
                mistake: !opening && played != best.best && cost >= MISTAKE,
                finding: Finding::new(&before, &choices),
                before,
                best_line: best.line.clone(),
            });
            progress();
        }
        moves.reverse();
        let program = adviser.program.as_ref().map(|(name, _)| name.clone());
        let chooser = program.as_ref().map(|name| format!("{name}, with scores by ")).unwrap_or_default();
        let conditions =
            format!("{CREDIT}{chooser}weights {}, at {}.", adviser.weights.id(), adviser.control);
        Ok(Review { rules, conditions, program, result: diagram::result(end), moves, game })
    }

    /// The game with a remark on each move, and the best line beside each mistake. Earlier notes stay,
    /// but for those of another review.
    pub fn annotated(&self) -> Record {
        let mut record = self.game.record.clone();
        for judged in &self.moves {
            let note = record.note_mut(judged.number - 1);
            if note.comment.contains(VERDICT) {
                note.better.clear();
            }
            note.comment = renewed(&note.comment, [VERDICT, "."], &judged.remark());
            if judged.mistake {
                note.better.clone_from(&judged.best_line);
            }
        }
        let earlier = record.conditions.as_deref().unwrap_or("");
        Record { conditions: Some(renewed(earlier, [CREDIT, " a move."], &self.conditions)), ..record }
    }
}

/// `text` with `new` at its end, less each sentence from `start` to `end` and the advice before it.
fn renewed(mut text: &str, [start, end]: [&str; 2], new: &str) -> String {
    let mut kept = Vec::new();
    while let Some((before, rest)) = text.split_once(start)
        && let Some((_, after)) = rest.split_once(end)
    {
        let blamed =
            before.strip_suffix(" was best. ").and_then(|rest| Some(rest.rsplit_once("A mistake: ")?.0));
        let preferred =
            before.strip_suffix(" was preferred. ").map(|rest| rest.trim_end_matches(char::is_alphanumeric));
        kept.push(blamed.or(preferred).unwrap_or(before));
        text = after;
    }
    let parts = kept.into_iter().chain([text, new]).map(str::trim).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

impl Judged {
    /// The judgement in a sentence or two.
    pub fn remark(&self) -> String {
        let top = &self.finding.top;
        let advice = match (self.mistake, self.opening || top.best == self.played) {
            (true, _) => format!("A mistake: {} was best. ", top.best),
            (_, false) => format!("{} was preferred. ", top.best),
            _ => String::new(),
        };
        format!("{advice}{VERDICT}{}.", top.verdict)
    }

    /// The move to play in its place, if it is a mistake.
    pub fn better(&self) -> Option<Cell> {
        self.best_line.first().copied().filter(|_| self.mistake)
    }

    fn row(&self) -> [String; 5] {
        let Judged { number, played, finding, before, .. } = self;
        let best: Vec<&str> = finding.lines.iter().map(|line| line.best.as_str()).collect();
        let remark = match (self.mistake, self.opening) {
            (true, _) => "mistake",
            (_, true) => "opening",
            _ => "",
        };
        [
            format!("{number:>4}"),
            format!("{} {played}", diagram::stone(before.rules(), before.to_move())),
            if best == [played] { String::new() } else { best.join(" ") },
            finding.top.verdict.clone(),
            remark.into(),
        ]
    }
}

/// The first player's expected result.
fn expectation(board: &Board, advice: &Choice) -> f64 {
    let score = advice.report.score;
    advice.proved(board).map_or([score, -score][board.to_move()].probability(), worth_to_first)
}

fn worth_to_first(outcome: Outcome) -> f64 {
    match outcome {
        Outcome::Win(Side::First) => 1.0,
        Outcome::Draw => 0.5,
        Outcome::Win(Side::Second) => 0.0,
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.game.diagram())?;
        if !self.moves.is_empty() {
            let mut table = TextTable::new(["move", "played", "best", "before the move", ""]);
            self.moves.iter().for_each(|judged| table.push(judged.row()));
            writeln!(f, "{table}\n\n{}", self.conditions)?;
        }
        diagram::fours(&self.game.board).map_or(Ok(()), |fours| writeln!(f, "{fours}"))?;
        f.write_str(self.result.as_deref().unwrap_or("The game is unfinished"))
    }
}
