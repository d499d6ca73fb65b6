//! `rowsmith tune`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::corpus;
use super::options::{Threads, check_options};
use super::output::{bar, note, say, say_json};
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::files::{Claim, Endings};
use crate::jobs::config::Config;
use crate::learn::schedule::{Place, TuneSchedule};
use crate::learn::start;
use crate::learn::tuner::{Dataset, Gain, Tuner, Validation};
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
    /// 1 for a plain sum of weights, or 16, 32 or 64 for vectors with a head and line accumulators [default: as in --from; from zero, 16]
    #[arg(long = "lanes", value_name = "N")]
    channels: Option<u32>,
    /// Passes over the games, of which the best is kept [default: as many as a run gives each game]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Positions in a step [default: as in the schedule, after the work of --from and of the games]
    #[arg(long, value_name = "N")]
    batch: Option<u64>,
    /// The first step's size; it falls to nothing by the last [default: likewise]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// The same for what a pattern learns from its relatives [default: likewise]
    #[arg(long, value_name = "RATE")]
    shared_rate: Option<f64>,
    /// The share of the game's result in the target; the rest is the search score's
    #[arg(long, value_name = "SHARE", default_value_t = TuneSchedule::default().result_share)]
    result_share: f64,
    /// The share of a search score that is taken from the next position's, and so on down the game
    #[arg(long, value_name = "SHARE", default_value_t = TuneSchedule::default().lookahead)]
    lookahead: f64,
    /// The games to hold out
    #[arg(long, value_name = "PERCENT", default_value_t = TuneSchedule::default().validation_percent)]
    validation_percent: u32,
    /// The memory to stay within; what does not fit is read again each epoch
    #[arg(long, value_name = "MB", default_value_t = TuneSchedule::default().memory_mb)]
    memory_mb: u64,
    /// Seeds the order of the positions and any new head or line accumulator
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
    /// The schedule, with the options pinned.
    fn schedule(&self, start: &Weights) -> Result<TuneSchedule> {
        let usual = TuneSchedule::default();
        let channels =
            self.channels.unwrap_or(if start.is_zero() { usual.channels } else { start.channels() as u32 });
        let tune = TuneSchedule {
            channels,
            epochs: self.epochs.unwrap_or(usual.epochs),
            batch: usual.batch.unless(self.batch),
            learning_rate: usual.learning_rate.unless(self.learning_rate),
            shared_rate: usual.shared_rate.unless(self.shared_rate),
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
    let start = start::weights(&args.from, corpus.rules)?;
    let schedule = args.schedule(&start)?;
    let inputs = [corpus.inputs.clone(), args.from.inputs()].concat();
    let claim = Claim::file(&args.out, Endings::WEIGHTS, args.force, &inputs)?;
    args.threads.start()?;
    let (stop, began) = (Stop::on_signals()?, Instant::now());

    let imported = corpus.origin();
    let (game_files, _scratch) = corpus::game_files(corpus, &stop)?;
    let data = Dataset::open(&game_files, &schedule.at(Place::default()), &stop)?;
    data.cuts.iter().chain(&data.over_budget).for_each(|warning| note(format!("warning: {warning}")));
    if data.repeats > 0 {
        note(format!("warning: {} games are repeats, and count once", data.repeats));
    }
    let place = Place { start: start::work(&start, data.rules(), &stop)?, own: data.work() };
    let mut config = schedule.at(place);
    config.epochs = args.epochs.unwrap_or(config.epochs * config.window as u32);
    let tuner = Tuner::new(&data, &config, &stop);
    let before = tuner.validate(&start)?;
    let progress = bar("tuning", tuner.work(), "positions");
    let mut tuned = tuner.best_epoch(&start, args.seed, &|done| progress.set_position(done))?;
    drop(progress);
    // Fewer channels are asked for their speed, and zero has nothing to lose.
    if !start.is_zero() && start.channels() <= config.channels as usize {
        check_gain(tuner.gain(&start, &tuned)?, &args, [&before, &tuned.validation])?;
    }

    let mut settings = toml::Table::try_from(&config).map_err(Error::failure)?;
    settings.retain(|key, _| !["window", "memory_mb"].contains(&key));
    let settings = settings.into_iter().map(|(key, value)| format!("tune.{key} = {value}\n"));
    let origin = [
        ("config", settings.collect()),
        ("seed", args.seed.to_string()),
        ("games", data.games().to_string()),
        ("parent", start.id()),
    ];
    tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
    tuned.weights.origin.extend(imported);
    start::remember(&mut tuned.weights, place.work());
    claim.write(&tuned.weights.to_bytes())?;

    let (after, rate) = (&tuned.validation, (tuner.work() as f64 / tuned.seconds) as u64);
    if args.json {
        return say_json(&json!({
            "weights": tuned.weights.id(),
            "games": data.games(),
            "positions": data.positions(),
            "training_positions": data.training_samples(),
            "streamed": data.is_streamed(),
            "epochs": config.epochs,
            "best_epoch": tuned.epoch,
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
         wrote weights {}, of epoch {} in {}, to {}; only a match shows whether they are stronger",
        data.games(),
        data.training_samples(),
        tuner.scale(),
        before.loss,
        after.loss,
        before.policy_loss,
        after.policy_loss,
        tuned.weights.id(),
        tuned.epoch,
        config.epochs,
        args.out.display()
    ))
}

/// Refuses tuned weights that are not clearly better than their start on the held-out games.
fn check_gain(gain: Gain, Args { from, out, .. }: &Args, [before, after]: [&Validation; 2]) -> Result<()> {
    let cause = match gain {
        Gain::Clear => return Ok(()),
        Gain::None => format!("no epoch beats {from} on the held-out games"),
        Gain::Unsure { games } => {
            format!("{games} held-out games are too few to tell whether any epoch beats {from}")
        }
    };
    Err(Error::failure(format!(
        "{cause}, so {} is not written. The best takes the validation loss from {:.5} to {:.5}, and the policy's \
         from {:.3} to {:.3}. Give it more games, or deeper ones",
        out.display(),
        before.loss,
        after.loss,
        before.policy_loss,
        after.policy_loss
    )))
}
