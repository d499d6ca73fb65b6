//! What resuming and rating lists cost, through the real binary: `cargo bench --bench arena [-- NAME…]`.
//!
//! `clock` takes about an hour of one core, and runs only when it is named.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let all = [("kills", kills as fn(&Path)), ("newcomer", newcomer), ("loading", loading), ("clock", clock)];
    for (name, measure) in all {
        if wanted.iter().any(|word| word == name) || (wanted.is_empty() && name != "clock") {
            measure(tempfile::tempdir().unwrap().path());
        }
    }
}

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rowsmith"));
    command.args(line.split_whitespace()).current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// A command's JSON, and the seconds that it took.
fn run(folder: &Path, line: &str) -> (Value, f64) {
    let start = Instant::now();
    let output = command(folder, line).arg("--json").output().unwrap();
    (serde_json::from_slice(&output.stdout).expect(line), start.elapsed().as_secs_f64())
}

fn kills(folder: &Path) {
    let line = "match embedded embedded --rules freestyle:15 --nodes 300 --nodes-b 200 --pairs 1000";
    let (whole, seconds) = run(folder, line);
    let (line, mut rng) = (format!("{line} --resume kept"), ChaCha8Rng::seed_from_u64(1));
    for _ in 0..30 {
        let mut child = command(folder, &line).spawn().unwrap();
        std::thread::sleep(Duration::from_secs_f64(rng.random_range(0.0..seconds / 20.0)));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success(), "the match ended before its 30 kills");
    }
    let (resumed, _) = run(folder, &line);
    for key in ["pairs", "repeats", "moving_first", "moving_second"] {
        assert_eq!(resumed[key], whole[key]);
    }
    println!(
        "30 kills: pairs {} as unbroken, {} of 1000 played after the last",
        whole["pairs"], resumed["pairs_played"]
    );
}

fn newcomer(folder: &Path) {
    let files: Vec<String> = (1..=31).map(|number| format!("{number}.weights")).collect();
    files
        .iter()
        .for_each(|file| fs::write(folder.join(file), include_bytes!("../weights/five.weights")).unwrap());
    let line = |count| {
        format!(
            "tournament {} --rules freestyle:9 --nodes 10 --pairs 2 --resume list",
            files[..count].join(" ")
        )
    };
    run(folder, &line(30));
    let ((grown, with_games), (again, without)) = (run(folder, &line(31)), run(folder, &line(31)));
    assert_eq!([&grown["pairs_played"], &again["pairs_played"]], [60, 0]);
    println!(
        "a 31st player: only its own 60 pairs, in {with_games:.2} s; the same command with no games {without:.2} s"
    );
}

/// The file is a hundred real pairs, over and over under new numbers.
fn loading(folder: &Path) {
    let line = "match embedded embedded --rules freestyle:20 --nodes 300 --nodes-b 290";
    run(folder, &format!("{line} --pairs 100 --resume few"));
    let few = fs::read_to_string(folder.join("few")).unwrap();
    let (pairs, start): (Vec<&str>, Vec<&str>) = few.lines().partition(|line| line.contains("\"pair\""));
    let mut file = BufWriter::new(File::create(folder.join("many")).unwrap());
    writeln!(file, "{}", start.join("\n")).unwrap();
    for (number, pair) in (0..100_000).zip(pairs.iter().cycle()) {
        let mut pair = serde_json::from_str::<Value>(pair).unwrap()["pair"].take();
        (pair["number"], pair["games"][0]["fingerprint"]) = (json!(number), json!(number));
        let body = format!("\"pair\":{pair}}}");
        writeln!(file, "{{\"crc\":\"{:08x}\",{body}", crc32fast::hash(body.as_bytes())).unwrap();
    }
    file.flush().unwrap();
    println!("100,000 pairs in {} MB:", fs::metadata(folder.join("many")).unwrap().len() / 1_000_000);

    let resume = format!("{line} --pairs 100000 --resume many");
    // Rates so small that the test never ends.
    let sprt = format!("{resume} --sprt 0,1 --alpha 1e-300 --beta 1e-300");
    for (name, line) in [("match", resume.as_str()), ("match --sprt", &sprt), ("report", "report many")] {
        let (start, mut child, mut peak) = (Instant::now(), command(folder, line).spawn().unwrap(), 0);
        while child.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kb = status
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
            peak = kb.unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success(), "{line}");
        println!("  {name}: {:.2} s, {} MB", start.elapsed().as_secs_f64(), peak / 1000);
    }
}

/// `ROWSMITH_PAIRS` makes it shorter. B gets the clock split over the moves of an average game.
fn clock(folder: &Path) {
    let players = "match embedded embedded --rules freestyle:15";
    let usage = run(folder, &format!("{players} --nodes 5000 --pairs 20 --seed 2")).0["usage"][0].take();
    let even = 5000 * 40 / usage["moves"].as_u64().unwrap();
    let pairs = std::env::var("ROWSMITH_PAIRS").unwrap_or("200".into());
    let line = format!("{players} --game-ms 5000 --grace-ms 0 --move-ms-b {even} --pairs {pairs}");
    let (result, _) = run(folder, &line);
    let seconds = [0, 1].map(|player| result["usage"][player]["seconds"].as_f64().unwrap().round());
    println!(
        "{line}\n  losses on time {}, pairs {}, Elo {} in {}, seconds used {seconds:?}",
        result["forfeits"][0], result["pairs"], result["elo"], result["elo_interval"]
    );
}
