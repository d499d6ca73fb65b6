//! The steps of a generation. Each depends on the config, the seed and the files before it, never on the clock.

use std::sync::Arc;
use std::thread;

use super::metrics::{Generation, Judge};
use super::slurm;
use super::state::{RunState, Seed};
use super::strength::{LEVEL, Strength};
use super::trial::{self, Field, Trial};
use crate::arena::stats::{Estimate, Sprt, Verdict};
use crate::arena::{Openings, Tally, WeightsMatch};
use crate::data::games::GameReader;
use crate::error::{Error, Result};
use crate::files::Claim;
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::learn::census::GameCounts;
use crate::learn::settings::TuneConfig;
use crate::learn::tuner::{Dataset, KnownSurveys, Tuned, Tuner};
use crate::learn::{start, study};
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;

/// The promoted weights played the games that they are validated on, so they foresee those moves and scores better than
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
        let (settings, job) =
            (&self.run.plan(generation).selfplay(config), self.run.self_play_job(generation, weights));
        let (path, bar) = (folder.games_path(generation), self.begin("self-play", job.games, "games"));
        let _claim = Claim::of(&path)?;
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
                job.complete(&path, stop, &advance)
            }
            None => job.complete_beside(&path, stop, &advance, beside),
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

    /// The tuner's settings.
    pub fn tune_config(&self) -> TuneConfig {
        let (schedule, place) = (&self.run.config.tune, self.run.plan(self.generation).places[1]);
        if self.run.lists.studied().is_some() { schedule.studying_at(place) } else { schedule.at(place) }
    }

    /// The games of the window.
    pub fn dataset(&self, known: &KnownSurveys) -> Result<Dataset> {
        let paths: Vec<_> =
            self.run.window(self.generation).map(|old| self.run.folder.games_path(old)).collect();
        let data = Dataset::reopen(&paths, &self.tune_config(), known, self.stop)?;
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
        tuned.weights.search.extend(config.search.clone());
        let origin = [
            ("config", config.recipe()),
            ("seed", config.seed.to_string()),
            ("generation", self.generation.to_string()),
            ("parent", parent.id()),
        ];
        tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
        if self.run.start_work.is_some() {
            start::remember(&mut tuned.weights, self.run.plan(self.generation).places[1].work());
        }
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

    /// Plays the candidate against the weights last promoted, and enters the verdict in its `record`.
    pub fn gate(
        &self,
        players: [&Arc<Weights>; 2],
        tuner: &Tuner<'_>,
        record: &mut Generation,
    ) -> Result<()> {
        let (gate, best) = (&self.run.config.gate, players[1]);
        let openings = (self.run.seed(self.generation, Seed::Gate), best);
        let sprt = gate.sprt().map_err(Error::input)?;
        let tally @ Tally { pairs, verdict, .. } =
            self.play("match", players, [gate.pairs, gate.nodes], openings, sprt)?;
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

    /// Tries the weights that were last promoted, those of generation `number`, unless they have had their trial.
    pub fn trial(
        &self,
        (number, candidate): (u32, &Arc<Weights>),
        reference: &Arc<Weights>,
        is_checkpoint: bool,
    ) -> Result<Option<Trial>> {
        let run = self.run;
        let was_tried = run.trials().any(|earlier| earlier.is_checkpoint && earlier.candidate == number);
        if !run.config.gate.trial || number == 0 || was_tried {
            return Ok(None);
        }
        let (start, best, nodes) = (run.weights(0)?, run.weights(run.incumbent())?, run.config.gate.nodes);
        let is_rated = run.config.measure.pairs != Some(0);
        let field = Field { start: &start, best: &best, reference: Some(reference).filter(|_| is_rated) };
        // Each match has openings of its own.
        let mut seeds = run.seed(number, Seed::Trial) / 2..;
        let budget = trial::budget(run.plan(number).work_so_far(), nodes);
        let mended = run.lists.studied().map(|list| [study::mended(list, candidate), list.count()]);
        let (wins, matches) = field.try_candidate(budget, mended, |opponent, pairs| {
            let openings = (seeds.next().expect("the seeds never end"), candidate);
            Ok(self.play("trial", [candidate, opponent], [pairs, nodes], openings, None)?.pairs)
        })?;
        // They are only shown, so games or weights that are gone by now are no fault.
        let losses = is_rated.then(|| self.losses((number, candidate)).ok());
        self.stop.check()?;
        Ok(Some(Trial {
            candidate: number,
            is_checkpoint,
            nodes,
            reference: reference.id(),
            matches,
            mended,
            best: if wins { number } else { run.incumbent() },
            losses: losses.flatten().unwrap_or_default(),
        }))
    }

    /// The loss of the `latest` candidate and of those tried before, on this generation's held-out games.
    fn losses(&self, latest: (u32, &Arc<Weights>)) -> Result<Vec<(u32, f64)>> {
        let (run, config) = (self.run, self.tune_config());
        let data = Dataset::open(&[run.folder.games_path(self.generation)], &config, self.stop)?;
        let tuner = Tuner::new(&data, &config, self.stop);
        let tried = run.trials().map(|trial| trial.candidate).filter(|&number| number != latest.0);
        let earlier = tried.filter_map(|number| Some((number, run.weights(number).ok()?)));
        let all = earlier.chain([(latest.0, Arc::clone(latest.1))]);
        all.map(|(number, weights)| Ok((number, tuner.validate(&weights)?.loss))).collect()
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
        let openings = (self.run.seed(self.generation, Seed::Measuring), reference);
        let against = |other: &Arc<Weights>| -> Result<Estimate> {
            if other.id() == weights.id() {
                return Ok(LEVEL);
            }
            Ok(self.play("measuring", [weights, other], [pairs, nodes], openings, None)?.pairs.elo())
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
        players: [&Arc<Weights>; 2],
        [pairs, nodes]: [u64; 2],
        (seed, judge): (u64, &Arc<Weights>),
        sprt: Option<Sprt>,
    ) -> Result<Tally> {
        let (rules, control) = (self.run.config.rules, TimeControl::nodes(nodes));
        let openings = Openings::quick(rules, seed, judge);
        WeightsMatch { rules, players: players.map(Arc::as_ref), control, pairs, openings, sprt }
            .play(self.stop, self.begin(step, pairs, "pairs"))
    }

    fn begin(&self, step: &str, total: u64, unit: &'static str) -> Box<dyn Fn(u64) + Send + Sync> {
        self.progress.begin(&format!("{} {step}", self.generation), total, unit)
    }
}
