//! Tuning as a job of its own, outside any run: game files and a start in, weights that say where they came from out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use crate::error::{Error, Result};
use crate::learn::schedule::{Place, TuneSchedule};
use crate::learn::settings::TuneConfig;
use crate::learn::start;
use crate::learn::tuner::{Dataset, Gain, Tuner, Validation};
use crate::model::Weights;
use crate::stop::Stop;

/// Fits weights to game files, as `rowsmith tune` does.
///
/// A setting that is `None` follows the schedule of `rowsmith train`, for the work that the start and the
/// games hold. The same settings give the same weights on any machine and any number of threads.
///
/// ```
/// use rowsmith::{Rules, SelfPlay, Tuning, Weights};
///
/// # let folder = tempfile::tempdir()?;
/// # let games = folder.path().join("first.games");
/// let rules = Rules::freestyle(9)?;
/// SelfPlay::new(rules, &Weights::zero(rules))?.run(&games)?;
///
/// let mut tuning = Tuning::new([&games]);
/// tuning.channels = Some(1);
/// let fit = tuning.run()?;
/// assert!(fit.after.policy < fit.before.policy);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The game files, all of the same rules.
    pub games: Vec<PathBuf>,
    /// The weights to start from; zero by default.
    pub start: Option<Weights>,
    /// 1, 16, 32 or 64. The default is the width of the start, and 16 from zero.
    pub channels: Option<u32>,
    /// Passes over the games, of which the best is kept.
    pub epochs: Option<u32>,
    /// Positions in a step.
    pub batch: Option<u64>,
    /// The size of the first step, in logits. It falls to nothing by the last.
    pub learning_rate: Option<f64>,
    /// The same for what a pattern learns from its relatives.
    pub shared_rate: Option<f64>,
    /// The share of the game's result in the target; the rest is the search score's.
    pub result_share: f64,
    /// The share of a search score that is taken from the next position's, and so on down the game.
    pub lookahead: f64,
    /// The games that are held out, in percent.
    pub validation_percent: u32,
    /// The memory to stay within. Games that do not fit are read again each epoch.
    pub memory_mb: u64,
    /// Seeds the order of the positions, and the tables that the start lacks.
    pub seed: u64,
}

/// How badly some weights predict the held-out games.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// The mean squared error of the expected result.
    pub value: f64,
    /// The cross-entropy of the move that was played, among a sample of its rivals.
    pub policy: f64,
    /// How often the policy prefers that move to all those rivals.
    pub policy_accuracy: f64,
}

/// What [`Tuning`] gives.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The weights of the epoch that fits the held-out games best.
    pub weights: Weights,
    /// The loss of the start.
    pub before: Loss,
    /// The loss of the new weights.
    pub after: Loss,
    /// Flaws of the games that did not stop the work, such as a file that is cut short.
    pub warnings: Vec<String>,
    /// It is not measured where there is nothing to beat.
    pub(crate) gain: Option<Gain>,
    pub(crate) best_epoch: u32,
    pub(crate) epochs: u32,
    /// The search score that is worth one logit in the games.
    pub(crate) scale: f64,
    pub(crate) training_loss: f64,
    /// The time of all epochs.
    pub(crate) seconds: f64,
}

impl Tuning {
    /// The usual settings, from zero.
    pub fn new(games: impl IntoIterator<Item = impl AsRef<Path>>) -> Tuning {
        let TuneSchedule { result_share, lookahead, validation_percent, memory_mb, .. } =
            TuneSchedule::default();
        Tuning {
            games: games.into_iter().map(|path| path.as_ref().to_owned()).collect(),
            start: None,
            channels: None,
            epochs: None,
            batch: None,
            learning_rate: None,
            shared_rate: None,
            result_share,
            lookahead,
            validation_percent,
            memory_mb,
            seed: 1,
        }
    }

    /// Reads the games and tunes on all cores. It writes no file.
    pub fn run(&self) -> Result<Fit> {
        self.run_with(&Stop::default(), |_, _| ())
    }

    /// The same, until `stop` is requested. `progress` is told the positions so far, and their total.
    pub fn run_with(&self, stop: &Stop, progress: impl Fn(u64, u64) + Sync) -> Result<Fit> {
        self.config().check_fields()?;
        self.fit(&self.read(stop)?, stop, progress)
    }

