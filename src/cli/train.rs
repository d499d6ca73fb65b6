//! `rowsmith train`, and the options that `sweep` shares with it.

use std::path::PathBuf;

use super::options::{Threads, check_options};
use super::output::say;
use super::progress::Bars;
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::jobs::config::{Config, ConfigFile, Override};
use crate::jobs::run::folder::RunFolder;
use crate::jobs::run::request::{Request, Span};
use crate::jobs::stages;
use crate::jobs::wishes::Wishes;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML config [default: the run folder's own; for a new run, the recipe for five minutes]
    config: Option<PathBuf>,
    /// The run folder; the same command resumes it [default: runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

/// What can be said of a run beside its config.
#[derive(clap::Args)]
pub struct RunOptions {
    /// Start from these weights, with their rules and at their place in the schedule [default: zero]
    #[arg(long, value_name = "PLAYER")]
    from: Option<PlayerSpec>,
    /// In place of any key of the config, as in tune.epochs=2; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Start self-play from these positions: text, SGF or psq, or a folder of them
    #[arg(long, value_name = "FILE")]
    openings: Option<String>,
    /// Take only the first N moves of each game in --openings
    #[arg(long, value_name = "N")]
    opening_plies: Option<u32>,
    /// Start a third of self-play at the positions of these lost games where the weights go wrong: a file or a folder
    #[arg(long, value_name = "PATH")]
    study: Option<String>,
    /// Leave out the bad games of --openings and --study, in place of stopping at the first
    #[arg(long)]
    skip_bad: bool,
    /// Of a config with stages, begin with this one
    #[arg(long, value_name = "N", requires = "from", value_parser = clap::value_parser!(u32).range(1..))]
    stage: Option<u32>,
    /// In place of the config's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many in all; replaces both limits of a config without stages
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Stop after this long in all; replaces both limits of a config without stages
    #[arg(long, value_name = "M")]
    minutes: Option<f64>,
    #[command(flatten)]
    threads: Threads,
}

impl RunOptions {
    /// See [`Wishes::request`].
    pub fn request(
        &self,
        root: PathBuf,
        configs: (Option<PathBuf>, Option<ConfigFile>),
        varied: &[&str],
    ) -> Result<Request> {
        let RunOptions { seed, generations, minutes, skip_bad, .. } = *self;
        check_options(&Config { seed: seed.unwrap_or(0), generations, minutes, ..Config::default() })?;
        let named = [
            seed.map(|seed| Override::new("seed", seed as i64)),
            self.openings.as_deref().map(|path| Override::new("selfplay.openings", path)),
            self.study.as_deref().map(|path| Override::new("selfplay.study", path)),
            self.opening_plies.map(|plies| Override::new("selfplay.opening_plies", plies)),
        ];
        let wishes = Wishes {
            changes: named.into_iter().flatten().chain(self.set.clone()).collect(),
            span: Span { first_stage: self.stage, generations, minutes },
            from: self.from.clone(),
            skip_bad,
            threads: self.threads.given(),
        };
        wishes.request(root, configs, varied)
    }
}

/// The folder that `out` names, or else one under `runs/` that is named after the config.
pub fn folder(out: Option<PathBuf>, config: Option<&PathBuf>, ending: &str) -> PathBuf {
    let mut name = config.and_then(|path| path.file_stem()).unwrap_or("default".as_ref()).to_owned();
    name.push(ending);
    out.unwrap_or_else(|| PathBuf::from("runs").join(name))
}

pub fn run(args: Args) -> Result<()> {
    let root = folder(args.out, args.config.as_ref(), "");
    // A config that is named takes the place of one that is lost.
    let stored =
        stages::stored_config(&root).or_else(|lost| args.config.as_ref().map(|_| None).ok_or(lost))?;
    let request = args.options.request(root, (args.config, stored), &[])?;
    let bars = Bars::default();
    let outcome = stages::train(&request, &bars, &Stop::on_signals()?);
    let run = bars.end(&request.root, outcome)?.pop().expect("the limits allow at least one stage");

    let name = run.folder.root().file_name().unwrap_or_default().display();
    let stage = if request.config.has_stages() { format!("{name}: ") } else { String::new() };
    if run.latest() == 0 {
        say(
            "No generation finished within the limit, so the best weights are the start. Raise the limit to go on.",
        )?;
    } else if let Some(strength) = stages::strength(&request.root, &run) {
        say(strength.figures(run.config.reference_name()))?;
        say(strength.verdict(run.config.reference_name()))?;
    } else if run.best() == 0 {
        say("The latest weights did not beat the start, so the best weights are the start.")?;
    }
    run.lesson().map_or(Ok(()), say)?;
    run.outlook().map_or(Ok(()), say)?;
    let path = RunFolder::new(&request.root).best_path();
    say(format!(
        "{stage}the best of {} generations is number {}: {}",
        run.latest(),
        run.best(),
        path.display()
    ))
}
