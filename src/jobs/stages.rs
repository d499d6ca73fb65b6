//! A config with stages: one run after another, each from the best weights of the one before.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{ConfigFile, Override, StoredConfig};
use super::kind::JobKind;
use super::own;
use super::run::{self, Observer};
use crate::arena::PlayerSpec;
use crate::error::{AtPath, Error, Result};
use crate::jobs::run::folder::{RunFolder, numbered};
use crate::jobs::run::request::Request;
use crate::jobs::run::state::RunState;
use crate::jobs::run::steps::Steps;
use crate::jobs::run::strength::Strength;
use crate::model::Weights;
use crate::stop::Stop;

/// Trains as far as the limits allow, with stages or without. Gives the state of each stage so far.
///
/// It goes on with the latest stage that has begun, and needs nothing of those before it.
pub fn train(request: &Request, observer: &dyn Observer, stop: &Stop) -> Result<Vec<RunState>> {
    if !request.config.has_stages() {
        return Ok(vec![run::train(request, observer, stop)?]);
    }
    let root = &request.root;
    let (_lock, (mut done, to_do)) = JobKind::Stages.lock(root, || accept(request))?;
    if stored(root).load().map(|found| found.to_toml()) != Ok(request.config.to_toml()) {
        stored(root).save(&request.config.to_toml(), request.source.as_deref())?;
    }
    let start =
        if begun(root).is_empty() { Some(to_do[0].accept()?.start) } else { start(root).map(Arc::new) };
    if let Some(start) = start {
        RunFolder::new(root).save_weights(0, &start)?;
    }
    for over in done.iter().filter(|stage| !stage.is_finished()) {
        let folder = over.folder.root().display();
        observer.warn(&format!(
            "{folder} stays at {} generations, because a later stage has begun",
            over.latest()
        ));
    }
    let (mut latest, stages) = (None, done.len() + to_do.len());
    for stage in to_do {
        let Some(limited) = within_span(&stage, &done) else {
            let past = read(&stage.root).unwrap_or_default().pop().filter(|run| run.latest() > 0);
            if past.is_some() {
                observer.note(&format!("{} is already past that limit", root.display()));
            }
            done.extend(past);
            break;
        };
        let (outcome, best) = (run::train(&limited, observer, stop), RunFolder::new(&stage.root).best_path());
        if matches!(outcome, Ok(_) | Err(Error::Interrupted)) && best.exists() {
            publish(root, &best, observer)?;
        }
        let (mut run, own) = (outcome?, stage.config.config(None));
        (run.config.generations, run.config.minutes) = (own.generations, own.minutes);
        done.push(run);
        latest = Some(limited);
        if !done[done.len() - 1].is_finished() {
            break;
        }
    }
    if let Some((stage, run)) = latest.zip(done.last()) {
        measure(root, &stage, run, observer, stop)?;
    }
    if done.get(stages - 1).is_some_and(RunState::is_finished) && has_room(request, &done) {
        observer.note(
            "the last stage is over, and --generations and --minutes lengthen none; add a [[stage]] to go on",
        );
    }
    Ok(done)
}

/// Whether there are limits on all stages, of which those that are `done` have left something.
fn has_room(request: &Request, done: &[RunState]) -> bool {
    (request.span.generations.is_some() || request.span.minutes.is_some())
        && within_span(request, done).is_some()
}

/// Makes a stage's `best` the whole run's. Weights there that no stage knows, such as those of a deleted one, are kept.
fn publish(root: &Path, best: &Path, observer: &dyn Observer) -> Result<()> {
    let path = RunFolder::new(root).best_path();
    let is_known = |id: &String| {
        folders(root).iter().any(|stage| {
            stage.history().is_ok_and(|(history, _)| history.iter().any(|done| done.weights == *id))
                || Weights::load(&stage.weights_path(0)).is_ok_and(|start| start.id() == *id)
        })
    };
    if let Some(kept) = RunFolder::new(root).keep_strange(&path, is_known)? {
        observer.warn(&format!(
            "no stage has a record of {}; it is kept as {}",
            path.display(),
            kept.display()
        ));
    }
    own::copy(best, &path)
}

/// The weights that the whole run in `root` started from, unless they are lost.
fn start(root: &Path) -> Option<Weights> {
    [root, &stage_path(root, 1)]
        .iter()
        .find_map(|run| Weights::load(&RunFolder::new(run).weights_path(0)).ok())
}

