//! What is drawn as stones: patterns, and games for `replay.js` to step through.

use std::cmp::Reverse;

use serde_json::json;

use super::html::{card, escape};
use crate::data::games::{End, Game, GameReader};
use crate::error::Result;
use crate::game::{Direction, Side, Size};
use crate::jobs::run::folder::RunFolder;
use crate::model::{Score, Weights, Worth};
use crate::position::{Patterns, Threats};

/// Patterns shown of one line, and as many again of two.
const PATTERNS: usize = 6;
const GAMES: usize = 6;

pub fn patterns(folder: &RunFolder, best: u32) -> String {
    let title = "Strongest patterns";
    let weights = match Weights::load(&folder.weights_path(best)) {
        Ok(weights) => weights,
        Err(cause) => return card("wide", title, &escape(&cause.to_string()), ""),
    };
    let patterns = Patterns::of(weights.rules().row());
    let mut all = Worth::all(&weights);
    // The search deals with a five before anything is evaluated, so those weights mean nothing.
    all.retain(|worth| {
        worth.has_room && !patterns.threats(worth.code, crate::game::Side::First).has(Threats::FIVE)
    });
    all.sort_by_key(|worth| Reverse(worth.to_move + worth.waiting));
    let strongest = |lines| all.iter().filter(move |worth| worth.lines == lines).take(PATTERNS);
    let figure = |worth: &Worth| {
        let picture = worth.draw(patterns);
        format!(
            "<figure title='{picture}'>{}<figcaption><b>{:+}</b> to move<br><b>{:+}</b> waiting</figcaption></figure>",
            diagram(&picture),
            worth.to_move,
            worth.waiting
        )
    };
    let caption = format!(
        "Generation {best}. What it is worth to Black to have the ringed cell free, with nothing else on the board; \
         {} is one logit. A cross is a block. Single lines come first, then pairs.",
        Score::PER_LOGIT
    );
    let figures: String = strongest(1).chain(strongest(2)).map(figure).collect();
    card("wide", title, &caption, &format!("<div class=patterns>{figures}</div>"))
}

/// A picture such as `.*XX. + *X..` as a board, each line in a direction of its own.
fn diagram(picture: &str) -> String {
    let mut marks = Vec::new();
    for (line, direction) in picture.split(" + ").zip(Direction::ALL) {
        let (centre, (dx, dy)) = (line.find('*').unwrap_or(0) as i32, direction.delta());
        let cells = (-1 - centre..).zip(format!("#{line}#").into_bytes());
        marks.extend(cells.map(|(steps, mark)| ([steps * dx, steps * dy], mark)));
    }
    let ends = |axis: usize| {
        marks.iter().fold([0, 0], |[low, high], (at, _)| [at[axis].min(low), at[axis].max(high)])
    };
    let side = [0, 1].map(ends).map(|[low, high]| high - low + 1).into_iter().fold(7, i32::max);
    let [left, top] = [0, 1].map(ends).map(|[low, high]| low - (side - (high - low + 1)) / 2);
    let (last, half) = (side - 1, |edge: i32| f64::from(edge) - 0.5);
    let grid: String =
        (0..side).map(|at| format!("M{left} {}h{last}M{} {top}v{last}", top + at, left + at)).collect();
    let draw = |&([x, y], mark): &([i32; 2], u8)| match mark {
        b'X' => format!("<circle class=black cx='{x}' cy='{y}' r='.44'/>"),
        b'*' => format!("<circle class=ring cx='{x}' cy='{y}' r='.33'/>"),
        b'#' => format!("<path class=block d='M{x} {y}m-.2-.2l.4.4m0-.4l-.4.4'/>"),
        _ => String::new(),
    };
    let marks: String = marks.iter().map(draw).collect();
    format!(
        "<svg class=board viewBox='{} {} {side} {side}'><path class=grid d='{grid}'/>{marks}</svg>",
        half(left),
        half(top)
    )
}

pub fn games(folder: &RunFolder, generation: u32) -> String {
    let read = || -> Result<(Size, Vec<Game>)> {
        let reader = GameReader::open(&folder.games_path(generation))?;
        Ok((reader.rules().size(), reader.take(GAMES).collect::<Result<_>>()?))
    };
    let (size, games) = match read() {
        Ok((size, games)) if !games.is_empty() => (size, games),
        _ => {
            return card(
                "",
                "Sample games",
                &format!("The games of generation {generation} are gone or damaged."),
                "",
            );
        }
    };
    let data = |game: &Game| {
        let end = match game.end {
            End::Won(Side::First) => "Black wins",
            End::Won(Side::Second) => "White wins",
            End::Drawn => "drawn",
            End::CutShort => "cut short",
        };
        let cells: Vec<_> = game.cells().map(|cell| (cell.x(), cell.y(), cell.to_string())).collect();
        let scores: Vec<String> =
            game.moves.iter().map(|played| Score::new(played.score.into()).to_string()).collect();
        json!({ "number": game.number, "end": end, "cells": cells, "scores": scores })
    };
    let body = format!(
        "<div id=replay data-size={size} data-games='{}'><svg class=board></svg>\
         <div class=controls><select aria-label=Game></select><button aria-label=Back>&lsaquo;</button>\
         <input type=range aria-label=Move><button aria-label=Forward>&rsaquo;</button></div><output></output></div>",
        escape(&json!(games.iter().map(data).collect::<Vec<_>>()).to_string())
    );
    card("", "Sample games", &format!("The first of generation {generation}."), &body)
}
