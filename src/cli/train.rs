//! `rowsmith train`.

use std::path::PathBuf;

use super::options::{Threads, check_options, start_pool};
use super::output::{note, say};
use super::progress::Bars;
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::stop::Stop;
use crate::train::config::{Config, ConfigFile};
use crate::train::folder::RunFolder;
use crate::train::run::Run;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML config [default: the run folder's own, or else Connect Five from zero in under five minutes]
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
        let folder = RunFolder::new(&self.folder());
        let resumed = folder.config_path().exists().then(|| folder.config()).transpose()?;
        let mut config = match &self.config {
            Some(path) => ConfigFile::load(path)?.config(resumed.as_ref()),
            None => resumed.unwrap_or_else(|| ConfigFile::built_in().config(None)),
        };
        config.seed = self.seed.unwrap_or(config.seed);
        if self.generations.is_some() || self.minutes.is_some() {
            (config.generations, config.minutes) = (self.generations, self.minutes);
        }
        check_options(&config).map(|()| config)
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
    let (stop, bars, root) = (Stop::on_signals()?, Bars::default(), args.folder());
    let mut run = Run::open(&root, config, start.as_deref(), &bars)?;

    let (root, next, threads) = (root.display(), run.state.latest() + 1, rayon::current_num_threads());
    note(if run.state.is_finished() {
        format!("{root} is already finished; raise --generations or --minutes to go on")
    } else {
        let verb = if next == 1 { "starting" } else { "resuming" };
        format!("{verb} {root} at generation {next}: {}, {threads} threads", run.state.config.rules)
    });
    let (outcome, run) = (run.train(&stop, &mut bars.on_generation()), &run.state);
    bars.write_report(run);
    if matches!(outcome, Err(Error::Interrupted | Error::Failure(_))) {
        note(format!("the work so far is safe in {root}; the same command carries on"));
    }
    outcome?;
    if let Some(strength) = run.strength(run.best()) {
        say(format!("{strength}, in {} pairs at {} nodes", strength.pairs, strength.nodes))?;
        strength.lack_of_gain().map_or(Ok(()), say)?;
    }
    let (latest, best) = (run.latest(), run.best());
    say(format!("the best of {latest} generations is number {best}: {}", run.folder.best_path().display()))
}
