//! What is drawn as stones: patterns, and games to step through.

use std::cmp::Reverse;

use maud::{Markup, html};
use serde_json::{Value, json};

use super::html::{card, data};
use crate::analysis::RecordedBoard;
use crate::data::games::{Game, GameReader};
use crate::data::records::Record;
use crate::game::{Rules, Side};
use crate::jobs::run::folder::RunFolder;
use crate::model::{Score, Weights, Worth};
use crate::position::{Patterns, Threats};
use crate::web::{GameView, Look, Picture};

/// Patterns shown of one line, and as many again of two.
const PATTERNS: usize = 6;
const GAMES: usize = 6;

pub fn patterns(folder: &RunFolder, best: u32) -> Markup {
    let title = "Strongest patterns";
    let weights = match Weights::load(&folder.weights_path(best)) {
        Ok(weights) => weights,
        Err(cause) => return card("wide", title, cause.to_string(), ""),
    };
    let patterns = Patterns::of(weights.rules().row());
    let mut all = Worth::all(&weights);
    // The search deals with a five before anything is evaluated, so those weights mean nothing.
    all.retain(|worth| worth.has_room && !patterns.threats(worth.code, Side::First).has(Threats::FIVE));
    all.sort_by_key(|worth| Reverse(worth.to_move + worth.waiting));
    let strongest = |lines| all.iter().filter(move |worth| worth.lines == lines).take(PATTERNS);
    let figures = html! {
        @for worth in strongest(1).chain(strongest(2)) {
            @let drawing = worth.draw(patterns);
            figure title=(drawing) {
                .pattern { (data(&Picture::new(&drawing, Look::Black))) }
                figcaption {
                    b { (format!("{:+}", worth.to_move)) } " to move" br;
                    b { (format!("{:+}", worth.waiting)) } " waiting"
                }
            }
        }
    };
    let caption = format!(
        "Generation {best}. What it is worth to Black to have the ringed cell free, with nothing else on the board; \
         {} is one logit. A cross is a block. Single lines come first, then pairs.",
        Score::PER_LOGIT
    );
    card("wide", title, caption, html! { .patterns { (figures) } })
}

pub fn games(folder: &RunFolder, generation: u32) -> Markup {
    let read = || {
        let reader = GameReader::open(&folder.games_path(generation)).ok()?;
        let rules = reader.rules();
        reader.take(GAMES).map(|game| sample(&game.ok()?, rules)).collect::<Option<Vec<_>>>()
    };
    let (caption, body) = match read().filter(|games| !games.is_empty()) {
        Some(games) => {
            let lists = json!([{ "key": "", "title": "", "games": games }]);
            (format!("The first of generation {generation}."), replay(&lists))
        }
        None => (format!("The games of generation {generation} are gone or damaged."), html! {}),
    };
    card("", "Sample games", caption, body)
}

/// A game of self-play with its title and its scores.
fn sample(game: &Game, rules: Rules) -> Option<(String, GameView)> {
    let mut record = Record::of_game(game, rules);
    for (played, ply) in game.moves.iter().zip(game.opening.len()..) {
        record.note_mut(ply).score = Some(Score::new(played.score.into()));
    }
    Some((format!("Game {}", game.number), GameView::new(&RecordedBoard::replay(record, rules).ok()?)))
}

/// A board that steps through `lists` of games, each a `GameList` of `web/src/types.d.ts`.
pub fn replay(lists: &Value) -> Markup {
    html! { .replay { (data(lists)) } }
}
