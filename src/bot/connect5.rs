//! The Connect Five protocol: a colour, then moves as `X Y` in turn until the game ends.

use std::io::Write;
use std::time::{Duration, Instant};

use super::input::Line;
use super::options::{Options, usable_threads};
use super::output::reply;
use crate::error::{Result, quoted};
use crate::game::{Board, Cell, Rules, Side};
use crate::player::{Player, Slots, Style, TimeControl};

/// The contest names no limit.
const MOVE_TIME: Duration = Duration::from_secs(2);

/// The side that a first line gives the bot, if it is this protocol's.
pub fn colour(text: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| text.eq_ignore_ascii_case(["white", "black"][side]))
}

/// Plays one game as `side`, which it was told at `start`.
pub fn run(
    side: Side,
    mut start: Instant,
    lines: &mut dyn Iterator<Item = Line>,
    out: &mut dyn Write,
    slots: &Slots,
    options: &Options,
) -> Result<()> {
    let rules = Rules::CONNECT5;
    // A node limit alone makes the game repeatable, so it brings no clock with it.
    let turn = options.move_time.or(options.nodes.is_none().then_some(MOVE_TIME));
    let control = TimeControl { nodes: options.nodes, turn, ..TimeControl::default() };
    let style = if options.no_fours { Style::NoFours } else { Style::Contest };
    let mut player = Player::new(rules, slots.weights_for(rules)?, control.table_bytes(), style);
    player.engine.set_threads(usable_threads(options.threads));
    let mut board = Board::new(rules);
    while board.outcome().is_none() {
        if board.to_move() == side {
            let cell = player.choose(&board, &control.limits(start, &board, options.margin)).report.best;
            board.play(cell).expect("the player chooses an empty cell");
            start = Instant::now();
            if !reply(out, format!("{} {}", cell.x() + 1, cell.y() + 1))? {
                break;
            }
        } else {
            let Some(line) = lines.next() else { break };
            let cell = read_move(&line)?;
            board.play(cell).map_err(|_| line.error(format!("{} is taken", quoted(&line.text))))?;
            start = start.max(line.arrived);
        }
    }
    Ok(())
}

fn read_move(line: &Line) -> Result<Cell> {
    let separates = |letter: char| letter.is_whitespace() || letter == ',' || letter == ';';
    let words = line.whole()?.split(separates).filter(|word| !word.is_empty());
    let cell = match words.map(str::parse::<i32>).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y)] => Rules::CONNECT5.cell(i64::from(x) - 1, i64::from(y) - 1),
        _ => None,
    };
    cell.ok_or_else(|| line.error(format!("expected a move `X Y`, both 1 to 20, not {}", quoted(&line.text))))
}
