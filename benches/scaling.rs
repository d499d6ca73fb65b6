//! How far training can use many cores: `cargo bench --bench scaling [-- WORK… | threads]`.
//!
//! For each WORK, a place in the schedule such as `2e9`, it gives the time of one generation on one thread and
//! the longest chain in it. Their ratio is the most that more cores can gain. `threads` needs two idle cores.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rowsmith::internals::*;
use serde_json::Value;

const RULES: Rules = Rules::CONNECT5;
const USUAL: [&str; 5] = ["1e8", "1e9", "2e9", "1e10", "threads"];
/// The fewest games that are really played.
const SAMPLE: u64 = 200;
/// The most copies of each, for which it needs as many empty cells.
const COPIES: u64 = 250;
/// Weights that moved would learn the copies by heart, and the tuner skips moves that it is sure of.
const RATE: f64 = 1e-7;

fn main() -> ExitCode {
    let mut wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if wanted.is_empty() {
        wanted = USUAL.map(String::from).into();
    }
    for word in wanted {
        let folder = tempfile::tempdir().unwrap();
        match word.parse::<f64>() {
            Ok(work) => generation(work as u64, folder.path()),
            Err(_) if word == "threads" => threads(folder.path()),
            Err(_) => {
                eprintln!("{word} is neither a number of nodes nor threads");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

/// The thread's own time, which leaves out that of other programs.
#[cfg(unix)]
fn clock() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap()
}

#[cfg(not(unix))]
fn clock() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

/// Self-play is scaled up from a sample. Learning is done at full size, on copies of that sample.
fn generation(work: u64, folder: &Path) {
    let config = TuneSchedule::default().at(Place { start: 0, own: work });
    let config = TuneConfig { learning_rate: RATE, shared_rate: RATE, ..config };
    let settings = SelfPlaySchedule::default().at(work);
    let job = SelfPlay::new(RULES, &settings, weights_for(RULES).unwrap(), 1, Shard::ALL);
    let (sample, playing) = play(&job, SAMPLE.max((job.games * (config.window + 1)).div_ceil(COPIES)));
    let (samples, learning) =
        learn(&write_copies(&job, &sample, config.window + 1, folder), &config, &job.weights);

    // The next generation's games are played while this one is learned.
    let whole = Cost { work: playing.work + learning.work, chain: playing.chain.max(learning.chain) };
    println!(
        "after {work:e} nodes: {} games at {} nodes with {} variations; {samples} quiet positions in batches of {}",
        job.games, job.nodes, job.variations, config.batch
    );
    for (name, Cost { work, chain }) in
        [("self-play", playing), ("learning", learning), ("generation", whole)]
    {
        let (work, chain) = (work.as_secs_f64(), chain.as_secs_f64());
        println!("  {name:<10} work {work:7.2} s, chain {chain:6.3} s, ratio {:5.0}", work / chain);
    }
}

/// The first `count` games of `job`, and the cost of all its games.
fn play(job: &SelfPlay, count: u64) -> (Vec<Game>, Cost) {
    let mut engine = Engine::new(RULES, Arc::clone(&job.weights), Engine::table_bytes_for(job.nodes));
    let timed = |number| {
        let began = clock();
        (job.play(&mut engine, number, &Stop::default()).unwrap(), clock() - began)
    };
    let (games, times): (Vec<Game>, Vec<Duration>) = (0..count).map(timed).unzip();
    let work = times.iter().sum::<Duration>().mul_f64(job.games as f64 / count as f64);
    (games, Cost { work, chain: times.into_iter().max().unwrap() })
}

/// The files of so many `generations`. Each copy of a game has another last move, so that none is a repeat.
fn write_copies(job: &SelfPlay, sample: &[Game], generations: u64, folder: &Path) -> Vec<PathBuf> {
    let copy = |nth: usize, game: &Game| {
        let (mut copy, taken) = (game.clone(), game.cells().collect());
        copy.moves.last_mut().unwrap().cell = (RULES.cells() - taken).iter().nth(nth).unwrap();
        copy
    };
    let mut copies = (0..).flat_map(|nth| sample.iter().map(move |game| copy(nth, game)));
    let write = |generation| {
        let path = folder.join(format!("{generation}.games"));
        let mut writer = GameWriter::create(&path, &job.header()).unwrap();
        copies.by_ref().take(job.games as usize).for_each(|game| writer.append(&game).unwrap());
        writer.finish().unwrap();
        path
    };
    (0..generations).map(write).collect()
}

/// What a run does with a window that has just moved on by one of the `files`, and the positions in it.
fn learn(files: &[PathBuf], config: &TuneConfig, start: &Weights) -> (u64, Cost) {
    let (known, stop) = (KnownSurveys::default(), Stop::default());
    Dataset::reopen(&files[..files.len() - 1], config, &known, &stop).unwrap();
    Cost::of(clock, || {
        let data = Dataset::reopen(&files[1..], config, &known, &stop).unwrap();
        let tuner = Tuner::new(&data, config, &stop);
        let tuned = tuner.tune(start, 1, &|_| {}).unwrap().weights;
        black_box((start.id(), tuned.id(), Weights::from_bytes(&tuned.to_bytes()).unwrap()));
        tuner.validate(start).unwrap();
        tuner.work()
    })
}

/// A short run and the tuner alone, through the real binary.
fn threads(folder: &Path) {
    let run = |line: String| {
        let (began, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_rowsmith")));
        let output = command.args(line.split(' ')).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        (output.stdout, began.elapsed().as_secs_f64())
    };
    let [one, two] =
        [1, 2].map(|threads| run(format!("train --generations 25 --threads {threads} --out {threads}")).1);
    println!("25 generations from zero: {one:.1} s on one thread, {two:.1} s on two: {:.2} times", one / two);
    let games = (20..=25)
        .map(|generation| format!("1/games/gen-{generation:04}.games"))
        .collect::<Vec<_>>()
        .join(" ");
    let [one, two] = [1, 2].map(|threads| {
        let line = format!("tune {games} --epochs 2 --threads {threads} --out {threads}.weights --json");
        serde_json::from_slice::<Value>(&run(line).0).unwrap()["positions_per_second"].as_f64().unwrap()
    });
    println!(
        "the tuner on the last six: {one} positions a second on one thread, {two} on two: {:.2} times",
        two / one
    );
}
