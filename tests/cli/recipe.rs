//! The one recipe: its schedule, a start's place in it, and that nothing ends weaker than it began.

use serde_json::Value;

use crate::support::Workshop;
use crate::support::runs::{assert_equals_whole, config, history, outcome};

/// A brief run on a small board, with every key of the schedule left to it.
const BRIEF: &str = "--set rules=freestyle:9 --set measure.pairs=0 --set gate.nodes=20";

fn number(text: &Value) -> u64 {
    text.as_str().unwrap().parse().unwrap()
}

fn work(shop: &Workshop, weights: &str) -> u64 {
    number(&shop.json(&format!("inspect {weights}"))["origin"]["work"])
}

fn nodes(shop: &Workshop, games: &str) -> u64 {
    number(&shop.json(&format!("inspect {games}"))["origin"]["nodes"])
}

#[test]
fn a_run_follows_the_schedule_however_it_is_stopped_and_another_goes_on_from_its_place() {
    let shop = Workshop::new();
    shop.run(&format!("train {BRIEF} --generations 9 --out whole --threads 1"));
    assert!(nodes(&shop, "whole/games/gen-0009.games") > nodes(&shop, "whole/games/gen-0001.games"));
    shop.run(&format!("train {BRIEF} --generations 2 --out steps --threads 3"));
    shop.run("train --out steps --generations 9");
    assert_equals_whole(&shop, "steps");

    // The rules, the depth and the work go on, for a run and for self-play by hand.
    let last = "whole/weights/gen-0008.weights";
    shop.run(&format!("train --from {last} --set measure.pairs=0 --generations 1 --out next"));
    shop.run(&format!("selfplay --weights {last} --games 2"));
    assert_eq!(shop.json("inspect next")["rules"], "freestyle:9");
    for games in ["next/games/gen-0001.games", "selfplay.games"] {
        assert_eq!(nodes(&shop, games), nodes(&shop, "whole/games/gen-0009.games"));
    }
    assert!(work(&shop, "next/weights/gen-0001.weights") > work(&shop, last));

    shop.run(&format!("train {BRIEF} --generations 9 --set selfplay.nodes=17 --out pinned"));
    assert_eq!(nodes(&shop, "pinned/games/gen-0009.games"), 17);
}

#[test]
fn a_stored_run_keeps_its_own_schedule() {
    let shop = Workshop::new();
    let own = "--set selfplay.nodes=10,1000 --set selfplay.games=40";
    shop.run(&format!("train {BRIEF} {own} --generations 1 --out run"));
    shop.write("bare.toml", "generations = 2\nmeasure.pairs = 0");
    shop.run("train bare.toml --out run");
    assert_eq!(nodes(&shop, "run/games/gen-0002.games"), 10);
    shop.refuses("train --out run --set selfplay.nodes=10", &["selfplay.nodes was [10, 1000] and is now 10"]);
}

#[test]
fn weights_that_do_not_say_their_place_get_one_by_their_strength_and_are_adapted_to_other_rules() {
    let shop = Workshop::new();
    shop.run("adapt --rules standard:15 --out strong.weights");
    let begin = |options: &str, run: &str| {
        shop.run(&format!("train {options} --minutes 0.001 --set measure.pairs=0 --out {run}"));
        (shop.json(&format!("inspect {run}"))["rules"].clone(), work(&shop, &format!("{run}/start.weights")))
    };
    let (stock, strong) =
        (begin("--from embedded", "a"), begin("--from strong.weights --set rules=caro:15", "b"));
    assert!(
        stock.0 == "connect5" && strong.0 == "caro:15" && strong.1 > stock.1 / 1000,
        "{stock:?} {strong:?}"
    );
    assert_eq!(shop.json("inspect b/start.weights")["origin"]["adapted"], "from standard:15");

    shop.run("selfplay --weights zero --games 60 --nodes 20 --out few.games");
    shop.run("tune few.games --epochs 1 --out told.weights");
    shop.run("adapt told.weights --rules standard:15 --out untold.weights");
    let weak = begin("--from untold.weights", "c");
    assert!(weak.0 == "standard:15" && weak.1 < strong.1 / 10, "{weak:?} {strong:?}");
}

