//! The recipe: every default of self-play and the tuner, and how they follow the work done so far.
//!
//! *Work* is counted in nodes of self-play, from the settings alone, so that it is the same on any machine.

use super::curve::Curve;
use super::settings::{SelfPlayConfig, TuneConfig};

/// Self-play's settings for any amount of work.
pub type SelfPlaySchedule = SelfPlayConfig<Curve<u64>>;
/// The tuner's.
pub type TuneSchedule = TuneConfig<Curve<u64>, Curve<f64>>;

/// The searches that a game takes, and that each of its variations adds, about.
const SEARCHES: [u64; 2] = [36, 5];
/// A few dozen mistakes are a small part of the games, and are mended only by steps so many times as long and as frequent.
const STUDY_BOLDNESS: f64 = 3.0;

impl Default for SelfPlaySchedule {
    fn default() -> SelfPlaySchedule {
        SelfPlayConfig {
            // The values are those after 10^6 nodes of work, 10^7, and so on.
            games: Curve::through([50, 100, 250, 1000, 4000, 20_000]),
            nodes: Curve::through([60, 110, 200, 400, 800, 1600]),
            variations: Curve::through([4, 8, 12, 24, 32]),
            // Long searches often meet on a crowded board, which only strong weights reach often enough to learn.
            max_moves: Curve::through([80, 80, 80, 80, 200]),
            first_games: 50,
            opening_stones: None,
            balance: None,
            openings: None,
            opening_plies: None,
            study: None,
        }
    }
}

impl Default for TuneSchedule {
    fn default() -> TuneSchedule {
        TuneConfig {
            // Early players improve so fast that older games hold the policy back.
            window: Curve::through([2, 2, 3, 6, 10, 14]),
            // Threads meet after every batch, so a long run needs large ones to use many cores.
            batch: Curve::through([128, 192, 256, 1600, 2048]),
            learning_rate: Curve::through([0.005, 0.004, 0.003, 0.0028, 0.0018, 0.0012]),
            shared_rate: Curve::through([0.015, 0.012, 0.009, 0.008, 0.005, 0.003]),
            channels: 16,
            epochs: 1,
            result_share: 0.0,
            lookahead: 0.75,
            validation_percent: 5,
            memory_mb: 2048,
        }
    }
}

/// A place in the schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The work that the starting weights hold.
    pub start: u64,
    /// The work of the games since.
    pub own: u64,
}

impl Place {
    /// Both together.
    pub fn work(self) -> u64 {
        self.start.saturating_add(self.own)
    }

    /// The factor of the learning rates: 1 for a run from zero, and little where the start holds most of the work.
    fn caution(self) -> f64 {
        (self.own.max(1) as f64 / self.work().max(1) as f64).sqrt()
    }

    /// After so much more work.
    pub fn plus(self, work: u64) -> Place {
        Place { own: self.own.saturating_add(work), ..self }
    }
}

impl SelfPlaySchedule {
    /// Whether the work changes nothing.
    pub fn is_pinned(&self) -> bool {
        [&self.games, &self.nodes, &self.variations, &self.max_moves].iter().all(|curve| curve.is_pinned())
    }

    /// The settings after so much work.
    pub fn at(&self, work: u64) -> SelfPlayConfig {
        let SelfPlayConfig { first_games, opening_stones, balance, opening_plies, .. } = *self;
        SelfPlayConfig {
            games: self.games.at(work),
            nodes: self.nodes.at(work),
            variations: self.variations.at(work),
            max_moves: self.max_moves.at(work),
            openings: self.openings.clone(),
            study: self.study.clone(),
            first_games,
            opening_stones,
            balance,
            opening_plies,
        }
    }
}

impl TuneSchedule {
    /// Whether the work changes nothing.
    pub fn is_pinned(&self) -> bool {
        [&self.window, &self.batch].iter().all(|curve| curve.is_pinned())
            && [&self.learning_rate, &self.shared_rate].iter().all(|curve| curve.is_pinned())
    }

    /// The games that taught the starting weights are gone. Steps of the usual size on a few new ones would
    /// unlearn more than they teach, so rates that are not pinned shrink with the new games' share of the work.
    pub fn at(&self, place: Place) -> TuneConfig {
        let TuneConfig { channels, epochs, result_share, lookahead, validation_percent, memory_mb, .. } =
            *self;
        let work = place.work();
        let rate =
            |curve: &Curve<f64>| curve.at(work) * if curve.is_pinned() { 1.0 } else { place.caution() };
        TuneConfig {
            window: self.window.at(work),
            batch: self.batch.at(work),
            learning_rate: rate(&self.learning_rate),
            shared_rate: rate(&self.shared_rate),
            channels,
            epochs,
            result_share,
            lookahead,
            validation_percent,
            memory_mb,
        }
    }

    /// The same for a run that studies mistakes, which takes back some of that caution where nothing is pinned.
    pub fn studying_at(&self, place: Place) -> TuneConfig {
        let (usual, most) = (self.at(place), STUDY_BOLDNESS.min(1.0 / place.caution()));
        let factor = |is_pinned| if is_pinned { 1.0 } else { most };
        TuneConfig {
            learning_rate: usual.learning_rate * factor(self.learning_rate.is_pinned()),
            shared_rate: usual.shared_rate * factor(self.shared_rate.is_pinned()),
            batch: (usual.batch as f64 / factor(self.batch.is_pinned())).ceil() as u64,
            ..usual
        }
    }
}

impl SelfPlayConfig {
    /// The work of all its games.
    pub fn work(&self) -> u64 {
        self.games.saturating_mul(self.nodes).saturating_mul(SEARCHES[0] + SEARCHES[1] * self.variations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_strong_weights_play_long_games() {
        let max_moves = |work| SelfPlaySchedule::default().at(work).max_moves;
        assert_eq!([0, 1_000_000_000, 10_000_000_000].map(max_moves), [80, 80, 200]);
    }

    #[test]
    fn rates_shrink_for_a_strong_start_unless_they_are_pinned() {
        let mut schedule = TuneSchedule::default();
        let [from_zero, from_strong] =
            [Place { start: 0, own: 1 << 30 }, Place { start: 3 << 28, own: 1 << 28 }];
        assert_eq!(schedule.at(from_strong).learning_rate, schedule.at(from_zero).learning_rate / 2.0);
        assert_eq!(schedule.at(from_strong).batch, schedule.at(from_zero).batch);
        let (usual, studying) = (schedule.at(from_zero), schedule.studying_at(from_strong));
        assert_eq!((studying.learning_rate, studying.batch), (usual.learning_rate, usual.batch.div_ceil(2)));
        assert_eq!(schedule.studying_at(from_zero), usual);
        schedule.learning_rate = schedule.learning_rate.unless(Some(0.003));
        assert_eq!(schedule.at(from_strong).learning_rate, 0.003);
        assert_eq!(schedule.studying_at(from_strong).learning_rate, 0.003);
    }
}
