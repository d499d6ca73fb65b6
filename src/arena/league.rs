//! Round robins and gauntlets: who meets whom, and the standings that their matches give.

use super::ledger::Ledger;
use super::stats::{Anchor, Estimate, Meeting, ratings};
use super::tally::{Results, Tally};
use super::{Conditions, Profile};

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

/// A ledger's players in order of rating, with the matches behind that.
pub struct List<'a> {
    pub conditions: &'a Conditions,
    /// By number.
    pub players: &'a [Profile],
    pub anchor: Option<Anchor>,
    pub pairings: Vec<Pairing>,
    pub standings: Vec<Standing>,
}

impl List<'_> {
    /// It has those of the ledger's players who have played, and those of `field` in any case.
    pub fn new<'a>(ledger: &'a Ledger, pairings: Vec<Pairing>, field: &[usize]) -> List<'a> {
        let (players, anchor) = (ledger.players(), ledger.anchor());
        let mut standings = standings(players.len(), &pairings, anchor);
        standings.retain(|standing| standing.results().games() > 0 || field.contains(&standing.player));
        List { conditions: &ledger.conditions, players, anchor, pairings, standings }
    }

    /// What the ratings are measured from.
    pub fn scale(&self) -> String {
        match self.anchor {
            Some(Anchor { player, elo }) => format!("Elo with {} at {elo}", self.players[player].name),
            None => "Elo against the mean of the field".into(),
        }
    }

    pub fn rating_text(&self, standing: &Standing) -> String {
        match self.anchor.filter(|anchor| anchor.player == standing.player) {
            Some(Anchor { elo, .. }) => format!("{elo:+.0} (anchor)"),
            None => standing.rating.to_string(),
        }
    }

    /// What a reader must know before trusting the ratings.
    pub fn caveats(&self) -> Vec<String> {
        let (level, all) = (
            self.pairings.iter().filter(|pairing| pairing.tally.pairs.all_split()).count(),
            self.pairings.len(),
        );
        let unrated = self.standings.iter().filter(|standing| standing.rating.value.is_none()).count();
        let origin = if self.anchor.is_some() { "anchor" } else { "rest" };
        let caveats = [
            (level > 0)
                .then(|| format!("every pair ended level in {level} of {all} matches, which tell nothing")),
            (unrated > 0)
                .then(|| format!("{unrated} players have no rating, as no games link them to the {origin}")),
        ];
        caveats.into_iter().flatten().collect()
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
