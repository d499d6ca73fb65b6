//! Self-play as a job of its own, outside any run.

use std::path::Path;
use std::sync::Arc;

use super::config::Config;
use crate::data::games::{GameReader, Header};
use crate::error::{Error, Result};
use crate::files::Claim;
use crate::game::Rules;
use crate::learn::curve::Curve;
use crate::learn::schedule::SelfPlaySchedule;
use crate::learn::selfplay::{SelfPlay, Totals};
use crate::learn::shard::Shard;
use crate::learn::start;
use crate::model::Weights;
use crate::stop::Stop;

impl SelfPlay {
    /// The games that `rowsmith train` would play next with `weights`: the stronger those are, the more and the deeper.
    ///
    /// Weights that do not say how long they were trained are first rated by a match of a few seconds.
    pub fn new(rules: Rules, weights: &Weights) -> Result<SelfPlay> {
        weights.check_fits(rules).map_err(Error::input)?;
        SelfPlay::scheduled(rules, &SelfPlaySchedule::default(), Arc::new(weights.clone()), &Stop::default())
    }

    /// The games of `schedule` at the place of `weights` in it.
    pub(crate) fn scheduled(
        rules: Rules,
        schedule: &SelfPlaySchedule,
        weights: Arc<Weights>,
        stop: &Stop,
    ) -> Result<SelfPlay> {
        let work = if schedule.is_pinned() { 0 } else { start::work(&weights, rules, stop)? };
        Ok(SelfPlay::of(rules, &schedule.at(work), weights, 1, Shard::ALL))
    }

    /// Plays the games on all cores, and writes them to a game file.
    ///
    /// If the same job began that file, only the games that it lacks are played. Any other file is refused.
    pub fn run(&self, path: impl AsRef<Path>) -> Result<Totals> {
        self.run_with(path, &Stop::default(), |_, _| ())
    }

    /// The same, until `stop` is requested. `progress` is told the games so far, and their total.
    pub fn run_with(
        &self,
        path: impl AsRef<Path>,
        stop: &Stop,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Totals> {
        let selfplay = SelfPlaySchedule {
            games: Curve::through([self.games]),
            nodes: Curve::through([self.nodes]),
            variations: Curve::through([self.variations as u64]),
            max_moves: Curve::through([self.max_moves as u64]),
            ..SelfPlaySchedule::default()
        };
        Config { selfplay, ..Config::default() }.check_fields()?;
        let _claim = Claim::of(path.as_ref())?;
        self.complete(path.as_ref(), stop, &|done| progress(done, self.games))
    }
}

/// The settings that a game file was begun with, which a resume keeps.
#[derive(Default)]
pub struct Begun {
    pub nodes: Option<u64>,
    pub variations: Option<u64>,
    pub max_moves: Option<u64>,
}

impl Begun {
    /// None are known if there is no game file at `path`.
    pub fn of(path: &Path) -> Begun {
        let Ok(file) = GameReader::open(path) else { return Begun::default() };
        let number = |key: &str| file.header().origin.get(key).and_then(|text| text.parse().ok());
        Begun {
            nodes: number("nodes").filter(|&nodes| nodes > 0),
            variations: number(Header::VARIATIONS).or(Some(0)),
            max_moves: number("max_moves"),
        }
    }
}
