//! A run survives kills, signals and a full disk, and guards its folder.

use std::fs;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::Signal;

use crate::support::Workshop;
use crate::support::runs::{
    Job, STAGES, SWEEP, assert_equals_whole, config, lasting, limited, outcome, size_from, wait_until,
    with_whole_run,
};

/// At full size: `ROWSMITH_KILLS=500 cargo test --test cli kills_at_random_moments_change_nothing -- --nocapture`.
#[test]
fn kills_at_random_moments_change_nothing() {
    let (shop, mut rng) = (Workshop::new(), ChaCha8Rng::seed_from_u64(1));
    config(&shop, "tiny.toml", &[]);
    config(&shop, "tried.toml", &["gate.trial = true"]);
    config(&shop, "staged.toml", &STAGES);
    let commands = ["train tried.toml", "train staged.toml", SWEEP];
    for (command, kind) in commands.into_iter().zip(1..) {
        let began = Instant::now();
        shop.run(&format!("{command} --out whole{kind} --threads 1"));
        let (mut length, whole) = (began.elapsed(), lasting(&shop, &format!("whole{kind}")));
        assert!(whole.values().flatten().count() > 8);
        let (wanted, mut kills, mut jobs) = (size_from("ROWSMITH_KILLS", 15).div_ceil(commands.len()), 0, 0);
        while kills < wanted {
            let (line, before) = (format!("{command} --out job --threads 2"), kills);
            for _ in 0..3 {
                let job = Job::start(&shop, &line);
                std::thread::sleep(length.mul_f64(rng.random_range(0.0..0.5)));
                kills += usize::from(job.end_by(Signal::KILL).0.is_none());
            }
            shop.run(&line);
            assert_eq!(lasting(&shop, "job"), whole, "{command}");
            fs::remove_dir_all(shop.path("job")).unwrap();
            // The machine may have been busier when the whole job was timed.
            (length, jobs) = (if kills == before { length / 2 } else { length }, jobs + 1);
        }
        println!("{kills} kills in {jobs} jobs, all with the same bytes: {command}");
    }
}

#[test]
fn a_signal_stops_any_step_cleanly() {
    let shop = Workshop::new();
    for (run, endless, begun, signal) in [
        ("play", &["selfplay.nodes = 1000000000"][..], "games/gen-0001.games", Signal::INT),
        ("tune", &["tune.epochs = 10000", "tune.lanes = 16"], "games/gen-0001.games", Signal::TERM),
        ("gate", &["gate.nodes = 1000000000", "gate.pairs = 100"], "weights/gen-0001.weights", Signal::INT),
        ("hangup", &["selfplay.nodes = 1000000000"], "games/gen-0001.games", Signal::HUP),
    ] {
        config(&shop, "long.toml", endless);
        let job = Job::start(&shop, &format!("train long.toml --out {run} --threads 1"));
        wait_until("the step begins", || shop.path(run).join(begun).exists());
        if run == "tune" {
            wait_until("the games are whole", || {
                shop.json(&format!("inspect {run}/{begun}"))["cut_files"] == 0
            });
        }
        let (code, said) = job.end_by(signal);
        assert!(code == Some(1) && said.contains("the same command carries on"), "{run}: {code:?} {said}");
        assert_eq!(shop.json(&format!("inspect {run}"))["state"], "stopped");
    }
}

#[test]
fn a_job_under_nohup_outlives_a_hangup() {
    let shop = Workshop::new();
    config(&shop, "long.toml", &["generations = 1000000"]);
    let job = Job::of(limited(&shop, "trap '' HUP", "train long.toml --out run --threads 1"));
    wait_until("the job begins", || shop.path("run/metrics.jsonl").exists());
    job.signal(Signal::HUP);
    let generations = || shop.read("run/metrics.jsonl").split(|&byte| byte == b'\n').count();
    let before = generations();
    wait_until("it goes on", || generations() > before + 2);
}

#[test]
fn a_folder_takes_one_job_and_nothing_foreign() {
    let shop = Workshop::new();
    config(&shop, "long.toml", &["selfplay.nodes = 1000000000"]);
    let mut job = Job::start(&shop, "train long.toml --out run --threads 1");
    wait_until("the job begins", || shop.path("run/games").exists());
    shop.refuses("train long.toml --out run", &["another job"]);
    assert_eq!(shop.json("inspect run")["state"], "running");
    shop.refuses("adapt --rules caro:15 --out run/best.weights --force", &["another job"]);
    shop.run("report run");
    assert!(!job.has_ended());
    shop.refuses("train long.toml --out .", &["not empty"]);
}

#[test]
fn a_run_can_be_extended_or_moved_but_not_changed() {
    let shop = with_whole_run();
    shop.run("train tiny.toml --out short --generations 1");
    config(&shop, "changed.toml", &["tune.epochs = 3"]);
    shop.refuses("train changed.toml --out short", &["tune.epochs was 2 and is now 3"]);
    shop.refuses("train tiny.toml --out short --seed 77", &["seed was", "77"]);

    fs::rename(shop.path("short"), shop.path("moved")).unwrap();
    config(&shop, "roomy.toml", &["threads = 3", "tune.memory_mb = 128", "disk_mb = 100", "minutes = 600"]);
    shop.run("train roomy.toml --out moved");
    assert_equals_whole(&shop, "moved");

    let metrics = shop.read("moved/metrics.jsonl");
    let (code, said) = outcome(&mut shop.command("train tiny.toml --out moved"));
    assert!(code == Some(0) && said.contains("already finished"), "{said}");
    assert_eq!(shop.read("moved/metrics.jsonl"), metrics);
}

