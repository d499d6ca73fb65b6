//! Toto: one position in, the same position with one more stone out.

pub mod book;
mod choose;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use crate::error::{Error, Result};
use crate::game::{Outcome, Rules};
use crate::model::Weights;
pub use choose::choose;
#[cfg(feature = "workshop")]
pub use choose::{Choice, Source};
pub use text::{read, write};

/// Reads one position from numbered `lines`, none of them blank, and writes the answer by `deadline`.
pub fn run(
    lines: &mut dyn Iterator<Item = Result<(usize, String)>>,
    out: &mut dyn Write,
    weights: &dyn Fn(Rules) -> Arc<Weights>,
    deadline: Instant,
) -> Result<()> {
    let mut board = read(lines)?;
    match board.outcome() {
        Some(outcome) => explain_no_move(outcome),
        None => {
            let choice = choose(&board, weights(board.rules()), deadline);
            board.play(choice.cell).map_err(Error::failure)?;
        }
    }
    super::reply(out, write(&board)).map(drop)
}

fn explain_no_move(outcome: Outcome) {
    let reason = match outcome {
        Outcome::Win(side) => format!("{} has already won", text::letter(side)),
        Outcome::Draw => "the board is full".to_owned(),
    };
    // The answer matters more than the remark.
    let _ = writeln!(io::stderr(), "no move to make: {reason}");
}
