//! How far training can use many cores, through the real binary: `cargo bench --bench scaling [-- WORK… | threads]`.
//!
//! For each WORK, a place in the schedule such as `2e9`, it runs `rowsmith bench --scaling`. `threads` needs two idle cores.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

const USUAL: [&str; 5] = ["1e8", "1e9", "2e9", "1e10", "threads"];

fn main() {
    let mut wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if wanted.is_empty() {
        wanted = USUAL.map(String::from).into();
    }
    for word in wanted {
        let folder = tempfile::tempdir().unwrap();
        if word == "threads" {
            threads(folder.path());
        } else {
            print!("after {word} nodes: {}", run(folder.path(), &format!("bench --scaling {word}")).0);
        }
    }
}

/// A command's output, and the seconds that it took.
fn run(folder: &Path, line: &str) -> (String, f64) {
    let (began, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_rowsmith")));
    let output = command.args(line.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), began.elapsed().as_secs_f64())
}

/// A short run, and the tuner alone.
fn threads(folder: &Path) {
    let [one, two] = [1, 2]
        .map(|threads| run(folder, &format!("train --generations 25 --threads {threads} --out {threads}")).1);
    println!("25 generations from zero: {one:.1} s on one thread, {two:.1} s on two: {:.2} times", one / two);
    let games = (20..=25)
        .map(|generation| format!("1/games/gen-{generation:04}.games"))
        .collect::<Vec<_>>()
        .join(" ");
    let [one, two] = [1, 2].map(|threads| {
        let line = format!("tune {games} --epochs 2 --threads {threads} --out {threads}.weights --json");
        serde_json::from_str::<Value>(&run(folder, &line).0).unwrap()["positions_per_second"]
            .as_f64()
            .unwrap()
    });
    println!(
        "the tuner on the last six: {one} positions a second on one thread, {two} on two: {:.2} times",
        two / one
    );
}
