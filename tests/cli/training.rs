//! `selfplay`, `tune`, `train`, `spsa` and `bench`, through the real binary.

use crate::support::Workshop;
use crate::support::runs::{config, outcome};

const QUICK_GAMES: &str = "selfplay --rules freestyle:15 --nodes 200";
const PLAIN_GAMES: &str = "selfplay --rules freestyle:15 --nodes 200 --variations 0";

/// The nodes that `weights` take for the bench's searches.
fn signature(shop: &Workshop, weights: &str) -> u64 {
    shop.json(&format!("bench --depth 8 --weights {weights}"))["signature"].as_u64().unwrap()
}

#[test]
fn one_seed_gives_the_same_games_and_weights_at_any_thread_count() {
    let shop = Workshop::new();
    for threads in [1, 3] {
        let played =
            shop.json(&format!("{PLAIN_GAMES} --games 800 --threads {threads} --out {threads}.games"));
        assert_eq!(played["games"], 800);
        assert!(played["positions"].as_u64() > Some(1000) && played["seconds"].as_f64() > Some(0.0));
        let tuned = shop.json(&format!(
            "tune 1.games --epochs 2 --validation-percent 20 --threads {threads} --out {threads}.weights"
        ));
        assert!(tuned["validation_loss"].as_f64() < tuned["initial_validation_loss"].as_f64(), "{tuned}");
        assert!(tuned["positions_per_second"].as_u64() > Some(0));
    }
    assert!(shop.read("1.games") == shop.read("3.games"));
    assert!(shop.read("1.weights") == shop.read("3.weights"));

    let portable = shop
        .command("tune 1.games --epochs 2 --validation-percent 20 --out portable.weights")
        .env("ROWSMITH_SIMD", "portable")
        .output();
    assert!(portable.unwrap().status.success() && shop.read("portable.weights") == shop.read("1.weights"));
    shop.run("tune 1.games --epochs 2 --validation-percent 20 --seed 2 --out other.weights");
    assert_ne!(shop.json("inspect other.weights")["weights"], shop.json("inspect 1.weights")["weights"]);
}

#[test]
fn variations_add_positions_to_the_same_games_at_any_thread_count() {
    let shop = Workshop::new();
    let plain = shop.json(&format!("{PLAIN_GAMES} --games 40 --out plain.games"));
    shop.run(&format!("{QUICK_GAMES} --games 15 --variations 5 --threads 1 --out resumed.games"));
    shop.refuses(
        &format!("{PLAIN_GAMES} --games 40 --out resumed.games --resume"),
        &["variations is 5, not unset"],
    );
    shop.run("selfplay --rules freestyle:15 --games 40 --threads 1 --out resumed.games --resume");
    let varied =
        shop.json(&format!("{QUICK_GAMES} --games 40 --variations 5 --threads 3 --out varied.games"));
    assert!(shop.read("resumed.games") == shop.read("varied.games"));
    assert_eq!(shop.run("export plain.games --format text"), shop.run("export varied.games --format text"));

    let added = varied["positions"].as_u64().unwrap() - plain["positions"].as_u64().unwrap();
    assert!((40 * 5..=40 * 5 * 6).contains(&added), "{added}");
    assert_eq!(shop.json("inspect plain.games varied.games")["positions"], varied["positions"]);
    let tuned = shop.json("tune plain.games varied.games --epochs 1");
    assert!(tuned["positions"] == varied["positions"], "{tuned}");
    assert!(tuned["training_positions"].as_u64() > plain["positions"].as_u64(), "{tuned}");
}

#[test]
fn adapted_weights_play_other_fives_at_once() {
    let shop = Workshop::new();
    shop.run("adapt --rules renju:15 --out renju.weights");
    assert!(shop.json("match renju.weights zero --nodes 200 --pairs 10")["score"].as_f64() > Some(0.8));
    assert_eq!(
        shop.json("inspect renju.weights")["origin"]["parent"],
        shop.json("inspect embedded")["weights"]
    );
    shop.refuses("adapt --rules caro:15 --out renju.weights", &["renju.weights", "--force"]);
    shop.refuses("adapt renju.weights --rules toto:4,4", &["renju.weights", "rows of 5", "rows of 4"]);
    shop.refuses("adapt --rules freestyle:15", &["already fit freestyle:15"]);
    shop.refuses("adapt zero --rules caro:15", &["zero", "already fit"]);
    shop.refuses("selfplay --weights renju.weights --rules caro:15", &["do not fit", "rowsmith adapt"]);
}

#[test]
fn two_seeds_share_no_game() {
    let shop = Workshop::new();
    for seed in [1, 2] {
        shop.run(&format!("selfplay --games 200 --nodes 50 --variations 0 --seed {seed} --out {seed}.games"));
    }
    // The tuner counts a repeated game once.
    assert_eq!(shop.json("tune 1.games 2.games 1.games --epochs 1")["games"], 400);
}

#[test]
fn a_game_that_meets_the_cap_is_cut_short_and_no_draw() {
    let shop = Workshop::new();
    let played = shop.json("selfplay --games 20 --nodes 50 --variations 0 --max-moves 1 --opening-stones 2");
    assert_eq!([&played["cut_short"], &played["draws"], &played["positions"]], [20, 0, 20]);
    let resumed = shop.json("selfplay --games 30 --opening-stones 2 --resume");
    assert_eq!([&resumed["cut_short"], &resumed["positions"]], [30, 30]);
}

