//! `rowsmith tune`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::corpus;
use super::options::{Threads, check_options};
use super::output::{bar, note, say, say_json};
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::files::{Claim, Endings};
use crate::jobs::config::Config;
use crate::learn::settings::TuneConfig;
use crate::learn::tuner::{Dataset, Tuner};
use crate::model::Weights;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// The weights file to write
    #[arg(long, value_name = "W", default_value = "tuned.weights")]
    out: PathBuf,
    /// The weights to start from: a file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "zero")]
    from: PlayerSpec,
    /// 1 for a plain sum of weights, or 16, 32 or 64 for vectors with a head and meshes [default: as in --from; from zero, 16]
    #[arg(long, value_name = "N")]
    lanes: Option<u32>,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 6)]
    epochs: u32,
    /// Positions in a step
    #[arg(long, value_name = "N", default_value_t = TuneConfig::default().batch)]
    batch: u32,
    /// The first step's size; it falls to nothing by the last
    #[arg(long, value_name = "RATE", default_value_t = TuneConfig::default().learning_rate)]
    learning_rate: f64,
    /// The same for what a pattern learns from its relatives
    #[arg(long, value_name = "RATE", default_value_t = TuneConfig::default().shared_rate)]
    shared_rate: f64,
    /// The share of the game's result in the target; the rest is the search score's
    #[arg(long, value_name = "SHARE", default_value_t = TuneConfig::default().result_share)]
    result_share: f64,
    /// The share of a search score that is taken from the next position's, and so on down the game
    #[arg(long, value_name = "SHARE", default_value_t = TuneConfig::default().lookahead)]
    lookahead: f64,
    /// The games to hold out
    #[arg(long, value_name = "PERCENT", default_value_t = TuneConfig::default().validation_percent)]
    validation_percent: u32,
    /// The memory to stay within; what does not fit is read again each epoch
    #[arg(long, value_name = "MB", default_value_t = TuneConfig::default().memory_mb)]
    memory_mb: u64,
    /// Seeds the order of the positions and any new head or mesh
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Replace W if it exists
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    games: corpus::Args,
}

impl Args {
    fn config(&self, start: &Weights) -> Result<TuneConfig> {
        let usual = TuneConfig::default();
        let lanes = self.lanes.unwrap_or(if start.is_zero() { usual.lanes } else { start.lanes() as u32 });
        let tune = TuneConfig {
            lanes,
            epochs: self.epochs,
            batch: self.batch,
            learning_rate: self.learning_rate,
            shared_rate: self.shared_rate,
            result_share: self.result_share,
            lookahead: self.lookahead,
            validation_percent: self.validation_percent,
            memory_mb: self.memory_mb,
            ..usual
        };
        let config = Config { tune, ..Config::default() };
        check_options(&config).map(|()| config.tune)
    }
}

pub fn run(args: Args) -> Result<()> {
    let corpus = args.games.read(&args.from)?;
    let start = args.from.weights(corpus.rules)?;
    let config = args.config(&start)?;
    let inputs = [corpus.inputs.clone(), args.from.inputs()].concat();
    let claim = Claim::file(&args.out, Endings::WEIGHTS, args.force, &inputs)?;
    args.threads.start()?;
    let (stop, began) = (Stop::on_signals()?, Instant::now());

    let imported = corpus.origin();
    let (game_files, _scratch) = corpus.into_game_files(&stop)?;
    let data = Dataset::open(&game_files, &config, &stop)?;
    data.cuts.iter().chain(&data.over_budget).for_each(|warning| note(format!("warning: {warning}")));
    if data.repeats > 0 {
        note(format!("warning: {} games are repeats, and count once", data.repeats));
    }
    let tuner = Tuner::new(&data, &config, &stop);
    let before = tuner.validate(&start)?;
    let progress = bar("tuning", tuner.work(), "positions");
    let mut tuned = tuner.tune(&start, args.seed, &|done| progress.set_position(done))?;
    drop(progress);

    let recipe = Config { tune: config.clone(), ..Config::default() }.recipe();
    let settings = recipe
        .split_inclusive('\n')
        .filter(|line| line.starts_with("tune.") && !line.starts_with("tune.window"));
    let origin = [
        ("config", settings.collect()),
        ("seed", args.seed.to_string()),
        ("games", data.games().to_string()),
        ("parent", start.id()),
    ];
    tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
    tuned.weights.origin.extend(imported);
    claim.write(&tuned.weights.to_bytes())?;

    let (after, rate) = (&tuned.validation, (tuner.work() as f64 / tuned.seconds) as u64);
    if args.json {
        return say_json(&json!({
            "weights": tuned.weights.id(),
            "games": data.games(),
            "positions": data.positions(),
            "training_positions": data.training_samples(),
            "streamed": data.is_streamed(),
            "scale": tuner.scale(),
            "training_loss": tuned.training_loss,
            "initial_validation_loss": before.loss,
            "validation_loss": after.loss,
            "policy_loss": after.policy_loss,
            "policy_accuracy": after.policy_accuracy,
            "positions_per_second": rate,
            "epoch_seconds": tuned.seconds / f64::from(config.epochs),
            "seconds": began.elapsed().as_secs_f64(),
        }));
    }
    say(format!(
        "{} games, {} quiet positions for training, {rate} a second; sigmoid scale {}\n\
         validation loss {:.5} to {:.5}; policy loss {:.3} to {:.3}\n\
         wrote weights {} to {}",
        data.games(),
        data.training_samples(),
        tuner.scale(),
        before.loss,
        after.loss,
        before.policy_loss,
        after.policy_loss,
        tuned.weights.id(),
        args.out.display()
    ))
}
