//! The loop. While one generation is tuned, judged and measured, the next one's games are played.
//!
//! So generation `g` is played by the weights promoted by `g - 2`, whichever of the two ends first. The clock
//! decides how many generations there are, and nothing else.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use std::{fs, mem};

use super::metrics::{Generation, Seconds};
use super::repair::repair;
use super::request::{Accepted, Request};
use super::slurm;
use super::state::RunState;
use super::steps::Steps;
use super::trial;
use crate::data::games::GameReader;
use crate::error::{AtPath, Error, Result};
use crate::jobs::config::Config;
use crate::jobs::kind::JobKind;
use crate::jobs::own;
use crate::jobs::progress::Progress;
use crate::learn::census::GameCounts;
use crate::learn::openings::ListedOpenings;
use crate::learn::tuner::{KnownSurveys, Tuner};
use crate::learn::{start, study};
use crate::model::Weights;
use crate::stop::Stop;

/// Whoever shows a run.
pub trait Observer: Progress {
    fn generation_finished(&self, run: &RunState);

    /// It is finished, or was stopped.
    fn run_ended(&self, run: &RunState);
}

/// Starts the run of one stage, or takes up the one in its folder, and trains up to its limits.
pub fn train(request: &Request, observer: &dyn Observer, stop: &Stop) -> Result<RunState> {
    let (_lock, accepted) = JobKind::Run.lock(&request.root, || request.accept())?;
    accepted.state.config.warnings().for_each(|warning| observer.warn(&warning));
    request.pool(&accepted.state.config)?.install(|| {
        let mut run = Run::open(accepted, request.source.as_deref(), observer, stop)?;
        let (root, next, threads) =
            (request.root.display(), run.state.latest() + 1, rayon::current_num_threads());
        observer.note(&if run.state.is_finished() {
            format!("{root} is already finished; raise its generations or minutes to go on")
        } else {
            let verb = if next == 1 { "starting" } else { "resuming" };
            let (rules, plural) = (run.state.config.rules, if threads == 1 { "" } else { "s" });
            format!("{verb} {root} at generation {next}: {rules}, {threads} thread{plural}")
        });
        let outcome = run.train(stop);
        observer.run_ended(&run.state);
        outcome.map(|()| run.state)
    })
}

/// A run that this process holds.
struct Run<'a> {
    state: RunState,
    /// The weights that were last promoted.
    promoted: Arc<Weights>,
    reference: Arc<Weights>,
    surveys: KnownSurveys,
    progress: &'a dyn Observer,
}

