//! What the bot says of its search, in the shapes of the Rapfi engine, which clients parse.

use std::time::Duration;

use super::syntax::{all_written, written};
use crate::model::Score;
use crate::search::Report;

/// `INFO show_detail` is a sum of these: the best move so far, and each line in a form for programs.
const REALTIME: i64 = 1;
const DETAIL: i64 = 2;

/// One message for each of `lines`, with its rank.
pub fn ranking(lines: &[Report]) -> Vec<String> {
    let message = |(line, rank): (&Report, usize)| {
        format!("MESSAGE ({rank}) {} | {} | {}", eval(line.score), depths(line), names(line))
    };
    lines.iter().zip(1..).map(message).collect()
}

/// The `best` line after `time`.
pub fn progress(best: &Report, time: Duration) -> String {
    let (depths, eval, ms) = (depths(best), eval(best.score), time.as_millis());
    format!("MESSAGE Depth {depths} | Eval {eval} | Time {ms}ms | {}", names(best))
}

/// The figures of a search that ended after `time`.
pub fn summary(best: &Report, time: Duration) -> String {
    let (depths, eval, nodes, ms) = (depths(best), eval(best.score), best.nodes, time.as_millis());
    let speed = u128::from(nodes) / ms.max(1);
    format!("MESSAGE Speed {speed}K | Depth {depths} | Eval {eval} | Node {nodes} | Time {ms}ms")
}

/// What `show_detail` asks for, which Yixin-Board draws on its board.
pub fn details(lines: &[Report], show_detail: i64) -> Vec<String> {
    let mut said = Vec::new();
    if show_detail & REALTIME != 0 {
        let best = &lines[0];
        said.push(format!("MESSAGE REALTIME BEST {}", written(best.best)));
        said.push(format!("MESSAGE REALTIME VAL {}", best.score.get()));
        said.push(format!("MESSAGE REALTIME PV {}", all_written(&best.line)));
    }
    for (index, report @ Report { score, depth, .. }) in lines.iter().enumerate() {
        let (count, eval, chance, line) =
            (lines.len(), eval(*score), score.probability(), all_written(&report.line));
        said.extend((show_detail & DETAIL != 0).then(|| {
            format!(
                "INFO PV {index}\nINFO NUMPV {count}\nINFO DEPTH {depth}\nINFO EVAL {eval}\n\
                 INFO WINRATE {chance:.3}\nINFO BESTLINE {line}\nINFO PV DONE"
            )
        }));
    }
    said
}

fn names(report: &Report) -> String {
    report.line.iter().map(|cell| cell.to_string().to_uppercase()).collect::<Vec<_>>().join(" ")
}

fn eval(score: Score) -> String {
    let sign = if score.is_win() { '+' } else { '-' };
    score.plies_to_end().map_or(score.get().to_string(), |plies| format!("{sign}M{plies}"))
}

/// The iterations, and the plies that they or the line reach. A move that needed no search counts as one.
fn depths(report: &Report) -> String {
    let depth = report.depth.max(1) as usize;
    format!("{depth}-{}", depth.max(report.line.len()))
}
