//! The best moves of a position: `cargo run --release --example best_move -- renju:15 "h8 i9 h9"`.

use std::time::Duration;

use rowsmith::{Board, Engine, Limits, Result, Weights};

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let rules = args.next().as_deref().unwrap_or("freestyle:15").parse()?;
    let board = Board::parse(rules, args.next().as_deref().unwrap_or("h8 i9 h9"))?;

    let mut engine = Engine::new(rules, &Weights::embedded(rules)?)?;
    for report in engine.best_lines(&board, 3, &Limits::time(Duration::from_millis(500)))? {
        let line: Vec<String> = report.line.iter().map(ToString::to_string).collect();
        println!("{:<4} {:>10}  depth {:<3} {}", report.best, report.score, report.depth, line.join(" "));
    }
    Ok(())
}
