//! One generation of the schedule on one thread, and the longest chain in it. Their ratio is the most that
//! more cores can gain.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::search::RULES;
use crate::data::games::{Game, GameWriter};
use crate::error::{AtPath, Result};
use crate::learn::schedule::{Place, SelfPlaySchedule, TuneSchedule};
use crate::learn::selfplay::SelfPlay;
use crate::learn::settings::TuneConfig;
use crate::learn::shard::Shard;
use crate::learn::tuner::{Cost, Dataset, KnownSurveys, Tuner};
use crate::model::Weights;
use crate::search::Searcher;
use crate::stop::Stop;

/// The fewest games that are really played.
const SAMPLE: u64 = 200;
/// The most copies of each, for which it needs as many empty cells.
const COPIES: u64 = 250;
/// Weights that moved would learn the copies by heart, and the tuner skips moves that it is sure of.
const RATE: f64 = 1e-7;

/// What one generation takes. Self-play is scaled up from a sample. Learning is done at full size, on copies of that sample.
pub struct Scaling {
    pub job: SelfPlay,
    pub config: TuneConfig,
    /// The quiet positions that are tuned on.
    pub samples: u64,
    pub playing: Cost,
    pub learning: Cost,
}

impl Scaling {
    /// Measures the generation that follows so much `work`, with `weights` as its player and its start.
    pub fn at(work: u64, weights: Arc<Weights>, stop: &Stop) -> Result<Scaling> {
        let usual = TuneSchedule::default().at(Place { start: 0, own: work });
        let config = TuneConfig { learning_rate: RATE, shared_rate: RATE, ..usual };
        let job = SelfPlay::of(RULES, &SelfPlaySchedule::default().at(work), weights, 1, Shard::ALL);
        let generations = config.window + 1;
        let (sample, playing) = play(&job, SAMPLE.max((job.games * generations).div_ceil(COPIES)), stop)?;
        let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
        let files = write_copies(&job, &sample, generations, folder.path())?;
        let (samples, learning) = learn(&files, &config, &job.weights, stop)?;
        Ok(Scaling { job, config, samples, playing, learning })
    }

    /// Both steps together. The next generation's games are played while this one is learned.
    pub fn whole(&self) -> Cost {
        let Scaling { playing, learning, .. } = self;
        Cost { work: playing.work + learning.work, chain: playing.chain.max(learning.chain) }
    }
}

/// The thread's own time, which leaves out that of other programs.
#[cfg(unix)]
fn clock() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().expect("no time is negative")
}

#[cfg(not(unix))]
fn clock() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

/// The first `count` games of `job`, and the cost of all its games.
fn play(job: &SelfPlay, count: u64, stop: &Stop) -> Result<(Vec<Game>, Cost)> {
    let mut engine = Searcher::new(RULES, Arc::clone(&job.weights), Searcher::table_bytes_for(job.nodes));
    let timed = |number| {
        let began = clock();
        Ok((job.play(&mut engine, number, stop)?, clock() - began))
    };
    let (games, times): (Vec<Game>, Vec<Duration>) = (0..count).map(timed).collect::<Result<_>>()?;
    let work = times.iter().sum::<Duration>().mul_f64(job.games as f64 / count as f64);
    Ok((games, Cost { work, chain: times.into_iter().max().unwrap_or_default() }))
}

/// The files of so many `generations`. Each copy of a game has another last move, so that none is a repeat.
fn write_copies(job: &SelfPlay, sample: &[Game], generations: u64, folder: &Path) -> Result<Vec<PathBuf>> {
    let copy = |nth: usize, game: &Game| {
        let (mut copy, taken) = (game.clone(), game.cells().collect());
        copy.moves.last_mut()?.cell = (RULES.cells() - taken).iter().nth(nth)?;
        Some(copy)
    };
    let mut copies = (0..RULES.area()).flat_map(|nth| sample.iter().filter_map(move |game| copy(nth, game)));
    let write = |generation| {
        let path = folder.join(format!("{generation}.games"));
        let mut writer = GameWriter::create(&path, &job.header())?;
        copies.by_ref().take(job.games as usize).try_for_each(|game| writer.append(&game))?;
        writer.finish().map(|()| path)
    };
    (0..generations).map(write).collect()
}

/// What a run does with a window that has just moved on by one of the `files`, and the positions in it.
fn learn(files: &[PathBuf], config: &TuneConfig, start: &Weights, stop: &Stop) -> Result<(u64, Cost)> {
    let known = KnownSurveys::default();
    Dataset::reopen(&files[..files.len() - 1], config, &known, stop)?;
    let (samples, cost) = Cost::of(clock, || -> Result<u64> {
        let data = Dataset::reopen(&files[1..], config, &known, stop)?;
        let tuner = Tuner::new(&data, config, stop);
        let tuned = tuner.tune(start, 1, &|_| {})?.weights;
        black_box((start.id(), tuned.id(), Weights::from_bytes(&tuned.to_bytes())?));
        tuner.validate(start).map(|_| tuner.work())
    });
    Ok((samples?, cost))
}
