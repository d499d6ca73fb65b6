//! One position as text: the board, its best moves and its patterns.

use std::fmt;

use crate::analysis::{Assessment, Pattern, RecordedBoard, diagram};
use crate::cli::table::TextTable;
use crate::game::Cell;

/// The cells of a pattern that are printed before the rest are only counted.
const CELLS_SHOWN: usize = 4;

pub struct Text<'a>(pub &'a RecordedBoard, pub &'a Assessment);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Text(position, Assessment { rules, weights, program, finding, static_score, patterns }) = self;
        let (top, mover) = (&finding.top, diagram::name(*rules, finding.to_move));
        writeln!(f, "{}\n", position.diagram())?;
        writeln!(f, "{rules}, {mover} to move, weights {weights}")?;
        diagram::legend(&position.board).map_or(Ok(()), |legend| writeln!(f, "{legend}"))?;
        let by = program.as_ref().map(|name| format!(", by {name}; the weights score it"));
        writeln!(f, "Best move  {}{}", top.best, by.unwrap_or_default())?;
        let kind = if top.outlook.proof.is_some() { "Proof" } else { "Score" };
        let is_bound = top.outlook.plies.is_some_and(|plies| top.line.len() < plies as usize);
        writeln!(f, "{kind}      {}{}", top.verdict, if is_bound { " at most" } else { "" })?;
        writeln!(f, "Line       {}", spaced(&top.line))?;
        if top.nodes > 0 {
            writeln!(f, "Search     depth {}, {} nodes", top.depth, top.nodes)?;
        }
        if finding.lines.len() > 1 {
            let mut table = TextTable::new(["rank", "move", "score", "line"]);
            for (line, rank) in finding.lines.iter().zip(1..) {
                table.push([
                    format!("{rank:>4}"),
                    line.best.to_string(),
                    line.verdict.clone(),
                    spaced(&line.line),
                ]);
            }
            writeln!(f, "\n{table}")?;
        }
        write!(f, "\nWith no search the score is {static_score:+} for {mover}.")?;
        if patterns.is_empty() {
            return Ok(());
        }
        let mut table = TextTable::new(["worth", "side", "what a stone on * makes", "where"]);
        patterns.iter().for_each(|pattern| table.push(row(pattern)));
        write!(f, " The patterns that weigh most:\n{table}")
    }
}

fn row(Pattern { stone, pattern, cells, worth, .. }: &Pattern) -> [String; 4] {
    let (shown, rest) = cells.split_at(cells.len().min(CELLS_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    [
        format!("{worth:+5}"),
        stone.to_string(),
        pattern.replace('X', &stone.to_string()),
        spaced(shown) + &more,
    ]
}

pub fn spaced(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}
