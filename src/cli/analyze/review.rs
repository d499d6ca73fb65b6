//! A game, move by move: what was played, what was best, and where it turned.

use std::fmt;

use serde::Serialize;

use super::Finding;
use crate::cli::adviser::Adviser;
use crate::cli::diagram;
use crate::cli::output::bar;
use crate::cli::table::Table;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Rules, Side};
use crate::player::Choice;

/// A move is a mistake if it costs this much of the expected result, on a scale of 0 to 1.
const MISTAKE: f64 = 0.2;

#[derive(Serialize)]
pub struct Review<'a> {
    #[serde(skip)]
    board: &'a Board,
    rules: Rules,
    /// `None` while the game goes on.
    result: Option<String>,
    moves: Vec<Judged>,
}

/// A move, and the position before it.
#[derive(Serialize)]
struct Judged {
    number: usize,
    played: String,
    mistake: bool,
    #[serde(flatten)]
    finding: Finding,
}

impl<'a> Review<'a> {
    /// Judges `moves`, which lead to `end` or are none.
    pub fn new(end: &'a Board, moves: &[Cell], adviser: &mut Adviser) -> Result<Self> {
        let progress = bar("review", moves.len() as u64, "moves");
        let mut expected = match end.outcome() {
            Some(outcome) => worth_to_first(outcome),
            None => expectation(end, &adviser.advise(end)?),
        };
        let mut judged = Vec::new();
        // From the end backwards, so that each search starts with what the later ones found out.
        for (ply, &played) in moves.iter().enumerate().rev() {
            let board = Board::from_moves(end.rules(), &moves[..ply]).map_err(Error::failure)?;
            let advice = adviser.advise(&board)?;
            let after = std::mem::replace(&mut expected, expectation(&board, &advice));
            let cost = [1.0, -1.0][board.to_move()] * (expected - after);
            let mistake = played != advice.report.best && cost >= MISTAKE;
            let finding = Finding::new(&board, &advice);
            judged.push(Judged { number: ply + 1, played: played.to_string(), mistake, finding });
            progress.inc(1);
        }
        judged.reverse();
        Ok(Review { board: end, rules: end.rules(), result: diagram::result(end), moves: judged })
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

impl fmt::Display for Review<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let latest = self.board.moves().last().copied().filter(|_| !self.moves.is_empty());
        writeln!(f, "{}\n", diagram::plain(self.board, latest))?;
        let mut table = Table::new(["move", "played", "best", "before the move", ""]);
        for Judged { number, played, mistake, finding } in &self.moves {
            let stone = diagram::stone(self.rules, Side::after(number - 1));
            let best = if finding.best == *played { "" } else { &finding.best };
            let remark = if *mistake { "mistake" } else { "" };
            let (number, played) = (format!("{number:>4}"), format!("{stone} {played}"));
            table.push([number, played, best.into(), finding.verdict.clone(), remark.into()]);
        }
        if !self.moves.is_empty() {
            writeln!(f, "{table}\n")?;
        }
        diagram::fours(self.board).map_or(Ok(()), |fours| writeln!(f, "{fours}"))?;
        f.write_str(self.result.as_deref().unwrap_or("The game is unfinished"))
    }
}