impl<'a> Run<'a> {
    /// Writes what a new folder needs, and puts right what may have happened to an old one: jobs
    /// left in Slurm, files that were damaged, cut or deleted, and a lower `disk_mb`.
    fn open(
        Accepted { mut state, start, reference }: Accepted,
        source: Option<&Path>,
        progress: &'a dyn Observer,
        stop: &Stop,
    ) -> Result<Run<'a>> {
        for fault in mem::take(&mut state.damage) {
            progress.warn(&format!("{fault}; making generation {} again", state.latest() + 1));
        }
        let path = state.folder.weights_path(0);
        if let Some(fault) = Weights::load(&path).err().filter(|_| state.folder.has_work()) {
            progress.warn(&format!("{fault}; writing these weights again"));
        }
        let mut placed = Weights::clone(&start);
        if start::remembered(&start).is_none() && !state.config.is_pinned() {
            start::remember(&mut placed, start::work(&start, state.config.rules, stop)?);
        }
        state.place(start::remembered(&placed));
        if Weights::load(&path).as_ref() != Ok(&placed) {
            Steps { run: &state, generation: 0, progress, stop }.save_weights(&placed)?;
        }
        for (list, stem) in [(&state.lists.openings, "openings"), (&state.lists.study, "study")] {
            let copy = |list: &Arc<ListedOpenings>| {
                own::write(&state.folder.root().join(list.file_name(stem)), list.to_text().as_bytes())
            };
            list.iter().try_for_each(copy)?;
        }
        let study = |games: &Arc<ListedOpenings>| find_mistakes(games, &state.config, &start, progress, stop);
        state.lists.mistakes = state.lists.study.as_ref().map(study).transpose()?;
        let folder = &state.folder;
        if let Err(cause) = slurm::end_leftovers(folder, progress, stop) {
            stop.check()?;
            progress.warn(&format!("could not look for Slurm jobs of an earlier start: {cause}"));
        }
        let (had, channels) = (start.channels(), state.config.tune.channels as usize);
        if had > channels && state.latest() == 0 {
            progress.warn(&format!(
                "the starting weights have {had} channels, of which tune.lanes keeps {channels}"
            ));
        }
        if state.config.gate.sprt.is_some() && state.config.gate.pairs == 0 {
            progress.warn("gate.sprt has no effect, since gate.pairs is 0");
        }
        repair(&state, progress, stop)?;
        folder.save_config(&state.config, source)?;
        let run = Run {
            promoted: state.weights(state.promoted())?,
            state,
            reference,
            surveys: KnownSurveys::default(),
            progress,
        };
        run.publish_best()?;
        run.bound_disk().map(|()| run)
    }

    /// Runs generations up to a limit, tries the last, and measures the best. One that the time limit cuts off is left to be resumed.
    fn train(&mut self, stop: &Stop) -> Result<()> {
        match (self.generations(&stop.child(self.state.time_allowed())), self.state.config.minutes) {
            (Err(Error::Interrupted), Some(minutes)) if !stop.is_requested() => {
                self.progress
                    .note(&format!("the time ran out during generation {}", self.state.latest() + 1));
                self.state.ran_out = Some(minutes);
                self.state.folder.save_ran_out(minutes)?;
            }
            (outcome, _) => outcome?,
        }
        self.last_trial(stop)?;
        let (best, pairs) = (self.state.best(), self.state.final_pairs());
        let is_measured = self.state.strength(best).is_some_and(|known| {
            known.pairs >= pairs
                && known.nodes == self.state.config.measure_nodes()
                && known.reference == self.reference.id()
        });
        if pairs > 0 && !is_measured {
            let strength =
                self.steps(best, stop).measure(&self.state.weights(best)?, &self.reference, pairs)?;
            self.state.folder.save_final_strength(self.state.final_strength.insert(strength))?;
        }
        Ok(())
    }

    fn last_trial(&mut self, stop: &Stop) -> Result<()> {
        let (began, latest, candidate) = (Instant::now(), self.state.latest(), self.state.promoted());
        if self.state.trials().any(|earlier| earlier.candidate == candidate) {
            return Ok(());
        }
        let trial = self.steps(latest, stop).trial((candidate, &self.promoted), &self.reference, false)?;
        let (Some(trial), Some(record)) = (trial, self.state.history.last_mut()) else { return Ok(()) };
        (record.trial, record.seconds.measure) = (Some(trial), began.elapsed().as_secs_f64());
        self.state.folder.save_history(&self.state.history)?;
        self.publish_best()
    }

    fn generations(&mut self, stop: &Stop) -> Result<()> {
        let mut played = None;
        while played.is_some() || !self.state.is_finished() {
            let record = played.take().map_or_else(|| self.play_alone(stop), Ok)?;
            let (began, alone_since, halt) = (Instant::now(), OnceLock::new(), stop.child(None));
            let games_ran_out = || _ = alone_since.set(Instant::now());
            let (before, player, progress) =
                (self.state.clone(), (self.state.promoted(), Arc::clone(&self.promoted)), self.progress);
            let next = Steps { run: &before, generation: record.generation + 1, progress, stop: &halt };
            let mut learned = Ok(0.0);
            let learn = || {
                learned = self.learn(record, lap_timer(&alone_since), stop).inspect_err(|_| halt.request());
                learned.iter().for_each(|_| progress.generation_finished(&self.state));
            };
            if before.has_room_for(2) {
                let games = next.self_play(player.clone(), games_ran_out, learn);
                let seconds = began.elapsed().as_secs_f64() - learned?;
                played = Some(with_games(next.generation, player.0, games?, seconds));
            } else {
                games_ran_out();
                rayon::scope(|_| learn());
                learned?;
            }
        }
        Ok(())
    }

    /// Plays the next generation's games, with nothing to learn from meanwhile.
    fn play_alone(&self, stop: &Stop) -> Result<Generation> {
        let (began, state, generation) = (Instant::now(), &self.state, self.state.latest() + 1);
        // The first release had no pipeline, so games that it began are those of the latest promoted.
        let is_by_latest = GameReader::open(&state.folder.games_path(generation))
            .is_ok_and(|games| games.header().origin.get("weights") == Some(&self.promoted.id()));
        let player =
            if is_by_latest { state.promoted() } else { state.promoted_by(generation.saturating_sub(2)) };
        let games = self.steps(generation, stop).self_play((player, state.weights(player)?), || (), || ())?;
        Ok(with_games(generation, player, games, began.elapsed().as_secs_f64()))
    }

    /// Tunes, judges and records a generation that has its games. Gives the seconds of those steps.
    fn learn(&mut self, mut record: Generation, mut lap: impl FnMut() -> f64, stop: &Stop) -> Result<f64> {
        let steps = self.steps(record.generation, stop);
        let data = steps.dataset(&self.surveys)?;
        let config = steps.tune_config();
        let tuner = Tuner::new(&data, &config, stop);
        let tuned = steps.tune(&tuner)?;
        let candidate = Arc::new(tuned.weights);
        steps.save_weights(&candidate)?;
        (record.weights, record.opponent) = (candidate.id(), self.state.promoted());
        (record.samples, record.scale) = (data.training_samples(), tuner.scale());
        (record.training_loss, record.validation) = (tuned.training_loss, tuned.validation);
        record.seconds.tune = lap();

        steps.gate([&candidate, &self.promoted], &tuner, &mut record)?;
        record.seconds.gate = lap();

        let promoted =
            if record.promoted { (record.generation, &candidate) } else { (record.opponent, &self.promoted) };
        if trial::is_checkpoint(self.state.plan(record.generation)) {
            record.trial = steps.trial(promoted, &self.reference, true)?;
            record.seconds.measure = lap();
        }

        let seconds = record.seconds.total() - record.seconds.selfplay;
        self.promoted = Arc::clone(promoted.1);
        self.state.finish(record);
        self.state.folder.save_history(&self.state.history)?;
        self.publish_best()?;
        self.bound_disk().map(|()| seconds)
    }

    fn steps<'b>(&'b self, generation: u32, stop: &'b Stop) -> Steps<'b> {
        Steps { run: &self.state, generation, progress: self.progress, stop }
    }

    /// Weights there that are not the best's forerunners are kept: a user's, or those that won the last trial
    /// of a shorter run, where later ones have lost theirs.
    fn publish_best(&self) -> Result<()> {
        let (RunState { folder, history, .. }, best) = (&self.state, self.state.best());
        let is_of = |generation, id: &String| {
            Weights::load(&folder.weights_path(generation)).is_ok_and(|found| found.id() == *id)
        };
        let is_known = |id: &String| {
            history[..best as usize].iter().any(|done| done.weights == *id)
                || is_of(0, id)
                || is_of(self.state.latest() + 1, id)
        };
        let (source, path) = (folder.weights_path(best), folder.best_path());
        if fs::read(&path).ok() != Some(fs::read(&source).at(&source)?)
            && let Some(kept) = folder.keep_strange(&path, is_known)?
        {
            let (path, kept) = (path.display(), kept.display());
            self.progress.warn(&format!(
                "{path} is now generation {best}; the weights that were there are kept as {kept}"
            ));
        }
        own::copy(&source, &path)
    }

    /// Deletes the oldest games, then the oldest weights, that no later generation needs.
    fn bound_disk(&self) -> Result<()> {
        let RunState { folder, config, history, .. } = &self.state;
        let Some(limit) = config.disk_mb else { return Ok(()) };
        let (latest, oldest) = (self.state.latest(), *self.state.window(self.state.latest() + 1).start());
        // Whoever played the window's games is kept, so that they can be played again.
        let mut needed = self.state.results().to_vec();
        needed.push(self.state.next_player());
        needed.extend(history[oldest as usize - 1..].iter().map(|done| done.player));
        let games = (1..oldest).map(|old| folder.games_path(old));
        // Weights that are not those of their record are the user's.
        let is_spare = |old: &u32| !needed.contains(old) && self.state.weights(*old).is_ok();
        let weights = (1..latest).filter(is_spare).map(|old| folder.weights_path(old));
        let kept = folder.shrink(latest, limit << 20, games.chain(weights))?;
        if kept > limit << 20 {
            self.progress.warn(&format!(
                "the run needs {} MB, more than disk_mb = {limit}: it keeps tune.window generations of games",
                kept.div_ceil(1 << 20)
            ));
        }
        Ok(())
    }
}

