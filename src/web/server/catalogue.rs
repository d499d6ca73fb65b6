//! What a page offers: the rules that it has weights for, and the levels.

use serde::Serialize;

use crate::analysis::Level;
use crate::game::{Family, RowKind, Rules};
use crate::player::Slot;

#[derive(Serialize)]
pub struct Catalogue {
    families: Vec<Offer>,
    levels: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Offer {
    title: &'static str,
    about: &'static str,
    is_square: bool,
    usual: Rules,
    variants: Vec<Variant>,
}

#[derive(Serialize)]
struct Variant {
    rules: Rules,
    width: usize,
    height: usize,
    length: usize,
}

/// For a page with weights in these `slots`.
pub fn of(slots: &[String]) -> Catalogue {
    let playable: Vec<Rules> =
        Rules::all().filter(|&rules| slots.contains(&Slot::of(rules).name())).collect();
    let families = playable.chunk_by(|one, other| one.family() == other.family()).map(offer).collect();
    Catalogue { families, levels: Level::ALL.map(|level| level.name).to_vec() }
}

/// `all` are of one family, and at least one.
fn offer(all: &[Rules]) -> Offer {
    let (title, about) = words(all[0].family());
    let variant = |&rules: &Rules| Variant {
        rules,
        width: rules.size().width,
        height: rules.size().height,
        length: rules.row().length,
    };
    Offer {
        title,
        about,
        is_square: all.iter().all(|rules| rules.size().is_square()),
        usual: crate::web::usual_rules(all.iter().copied()).unwrap_or(all[0]),
        variants: all.iter().map(variant).collect(),
    }
}

fn words(family: Family) -> (&'static str, &'static str) {
    match family {
        Family::Connect5 => {
            ("Connect Five", "White starts, and five or more in a row win. On a full board, more fours win.")
        }
        Family::Gomocup(RowKind::OrMore) => ("Freestyle gomoku", "Five or more in a row win."),
        Family::Gomocup(RowKind::Exact) => ("Standard gomoku", "Exactly five in a row win. Six do not."),
        Family::Gomocup(RowKind::Renju) => (
            "Renju",
            "Five in a row win. Black may not make two open threes, two fours or six: those cells have a red cross.",
        ),
        Family::Gomocup(RowKind::Caro) => {
            ("Caro", "Exactly five in a row win, unless they are shut in at both ends.")
        }
        Family::Gomocup(RowKind::Caro6) => {
            ("Caro, six wins", "Six or more in a row win. So do five, unless they are shut in at both ends.")
        }
        Family::Mnk => ("Any row", "A row of the chosen length wins, and so does a longer one."),
        Family::Toto => {
            ("Toto", "Noughts and crosses. A row of the chosen length wins, and so does a longer one.")
        }
    }
}