    /// The usual config, with these settings pinned in its schedule.
    pub(crate) fn config(&self) -> Config {
        let Tuning { result_share, lookahead, validation_percent, memory_mb, .. } = *self;
        let usual = TuneSchedule::default();
        let learned = self.start.as_ref().filter(|start| !start.is_zero());
        let tune = TuneSchedule {
            channels: self
                .channels
                .or(learned.map(|start| start.channels() as u32))
                .unwrap_or(usual.channels),
            epochs: self.epochs.unwrap_or(usual.epochs),
            batch: usual.batch.unless(self.batch),
            learning_rate: usual.learning_rate.unless(self.learning_rate),
            shared_rate: usual.shared_rate.unless(self.shared_rate),
            result_share,
            lookahead,
            validation_percent,
            memory_mb,
            ..usual
        };
        Config { tune, ..Config::default() }
    }

    pub(crate) fn read(&self, stop: &Stop) -> Result<Dataset> {
        if self.games.is_empty() {
            return Err(Error::input("tuning needs at least one game file"));
        }
        Dataset::open(&self.games, &self.config().tune.at(Place::default()), stop)
    }

    pub(crate) fn fit(&self, data: &Dataset, stop: &Stop, progress: impl Fn(u64, u64) + Sync) -> Result<Fit> {
        let start = Arc::new(self.start.clone().unwrap_or_else(|| Weights::zero(data.rules())));
        start.check_fits(data.rules()).map_err(Error::input)?;
        let place = Place { start: start::work(&start, data.rules(), stop)?, own: data.work() };
        let mut config = self.config().tune.at(place);
        // A run passes over a game once for each generation that it stays in the window.
        config.epochs = self.epochs.unwrap_or(config.epochs * config.window as u32);

        let tuner = Tuner::new(data, &config, stop);
        let before = tuner.validate(&start)?;
        let mut tuned = tuner.best_epoch(&start, self.seed, &|done| progress(done, tuner.work()))?;
        // Fewer channels are asked for their speed, and zero has nothing to lose.
        let must_gain = !start.is_zero() && start.channels() <= config.channels as usize;
        let gain = must_gain.then(|| tuner.gain(&start, &tuned)).transpose()?;

        let origin = [
            ("config", as_keys(&config)?),
            ("seed", self.seed.to_string()),
            ("games", data.games().to_string()),
            ("parent", start.id()),
        ];
        tuned.weights.origin = origin.map(|(key, value)| (key.to_owned(), value)).into();
        start::remember(&mut tuned.weights, place.work());
        Ok(Fit {
            weights: tuned.weights,
            before: Loss::of(&before),
            after: Loss::of(&tuned.validation),
            warnings: warnings(data),
            gain,
            best_epoch: tuned.epoch,
            epochs: config.epochs,
            scale: tuner.scale(),
            training_loss: tuned.training_loss,
            seconds: tuned.seconds,
        })
    }
}

impl Fit {
    /// Whether the held-out games fail to show a gain over the start. `rowsmith tune` writes no such weights.
    ///
    /// Weights that started from zero, or have fewer channels than their start, are never in doubt.
    pub fn is_doubtful(&self) -> bool {
        self.gain.is_some_and(|gain| gain != Gain::Clear)
    }
}

impl Loss {
    fn of(&Validation { loss, policy_loss, policy_accuracy, .. }: &Validation) -> Loss {
        Loss { value: loss, policy: policy_loss, policy_accuracy }
    }
}

/// What the user should know of the games.
pub fn warnings(data: &Dataset) -> Vec<String> {
    let repeats = (data.repeats > 0).then(|| format!("{} games are repeats, and count once", data.repeats));
    data.cuts.iter().chain(&data.over_budget).cloned().chain(repeats).collect()
}

/// The settings that decide the weights, as lines of a config.
fn as_keys(config: &TuneConfig) -> Result<String> {
    let mut settings = toml::Table::try_from(config).map_err(Error::failure)?;
    settings.retain(|key, _| !["window", "memory_mb"].contains(&key));
    Ok(settings.into_iter().map(|(key, value)| format!("tune.{key} = {value}\n")).collect())
}
