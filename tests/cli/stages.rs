//! Configs with stages, and what `train` takes from the command line.

use std::collections::BTreeSet;
use std::fs;

use crate::support::Workshop;
use crate::support::runs::{STAGES, assert_equals_whole, config, lasting, outcome, with_whole_run};

#[test]
fn stages_are_runs_from_each_others_weights_however_they_are_stopped_or_lost() {
    let shop = Workshop::new();
    // By loss each stage promotes something, so its best weights are its own.
    config(&shop, "tiny.toml", &["gate.pairs = 0"]);
    config(&shop, "staged.toml", &[STAGES[0], STAGES[1], "gate.pairs = 0"]);
    shop.run("train staged.toml --out whole");
    shop.run("train tiny.toml --out one --generations 2");
    shop.run("train tiny.toml --out two --generations 1 --set selfplay.nodes=40 --seed 1000001 --from one/best.weights");
    assert_eq!(lasting(&shop, "two"), lasting(&shop, "whole/stage-2"));
    assert!(shop.read("two/best.weights") == shop.read("whole/best.weights"));
    assert!(String::from_utf8(shop.read("whole/report.html")).unwrap().contains("2 stages"));

    shop.run("tournament whole zero --nodes 10 --pairs 1 --gauntlet --csv all.csv");
    let standings = String::from_utf8(shop.read("all.csv")).unwrap();
    assert!(
        ["stage-1/weights/gen-0002", "stage-2/weights/gen-0001"].iter().all(|name| standings.contains(name))
    );

    for (limit, stage, generations, state) in
        [(1, 1, 1, "stopped"), (2, 1, 2, "stopped"), (9, 2, 1, "finished")]
    {
        shop.run(&format!("train staged.toml --out steps --generations {limit}"));
        let run = shop.json("inspect steps");
        assert!(run["stage"] == stage && run["generations"] == generations && run["state"] == state, "{run}");
        assert_eq!(run["seconds_left"] == 0.0, limit > 1, "{run}");
    }
    let (_, said) = outcome(&mut shop.command("train --out steps --generations 9"));
    assert!(said.contains("add a [[stage]]"), "{said}");
    assert!(shop.run("train --out steps --generations 1").contains("stage-2: the best of 1 generations"));
    assert_equals_whole(&shop, "steps");
    shop.refuses("train staged.toml --out steps --set tune.epochs=1", &["tune.epochs was 2 and is now 1"]);
    shop.refuses("train --out steps --from embedded", &["it started from weights"]);
    shop.refuses("train tiny.toml --out steps", &["holds a training run in stages"]);

    fs::remove_dir_all(shop.path("steps/stage-2")).unwrap();
    shop.run("train --out steps");
    let id = shop.json("inspect whole/best.weights")["weights"].as_str().unwrap().to_owned();
    fs::remove_file(shop.path(&format!("steps/kept-{id}.weights"))).unwrap();
    assert_equals_whole(&shop, "steps");

    shop.run("train staged.toml --out late --stage 2 --from one/best.weights");
    shop.run("train --out late");
    assert!(
        !shop.path("late/stage-1").exists()
            && shop.read("late/best.weights") == shop.read("whole/best.weights")
    );
    shop.refuses("train --out late --from embedded", &["it started from weights"]);
    shop.refuses("train staged.toml --out far --stage 3 --from zero", &["stage 3 is not among"]);
    shop.refuses("train tiny.toml --out far --stage 1 --from zero", &["--stage needs"]);
}

#[test]
fn the_elo_of_a_run_in_stages_is_over_the_start_of_the_first() {
    let shop = Workshop::new();
    // The second stage learns nothing, and the reference is the start.
    let stages = "stage = [{}, { generations = 1, tune.learning_rate = 1e-6, tune.shared_rate = 0.0 }]";
    config(
        &shop,
        "staged.toml",
        &["generations = 2", "gate.pairs = 0", "measure.reference = 'zero'", stages],
    );
    let said = shop.run("train staged.toml --out run");
    let (whole, last) = (shop.json("inspect run"), shop.json("inspect run/stage-2"));
    assert!(whole["elo"] == last["elo_against_reference"] && whole["elo"] != last["elo"], "{whole} {last}");
    let elo = said.strip_prefix("Elo ").unwrap().split_once(" over the start").unwrap().0;
    assert!(said.contains(&format!("{elo} against zero")), "{said}");
    let page = String::from_utf8(shop.read("run/report.html")).unwrap();
    assert!(page.contains("Over the stage's start") && page.contains(&format!(" s</td><td>{elo}</td>")));

    fs::remove_dir_all(shop.path("run/stage-1")).unwrap();
    fs::remove_file(shop.path("run/strength.json")).unwrap();
    assert!(shop.json("inspect run")["elo"]["low"].is_null());
    shop.run("train --out run");
    assert_eq!(shop.json("inspect run")["elo"], whole["elo"]);
}

