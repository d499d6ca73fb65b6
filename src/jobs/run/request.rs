//! What a run is asked to do, set against what its folder holds. Nothing here writes, so a refusal changes nothing.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use super::folder::RunFolder;
use super::slurm;
use super::state::{Lists, RunState};
use crate::arena::PlayerSpec;
use crate::data::games::GameReader;
use crate::error::{AtPath, Error, Result};
use crate::jobs::config::{Config, ConfigFile};
use crate::learn::openings::ListedOpenings;
use crate::learn::{start, study};
use crate::model::Weights;

/// A run, as the user asks for it.
#[derive(Clone)]
pub struct Request {
    pub root: PathBuf,
    pub config: ConfigFile,
    /// The file that the user named for it, which is never written to.
    pub source: Option<PathBuf>,
    /// Zero if not given. A resume may leave it out.
    pub from: Option<PlayerSpec>,
    /// Whether to leave out the bad games of `selfplay.openings` and `selfplay.study`.
    pub skip_bad: bool,
    /// In place of the config's.
    pub threads: Option<usize>,
    pub span: Span,
}

/// The part of a config with stages that is asked for.
#[derive(Clone, Copy, Default)]
pub struct Span {
    /// The stage that `from` is the start of; 1 if not given.
    pub first_stage: Option<u32>,
    /// Limits on all stages together.
    pub generations: Option<u32>,
    pub minutes: Option<f64>,
}

/// A request that agrees with its folder.
pub struct Accepted {
    pub state: RunState,
    pub start: Arc<Weights>,
    pub reference: Arc<Weights>,
}

impl Request {
    /// Refuses a request for one stage unless the folder is new, or holds this very run and enough of it to go on.
    pub fn accept(&self) -> Result<Accepted> {
        let folder = RunFolder::new(&self.root);
        let earlier = folder.learned_config().or_else(|| folder.config().ok());
        let (mut config, lists) = self.settle_config(earlier.as_ref())?;
        config.slurm.iter().try_for_each(slurm::check)?;
        let reference = config.measure.reference.as_deref().map_or(Ok(PlayerSpec::Embedded), str::parse);
        let reference = reference.map_err(|cause| Error::input(format!("measure.reference: {cause}")))?;
        if let PlayerSpec::File(path) = &reference {
            // A resume may come from another directory.
            config.measure.reference = Some(path::absolute(path).at(path)?.to_string_lossy().into_owned());
        }
        let reference = match reference.weights(config.rules) {
            // Rules that have no stock weights yet get them from a run.
            Err(_) if config.measure.reference.is_none() => Arc::new(Weights::zero(config.rules)),
            found => found?,
        };
        let start = Arc::new(self.find_start(&config)?);

        let mut state = RunState::read(folder, config)?;
        state.lists = lists;
        state.place(start::remembered(&start));
        check_records(&mut state, &start)?;
        // With no config left to compare, the first games still say how they were made.
        if let (None, Ok(games)) = (earlier, GameReader::open(&state.folder.games_path(1)))
            && state.lists.study.is_none()
            && (state.start_work.is_some() || state.config.is_pinned())
            && *games.header() != state.self_play_job(1, Arc::clone(&start)).header()
        {
            return Err(
                self.other_run("its config.toml is lost, and its games are of another config or seed")
            );
        }
        Ok(Accepted { state, start, reference })
    }

