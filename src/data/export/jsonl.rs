//! Positions as JSON Lines.

use std::io::{self, Write};

use serde::Serialize;

use super::passage::{Passage, for_mover};
use crate::game::Cell;

#[derive(Serialize)]
struct Position<'a> {
    rules: &'a str,
    game: usize,
    variation: bool,
    moves: &'a [String],
    r#move: &'a str,
    score: Option<i16>,
    result: Option<i8>,
}

/// Writes a line for each position of a passage from game number `game`.
pub fn write(game: usize, passage: &Passage, out: &mut impl Write) -> io::Result<()> {
    let (rules, variation) = (&passage.rules.to_string(), passage.is_variation);
    let names: Vec<String> = passage.moves.iter().map(Cell::to_string).collect();
    for (stones, &score) in (passage.start()..).zip(&passage.scores) {
        let (moves, result) = (&names[..stones], for_mover(passage.result, stones));
        let position = Position { rules, game, variation, moves, r#move: &names[stones], score, result };
        serde_json::to_writer(&mut *out, &position)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
