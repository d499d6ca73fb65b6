//! One position: its best move, and the patterns behind its score.

use std::fmt;

use serde::Serialize;

use super::finding::{Finding, names, turn_order};
use crate::cli::adviser::Adviser;
use crate::cli::diagram;
use crate::cli::position::RecordedBoard;
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::game::{Board, Rules};
use crate::model::{Score, Term, explain};
use crate::position::Patterns;

/// The cells of a pattern that are printed before the rest are only counted.
const CELLS_SHOWN: usize = 4;

#[derive(Serialize)]
pub struct Analysis<'a> {
    #[serde(skip)]
    position: &'a RecordedBoard,
    rules: Rules,
    weights: String,
    /// The outside program that chose the move, if one did.
    program: Option<String>,
    #[serde(flatten)]
    finding: Finding,
    /// The evaluation with no search, which the patterns explain.
    static_score: i32,
    patterns: Vec<Pattern>,
}

#[derive(Serialize)]
struct Pattern {
    /// Who would make it, by playing on one of the cells.
    side: &'static str,
    stone: char,
    pattern: String,
    cells: Vec<String>,
    worth: i32,
}

impl Pattern {
    fn new(board: &Board, term: &Term) -> Pattern {
        Pattern {
            side: turn_order(term.side),
            stone: diagram::stone(board.rules(), term.side),
            pattern: Patterns::of(board.rules().row()).draw(term.code),
            cells: names(&term.cells),
            worth: term.worth.get(),
        }
    }

    fn row(&self) -> [String; 4] {
        let (shown, rest) = self.cells.split_at(self.cells.len().min(CELLS_SHOWN));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let lines = self.pattern.replace('X', &self.stone.to_string());
        [format!("{:+5}", self.worth), self.stone.to_string(), lines, shown.join(" ") + &more]
    }
}

impl<'a> Analysis<'a> {
    /// Looks at an unfinished position, and lists at most `lines` moves and `patterns` patterns.
    pub fn new(
        position: &'a RecordedBoard,
        adviser: &mut Adviser,
        lines: usize,
        patterns: usize,
    ) -> Result<Self> {
        let board = &position.board;
        let terms = explain(&adviser.weights, board).into_iter().filter(|term| term.worth != Score::ZERO);
        Ok(Analysis {
            position,
            rules: board.rules(),
            weights: adviser.weights.id(),
            program: adviser.program.as_ref().map(|(name, _)| name.clone()),
            finding: Finding::new(board, &adviser.advise(board, lines)?),
            static_score: adviser.player.engine.evaluate(board).get(),
            patterns: terms.take(patterns).map(|term| Pattern::new(board, &term)).collect(),
        })
    }
}

impl fmt::Display for Analysis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (board, finding) = (&self.position.board, &self.finding.top);
        let mover = diagram::name(self.rules, board.to_move());
        writeln!(f, "{}\n", self.position.diagram())?;
        writeln!(f, "{}, {mover} to move, weights {}", self.rules, self.weights)?;
        diagram::legend(board).map_or(Ok(()), |legend| writeln!(f, "{legend}"))?;
        let by = self.program.as_ref().map(|name| format!(", by {name}; the weights score it"));
        writeln!(f, "Best move  {}{}", finding.best, by.unwrap_or_default())?;
        let kind = if finding.proof.is_some() { "Proof" } else { "Score" };
        let is_bound = finding.plies.is_some_and(|plies| finding.line.len() < plies as usize);
        writeln!(f, "{kind}      {}{}", finding.verdict, if is_bound { " at most" } else { "" })?;
        writeln!(f, "Line       {}", finding.line.join(" "))?;
        if finding.nodes > 0 {
            writeln!(f, "Search     depth {}, {} nodes", finding.depth, finding.nodes)?;
        }
        if self.finding.lines.len() > 1 {
            let mut table = TextTable::new(["rank", "move", "score", "line"]);
            for (line, rank) in self.finding.lines.iter().zip(1..) {
                table.push([
                    format!("{rank:>4}"),
                    line.best.clone(),
                    line.verdict.clone(),
                    line.line.join(" "),
                ]);
            }
            writeln!(f, "\n{table}")?;
        }
        write!(f, "\nWith no search the score is {:+} for {mover}.", self.static_score)?;
        if self.patterns.is_empty() {
            return Ok(());
        }
        let mut table = TextTable::new(["worth", "side", "what a stone on * makes", "where"]);
        self.patterns.iter().for_each(|pattern| table.push(pattern.row()));
        write!(f, " The patterns that weigh most:\n{table}")
    }
}
