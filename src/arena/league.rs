//! Round robins and gauntlets: who meets whom, and the standings that their matches give.

use super::stats::{Anchor, Estimate, Meeting, ratings};
use super::tally::{Results, Tally};

/// Everybody against everybody or, in a gauntlet, the first against the rest.
///
/// The first player's matches come first, so the players of a schedule cut short are still linked.
pub fn schedule(players: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let hosts = if gauntlet { 1 } else { players };
    (0..hosts).flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect()
}

/// A match of the schedule, from the side of the first of its players.
pub struct Pairing {
    pub players: [usize; 2],
    pub tally: Tally,
}

/// How one player has done.
pub struct Standing {
    pub player: usize,
    pub rating: Estimate,
    /// Its games against each player.
    pub against: Vec<Results>,
    pub forfeits: u64,
}

impl Standing {
    pub fn results(&self) -> Results {
        self.against.iter().copied().sum()
    }
}

/// Every player, the highest rating first.
pub fn standings(players: usize, pairings: &[Pairing], anchor: Option<Anchor>) -> Vec<Standing> {
    let meeting = |pairing: &Pairing| Meeting { players: pairing.players, pairs: pairing.tally.pairs };
    let ratings = ratings(players, &pairings.iter().map(meeting).collect::<Vec<_>>(), anchor);
    let blank = |(player, rating)| Standing {
        player,
        rating,
        against: vec![Results::default(); players],
        forfeits: 0,
    };
    let mut standings: Vec<Standing> = ratings.into_iter().enumerate().map(blank).collect();
    for &Pairing { players: [a, b], ref tally } in pairings {
        standings[a].against[b] = tally.results();
        standings[b].against[a] = tally.results().reversed();
        standings[a].forfeits += tally.forfeit_counts()[0];
        standings[b].forfeits += tally.forfeit_counts()[1];
    }
    let elo = |standing: &Standing| standing.rating.value.unwrap_or(f64::MIN);
    standings.sort_by(|a, b| elo(b).total_cmp(&elo(a)));
    standings
}
