//! What the tests of run folders share: a tiny config, background jobs, and a run's lasting files.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::SIGHUP;

use super::Workshop;

/// Dotted keys, so that a test can add any other line. It learns too little to win a trial, so it holds none.
pub const TINY: &str = "rules = 'freestyle:9'\ngenerations = 3\n\
    selfplay.games = 36\nselfplay.first_games = 30\nselfplay.nodes = 30\nselfplay.balance = 6000\n\
    selfplay.variations = 1\n\
    tune.lanes = 1\ntune.window = 2\ntune.epochs = 2\ntune.batch = 64\ngate.pairs = 2\ngate.nodes = 30\n\
    gate.trial = false\nmeasure.pairs = 7\n";

/// Writes [`TINY`] to `name`, with `changes` in place of the lines that have their keys.
pub fn config(shop: &Workshop, name: &str, changes: &[&str]) {
    let key = |line: &str| line.split(' ').next().unwrap().to_owned();
    let kept = TINY.lines().filter(|line| changes.iter().all(|change| key(change) != key(line)));
    shop.write(name, kept.chain(changes.iter().copied()).collect::<Vec<_>>().join("\n"));
}

/// Two stages of a tiny run, as `changes` for [`config`].
pub const STAGES: [&str; 2] = ["generations = 2", "stage = [{}, { generations = 1, selfplay.nodes = 40 }]"];

/// Two settings and two seeds of `tiny.toml`.
pub const SWEEP: &str = "sweep tiny.toml --vary tune.epochs=1,2 --seeds 2 --generations 1 --pairs 12";

/// A workshop with `tiny.toml`, and its unbroken run on one thread in `whole`.
pub fn with_whole_run() -> Workshop {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &[]);
    shop.run("train tiny.toml --out whole --threads 1");
    shop
}

/// Checks that `run` has the very games and weights of `whole`, and nothing half-written.
pub fn assert_equals_whole(shop: &Workshop, run: &str) {
    let [found, mut wanted] = [run, "whole"].map(|run| lasting(shop, run));
    wanted.extend(found.get_key_value("out-of-time").map(|(path, hash)| (path.clone(), *hash)));
    assert_eq!(found, wanted);
}

/// The lines of a run's `metrics.jsonl`.
pub fn history(shop: &Workshop, run: &str) -> Vec<serde_json::Value> {
    let text = shop.read(&format!("{run}/metrics.jsonl"));
    serde_json::Deserializer::from_slice(&text).into_iter().map(Result::unwrap).collect()
}

/// A hash of every file under `folder`, by its path from there.
pub fn snapshot(shop: &Workshop, folder: &str) -> BTreeMap<String, u64> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(shop.path(folder)).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inside = snapshot(shop, &format!("{folder}/{name}"));
            files.extend(inside.into_iter().map(|(path, checksum)| (format!("{name}/{path}"), checksum)));
        } else {
            // A file that ends in a CRC-32 of its own needs another kind of hash.
            let hash =
                BuildHasherDefault::<DefaultHasher>::default().hash_one(fs::read(entry.path()).unwrap());
            files.insert(name, hash);
        }
    }
    files
}

/// The same, with none for the files that hold times.
pub fn lasting(shop: &Workshop, folder: &str) -> BTreeMap<String, Option<u64>> {
    let lasts =
        |path: &str| !["report.html", "metrics.jsonl", ".toml"].iter().any(|name| path.ends_with(name));
    snapshot(shop, folder)
        .into_iter()
        .map(|(path, hash)| (path.clone(), lasts(&path).then_some(hash)))
        .collect()
}

/// The exit code and stderr of a command.
pub fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

/// The command in `line`, after a shell has run `setup`.
pub fn limited(shop: &Workshop, setup: &str, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_rowsmith")]);
    command.current_dir(shop.path(""));
    command
}

/// Waits for something that takes moments, for as long as a very busy machine may need.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A command in the background, killed when dropped.
pub struct Job(Child);

impl Job {
    pub fn start(shop: &Workshop, line: &str) -> Job {
        Job::of(shop.command(line))
    }

    pub fn of(mut command: Command) -> Job {
        // Under `nohup` a job would inherit that hangups are ignored. It does not inherit a handler.
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| _ = signal_hook::flag::register(SIGHUP, Default::default()).unwrap());
        Job(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// The exit code and stderr after `signal`.
    pub fn end_by(mut self, signal: Signal) -> (Option<i32>, String) {
        self.signal(signal);
        wait_until("the job ends", || self.has_ended());
        (self.0.wait().unwrap().code(), std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Where each record of a weights or game file starts, and where the last one ends.
pub fn record_bounds(bytes: &[u8]) -> Vec<usize> {
    let next = |&at: &usize| {
        (at < bytes.len())
            .then(|| at + 8 + u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], 0]) as usize)
    };
    std::iter::successors(Some(8), next).collect()
}

/// A test's size, which the variable `name` can raise.
pub fn size_from(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}
