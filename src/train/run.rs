//! The loop: self-play, tuning on recent games, and a match that decides promotion.
//!
//! A generation depends only on the config, the seed and the generations before it. The clock
//! decides how many there are, and nothing else.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::config::Config;
use super::folder::{Lock, RunFolder};
use super::metrics::{self, Generation, Judge, Seconds};
use super::plan::Plan;
use super::selfplay::{Census, SelfPlay, Shard};
use super::slurm;
use super::tuner::{Dataset, Tuner};
use crate::arena::stats::Verdict;
use crate::arena::{Entrant, Match, Openings, Tally};
use crate::data::games::GameReader;
use crate::error::{Error, Result};
use crate::files;
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;

/// Whoever shows a run's progress.
pub trait Watcher: Sync {
    /// A step begins that has `total` of `unit` to do.
    fn begin(&self, step: &str, total: u64, unit: &'static str);
    /// That many are done.
    fn advance(&self, done: u64);
    /// Something that the user should know.
    fn warn(&self, text: &str);
}

/// A run that this process holds.
pub struct Run {
    folder: RunFolder,
    config: Config,
    history: Vec<Generation>,
    _lock: Lock,
}

impl Run {
    /// Starts a run in `root`, or takes up the one that is there. `start` is zero if not given.
    pub fn open(root: &Path, config: Config, start: Option<&Weights>) -> Result<Run> {
        let folder = RunFolder::new(root);
        let lock = folder.lock()?;
        let mut first = start.cloned().unwrap_or_else(|| Weights::zero(config.rules));
        first.search.extend(config.search.clone());
        if folder.config_path().exists() {
            let refuse = |cause| {
                Error::in_file(
                    root,
                    format!(
                        "holds a different run: {cause}; undo that, choose another --out, or resume with the config.toml in it"
                    ),
                )
            };
            if let Some(difference) = folder.config()?.difference(&config) {
                return Err(refuse(difference));
            }
            let found = Weights::load(&folder.weights_path(0))?.id();
            if start.is_some() && found != first.id() {
                return Err(refuse(format!("it started from weights {found}, not {}", first.id())));
            }
        } else {
            files::write(&folder.weights_path(0), &first.to_bytes())?;
        }
        write_if_changed(&folder.config_path(), config.to_toml().as_bytes())?;
        let run = Run { history: folder.history()?, folder, config, _lock: lock };
        run.publish_best()?;
        Ok(run)
    }

    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// The finished generations.
    pub fn history(&self) -> &[Generation] {
        &self.history
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How much is left to do.
    pub fn plan(&self) -> Plan {
        Plan::of(&self.folder, &self.config, &self.history)
    }

    /// Puts right what may have happened since the last start: jobs left in Slurm, a lower
    /// `disk_mb`, and games that are still needed but were damaged, cut or deleted.
    pub fn recover(&self, watcher: &dyn Watcher, stop: &Stop) -> Result<()> {
        if self.folder.slurm_path().exists()
            && let Err(cause) = slurm::end_leftovers(&self.folder, watcher, stop)
        {
            stop.check()?;
            watcher.warn(&format!("could not look for Slurm jobs of an earlier start: {cause}"));
        }
        self.bound_disk(watcher)?;
        if self.plan().is_finished() {
            return Ok(());
        }
        let oldest = self.oldest_in_window(self.history.len() as u32 + 1);
        for old in &self.history[oldest as usize - 1..] {
            if let Err(fault) = GameReader::check_whole(&self.folder.games_path(old.generation)) {
                watcher.warn(&format!("{fault}; playing the lost games again"));
                self.self_play(old.generation, old.opponent, watcher, stop)?;
            }
            stop.check()?;
        }
        Ok(())
    }

    /// Plays, tunes and judges the next generation.
    pub fn next_generation(&mut self, watcher: &dyn Watcher, stop: &Stop) -> Result<&Generation> {
        let (number, opponent) = (self.history.len() as u32 + 1, metrics::best(&self.history));
        let [_, tune_seed, gate_seed] = self.seeds(number);
        let best = Arc::new(self.weights(opponent)?);
        let mut clock = Instant::now();
        let mut lap = || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64();

        let games = self.self_play(number, opponent, watcher, stop)?;
        let selfplay = lap();

        // Tuning goes on from the latest candidate, promoted or not: a lost match is often chance.
        let parent = self.weights(number - 1)?;
        let window: Vec<_> =
            (self.oldest_in_window(number)..=number).map(|old| self.folder.games_path(old)).collect();
        let data = Dataset::open(&window, &self.config.tune, stop)?;
        if let Some(cut) = data.cuts.first() {
            return Err(Error::input(format!("{cut}, but a finished generation must have them all")));
        }
        let tuner = Tuner::new(&data, &self.config.tune, stop);
        watcher.begin("tuning", tuner.work(), "positions");
        let mut tuned = tuner.tune(&parent, tune_seed, &|done| watcher.advance(done))?;
        let origin = [
            ("config", self.config.recipe()),
            ("seed", self.config.seed.to_string()),
            ("generation", number.to_string()),
            ("parent", parent.id()),
        ];
        tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
        files::write(&self.folder.weights_path(number), &tuned.weights.to_bytes())?;
        let tune = lap();

        let candidate = Arc::new(tuned.weights);
        let tally = self.gate(&candidate, &best, gate_seed, watcher, stop)?;
        let (decided_by, promoted) = match (tally.verdict, tally.pairs.score()) {
            (_, score) if score.is_none() || tally.pairs.all_split() => {
                (Judge::Loss, tuned.validation.total() < tuner.validate(&best)?.total())
            }
            (Some(verdict @ (Verdict::H0 | Verdict::H1)), _) => (Judge::Match, verdict == Verdict::H1),
            (_, score) => (Judge::Match, score > Some(0.5)),
        };

        self.history.push(Generation {
            generation: number,
            weights: candidate.id(),
            opponent,
            games,
            samples: data.training_samples(),
            scale: tuner.scale(),
            training_loss: tuned.training_loss,
            validation: tuned.validation,
            pairs: tally.pairs,
            elo: tally.pairs.elo(),
            decided_by,
            promoted,
            seconds: Seconds { selfplay, tune, gate: lap() },
            threads: rayon::current_num_threads(),
        });
        self.folder.save_history(&self.history)?;
        self.publish_best()?;
        self.bound_disk(watcher)?;
        Ok(&self.history[number as usize - 1])
    }

    /// A generation's seeds for self-play, tuning and the match.
    fn seeds(&self, generation: u32) -> [u64; 3] {
        let mut rng = ChaCha8Rng::seed_from_u64(self.config.seed);
        rng.set_stream(generation.into());
        rng.random()
    }

    /// Completes a generation's game file, with the weights of generation `player`.
    fn self_play(&self, generation: u32, player: u32, watcher: &dyn Watcher, stop: &Stop) -> Result<Census> {
        let (folder, settings, [seed, ..]) = (&self.folder, &self.config.selfplay, self.seeds(generation));
        let mut job =
            SelfPlay::new(self.config.rules, settings, Arc::new(self.weights(player)?), seed, Shard::ALL);
        job.games = settings.games_in(generation);
        watcher.begin("self-play", job.games, "games");

        let (path, shards) = (folder.games_path(generation), folder.slurm_path());
        if let Some(config) = &self.config.slurm
            && GameReader::check_whole(&path).is_err()
        {
            slurm::Array { folder, config, job: &job, settings, generation, player }.play(watcher, stop)?;
        }
        // After Slurm, this finds every game there, and only counts them.
        let played = job.run(&path, stop, &|done| watcher.advance(done))?;
        // On NFS, a task that still has its log open keeps the folder; the next generation tries again.
        let _ = fs::remove_dir_all(shards);
        Ok(played.census)
    }

    fn gate(
        &self,
        candidate: &Arc<Weights>,
        best: &Arc<Weights>,
        seed: u64,
        watcher: &dyn Watcher,
        stop: &Stop,
    ) -> Result<Tally> {
        let gate = &self.config.gate;
        let player =
            |name, weights| Entrant::with_weights(name, Arc::clone(weights), TimeControl::nodes(gate.nodes));
        let setup = Match {
            rules: self.config.rules,
            players: [&player("candidate", candidate), &player("best", best)],
            pairs: gate.pairs,
            openings: &Openings::Generated { seed, judge: Arc::clone(best) },
            sprt: gate.sprt().map_err(Error::input)?,
        };
        watcher.begin("match", gate.pairs, "pairs");
        let tally = setup.play(stop, |tally, _| {
            watcher.advance(tally.pairs.total() + tally.repeats);
            Ok(())
        })?;
        stop.check().map(|()| tally)
    }

    /// A finished generation's weights, which must be the ones that its record names.
    fn weights(&self, generation: u32) -> Result<Weights> {
        let path = self.folder.weights_path(generation);
        let weights = Weights::load(&path)?;
        weights.check_fits(self.config.rules).map_err(|cause| Error::in_file(&path, cause))?;
        match generation.checked_sub(1).map(|index| &self.history[index as usize].weights) {
            Some(id) if *id != weights.id() => {
                Err(Error::in_file(&path, format!("holds weights {}, but the run made {id}", weights.id())))
            }
            _ => Ok(weights),
        }
    }

    fn publish_best(&self) -> Result<()> {
        write_if_changed(&self.folder.best_path(), &self.weights(metrics::best(&self.history))?.to_bytes())
    }

    fn oldest_in_window(&self, generation: u32) -> u32 {
        generation.saturating_sub(self.config.tune.window) + 1
    }

    /// Deletes the oldest games, then the oldest weights, that no later generation needs.
    fn bound_disk(&self, watcher: &dyn Watcher) -> Result<()> {
        let Some(limit) = self.config.disk_mb else { return Ok(()) };
        let (latest, best) = (self.history.len() as u32, metrics::best(&self.history));
        let oldest = self.oldest_in_window(latest + 1);
        // Whoever played the window's games is kept, so that they can be played again.
        let is_needed = |old: u32| {
            old == best || self.history[oldest as usize - 1..].iter().any(|done| done.opponent == old)
        };
        let games = (1..oldest).map(|old| self.folder.games_path(old));
        let weights = (1..latest).filter(|&old| !is_needed(old)).map(|old| self.folder.weights_path(old));
        let kept = self.folder.shrink(latest, limit << 20, games.chain(weights))?;
        if kept > limit << 20 {
            watcher.warn(&format!(
                "the run needs {} MB, more than disk_mb = {limit}: it keeps tune.window generations of games",
                kept.div_ceil(1 << 20)
            ));
        }
        Ok(())
    }
}

fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|found| found == bytes) { Ok(()) } else { files::write(path, bytes) }
}
