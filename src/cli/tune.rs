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
use crate::jobs::tuning::{Fit, Tuning, warnings};
use crate::learn::schedule::TuneSchedule;
use crate::learn::start;
use crate::learn::tuner::Gain;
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
    /// The job, but for its games.
    fn tuning(&self, start: &Weights) -> Tuning {
        Tuning {
            games: Vec::new(),
            start: Some(start.clone()),
            channels: self.channels,
            epochs: self.epochs,
            batch: self.batch,
            learning_rate: self.learning_rate,
            shared_rate: self.shared_rate,
            result_share: self.result_share,
            lookahead: self.lookahead,
            validation_percent: self.validation_percent,
            memory_mb: self.memory_mb,
            seed: self.seed,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let corpus = args.games.read(&args.from)?;
    let tuning = args.tuning(&*start::weights(&args.from, corpus.rules)?);
    check_options(&tuning.config())?;
    let inputs = [corpus.inputs.clone(), args.from.inputs()].concat();
    let claim = Claim::file(&args.out, Endings::WEIGHTS, args.force, &inputs)?;
    args.threads.start()?;
    let (stop, began) = (Stop::on_signals()?, Instant::now());

    let imported = corpus.origin();
    let (game_files, _scratch) = corpus::game_files(corpus, &stop)?;
    let tuning = Tuning { games: game_files, ..tuning };
    let data = tuning.read(&stop)?;
    warnings(&data).iter().for_each(|warning| note(format!("warning: {warning}")));
    let progress = bar("tuning", 0, "positions");
    let mut fit = tuning.fit(&data, &stop, move |done, total| {
        progress.set_length(total);
        progress.set_position(done);
    })?;
    check_gain(&fit, &args)?;
    fit.weights.origin.extend(imported);
    claim.write(&fit.weights.to_bytes())?;

    let Fit { before, after, epochs, .. } = fit;
    let rate = (data.training_samples() as f64 * f64::from(epochs) / fit.seconds) as u64;
    if args.json {
        return say_json(&json!({
            "weights": fit.weights.id(),
            "games": data.games(),
            "positions": data.positions(),
            "training_positions": data.training_samples(),
            "streamed": data.is_streamed(),
            "epochs": epochs,
            "best_epoch": fit.best_epoch,
            "scale": fit.scale,
            "training_loss": fit.training_loss,
            "initial_validation_loss": before.value,
            "validation_loss": after.value,
            "policy_loss": after.policy,
            "policy_accuracy": after.policy_accuracy,
            "positions_per_second": rate,
            "epoch_seconds": fit.seconds / f64::from(epochs),
            "seconds": began.elapsed().as_secs_f64(),
        }));
    }
    say(format!(
        "{} games, {} quiet positions for training, {rate} a second; sigmoid scale {}\n\
         validation loss {:.5} to {:.5}; policy loss {:.3} to {:.3}\n\
         wrote weights {}, of epoch {} in {}, to {}; only a match shows whether they are stronger",
        data.games(),
        data.training_samples(),
        fit.scale,
        before.value,
        after.value,
        before.policy,
        after.policy,
        fit.weights.id(),
        fit.best_epoch,
        epochs,
        args.out.display()
    ))
}

/// Refuses tuned weights that are not clearly better than their start on the held-out games.
fn check_gain(Fit { gain, before, after, .. }: &Fit, Args { from, out, .. }: &Args) -> Result<()> {
    let cause = match gain {
        None | Some(Gain::Clear) => return Ok(()),
        Some(Gain::None) => format!("no epoch beats {from} on the held-out games"),
        Some(Gain::Unsure { games }) => {
            format!("{games} held-out games are too few to tell whether any epoch beats {from}")
        }
    };
    Err(Error::failure(format!(
        "{cause}, so {} is not written. The best takes the validation loss from {:.5} to {:.5}, and the policy's \
         from {:.3} to {:.3}. Give it more games, or deeper ones",
        out.display(),
        before.value,
        after.value,
        before.policy,
        after.policy
    )))
}
