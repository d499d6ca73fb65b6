//! A rating list: the standings that a ledger's matches give.

use super::conditions::Conditions;
use super::ledger::Ledger;
use super::setup::Profile;
use super::stats::{Anchor, Estimate, Meeting, Ratings};
use super::tally::{Pairing, Results};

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
    ratings: Ratings,
}

impl List<'_> {
    /// It has those of the ledger's players who have played, and those of `field` in any case.
    pub fn new<'a>(ledger: &'a Ledger, pairings: Vec<Pairing>, field: &[usize]) -> List<'a> {
        let (players, anchor) = (ledger.players(), ledger.anchor());
        let meeting = |pairing: &Pairing| Meeting { players: pairing.players, pairs: pairing.tally.pairs };
        let meetings = Vec::from_iter(pairings.iter().map(meeting));
        let by_opening = Vec::from_iter(pairings.iter().map(|pairing| pairing.tally.by_opening.as_slice()));
        let ratings = Ratings::new(players.len(), &meetings, &by_opening, anchor, ledger.stopping());
        let mut standings = standings(&ratings.estimates, &pairings);
        standings.retain(|standing| standing.results().games() > 0 || field.contains(&standing.player));
        List { conditions: &ledger.conditions, players, anchor, pairings, standings, ratings }
    }

    /// The likelihood, from 0 to 1, that one is stronger than the other, by all the games of the list.
    pub fn superiority(&self, one: &Standing, other: &Standing) -> Option<f64> {
        self.ratings.superiority[one.player][other.player]
    }

    /// The first, if it is separated from each of the rest.
    pub fn best(&self) -> Option<&Profile> {
        let (first, rest) = self.standings.split_first()?;
        let is_clear = rest.iter().all(|other| self.ratings.separates(first.player, other.player));
        (is_clear && !rest.is_empty()).then(|| &self.players[first.player])
    }

    /// A sentence on whether there is such a player.
    pub fn verdict(&self) -> String {
        let name = |standing: &Standing| &self.players[standing.player].name;
        let closest = self.standings.split_first().and_then(|(first, rest)| {
            let chances = rest.iter().map(|other| (self.superiority(first, other), name(other)));
            let (chance, other) =
                chances.reduce(|least, next| if next.0 < least.0 { next } else { least })?;
            Some((name(first), chance, other))
        });
        let Some((first, Some(chance), other)) = closest else {
            return "No player is shown to be best: not all are linked by games.".into();
        };
        // Rounded down, so that it never seems to reach what it falls short of.
        let (chance, needed) =
            ((1000.0 * chance).floor().min(999.0) / 10.0, 100.0 * self.ratings.threshold());
        match self.best() {
            Some(_) => format!(
                "{first} is best: it is separated from the rest, and at least {chance:.1}% likely to be stronger than each."
            ),
            None => format!(
                "No player is shown to be best: {first} is not separated from the rest. It is {chance:.1}% likely to be \
                 stronger than {other}, where {needed:.1}% is needed. More --pairs may tell."
            ),
        }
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
        let is_open = |rating: Estimate| rating.value.is_some() && rating.low.zip(rating.high).is_none();
        let remedy =
            if self.anchor.is_some() { "" } else { ", and the mean with it; --anchor closes the others" };
        let caveats = [
            (level > 0)
                .then(|| format!("every pair ended level in {level} of {all} matches, which tell nothing")),
            (unrated > 0)
                .then(|| format!("{unrated} players have no rating, as no games link them to the {origin}")),
            (self.standings.iter().any(|standing| is_open(standing.rating)))
                .then(|| format!("games too few or one-sided to bound a gap leave a rating open{remedy}")),
        ];
        caveats.into_iter().flatten().collect()
    }
}

/// Every player, the highest rating first.
fn standings(ratings: &[Estimate], pairings: &[Pairing]) -> Vec<Standing> {
    let against = vec![Results::default(); ratings.len()];
    let blank = |(player, &rating)| Standing { player, rating, against: against.clone(), forfeits: 0 };
    let mut standings: Vec<Standing> = ratings.iter().enumerate().map(blank).collect();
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