#[test]
fn harmful_settings_leave_strong_weights_as_they_were() {
    let shop = Workshop::new();
    let start = shop.json("inspect embedded")["weights"].clone();
    let brief = "--generations 1 --set measure.pairs=0 --set gate.nodes=100 --set selfplay.variations=2";
    let harms = [
        "tune.learning_rate=0.01",
        "tune.learning_rate=0.03",
        "tune.learning_rate=0.1 tune.batch=64",
        "tune.learning_rate=0.004 tune.batch=16",
        "tune.learning_rate=0.004 tune.epochs=20",
        "tune.shared_rate=0.1 tune.batch=64",
        "tune.shared_rate=0.5 tune.batch=32",
        "tune.lanes=1",
        "tune.result_share=1 tune.learning_rate=0.01",
        "tune.lookahead=1 tune.learning_rate=0.01",
        "search.width_base=16 search.fours_length=2",
        "tune.validation_percent=50 tune.learning_rate=0.01 tune.epochs=8",
        "selfplay.games=16 tune.learning_rate=0.01 tune.epochs=10",
        "selfplay.max_moves=2 tune.learning_rate=0.01 tune.epochs=10",
        "selfplay.opening_stones=30,40 tune.learning_rate=0.01 tune.epochs=5",
        "selfplay.opening_stones=0,1 tune.learning_rate=0.01 tune.epochs=5",
        "selfplay.balance=6000 tune.learning_rate=0.01 tune.epochs=5",
        "rules=freestyle:7 tune.learning_rate=0.02 tune.epochs=5",
        "gate.pairs=1 tune.learning_rate=0.01 tune.epochs=5",
        "tune.learning_rate=0.002 tune.epochs=3 tune.batch=128",
    ];
    let mut tried = 0;
    for (harm, nodes) in harms.into_iter().zip([1, 30].into_iter().cycle()) {
        let set: String = harm.split(' ').map(|key| format!(" --set {key}")).collect();
        let line = format!("train --from embedded {brief}{set} --set selfplay.nodes={nodes} --out run");
        assert!(shop.run(&line).contains("did not beat the start"), "{harm}");
        assert_eq!(shop.json("inspect run/best.weights")["weights"], start, "{harm}");
        tried += usize::from(history(&shop, "run")[0]["trial"].is_object());
        std::fs::remove_dir_all(shop.path("run")).unwrap();
    }
    // The loss alone would have let these through.
    assert!(tried >= 5, "{tried}");
}

#[test]
fn checkpoints_are_rated_together_and_a_stop_between_them_changes_nothing() {
    let shop = Workshop::new();
    // Work is counted from the settings, and games of four moves cost little of it.
    let changes = [
        "rules = 'freestyle:15'",
        "generations = 5",
        "gate.pairs = 0",
        "gate.trial = true",
        "measure.pairs = 30",
        "selfplay.nodes = 1500",
        "selfplay.max_moves = 4",
        "selfplay.first_games = 250",
        "selfplay.games = 250",
        "selfplay.variations = 0",
    ];
    config(&shop, "tiny.toml", &changes);
    let said = shop.run("train tiny.toml --out whole");
    assert!(said.contains("stronger than the start, and weaker than the stock weights"), "{said}");
    assert!(said.contains("doublings of work"), "{said}");
    let history = history(&shop, "whole");
    let kinds = Vec::from_iter(history.iter().map(|done| done["trial"]["is_checkpoint"].as_bool()));
    assert_eq!(kinds, [None, Some(true), Some(true), None, Some(true)]);
    assert_eq!(history[4]["trial"]["losses"].as_array().unwrap().len(), 3);
    let page = String::from_utf8(shop.read("whole/report.html")).unwrap();
    assert!(page.contains("at each doubling") && page.contains("all on the latest held-out games"));

    for generations in [1, 4, 5] {
        shop.run(&format!("train tiny.toml --out steps --generations {generations}"));
    }
    assert_equals_whole(&shop, "steps");
}

#[test]
fn tune_keeps_its_best_epoch_and_writes_nothing_that_does_not_beat_its_start() {
    let shop = Workshop::new();
    shop.run("selfplay --games 12 --nodes 100 --variations 0 --out few.games");
    shop.run("selfplay --games 300 --nodes 100 --variations 0 --seed 2 --out more.games");
    for (options, why) in [
        ("few.games", "too few to tell"),
        ("more.games --epochs 2 --learning-rate 0.05", "no epoch beats embedded"),
    ] {
        let (code, said) = outcome(&mut shop.command(&format!("tune {options} --from embedded")));
        assert!(code == Some(1) && said.contains(why) && !shop.path("tuned.weights").exists(), "{said}");
    }
    let overfitted = shop.json("tune few.games --epochs 200 --batch 64 --out weak.weights");
    assert!(overfitted["best_epoch"].as_u64() < Some(100), "{overfitted}");
    let better = shop.json("tune more.games --from weak.weights");
    assert!(better["validation_loss"].as_f64() < better["initial_validation_loss"].as_f64(), "{better}");
    assert!(work(&shop, "tuned.weights") > work(&shop, "weak.weights"));
}