#[test]
fn one_recipe_serves_any_start_and_keeps_its_rules_and_width() {
    let shop = Workshop::new();
    let brief = "--minutes 0.001 --set measure.pairs=0";
    let config_of = |options: &str, run: &str| {
        shop.run(&format!("train {options} {brief} --out {run}"));
        String::from_utf8(shop.read(&format!("{run}/config.toml"))).unwrap().parse::<toml::Table>().unwrap()
    };
    let [zero, strong] =
        [("--from zero", "a"), ("--from embedded", "b")].map(|(from, run)| config_of(from, run));
    assert_eq!(zero, strong);

    let toto = config_of("--from embedded --set rules=toto:3,3", "c");
    assert_eq!(
        toto["tune"]["lanes"].as_integer(),
        shop.json("inspect embedded --rules toto:3,3")["lanes"].as_i64()
    );
    assert_eq!(config_of("--from c/start.weights", "d")["rules"].as_str(), Some("toto:3,3"));
}

#[test]
fn lanes_that_are_dropped_and_a_memory_budget_that_cannot_be_kept_are_named() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 1"]);
    let (_, said) = outcome(&mut shop.command("train tiny.toml --out run --from embedded"));
    assert!(said.contains("have 16 channels, of which tune.lanes keeps 1"), "{said}");
    for (lanes, is_over) in [(16, false), (64, true)] {
        let line = format!("tune run/games/gen-0001.games --out {lanes}.weights --lanes {lanes} --epochs 1");
        let (code, said) = outcome(&mut shop.command(&format!("{line} --memory-mb 128")));
        assert!(code == Some(0) && said.contains("not the 128 MB given") == is_over, "{said}");
    }
}

#[test]
fn set_is_the_same_as_the_key_in_the_config() {
    let shop = with_whole_run();
    config(&shop, "other.toml", &["tune.epochs = 1", "rules = 'connect5'", "generations = 9"]);
    shop.run("train other.toml --out run --set tune.epochs=2 --set rules=freestyle:9 --set generations=3");
    assert_equals_whole(&shop, "run");
    for (options, cause) in [
        ("--set tune.epoch=2", "unknown field `epoch`"),
        ("--set tune.epochs=many", "--set tune.epochs=many"),
        ("--set tune.epochs=0", "tune.epochs must be from 1"),
        ("--set tune.epochs", "KEY=VALUE"),
        ("--set selfplay.opening_stones=1,2,3", "2 entries"),
        ("--set seed=2 --seed 3", "seed is given twice"),
        ("--opening-plies 3", "needs a file of openings"),
        ("--skip-bad", "needs --openings"),
    ] {
        shop.refuses(&format!("train tiny.toml --out new {options}"), &[cause]);
    }
    shop.write("empty.toml", "");
    shop.refuses("train empty.toml --out new", &["empty.toml", "is empty"]);
    assert!(!shop.path("new").exists());
}

#[test]
fn self_play_goes_round_listed_openings_and_counts_its_repeats() {
    let shop = Workshop::new();
    let listed = ["e5d4", "e5e4f6", "c3g7", "d5f5e6"];
    shop.write("mine.txt", listed.join("\r\n"));
    let starts = |file: &str| {
        shop.run(&format!("export {file} --out starts.txt --force"));
        let games = String::from_utf8(shop.read("starts.txt")).unwrap();
        Vec::from_iter(
            games.lines().map(|game| listed.iter().position(|opening| game.starts_with(opening)).unwrap()),
        )
    };
    // With one node a move there is no chance in a game.
    let line = "selfplay --rules freestyle:9 --openings mine.txt --nodes 1 --seed 8";
    shop.run(&format!("{line} --games 6"));
    let played = shop.json(&format!("{line} --games 10 --resume"));
    assert!(played["seed"] == 8 && played["games"] == 10 && played["repeats"] == 6, "{played}");
    assert_eq!(BTreeSet::from_iter(&starts("selfplay.games")[..4]).len(), 4);
    shop.refuses("selfplay --rules freestyle:9 --nodes 1 --seed 8 --resume", &["its opening is 4 listed"]);
    shop.refuses(&format!("{line} --balance 9"), &["cannot be used with"]);

    // A run keeps a copy, and knows the openings by their moves.
    config(&shop, "tiny.toml", &[]);
    shop.run("train tiny.toml --out whole --openings mine.txt");
    shop.run("train tiny.toml --out run --openings mine.txt --generations 1");
    shop.write("mine.txt", "e5d5");
    shop.refuses("train tiny.toml --out run --openings mine.txt", &["selfplay.openings was"]);
    fs::remove_file(shop.path("mine.txt")).unwrap();
    let (code, said) = outcome(&mut shop.command("train --out run --generations 3"));
    assert!(code == Some(0), "{said}");
    assert_equals_whole(&shop, "run");
    assert_eq!(BTreeSet::from_iter(starts("run/games/gen-0003.games")).len(), 4);
}
