//! The steps of a generation. Each depends on the config, the seed and the files before it, never on the clock.

use std::sync::Arc;
use std::thread;

use super::metrics::{Generation, Judge};
use super::slurm;
use super::state::{RunState, Seed};
use super::strength::{LEVEL, Strength};
use crate::arena::stats::{Estimate, Sprt, Verdict};
use crate::arena::{Entrant, Match, Openings, Tally};
use crate::data::games::GameReader;
use crate::error::{Error, Result};
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::learn::selfplay::GameCounts;
use crate::learn::tuner::{Dataset, Tuned, Tuner};
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;

/// The best weights played the games that they are validated on, so they foresee those moves and scores better than
/// an equal player would. A candidate's loss may be this many times theirs.
const LOSS_ALLOWANCE: f64 = 1.03;

/// What the steps of one generation share.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    pub run: &'a RunState,
    pub generation: u32,
    pub progress: &'a dyn Progress,
    pub stop: &'a Stop,
}

impl Steps<'_> {
    /// Completes the game file, with `weights`, those of generation `player`.
    ///
    /// `beside` runs meanwhile on the pool, and `played` is called when the pool is all its own.
    pub fn self_play(
        &self,
        (player, weights): (u32, Arc<Weights>),
        played: impl Fn() + Sync,
        beside: impl FnOnce() + Send,
    ) -> Result<GameCounts> {
        let Steps { run: RunState { folder, config, .. }, generation, progress, stop } = *self;
        let (settings, job) = (&config.selfplay, self.run.self_play_job(generation, weights));
        let (path, bar) = (folder.games_path(generation), self.begin("self-play", job.games, "games"));
        match GameReader::open(&path) {
            Err(Error::Input(_)) if path.is_file() => {
                own::remove(&path)?;
                progress.warn(&format!("{} has no sound header; starting it again", path.display()));
            }
            Ok(games) if *games.header() != job.header() => {
                return Err(Error::in_file(
                    &path,
                    "holds games of other weights or settings; move it away to have them played again",
                ));
            }
            _ => {}
        }
        let advance = |done| {
            bar(done);
            if done == job.games {
                played();
            }
        };
        let outcome = match config.slurm.as_ref().filter(|_| GameReader::check_whole(&path).is_err()) {
            Some(config) => {
                let count = config.shards.min(job.games);
                let array = slurm::Array { folder, config, job: &job, settings, generation, player, count };
                played();
                // The supervisor only waits, so it takes no thread from the pool.
                thread::scope(|scope| {
                    let supervisor = scope.spawn(|| array.play(&bar, progress, stop));
                    rayon::scope(|_| beside());
                    supervisor.join().expect("the supervisor does not panic")
                })?;
                // This finds every game there, and only counts them.
                job.run(&path, stop, &advance)
            }
            None => job.run_beside(&path, stop, &advance, beside),
        }?;
        slurm::clear(folder);
        if settings.openings.is_some() && outcome.repeats > job.games / 4 {
            let (repeats, games) = (outcome.repeats, job.games);
            progress.warn(&format!(
                "{repeats} of {games} games repeat another, and teach nothing; list more openings"
            ));
        }
        Ok(outcome.counts)
    }

    /// The games of the window.
    pub fn dataset(&self) -> Result<Dataset> {
        let paths: Vec<_> =
            self.run.window(self.generation).map(|old| self.run.folder.games_path(old)).collect();
        let data = Dataset::open(&paths, &self.run.config.tune, self.stop)?;
        data.over_budget.iter().for_each(|warning| self.progress.warn(warning));
        match data.cuts.first() {
            Some(cut) => Err(Error::input(format!("{cut}, but a finished generation must have them all"))),
            None => Ok(data),
        }
    }

    /// The candidate. It goes on from the last one, promoted or not: a lost match is often chance.
    pub fn tune(&self, tuner: &Tuner<'_>) -> Result<Tuned> {
        let (config, parent) = (&self.run.config, self.run.weights(self.generation - 1)?);
        let mut tuned = tuner.tune(
            &parent,
            self.run.seed(self.generation, Seed::Tuning),
            &self.begin("tuning", tuner.work(), "positions"),
        )?;
        let origin = [
            ("config", config.recipe()),
            ("seed", config.seed.to_string()),
            ("generation", self.generation.to_string()),
            ("parent", parent.id()),
        ];
        tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
        Ok(tuned)
    }

    /// Writes this generation's weights.
    pub fn save_weights(&self, weights: &Weights) -> Result<()> {
        if let Some(kept) = self.run.folder.save_weights(self.generation, weights)? {
            let path = self.run.folder.weights_path(self.generation);
            self.progress.warn(&format!("{} held other weights, now {}", path.display(), kept.display()));
        }
        Ok(())
    }

    /// Plays the candidate against the best so far, and enters the verdict in its `record`.
    pub fn gate(
        &self,
        players: [&Arc<Weights>; 2],
        tuner: &Tuner<'_>,
        record: &mut Generation,
    ) -> Result<()> {
        let (gate, best) = (&self.run.config.gate, players[1]);
        let openings =
            Openings::Generated { seed: self.run.seed(self.generation, Seed::Gate), judge: Arc::clone(best) };
        let sprt = gate.sprt().map_err(Error::input)?;
        let tally @ Tally { pairs, verdict, .. } =
            self.play("match", players, [gate.pairs, gate.nodes], &openings, sprt)?;
        (record.pairs, record.elo) = (pairs, tally.elo());
        (record.decided_by, record.promoted) = match (verdict, pairs.score()) {
            (_, score) if score.is_none() || pairs.all_split() => {
                (Judge::Loss, record.validation.total() < LOSS_ALLOWANCE * tuner.validate(best)?.total())
            }
            (Some(verdict @ (Verdict::H0 | Verdict::H1)), _) => (Judge::Match, verdict == Verdict::H1),
            (_, score) => (Judge::Match, score > Some(0.5)),
        };
        Ok(())
    }

    /// Plays this generation's `weights` against the start and against `reference`.
    pub fn measure(&self, weights: &Arc<Weights>, reference: &Arc<Weights>, pairs: u64) -> Result<Strength> {
        self.measure_over(self.run.weights(0)?, weights, reference, pairs)
    }

    /// The same, with another `start`.
    pub fn measure_over(
        &self,
        start: Arc<Weights>,
        weights: &Arc<Weights>,
        reference: &Arc<Weights>,
        pairs: u64,
    ) -> Result<Strength> {
        let nodes = self.run.config.measure_nodes();
        let openings = Openings::Generated {
            seed: self.run.seed(self.generation, Seed::Measuring),
            judge: Arc::clone(reference),
        };
        let against = |other: &Arc<Weights>| -> Result<Estimate> {
            if other.id() == weights.id() {
                return Ok(LEVEL);
            }
            Ok(self.play("measuring", [weights, other], [pairs, nodes], &openings, None)?.pairs.elo())
        };
        let elo = against(&start)?;
        Ok(Strength {
            generation: self.generation,
            weights: weights.id(),
            reference: reference.id(),
            pairs,
            nodes,
            elo,
            elo_against_reference: if start.id() == reference.id() { elo } else { against(reference)? },
        })
    }

    fn play(
        &self,
        step: &str,
        weights: [&Arc<Weights>; 2],
        [pairs, nodes]: [u64; 2],
        openings: &Openings,
        sprt: Option<Sprt>,
    ) -> Result<Tally> {
        let players = weights
            .map(|weights| Entrant::with_weights(step, Arc::clone(weights), TimeControl::nodes(nodes)));
        let setup = Match {
            rules: self.run.config.rules,
            players: players.each_ref(),
            pairs,
            openings,
            draw_after: None,
            sprt,
        };
        let bar = self.begin(step, pairs, "pairs");
        let tally = setup.play(self.stop, |tally, _| {
            bar(tally.pairs.total() + tally.repeats);
            Ok(())
        })?;
        self.stop.check().map(|()| tally)
    }

    fn begin(&self, step: &str, total: u64, unit: &'static str) -> Box<dyn Fn(u64) + Send + Sync> {
        self.progress.begin(&format!("{} {step}", self.generation), total, unit)
    }
}
