//! A review as a page shows it.

use serde::Serialize;

use super::game::{GameView, Look, names};
use crate::analysis::diagram::{self, Colour};
use crate::analysis::{Judged, Outlook, Proof, Review};
use crate::data::records::Format;
use crate::game::{Rules, Side};

/// How a position stands.
#[derive(Serialize)]
pub struct Standing {
    /// Black's expected result.
    chance: f64,
    text: String,
}

impl Standing {
    /// From the `outlook` of `owner`.
    pub fn new(rules: Rules, outlook: Outlook, owner: Side) -> Standing {
        let black = Colour::Black.side(rules);
        let (outlook, name) = (outlook.seen_by(black, owner), |side| Look::of(rules, side).name());
        let leader = if outlook.chance >= 0.5 { black } else { !black };
        let text = match outlook.proof {
            None => format!("{} {:.0}%", name(leader), 100.0 * chance(outlook.seen_by(leader, black))),
            Some(Proof::Draw) => "A draw".to_owned(),
            Some(_) => outlook.brief(rules, black).replace(&diagram::name(rules, leader), name(leader)),
        };
        Standing { chance: chance(outlook), text }
    }
}

/// The expected result in whole percent, of which only a proof gets 0 or 100.
pub fn chance(outlook: Outlook) -> f64 {
    let percent = (100.0 * outlook.chance).round();
    (if outlook.proof.is_some() { percent } else { percent.clamp(1.0, 99.0) }) / 100.0
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewView {
    game: GameView,
    black: usize,
    standings: Vec<Standing>,
    moves: Vec<MoveView>,
    mistakes: Vec<usize>,
    lost_at: Option<usize>,
    credit: String,
    sgf: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MoveView {
    is_mistake: bool,
    is_opening: bool,
    line: Vec<String>,
}

impl ReviewView {
    pub fn new(review: &Review) -> ReviewView {
        let (rules, black) = (review.rules, Colour::Black.side(review.rules));
        let start = review.moves.first().map(|judged| judged.before);
        let outlooks = start.into_iter().chain(review.moves.iter().map(|judged| judged.after));
        let view = |judged: &Judged| MoveView {
            is_mistake: judged.mistake,
            is_opening: judged.opening,
            line: names(judged.finding.top.line.iter().copied()),
        };
        ReviewView {
            game: GameView::new(&review.game),
            black: black as usize,
            standings: outlooks.map(|outlook| Standing::new(rules, outlook, black)).collect(),
            moves: review.moves.iter().map(view).collect(),
            mistakes: review.mistakes.clone(),
            lost_at: review.lost_at,
            credit: review.credit(),
            sgf: Format::Sgf.write(&review.annotated()).expect("SGF holds any record"),
        }
    }
}
