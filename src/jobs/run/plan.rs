//! What each generation does. It follows from the config and the start's place in the schedule alone.

use std::ops::RangeInclusive;

use crate::jobs::config::Config;
use crate::learn::schedule::Place;
use crate::learn::settings::SelfPlayConfig;

/// One generation's part of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub generation: u32,
    /// Before its games, and after them.
    pub places: [Place; 2],
    /// The first generation of its window.
    oldest: u32,
}

impl Plan {
    /// Generation 0: weights that hold so much work.
    pub fn start(work: u64) -> Plan {
        Plan { generation: 0, places: [Place { start: work, own: 0 }; 2], oldest: 1 }
    }

    pub fn next(self, config: &Config) -> Plan {
        let (generation, before) = (self.generation + 1, self.places[1]);
        let after = before.plus(Plan { generation, places: [before; 2], ..self }.selfplay(config).work());
        let window = config.tune.window.at(after.work()) as u32;
        // A window that grows takes in new games. Those that it has left may be deleted.
        Plan {
            generation,
            places: [before, after],
            oldest: self.oldest.max(generation.saturating_sub(window) + 1),
        }
    }

    pub fn selfplay(self, config: &Config) -> SelfPlayConfig {
        let settings = config.selfplay.at(self.places[0].work());
        SelfPlayConfig { games: settings.games_in(self.generation), ..settings }
    }

    /// The generations whose games it is tuned on.
    pub fn window(self) -> RangeInclusive<u32> {
        self.oldest..=self.generation
    }

    /// The work of its games.
    pub fn work(self) -> u64 {
        self.places[1].own - self.places[0].own
    }

    /// The run's work up to its end.
    pub fn work_so_far(self) -> u64 {
        self.places[1].own
    }
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;

    fn plans(config: &Config, start: u64) -> impl Iterator<Item = Plan> {
        successors(Some(Plan::start(start)), |plan| Some(plan.next(config))).skip(1)
    }

    /// A run ends with a whole generation, so one that is too large wastes the user's time.
    #[test]
    fn the_default_generations_deepen_and_each_is_a_small_part_of_the_work() {
        let config = Config::default();
        let all: Vec<Plan> = plans(&config, 0).take_while(|plan| plan.work_so_far() < 1 << 40).collect();
        for (plan, next) in all.iter().zip(&all[1..]).filter(|(plan, _)| plan.work_so_far() > 100_000_000) {
            assert!(next.work() < plan.work_so_far() / 6, "{next:?}");
            assert!(next.selfplay(&config).nodes >= plan.selfplay(&config).nodes);
            assert!(next.window().start() >= plan.window().start());
        }
        assert!(all.len() < 400);
    }

    #[test]
    fn a_run_from_trained_weights_goes_on_at_their_depth_with_few_games() {
        let config = Config::default();
        let late = plans(&config, 0).find(|plan| plan.work_so_far() > 5_000_000_000).unwrap();
        let [resumed, own] =
            [Plan::start(late.work_so_far()), late].map(|plan| plan.next(&config).selfplay(&config));
        assert_eq!(SelfPlayConfig { games: own.games, ..resumed.clone() }, own);
        assert_eq!(resumed.games, config.selfplay.first_games);
    }
}