/// Every start finds the same, so they are not stored.
fn find_mistakes(
    games: &ListedOpenings,
    config: &Config,
    start: &Arc<Weights>,
    progress: &dyn Progress,
    stop: &Stop,
) -> Result<Arc<ListedOpenings>> {
    let (bar, done) = (progress.begin("studying", games.count() as u64, "games"), AtomicU64::new(0));
    let found =
        study::mistakes(games, config.rules, start, stop, &|| bar(done.fetch_add(1, Ordering::Relaxed) + 1))?;
    match found.count() {
        0 => progress.warn("a deeper search finds no mistake of these weights in the games to study, so all games are ordinary ones"),
        count => progress.note(&format!("studying {count} mistakes from {} games", games.count())),
    }
    Ok(Arc::new(found))
}

/// The record of a generation that has only been played.
fn with_games(generation: u32, player: u32, games: GameCounts, selfplay: f64) -> Generation {
    let (seconds, threads) = (Seconds { selfplay, ..Seconds::default() }, rayon::current_num_threads());
    Generation { generation, player, games, seconds, threads, ..Generation::default() }
}

/// Times steps by their share of the pool: one thread until `alone_since`, and then all of them.
/// Self-play is charged with the rest, so that all steps add up to the wall time.
fn lap_timer(alone_since: &OnceLock<Instant>) -> impl FnMut() -> f64 {
    let mut last = Instant::now();
    move || {
        let (began, now) = (last, Instant::now());
        let shared_until = alone_since.get().map_or(now, |&since| since.clamp(began, now));
        last = now;
        ((shared_until - began) / rayon::current_num_threads() as u32 + (now - shared_until)).as_secs_f64()
    }
}
