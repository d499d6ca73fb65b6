//! Files of each format version. Every later release must read them, so they are never made again.

use std::process::Command;

use crate::support::Workshop;
use crate::support::runs::history;

fn with_golden_files() -> Workshop {
    let shop = Workshop::new();
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/v1/.");
    assert!(Command::new("cp").args(["-R", golden]).arg(shop.path("")).status().unwrap().success());
    shop
}

#[test]
fn version_1_weights_keep_their_meaning() {
    let shop = with_golden_files();
    for (file, id, lanes, code, worth) in [
        ("lanes16.weights", "6d695ee6", 16, 18, [91, 0]),
        ("run/weights/gen-0002.weights", "eb96e245", 1, 841, [1, 8]),
    ] {
        let weights = shop.json(&format!("inspect {file} --top 1"));
        let weightiest = weights["patterns"].as_array().unwrap().last().unwrap();
        assert!(weights["weights"] == id && weights["lanes"] == lanes, "{weights}");
        assert!(
            weightiest["code"] == code
                && weightiest["to_move"] == worth[0]
                && weightiest["waiting"] == worth[1]
        );
    }
}

#[test]
fn version_1_games_open_whole() {
    let games = with_golden_files().json("inspect run/games/gen-0001.games run/games/gen-0002.games");
    assert!(games["games"] == 28 && games["positions"] == 1219 && games["cut_files"] == 0, "{games}");
    assert_eq!(games["digest"], "8e010d9723b2654e");
}

#[test]
fn a_version_1_run_resumes() {
    let shop = with_golden_files();
    let (run, metrics) = (shop.json("inspect run"), shop.read("run/metrics.jsonl"));
    assert!(run["state"] == "finished" && run["weights"] == "aeffb393", "{run}");
    shop.run("report run");
    // A config with no limit leaves the run its own.
    shop.write("bare.toml", "rules = 'toto:7,5'\nmeasure.pairs = 0");
    shop.run("train bare.toml --out run");
    assert_eq!(shop.read("run/metrics.jsonl"), metrics);
    shop.run("train run/config.toml --out run --generations 3");
    assert_eq!(shop.json("inspect run")["generations"], 3);
    // The old lines say what they said, in the keys of today.
    for (old, new) in metrics.split_inclusive(|&byte| byte == b'\n').zip(history(&shop, "run")) {
        let mut old: serde_json::Value = serde_json::from_slice(old).unwrap();
        (old["player"], old["seconds"]["measure"]) = (old["opponent"].clone(), 0.0.into());
        assert_eq!(old, new);
    }
}

#[test]
fn version_2_weights_keep_their_meaning() {
    let shop = Workshop::new();
    shop.write("context.weights", include_bytes!("../golden/v2/context.weights"));
    for (moves, score) in [("a1", 37), ("b2c3b3", 384)] {
        let found = shop.json(&format!("analyze {moves} --weights context.weights --nodes 1"));
        assert!(found["weights"] == "8527df4f" && found["static_score"] == score, "{found}");
    }
}

#[test]
fn a_version_1_run_stopped_during_self_play_keeps_its_games_and_finishes() {
    let shop = with_golden_files();
    let whole_games = || {
        shop.run("export stopped/games/gen-0002.games --out games.txt --force");
        shop.read("games.txt")
    };
    let (run, games) = (shop.json("inspect stopped"), whole_games());
    assert!(
        run["state"] == "stopped" && run["best_generation"] == 1 && run["elo"]["value"].is_null(),
        "{run}"
    );
    shop.run("train --out stopped");
    assert!(games.len() > 200 && whole_games().starts_with(&games));
    let run = shop.json("inspect stopped");
    assert!(run["generations"] == 3 && run["measured"]["weights"] == run["weights"], "{run}");
}

#[test]
fn a_version_1_measurement_is_read() {
    let shop = with_golden_files();
    shop.write("run/strength.json", shop.read("strength.json"));
    let run = shop.json("inspect run");
    assert!(
        run["measured"]["pairs"] == 20 && run["elo_against_reference"]["low"].as_f64() < Some(0.0),
        "{run}"
    );
}

#[test]
fn version_3_weights_keep_their_meaning() {
    let shop = Workshop::new();
    shop.write("wide.weights", include_bytes!("../golden/v3/lanes32.weights"));
    let weights = shop.json("inspect wide.weights");
    assert!(weights["lanes"] == 32 && weights["tables"].as_array().unwrap().len() == 19, "{weights}");
    for (moves, score) in [("a1", -28), ("a1d3", 2864)] {
        let found = shop.json(&format!("analyze {moves} --weights wide.weights --nodes 1"));
        assert!(found["weights"] == "4be15582" && found["static_score"] == score, "{found}");
    }
}

#[test]
fn weights_with_strips_and_peaks_keep_their_meaning() {
    let shop = Workshop::new();
    shop.write("peaks.weights", include_bytes!("../golden/v3/peaks.weights"));
    assert_eq!(shop.json("inspect peaks.weights")["tables"].as_array().unwrap().len(), 29);
    for (moves, score) in [("a1", -191), ("a1d3", 947), ("c3b2", 504)] {
        let found = shop.json(&format!("analyze {moves} --weights peaks.weights --nodes 1"));
        assert!(found["weights"] == "36cf6dfd" && found["static_score"] == score, "{found}");
    }
}

#[test]
fn version_4_weights_keep_their_scores_and_the_id_that_they_hold() {
    let shop = Workshop::new();
    shop.write("new.weights", include_bytes!("../golden/v4/new.weights"));
    for (moves, score) in [("a1", -70), ("c3b2", 171)] {
        let found = shop.json(&format!("analyze {moves} --weights new.weights --nodes 1"));
        assert!(found["weights"] == "2d8165cd" && found["static_score"] == score, "{found}");
    }
    shop.write("migrated.weights", include_bytes!("../golden/v4/kept-id.weights"));
    assert_eq!(shop.json("inspect migrated.weights")["weights"], "1da822d6");
}

#[test]
fn weights_with_messages_keep_their_meaning() {
    let shop = Workshop::new();
    shop.write("messages.weights", include_bytes!("../golden/v4/messages.weights"));
    assert_eq!(shop.json("inspect messages.weights")["tables"].as_array().unwrap().len(), 33);
    for (moves, score) in [("d4a1", 337), ("c3b2e4f6", 670), ("c3d3d5", 138)] {
        let found = shop.json(&format!("analyze {moves} --weights messages.weights --nodes 1"));
        assert!(found["weights"] == "ec5b680d" && found["static_score"] == score, "{found}");
    }
}

#[test]
fn version_2_games_open_with_their_variations() {
    let shop = Workshop::new();
    shop.write("variations.games", include_bytes!("../golden/v2/variations.games"));
    let games = shop.json("inspect variations.games");
    assert!(
        games["games"] == 6 && games["positions"] == 324 && games["digest"] == "2c2317c07a8c8706",
        "{games}"
    );
    assert_eq!(shop.json("tune variations.games --epochs 1")["training_positions"], 144);
}