    /// The whole config, which must learn what the `earlier` one did.
    ///
    /// It names its openings and the games to study by the run's own copies, whose names hold their checksums.
    pub fn settle_config(&self, earlier: Option<&Config>) -> Result<(Config, Lists)> {
        let mut config = self.config.config(earlier);
        let (rules, plies, had) =
            (config.rules, config.selfplay.opening_plies, earlier.map(|run| &run.selfplay));
        let settle =
            |name: &mut Option<String>, had: Option<&String>, stem, read: &dyn Fn(&Path) -> Result<_>| {
                let Some(name) = name else { return Ok(None) };
                let listed: ListedOpenings = if had == Some(name) {
                    let copy = self.root.join(&*name);
                    let found = ListedOpenings::read(&copy, rules, None, false).ok();
                    let lost = || {
                        Error::in_file(&copy, format!("is missing or damaged; give the run's --{stem} again"))
                    };
                    found.filter(|found| found.file_name(stem) == *name).ok_or_else(lost)?
                } else {
                    read(name.as_ref())?
                };
                *name = listed.file_name(stem);
                Ok(Some(Arc::new(listed)))
            };
        let lists = Lists {
            openings: settle(
                &mut config.selfplay.openings,
                had.and_then(|run| run.openings.as_ref()),
                "openings",
                &|path| ListedOpenings::read(path, rules, plies, self.skip_bad),
            )?,
            study: settle(
                &mut config.selfplay.study,
                had.and_then(|run| run.study.as_ref()),
                "study",
                &|path| study::read_games(path, rules, self.skip_bad),
            )?,
            mistakes: None,
        };
        match earlier.and_then(|run| run.difference(&config)) {
            Some(difference) => Err(self.other_run(&difference)),
            None => Ok((config, lists)),
        }
    }

    /// The weights that the run started from, or will.
    pub fn find_start(&self, config: &Config) -> Result<Weights> {
        let from = self.from.as_ref().unwrap_or(&PlayerSpec::Zero);
        let (folder, mut given) =
            (RunFolder::new(&self.root), Arc::unwrap_or_clone(start::weights(from, config.rules)?));
        // Other search parameters may be weaker, so where there are trials they must win one, with a candidate.
        if !config.gate.trial {
            given.search.extend(config.search.clone());
        }
        let path = folder.weights_path(0);
        let stored = Weights::load(&path).ok();

        // Each of these says which they were.
        let id = (GameReader::open(&folder.games_path(1)).ok())
            .and_then(|games| games.header().origin.get("weights").cloned())
            .or_else(|| Weights::load(&folder.weights_path(1)).ok()?.origin.remove("parent"))
            .or_else(|| stored.as_ref().map(Weights::id));
        let lost = |which: &str| {
            Error::in_file(
                &path,
                format!("is missing, damaged or replaced; put it back, or give {which} with --from"),
            )
        };
        match id {
            Some(id) if self.from.is_some() && id != given.id() => {
                Err(self.other_run(&format!("it started from weights {id}, not {}", given.id())))
            }
            Some(id) => {
                let mut copies =
                    [stored, Some(given), Weights::load(&folder.best_path()).ok()].into_iter().flatten();
                copies.find(|weights| weights.id() == id).ok_or_else(|| lost(&format!("weights {id}")))
            }
            None if self.from.is_none() && (folder.has_work() || path.exists()) => {
                Err(lost("the same weights"))
            }
            None => Ok(given),
        }
    }

    /// The threads to work on.
    pub fn pool(&self, config: &Config) -> Result<rayon::ThreadPool> {
        let threads = self.threads.or(config.threads.map(|threads| threads as usize));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        pool.map_err(|cause| Error::failure(format!("cannot start the worker threads: {cause}")))
    }

    pub fn other_run(&self, cause: &str) -> Error {
        Error::in_file(
            &self.root,
            format!("holds a different run: {cause}; undo that, or choose another --out"),
        )
    }
}

/// One lost record is made again. With more gone, going on would write over the work of their generations.
fn check_records(state: &mut RunState, start: &Weights) -> Result<()> {
    let (folder, next) = (&state.folder, state.latest() + 1);
    let anew = format!("start a new run with --from {} and another --out", folder.best_path().display());
    if let Some(fault) = state.lost_records() {
        return Err(Error::input(format!("{fault}; put the file back, or {anew}")));
    }
    let Ok(best) = Weights::load(&folder.best_path()).map(|best| best.id()) else { return Ok(()) };
    if best == start.id() || state.history.iter().any(|done| done.weights == best) {
        return Ok(());
    }
    if !Weights::load(&folder.weights_path(next)).is_ok_and(|candidate| candidate.id() == best) {
        let cause = format!("holds weights {best}, of which the run has no record; move it away, or {anew}");
        return Err(Error::in_file(&folder.best_path(), cause));
    }
    if state.damage.is_empty() {
        state.damage.push(format!("{}: lacks generation {next}", folder.metrics_path().display()));
    }
    Ok(())
}
