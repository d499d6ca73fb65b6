//! Many games or positions: where each is from, whose they are, and which to look at first.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::review::Review;
use crate::game::Side;

/// How many names a message lists.
const NAMES_SHOWN: usize = 20;

/// Where a game or a position was found.
#[derive(Clone, Serialize)]
pub struct Origin {
    /// `None` for one that was typed.
    pub file: Option<String>,
    /// Its number in that file, from 1.
    pub game: usize,
    /// Whether the file holds no other.
    #[serde(skip)]
    pub is_alone: bool,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) if self.is_alone => f.write_str(file),
            Some(file) => write!(f, "{file} #{}", self.game),
            None => write!(f, "#{}", self.game),
        }
    }
}

/// Something about one game or position, with its origin.
#[derive(Serialize)]
pub struct Sourced<T> {
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub item: T,
}

/// Puts first the games that were lost by one move, and then the others, each by the cost of its
/// [turning point](Review::turning_point).
pub fn worst_first(reviews: &mut [Sourced<Review>]) {
    let rank = |Sourced { item, .. }: &Sourced<Review>| {
        f64::from(u8::from(item.lost_at.is_some())) + item.turning_point().map_or(0.0, |judged| judged.cost)
    };
    reviews.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
}

/// A player of some games.
pub struct Subject(String);

impl Subject {
    /// The player called `name`, or else the only one with that in their name. Case does not matter.
    pub fn among<'a>(players: impl IntoIterator<Item = &'a String>, name: &str) -> Result<Subject, String> {
        let (wanted, players) = (name.to_lowercase(), players.into_iter().filter(|name| !name.is_empty()));
        let all: BTreeSet<&String> = players.collect();
        let alike: Vec<&String> =
            all.iter().copied().filter(|player| player.to_lowercase().contains(&wanted)).collect();
        match alike[..] {
            _ if alike.iter().any(|player| player.to_lowercase() == wanted) => Ok(Subject(wanted)),
            [] if all.is_empty() => Err("these games do not name their players".to_owned()),
            [] => Err(format!("no player has that name; there are {}", listed(all.into_iter().collect()))),
            [first, ..] if alike.iter().all(|other| other.to_lowercase() == first.to_lowercase()) => {
                Ok(Subject(first.to_lowercase()))
            }
            _ => Err(format!("that could be any of {}", listed(alike))),
        }
    }

    /// The sides that this player has in a game between `players`: none, one or both.
    pub fn sides(&self, players: &[String; 2]) -> Vec<Side> {
        Side::BOTH.into_iter().filter(|&side| players[side].to_lowercase() == self.0).collect()
    }
}

fn listed(names: Vec<&String>) -> String {
    let shown: Vec<String> = names.iter().take(NAMES_SHOWN).map(|name| format!("{name:?}")).collect();
    let more = (names.len() > NAMES_SHOWN).then(|| format!(" and {} more", names.len() - NAMES_SHOWN));
    shown.join(", ") + &more.unwrap_or_default()
}
