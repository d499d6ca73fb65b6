//! What the Yixin dialect adds for analysis boards: blocked cells, and lines of thought.

use super::command::written;
use crate::game::CellSet;
use crate::search::Report;

/// `INFO show_detail` is a sum of these: the best move so far, and each line in a form for programs.
const REALTIME: i64 = 1;
const DETAIL: i64 = 2;

/// What the board has asked for. All of it outlasts `START`, which Yixin-Board sends before every move.
#[derive(Clone, Copy, Default)]
pub struct Yixin {
    /// After `YXSHOWINFO`. The board then clears the tables itself, and reads lines of thought.
    pub is_spoken: bool,
    /// The cells that the bot may not choose.
    pub blocked: CellSet,
}

/// The answer to `YXSHOWINFO`. The table's size is given as a power of two, in KB.
pub fn capacities(threads: usize, table_bytes: usize) -> String {
    let power = (table_bytes >> 10).ilog2();
    format!("MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {power}")
}

/// The answer to `YXSHOWFORBID`.
pub fn forbidden(cells: CellSet) -> String {
    let digits: String = cells.iter().map(|cell| format!("{:02}{:02}", cell.x(), cell.y())).collect();
    format!("FORBID {digits}.")
}

/// One line of thought for each of the best moves, for a person to read.
pub fn messages(lines: &[Report]) -> Vec<String> {
    let message = |(report, rank): (&Report, usize)| {
        let Report { score, depth, nodes, .. } = report;
        format!("MESSAGE ({rank}) depth {depth} | score {score} | {nodes} nodes | {}", cells(report))
    };
    lines.iter().zip(1..).map(message).collect()
}

/// What `show_detail` asks for, which Yixin-Board draws on its board.
pub fn details(lines: &[Report], show_detail: i64) -> Vec<String> {
    let mut said = Vec::new();
    if show_detail & REALTIME != 0 {
        let best = &lines[0];
        said.push(format!("MESSAGE REALTIME BEST {}", written(best.best)));
        said.push(format!("MESSAGE REALTIME VAL {}", best.score.get()));
        said.push(format!("MESSAGE REALTIME PV {}", cells(best)));
    }
    for (index, report @ Report { score, depth, .. }) in lines.iter().enumerate() {
        let sign = if score.is_win() { '+' } else { '-' };
        let eval = score.plies_to_end().map_or(score.get().to_string(), |plies| format!("{sign}M{plies}"));
        let (count, chance, line) = (lines.len(), score.probability(), cells(report));
        said.extend((show_detail & DETAIL != 0).then(|| {
            format!(
                "INFO PV {index}\nINFO NUMPV {count}\nINFO DEPTH {depth}\nINFO EVAL {eval}\n\
                 INFO WINRATE {chance:.3}\nINFO BESTLINE {line}\nINFO PV DONE"
            )
        }));
    }
    said
}

fn cells(report: &Report) -> String {
    report.line.iter().copied().map(written).collect::<Vec<_>>().join(" ")
}