#[test]
fn a_tiny_run_learns_to_beat_zero_with_either_number_of_lanes() {
    for lanes in [1, 16] {
        let shop = Workshop::new();
        let config = format!(
            "rules = 'freestyle:15'\ngenerations = 6\nselfplay = {{ games = 150, nodes = 200 }}\n\
             tune = {{ lanes = {lanes}, batch = 256 }}\ngate = {{ pairs = 10, nodes = 200 }}\nmeasure.pairs = 0"
        );
        shop.write("tiny.toml", config);
        shop.run("train tiny.toml");
        let result = shop.json("match runs/tiny/best.weights zero --nodes 200 --pairs 40");
        assert!(result["score"].as_f64() > Some(0.8), "{result}");
    }
}

#[test]
fn validation_loss_decides_where_every_game_is_drawn() {
    let shop = Workshop::new();
    shop.write(
        "drawn.toml",
        "rules = 'toto:7,7'\ngenerations = 1\nselfplay.nodes = 50\nmeasure.pairs = 0\ngate = { pairs = 4, nodes = 50 }",
    );
    shop.run("train drawn.toml --out run");
    let record: serde_json::Value = serde_json::from_slice(&shop.read("run/metrics.jsonl")).unwrap();
    assert_eq!(record["decided_by"], "loss");
    assert_eq!(record["promoted"], true);
}

#[test]
fn bad_input_is_refused_by_name_and_nothing_is_overwritten() {
    let shop = Workshop::new();
    shop.write("mine", "my work");
    shop.write("wild.toml", "\u{feff}seed = 3\r\n[tune]\r\nepochs = 0\r\n");
    shop.run("selfplay --rules toto:5,4 --games 30 --nodes 50 --out toto.games");
    shop.run("tune toto.games --out toto.weights");

    shop.refuses("train wild.toml", &["wild.toml", "line 3", "tune.epochs"]);
    shop.refuses("train --generations 0", &["--generations", "not 0"]);
    shop.refuses("train --out .", &["not empty"]);
    shop.refuses("selfplay --out mine", &["mine", "--force"]);
    shop.refuses("selfplay --shard 2/2", &["I/N"]);
    shop.refuses("selfplay --rules toto:3,3 --opening-stones 2,9", &["--opening-stones", "not 9"]);
    shop.refuses(
        "selfplay --rules connect5 --weights toto.weights",
        &["toto.weights", "toto:5,4", "connect5"],
    );
    shop.refuses("tune toto.games --out mine", &["mine", "--force"]);
    shop.refuses("tune mine", &["mine", "holds no moves"]);
    shop.refuses("tune toto.weights", &["toto.weights", "weights file, not a game file"]);
    shop.refuses("tune toto.games --lanes 4", &["--lanes", "1, 16, 32 or 64"]);
    shop.refuses("tune missing.games", &["missing.games"]);
    assert_eq!(shop.read("mine"), b"my work");
}

#[test]
fn spsa_resumes_to_the_same_weights_at_any_thread_count() {
    let shop = Workshop::new();
    shop.run("spsa --nodes 200 --pairs 96 --threads 1 --out whole");
    shop.run("spsa --nodes 200 --pairs 32 --threads 3 --out parts");
    let early = shop.read("parts/spsa.json");
    shop.run("spsa --nodes 200 --pairs 96 --threads 3 --out parts");
    assert!(shop.read("whole/tuned.weights") == shop.read("parts/tuned.weights"));
    let values = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap()["values"].clone();
    assert_ne!(values(&early), values(&shop.read("parts/spsa.json")));
    shop.refuses("spsa --nodes 300 --out parts", &["nodes was 200 and is now 300"]);

    // A parameter that a saved state lacks joins in, and a retired one is kept.
    let mut old: serde_json::Value = serde_json::from_slice(&early).unwrap();
    old["values"].as_object_mut().unwrap().remove("three_cost").unwrap();
    old["values"]["reduce_cut"] = 7.5.into();
    shop.write("parts/spsa.json", old.to_string());
    shop.run("spsa --nodes 200 --pairs 64 --out parts");
    assert!(values(&shop.read("parts/spsa.json"))["three_cost"].is_number());
    assert_eq!(values(&shop.read("parts/spsa.json"))["reduce_cut"], 7.5);

    // The values travel in the weights, and change how they search.
    assert_ne!(signature(&shop, "whole/tuned.weights"), signature(&shop, "embedded"));
}

#[test]
fn a_retired_search_parameter_is_warned_of_and_changes_no_search() {
    let shop = Workshop::new();
    config(&shop, "old.toml", &["generations = 1", "search.reduce_cut = 32"]);
    // The run's start takes the config's parameters, and its own copy of the config resumes it.
    for line in ["train old.toml --from embedded --out old", "train --out old"] {
        let (code, said) = outcome(&mut shop.command(line));
        assert_eq!(code, Some(0), "{said}");
        assert!(said.contains("warning: search.reduce_cut no longer does anything"), "{said}");
    }
    let start = "old/start.weights";
    assert!(shop.run(&format!("inspect {start}")).contains("reduce_cut = 32 (no longer does anything)"));
    assert_eq!(signature(&shop, start), signature(&shop, "embedded"));
}

#[test]
fn the_bench_signature_is_the_same_on_the_portable_path() {
    let shop = Workshop::new();
    let output = shop.command("bench --depth 6 --json").env("ROWSMITH_SIMD", "portable").output().unwrap();
    let portable: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(portable["simd"], "portable");
    assert!(portable["signature"].as_u64() > Some(1000));
    assert_eq!(portable["signature"], shop.json("bench --depth 6")["signature"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs qemu-user"]
fn a_processor_without_avx_gives_the_same_bench_signature() {
    let arguments = ["-cpu", "qemu64", env!("CARGO_BIN_EXE_rowsmith"), "bench", "--depth", "6", "--json"];
    let output = std::process::Command::new("qemu-x86_64").args(arguments).output().unwrap();
    let emulated: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(emulated["simd"], "portable");
    assert_eq!(emulated["signature"], Workshop::new().json("bench --depth 6")["signature"]);
}