/// The strength of a stage's best weights over the start of the whole run in `root`, if that was measured.
pub fn strength(root: &Path, stage: &RunState) -> Option<Strength> {
    let own = stage.strength(stage.best())?;
    let has_same_start = || Some(start(root)?.id() == stage.weights(0).ok()?.id());
    if stage.folder.root() == root || has_same_start() == Some(true) {
        return Some(own.clone());
    }
    let facts = |found: &Strength| (found.weights.clone(), found.reference.clone(), found.pairs, found.nodes);
    RunFolder::new(root).final_strength().filter(|whole| facts(whole) == facts(own))
}

/// Measures the latest stage's best over the start of the whole run, as that stage did over its own.
fn measure(root: &Path, stage: &Request, run: &RunState, observer: &dyn Observer, stop: &Stop) -> Result<()> {
    let Some(own) = run.strength(run.best()).filter(|_| strength(root, run).is_none()) else { return Ok(()) };
    let Some(start) = start(root) else {
        let path = RunFolder::new(root).weights_path(0);
        observer.warn(&format!("{} is lost, so no Elo is measured over the run's start", path.display()));
        return Ok(());
    };
    let (best, reference) = (run.weights(run.best())?, stage.accept()?.reference);
    let steps = Steps { run, generation: run.best(), progress: observer, stop };
    let whole =
        stage.pool(&run.config)?.install(|| steps.measure_over(start.into(), &best, &reference, own.pairs));
    RunFolder::new(root).save_final_strength(&whole?)
}

/// What the run has had already, if that is more than the request's limits allow.
pub fn excess(request: &Request) -> Option<String> {
    let (done, configs) = (read(&request.root).ok()?, request.config.stages());
    let numbers = if request.config.has_stages() { begun(&request.root) } else { vec![1] };
    let is_over = |(index, (run, number)): (usize, (&RunState, u32))| {
        let Some(config) = configs.get(number as usize - 1).cloned() else { return false };
        let Some(limited) = within_span(&Request { config, ..request.clone() }, &done[..index]) else {
            return run.latest() > 0;
        };
        let limits = limited.config.config(None);
        // A run may end a little after the time that it was given.
        let is_lowered = |limit: f64| run.config.minutes.is_none_or(|had| had > limit + 1e-6);
        limits.generations.is_some_and(|limit| run.latest() > limit)
            || limits.minutes.is_some_and(|limit| is_lowered(limit) && run.seconds() > limit * 60.0)
    };
    done.iter().zip(numbers).enumerate().any(is_over).then(|| {
        let generations: u32 = done.iter().map(RunState::latest).sum();
        let minutes = done.iter().map(RunState::seconds).sum::<f64>() / 60.0;
        format!("{generations} generations in {minutes:.2} minutes")
    })
}

/// Refuses what [`train`] would, and writes nothing.
pub fn check(request: &Request) -> Result<()> {
    if request.config.has_stages() {
        JobKind::Stages.check(&request.root).and_then(|()| accept(request).map(drop))
    } else {
        JobKind::Run.check(&request.root).and_then(|()| request.accept().map(drop))
    }
}

/// The stages that are over, and a request for each of the others. All are checked before any is trained.
fn accept(request: &Request) -> Result<(Vec<RunState>, Vec<Request>)> {
    let (root, configs, begun) = (&request.root, request.config.stages(), begun(&request.root));
    let first = request.span.first_stage.unwrap_or(1);
    let (current, best) = (begun.last().map_or(first, |&latest| latest), RunFolder::new(root).best_path());
    if first.max(current) as usize > configs.len() {
        return Err(Error::in_file(
            root,
            format!("stage {} is not among the config's {}", first.max(current), configs.len()),
        ));
    }
    if begun.first().is_some_and(|&earliest| earliest < first) {
        return Err(request.other_run(&format!("it began before stage {first}")));
    }
    if begun.is_empty() && best.exists() {
        return Err(Error::in_file(
            &best,
            "is all that is left of its stages; go on from it with --from, --stage and another --out",
        ));
    }

    let (mut over, mut to_do) = (Vec::new(), Vec::new());
    for (config, number) in configs.into_iter().zip(1..).skip(first as usize - 1) {
        let folder = RunFolder::new(&stage_path(root, number));
        let has_start = begun.contains(&number) && Weights::load(&folder.weights_path(0)).is_ok();
        let before = PlayerSpec::File(RunFolder::new(&stage_path(root, number - 1)).best_path());
        let from = if number == first { request.from.clone() } else { Some(before).filter(|_| !has_start) };
        let stage = Request { root: folder.root().into(), config, from, ..request.clone() };
        if number >= current {
            JobKind::Run.check(&stage.root)?;
        }
        if number == current {
            stage.accept()?;
        } else if number > current {
            // Its start does not exist yet.
            Request { from: None, ..stage.clone() }.accept()?;
        } else if let Some(learned) = folder.learned_config() {
            let (config, _) = stage.settle_config(Some(&learned))?;
            if number == first && stage.from.is_some() {
                stage.find_start(&config)?;
            }
            over.push(RunState::read(folder, config)?);
        } else if number == first && stage.from.is_some() {
            // Its folder is gone, but the whole run has a copy of its start.
            Request { root: root.clone(), ..stage.clone() }.find_start(&stage.config.config(None))?;
        }
        to_do.extend((number >= current).then_some(stage));
    }
    Ok((over, to_do))
}

