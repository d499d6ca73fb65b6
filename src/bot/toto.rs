//! Toto: one position in, the same position with one more stone out.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::input::Line;
use super::options::Options;
use super::output::reply;
use crate::error::{Error, Result};
use crate::game::{Outcome, toto_text};
use crate::player::{Player, Slots, Style, less_margin};
use crate::search::{Clock, Limits};

/// The judge allows 2 s from launch to exit. A late move loses, and few solves need this long.
const MOVE_TIME: Duration = Duration::from_millis(1500);
/// A position that is complete only this long after the launch was typed, and no judge is waiting.
const TYPED_AFTER: Duration = Duration::from_secs(2);
/// The search gets only what the solver leaves.
const TABLE_BYTES: usize = 1 << 16;

/// Answers one position, on a clock that runs from `launch`.
pub fn run(
    launch: Instant,
    lines: impl Iterator<Item = Line>,
    out: &mut dyn Write,
    slots: &Slots,
    options: &Options,
) -> Result<()> {
    let mut board = toto_text::read(&mut lines.map(|line| line.numbered()))?;
    let start = if launch.elapsed() > TYPED_AFTER { Instant::now() } else { launch };
    let time = less_margin(options.move_time.unwrap_or(MOVE_TIME), options.margin);
    // The answer matters more than the remark.
    let remark = |reason: String| drop(writeln!(io::stderr(), "no move to make: {reason}"));
    match board.outcome() {
        Some(Outcome::Win(side)) => remark(format!("{} has already won", toto_text::letter(side))),
        Some(Outcome::Draw) => remark("the board is full".to_owned()),
        None => {
            let rules = board.rules();
            let mut player = Player::new(rules, slots.weights_for(rules)?, TABLE_BYTES, Style::Contest);
            let limits = Limits { clock: Some(Clock::new(start, time, time)), ..Limits::default() };
            board.play(player.choose(&board, &limits).report.best).map_err(Error::failure)?;
        }
    }
    reply(out, toto_text::write(&board)).map(drop)
}
