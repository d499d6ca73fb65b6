//! `sweep.json`: what a sweep compares, and the matches between its runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::arena::stats::{Estimate, Meeting, PairCounts, ratings};
use crate::error::{Error, Result};
use crate::files;
use crate::jobs::own;
use crate::player::TimeControl;

pub const VERSION: u32 = 1;
/// Every run meets every other.
pub const MAX_RUNS: usize = 200;

/// A sweep, as its latest start laid it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepRecord {
    pub version: u32,
    /// What decides the weights in each stage, before any key is varied.
    pub recipes: Vec<String>,
    /// The id of the weights that `--from` gave.
    pub from: Option<String>,
    pub settings: Vec<Variant>,
    pub seeds: Vec<u64>,
    /// The pairs in a match, and the nodes a move.
    pub pairs: u64,
    pub nodes: u64,
    /// Milliseconds a move, in place of the nodes.
    pub move_ms: Option<u64>,
    /// The id of each run's best weights, setting by setting and seed by seed, once all are trained.
    pub weights: Vec<String>,
    /// Every match so far, by [`SweepRecord::match_name`].
    pub matches: BTreeMap<String, PairCounts>,
}

/// One combination of the varied keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub set: toml::Table,
    /// Its values as text.
    pub name: String,
    /// The name of the folder that holds its runs.
    pub folder: String,
}

impl Variant {
    pub fn run_path(&self, root: &Path, seed: u64) -> PathBuf {
        root.join(&self.folder).join(format!("seed-{seed}"))
    }
}

impl SweepRecord {
    pub fn path(root: &Path) -> PathBuf {
        root.join("sweep.json")
    }

    /// A file of a later version is an [`Error::Failure`], and a damaged one an [`Error::Input`].
    pub fn load(root: &Path) -> Result<SweepRecord> {
        let path = SweepRecord::path(root);
        let damaged = |cause: serde_json::Error| Error::in_file(&path, cause);
        let json: serde_json::Value =
            serde_json::from_slice(&files::read(&path, 1 << 28, "a sweep")?).map_err(damaged)?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION.into()) {
            return Err(Error::failure(format!(
                "{}: version {version} is newer than this rowsmith reads",
                path.display()
            )));
        }
        let record: SweepRecord = serde_json::from_value(json).map_err(damaged)?;
        let runs = record.settings.len() * record.seeds.len();
        let is_sound = (2..=MAX_RUNS).contains(&runs)
            && [0, runs].contains(&record.weights.len())
            && record.matches.values().flat_map(|pairs| pairs.0).all(|count| count < 1 << 32);
        if is_sound { Ok(record) } else { Err(Error::in_file(&path, "its runs and matches do not add up")) }
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        own::write(&SweepRecord::path(root), &serde_json::to_vec(self).map_err(Error::failure)?)
    }

    /// Keeps the matches of the sweep's last start, and its verdict until there is a new one.
    pub fn take_over(&mut self, earlier: SweepRecord) {
        if (&self.settings, &self.seeds) == (&earlier.settings, &earlier.seeds) {
            self.weights = earlier.weights;
        }
        self.matches = earlier.matches;
    }

    /// Every two runs, as places in `weights`.
    pub fn schedule(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let runs = self.weights.len();
        (0..runs).flat_map(move |a| (a + 1..runs).map(move |b| [a, b]))
    }

    /// All that the result of a match depends on.
    pub fn match_name(&self, [a, b]: [usize; 2]) -> String {
        let limit = self.move_ms.map_or(self.nodes.to_string(), |ms| format!("{ms}ms"));
        format!("{} {} {} {limit}", self.weights[a], self.weights[b], self.pairs)
    }

    /// The limit on a move in the matches.
    pub fn control(&self) -> TimeControl {
        self.move_ms
            .map_or(TimeControl::nodes(self.nodes), |ms| TimeControl::per_move(Duration::from_millis(ms)))
    }

    /// The matches of the schedule that are played.
    pub fn meetings(&self) -> Vec<Meeting> {
        let meeting =
            |players| Some(Meeting { players, pairs: *self.matches.get(&self.match_name(players))? });
        self.schedule().filter_map(meeting).collect()
    }

    /// The ratings of each setting's runs, once all matches are played.
    pub fn ratings(&self) -> Option<Vec<Vec<Estimate>>> {
        let meetings = self.meetings();
        (!meetings.is_empty() && meetings.len() == self.schedule().count()).then(|| {
            ratings(self.weights.len(), &meetings, None).chunks(self.seeds.len()).map(<[_]>::to_vec).collect()
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.settings.iter().map(|setting| setting.name.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::jobs::sweep::Conclusion;

    /// How many of 1,000 simulated sweeps name a better setting. The first is `lead` Elo stronger than
    /// the rest, and a seed moves a run by `spread` Elo.
    fn calls(settings: usize, seeds: u64, pairs: u64, spread: f64, lead: f64) -> usize {
        let mut rng = crate::testing::rng(seeds);
        let mut record: SweepRecord =
            serde_json::from_str(include_str!("../../../tests/golden/v1/sweep.json")).unwrap();
        record.seeds = (0..seeds).collect();
        record.weights = (0..settings as u64 * seeds).map(|run| run.to_string()).collect();
        let mut is_called = || {
            let mut strength = |run| {
                let normal = (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
                spread * normal + if run < seeds { lead } else { 0.0 }
            };
            let elo: Vec<f64> = (0..record.weights.len() as u64).map(&mut strength).collect();
            for [a, b] in record.schedule() {
                let (mut counts, score) = ([0; 5], 1.0 / (1.0 + 10_f64.powf((elo[b] - elo[a]) / 400.0)));
                (0..pairs).for_each(|_| counts[(0..2).filter(|_| rng.random_bool(score)).count() * 2] += 1);
                record.matches.insert(record.match_name([a, b]), PairCounts(counts));
            }
            Conclusion::of(&record.ratings().unwrap(), &record.meetings()).better().is_some()
        };
        (0..1000).filter(|_| is_called()).count()
    }

    #[test]
    fn identical_settings_are_seldom_told_apart_and_different_ones_are() {
        for (settings, seeds, pairs, spread) in
            [(2, 3, 60, 30.0), (2, 2, 100, 60.0), (2, 5, 30, 0.0), (4, 3, 25, 30.0)]
        {
            let wrong = calls(settings, seeds, pairs, spread, 0.0);
            println!("{settings} settings, {seeds} seeds, a spread of {spread}: {wrong} of 1,000");
            assert!(wrong <= 60);
        }
        assert!(calls(2, 3, 60, 20.0, 100.0) > 850);
    }
}