#[test]
fn minutes_decide_only_how_many_generations_finish() {
    let shop = with_whole_run();
    shop.run("train tiny.toml --out timed --minutes 0.001 --generations 3");
    let (code, said) =
        outcome(&mut shop.command("train tiny.toml --out timed --minutes 0.001 --generations 3"));
    assert!(code == Some(0) && said.contains("already finished"), "{said}");
    shop.run("train tiny.toml --out timed");
    assert_equals_whole(&shop, "timed");

    config(&shop, "long.toml", &["selfplay.nodes = 1000000000"]);
    for said in ["the time ran out during generation 1", "already finished"] {
        let found = outcome(&mut shop.command("train long.toml --out cut --minutes 0.002 --threads 1"));
        assert!(found.0 == Some(0) && found.1.contains(said), "{found:?}");
    }
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_folder_resumes() {
    let shop = with_whole_run();
    // First the mark is refused; then, with the start in place, a game; then a candidate.
    let games_blocks = shop.read("whole/games/gen-0001.games").len() / 512 + 1;
    for (blocks, file) in [(0, "rowsmith.lock"), (2, "gen-0001.games"), (games_blocks, "gen-0001.weights")] {
        let setup = format!("trap '' XFSZ; ulimit -f {blocks}");
        let (code, said) = outcome(&mut limited(&shop, &setup, "train tiny.toml --out run"));
        assert!(code == Some(1) && said.contains(&format!("{file}: File too large")), "{said}");
        for name in ["start.weights", "best.weights"] {
            shop.write(&format!("run/{name}"), shop.read("whole/start.weights"));
        }
        shop.write("run/config.toml", shop.read("whole/config.toml"));
    }
    shop.run("train tiny.toml --out run");
    assert_equals_whole(&shop, "run");
}

#[test]
fn a_run_starts_from_given_weights() {
    let shop = with_whole_run();
    let line = "train tiny.toml --out next --generations 1";
    shop.run(&format!("{line} --from whole/best.weights"));
    let given = &shop.json("inspect whole/best.weights")["weights"];
    assert_eq!(&shop.json("inspect next/games/gen-0001.games")["origin"]["weights"], given);
    assert_eq!(&shop.json("inspect next/weights/gen-0001.weights")["origin"]["parent"], given);
    shop.refuses(&format!("{line} --from zero"), &["started from weights", given.as_str().unwrap()]);

    config(&shop, "toto.toml", &["rules = 'toto:4,3'"]);
    shop.refuses("train toto.toml --out toto --from whole/best.weights", &["freestyle:9", "toto:4,3"]);
}

#[test]
fn disk_mb_bounds_a_run_and_changes_no_weights() {
    let shop = Workshop::new();
    let changes = ["generations = 12", "tune.lanes = 16", "tune.window = 1", "gate.pairs = 0", "disk_mb = 2"];
    config(&shop, "free.toml", &changes[..4]);
    config(&shop, "bounded.toml", &changes);
    shop.run("train free.toml --out free");
    shop.run("train bounded.toml --out bounded --generations 11");
    shop.run("train bounded.toml --out bounded");
    let bytes = |run: &str| shop.json(&format!("inspect {run}"))["bytes"].as_u64().unwrap();
    assert!(bytes("bounded") <= 2 << 20 && bytes("free") > 2 << 20);
    assert!(!shop.path("bounded/games/gen-0001.games").exists());
    for file in ["best.weights", "weights/gen-0012.weights"] {
        assert!(shop.read(&format!("bounded/{file}")) == shop.read(&format!("free/{file}")));
    }
    shop.run("report bounded");
}

#[test]
fn a_run_plays_damaged_cut_or_deleted_games_again() {
    let shop = with_whole_run();
    let mut damaged = shop.read("whole/games/gen-0002.games");
    let middle = damaged.len() / 2;
    let cut = damaged[..middle].to_vec();
    damaged[middle] ^= 1;
    for (run, bytes, cause) in
        [("a", Some(damaged), "at byte"), ("b", Some(cut), "cut short"), ("c", None, "No such")]
    {
        shop.run(&format!("train tiny.toml --out {run} --generations 2"));
        let file = format!("{run}/games/gen-0002.games");
        fs::remove_file(shop.path(&file)).unwrap();
        bytes.into_iter().for_each(|bytes| shop.write(&file, bytes));
        let (code, said) = outcome(&mut shop.command(&format!("train tiny.toml --out {run}")));
        assert!(code == Some(0) && said.contains(&file) && said.contains(cause), "{said}");
        assert_equals_whole(&shop, run);
    }
}

#[test]
fn settings_that_yield_nothing_stop_with_the_reason() {
    let shop = Workshop::new();
    config(&shop, "none.toml", &["selfplay.games = 0"]);
    shop.refuses("train none.toml --out none", &["selfplay.games must be from 1"]);
    config(&shop, "one.toml", &["selfplay.games = 1"]);
    shop.refuses("train one.toml --out one", &["too little to tune on"]);
    shop.refuses("selfplay --rules toto:3,3 --opening-stones 9", &["--opening-stones"]);
}