/// `stage`, cut down to what the stages that are `done` have left of the limits on all, if anything.
fn within_span(stage: &Request, done: &[RunState]) -> Option<Request> {
    let generations =
        stage.span.generations.map(|all| all.saturating_sub(done.iter().map(RunState::latest).sum()));
    let minutes = stage.span.minutes.map(|all| all - done.iter().map(RunState::seconds).sum::<f64>() / 60.0);
    if generations == Some(0) || minutes.is_some_and(|left| left < 0.001) {
        return None;
    }
    let (own, mut limited) = (stage.config.config(None), stage.clone());
    let limits = [
        generations.into_iter().chain(own.generations).min().map(|limit| Override::new("generations", limit)),
        minutes.into_iter().chain(own.minutes).reduce(f64::min).map(|limit| Override::new("minutes", limit)),
    ];
    limits.iter().flatten().for_each(|limit| limited.config.set(limit).expect("both are keys"));
    Some(limited)
}

/// The config that the run in `root` was last started with; none if no run has begun there.
pub fn stored_config(root: &Path) -> Result<Option<ConfigFile>> {
    let stored = match JobKind::in_folder(root) {
        // Nothing here says which weights it was to start from.
        Some(JobKind::Stages) if begun(root).is_empty() => Err(Error::in_file(root, "has no stage")),
        Some(JobKind::Stages) => stored(root).load(),
        Some(JobKind::Run) if RunFolder::new(root).has_begun() => RunFolder::new(root).stored_config().load(),
        _ => return Ok(None),
    };
    stored
        .map(Some)
        .map_err(|cause| Error::input(format!("{cause}; name the config that the run began with")))
}

/// What is whole of the run in `root`: the state of each stage that has begun.
pub fn read(root: &Path) -> Result<Vec<RunState>> {
    fs::metadata(root).at(root)?;
    let roots = match JobKind::in_folder(root) {
        Some(JobKind::Run) => vec![root.to_owned()],
        Some(JobKind::Stages) if begun(root).is_empty() => return Err(Error::in_file(root, "has no stage")),
        Some(JobKind::Stages) => begun(root).into_iter().map(|number| stage_path(root, number)).collect(),
        Some(other) => {
            return Err(Error::in_file(root, format!("is no run folder: it holds {}", other.name())));
        }
        None => Vec::new(),
    };
    if roots.is_empty() {
        return Err(Error::in_file(root, "is no run folder: it has none of a run's files"));
    }
    roots.iter().map(|root| RunState::salvage(RunFolder::new(root))).collect()
}

/// The folder of each stage that has begun, or else `root` itself.
fn folders(root: &Path) -> Vec<RunFolder> {
    let stages =
        Vec::from_iter(begun(root).into_iter().map(|number| RunFolder::new(&stage_path(root, number))));
    if stages.is_empty() { vec![RunFolder::new(root)] } else { stages }
}

/// The weights files of every generation in every stage, in order. A folder that has none gives its best, if it has that.
pub fn generations(root: &Path) -> Vec<PathBuf> {
    let of_stage =
        |folder: RunFolder| folder.candidates().into_iter().map(move |number| folder.weights_path(number));
    let (found, best) =
        (Vec::from_iter(folders(root).into_iter().flat_map(of_stage)), RunFolder::new(root).best_path());
    if found.is_empty() && best.exists() { vec![best] } else { found }
}

/// The numbers of the stages that have a run, in order.
pub fn begun(root: &Path) -> Vec<u32> {
    let is_run = |&number: &u32| {
        let path = stage_path(root, number);
        JobKind::in_folder(&path) == Some(JobKind::Run) && RunFolder::new(&path).has_begun()
    };
    numbered(root, "stage-", "").into_iter().filter(is_run).collect()
}

fn stage_path(root: &Path, number: u32) -> PathBuf {
    root.join(format!("stage-{number}"))
}

fn stored(root: &Path) -> StoredConfig {
    StoredConfig::new(root.join("stages.toml"))
}
