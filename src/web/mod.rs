//! What the pages' scripts are given: games, reviews and pictures as JSON, and the engine's answers.
//!
//! `web/src/types.d.ts` declares the same shapes for the scripts.

mod game;
mod picture;
mod review;
pub mod server;

pub use game::{GameView, Look};
pub use picture::Picture;
pub use review::ReviewView;

use crate::game::{Family, Rules};

/// Which of some rules a page starts with: of the first family, the board that most people know.
pub fn usual_rules(choices: impl IntoIterator<Item = Rules>) -> Option<Rules> {
    let mut choices = choices.into_iter().peekable();
    let family = choices.peek()?.family();
    let (side, length) = match family {
        Family::Toto => (5, 4),
        Family::Mnk => (7, 4),
        _ => (15, 5),
    };
    choices.filter(|rules| rules.family() == family).min_by_key(|rules| {
        let size = rules.size();
        (rules.row().length.abs_diff(length), !size.is_square(), size.width.abs_diff(side))
    })
}
