//! Who plays which games, what a resume remembers, and the strength that a run reports.

use serde_json::Value;

use crate::support::Workshop;
use crate::support::runs::{assert_equals_whole, config, history, with_whole_run};

#[test]
fn a_generation_is_played_by_the_best_of_two_before_it_on_any_threads() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 4", "gate.pairs = 0"]);
    shop.run("train tiny.toml --out whole --threads 5");
    let history = history(&shop, "whole");
    let mut best = vec![shop.json("inspect whole/start.weights")["weights"].clone(); 2];
    for (done, number) in history.iter().zip(1..) {
        let games = shop.json(&format!("inspect whole/games/gen-000{number}.games"));
        assert_eq!(games["origin"]["weights"], best[number - 1]);
        best.push(if done["promoted"] == true { done["weights"].clone() } else { best[number].clone() });
    }
    assert!(best[2] != best[1] && !shop.path("whole/games/gen-0005.games").exists());
    for generations in 1..=4 {
        shop.run(&format!("train tiny.toml --out steps --threads 1 --generations {generations}"));
    }
    assert_equals_whole(&shop, "steps");
}

#[test]
fn a_resume_takes_what_is_left_out_from_the_folder() {
    let shop = with_whole_run();
    shop.run("train tiny.toml --out run --generations 1");
    shop.write("bare.toml", "generations = 2\nmeasure.pairs = 7");
    shop.run("train bare.toml --out run");
    shop.run("train --out run --generations 3");
    assert_equals_whole(&shop, "run");
    shop.refuses("train --out run --seed 4", &["seed was 1 and is now 4"]);
}

#[test]
fn the_reported_elo_is_that_of_the_best_weights_in_a_match_of_their_own() {
    let shop = Workshop::new();
    let changes = ["generations = 2", "gate.pairs = 0", "selfplay.nodes = 60", "measure.pairs = 60"];
    config(&shop, "tiny.toml", &changes[..3]);
    shop.run("train tiny.toml --out run");
    assert_eq!(shop.json("inspect run")["measured"]["pairs"], 7);
    // More pairs on a finished run.
    config(&shop, "more.toml", &changes);
    shop.run("train more.toml --out run");
    let run = shop.json("inspect run");
    assert!(run["measured"]["pairs"] == 60 && run["measured"]["weights"] == run["weights"], "{run}");
    for (key, opponent) in [("elo", "zero"), ("elo_against_reference", "embedded")] {
        let played = shop.json(&format!("match run/best.weights {opponent} --nodes 60 --pairs 60 --seed 10"));
        let ends =
            |low: &Value, high: &Value| [low.as_f64().unwrap_or(f64::MIN), high.as_f64().unwrap_or(f64::MAX)];
        let (own, other) = (
            ends(&run[key]["low"], &run[key]["high"]),
            ends(&played["elo_interval"][0], &played["elo_interval"][1]),
        );
        assert!(own[0] < other[1] && other[0] < own[1] && own != other, "{run} {played}");
    }
    assert!(run["elo_against_reference"]["high"].as_f64().unwrap() < 0.0, "{run}");
}

#[test]
fn a_run_that_gains_nothing_says_so() {
    let shop = Workshop::new();
    config(
        &shop,
        "tiny.toml",
        &["generations = 1", "tune.epochs = 1", "gate.trial = true", "measure.pairs = 20"],
    );
    for line in ["train tiny.toml --out run --from embedded", "inspect run"] {
        assert!(shop.run(line).contains("has gained nothing"), "{line}");
    }
    assert!(String::from_utf8(shop.read("run/report.html")).unwrap().contains("has gained nothing"));
}
