//! `rowsmith train`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use super::options::{Threads, check_options, start_pool};
use super::output::{bar, note, say};
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::stop::Stop;
use crate::train::config::Config;
use crate::train::folder::RunFolder;
use crate::train::metrics::{self, Generation, Judge};
use crate::train::plan::Plan;
use crate::train::run::{Run, Watcher};
use crate::{files, report};

/// Generations that come faster than this do not each get a new report.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// A TOML config [default: Connect Five from zero in under five minutes]
    config: Option<PathBuf>,
    /// The run folder; the same command resumes it [default: runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start from these weights [default: zero]
    #[arg(long, value_name = "PLAYER")]
    from: Option<PlayerSpec>,
    /// In place of the config's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many in all; replaces both of the config's limits
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Stop after this long in all; replaces both of the config's limits
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    fn config(&self) -> Result<Config> {
        let mut config = self.config.as_deref().map_or_else(|| Ok(self.built_in()), Config::load)?;
        config.seed = self.seed.unwrap_or(config.seed);
        if self.generations.is_some() || self.minutes.is_some() {
            (config.generations, config.minutes) = (self.generations, self.minutes);
        }
        check_options(&config).map(|()| config)
    }

    /// The compiled-in config. Earlier releases compiled in the plain defaults, and a run that began
    /// with those goes on with them.
    fn built_in(&self) -> Config {
        let is_plain =
            |run: Config| run.difference(&Config { seed: run.seed, ..Config::default() }).is_none();
        if RunFolder::new(&self.folder()).config().is_ok_and(is_plain) {
            Config { minutes: Config::quick().minutes, ..Config::default() }
        } else {
            Config::quick()
        }
    }

    fn folder(&self) -> PathBuf {
        let name = self.config.as_ref().and_then(|path| path.file_stem()).unwrap_or("default".as_ref());
        self.out.clone().unwrap_or_else(|| PathBuf::from("runs").join(name))
    }
}

pub fn run(args: Args) -> Result<()> {
    let config = args.config()?;
    let start = args.from.as_ref().map(|player| player.weights(config.rules)).transpose()?;
    start_pool(args.threads.given().or(config.threads.map(|threads| threads as usize)))?;
    let stop = Stop::on_signals()?;
    let mut run = Run::open(&args.folder(), config, start.as_deref())?;

    let (root, done) = (run.folder().root().display().to_string(), run.history().len());
    if run.plan().is_finished() {
        run.recover(&Bars::of(&run), &stop)?;
        write_report(&run);
        note(format!("{root} is already finished; raise --generations or --minutes to go on"));
    } else {
        let verb = if done == 0 { "starting" } else { "resuming" };
        note(format!(
            "{verb} {root} at generation {}: {}, {} threads",
            done + 1,
            run.config().rules,
            rayon::current_num_threads()
        ));
        let outcome = train(&mut run, &stop);
        write_report(&run);
        outcome.inspect_err(|error| {
            if !matches!(error, Error::Input(_)) {
                note(format!("the work so far is safe in {root}; the same command carries on"));
            }
        })?;
    }
    let (best, path) = (metrics::best(run.history()), run.folder().best_path());
    say(format!("the best of {} generations is number {best}: {}", run.history().len(), path.display()))
}

/// Runs generations until a limit. One that the time limit cuts off is left to be resumed.
fn train(run: &mut Run, stop: &Stop) -> Result<()> {
    let out_of_time = Stop::default();
    if let Some(allowed) = run.plan().time_allowed() {
        let flags = [out_of_time.clone(), stop.clone()];
        thread::spawn(move || {
            thread::sleep(allowed);
            flags.iter().for_each(Stop::request);
        });
    }
    match (generations(run, stop), run.config().minutes) {
        (Err(Error::Interrupted), Some(minutes)) if out_of_time.is_requested() => {
            note(format!("the time ran out during generation {}", run.history().len() + 1));
            run.folder().save_ran_out(minutes)
        }
        (outcome, _) => outcome,
    }
}

fn generations(run: &mut Run, stop: &Stop) -> Result<()> {
    run.recover(&Bars::of(run), stop)?;
    let mut reported: Option<Instant> = None;
    while !run.plan().is_finished() {
        let line = summary(run.next_generation(&Bars::of(run), stop)?);
        note(line);
        if reported.is_none_or(|then| then.elapsed() >= REPORT_INTERVAL) {
            write_report(run);
            reported = Some(Instant::now());
        }
    }
    Ok(())
}

/// A job is worth more than its report, so this cannot fail.
fn write_report(run: &Run) {
    let page = report::run::page(run.folder(), run.config(), run.history());
    if let Err(cause) = files::write(&run.folder().report_path(), page.as_bytes()) {
        note(format!("warning: no new report: {cause}"));
    }
}

fn summary(done: &Generation) -> String {
    let verdict = if done.promoted { "promoted" } else { "not promoted" };
    let judge = if done.decided_by == Judge::Loss { " by loss" } else { "" };
    format!(
        "generation {:>3}: {} games, loss {:.5}, policy {:.1}%, Elo {} against {}, {verdict}{judge} ({:.1} s)",
        done.generation,
        done.games.games,
        done.validation.loss,
        100.0 * done.validation.policy_accuracy,
        done.elo,
        done.opponent,
        done.seconds.total(),
    )
}

/// One bar at a time, for the step in hand.
struct Bars {
    generation: usize,
    plan: Plan,
    current: Mutex<Option<ProgressBar>>,
}

impl Bars {
    fn of(run: &Run) -> Bars {
        Bars { generation: run.history().len() + 1, plan: run.plan(), current: Mutex::new(None) }
    }

    fn with<T>(&self, action: impl FnOnce(&mut Option<ProgressBar>) -> T) -> T {
        action(&mut self.current.lock().expect("drawing does not panic"))
    }
}

impl Watcher for Bars {
    fn begin(&self, step: &str, total: u64, unit: &'static str) {
        let whole =
            self.plan.time_left().map_or(String::new(), |left| format!("(run: {:#})", HumanDuration(left)));
        self.with(|current| {
            current.take();
            current.insert(bar(&format!("{} {step}", self.generation), total, unit)).set_message(whole);
        });
    }

    fn advance(&self, done: u64) {
        self.with(|current| current.iter().for_each(|bar| bar.set_position(done)));
    }

    fn warn(&self, text: &str) {
        let print = || note(format!("warning: {text}"));
        self.with(|current| current.as_ref().map_or_else(print, |bar| bar.suspend(print)));
    }
}
