//! A pattern as a small board.

use serde::Serialize;

use super::game::Look;
use crate::game::{Cell, Direction};

/// Smaller patterns are drawn on this many cells a side, so that most have one scale.
const LEAST_SIDE: i32 = 7;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    width: i32,
    height: i32,
    is_bare: bool,
    pieces: Vec<Piece>,
    marks: Vec<Mark>,
}

#[derive(Serialize)]
struct Piece {
    cell: String,
    look: Look,
}

#[derive(Serialize)]
struct Mark {
    cell: String,
    kind: &'static str,
}

impl Picture {
    /// A drawing such as `.*XX. + *X..`, each line in a direction of its own and with a block at both ends.
    pub fn new(drawing: &str, look: Look) -> Picture {
        let mut signs = Vec::new();
        for (line, direction) in drawing.split(" + ").zip(Direction::ALL) {
            let (centre, (dx, dy)) = (line.find('*').unwrap_or(0) as i32, direction.delta());
            let cells = (-1 - centre..).zip(format!("#{line}#").into_bytes());
            signs.extend(cells.map(|(steps, sign)| ([steps * dx, steps * dy], sign)));
        }
        // Every line passes through the ringed cell.
        signs.sort_unstable();
        signs.dedup();
        let ends = [0, 1].map(|axis: usize| {
            signs.iter().fold([0, 0], |[low, high], (at, _)| [at[axis].min(low), at[axis].max(high)])
        });
        let side = ends.map(|[low, high]| high - low + 1).into_iter().fold(LEAST_SIDE, i32::max);
        let [left, top] = ends.map(|[low, high]| low - (side - (high - low + 1)) / 2);

        let (mut pieces, mut marks) = (Vec::new(), Vec::new());
        for ([x, y], sign) in signs {
            let cell = Cell::new((x - left) as usize, (y - top) as usize).to_string();
            match sign {
                b'X' => pieces.push(Piece { cell, look }),
                b'*' => marks.push(Mark { cell, kind: "ring" }),
                b'#' => marks.push(Mark { cell, kind: "block" }),
                _ => {}
            }
        }
        Picture { width: side, height: side, is_bare: true, pieces, marks }
    }
}
