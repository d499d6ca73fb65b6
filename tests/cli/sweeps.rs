//! `sweep`, and the pages that lay runs over each other.

use serde_json::json;

use crate::support::Workshop;
use crate::support::runs::{SWEEP, config, lasting, outcome, snapshot};

fn page(shop: &Workshop, name: &str) -> String {
    let page = String::from_utf8(shop.read(name)).unwrap();
    assert!(["http", "src=", "href=", "NaN"].iter().all(|outside| !page.contains(outside)));
    page
}

#[test]
fn a_sweep_tells_a_setting_that_learns_from_one_that_does_not() {
    let shop = Workshop::new();
    config(
        &shop,
        "tiny.toml",
        &[
            "rules = 'freestyle:15'",
            "selfplay.games = 120",
            "selfplay.first_games = 120",
            "selfplay.nodes = 60",
        ],
    );
    let line = "sweep tiny.toml --vary tune.learning_rate=1e-6,0.02 --set tune.shared_rate=0 --set gate.pairs=0 \
                --set measure.pairs=0 --pairs 100 --nodes 60 --out sweep";
    let result = shop.json(line);
    assert_eq!(result["better"], json!({ "tune.learning_rate": 0.02 }), "{result}");
    let [still, learning] = [0, 1].map(|index| &result["settings"][index]);
    assert!(
        still["elo"].as_f64() < learning["elo_interval"][0].as_f64() && learning["runs"][2]["seed"] == 3,
        "{result}"
    );
    assert!(shop.run(line).contains("tune.learning_rate=0.02 is better"));
    assert!(page(&shop, "sweep/report.html").contains("tune.learning_rate=0.02 is better"));
    assert!(shop.json(&format!("{line} --seeds 1"))["better"].is_null());
}

#[test]
fn a_sweep_is_ordinary_runs_and_can_grow_but_not_change() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &[]);
    let whole = shop.json(&format!("{SWEEP} --out whole"));
    shop.run("train tiny.toml --out run --set tune.epochs=1 --seed 2 --generations 1");
    assert_eq!(lasting(&shop, "whole/tune.epochs=1/seed-2"), lasting(&shop, "run"));

    shop.run(&format!("{} --out grown", SWEEP.replace("1,2", "2")));
    assert_eq!(shop.json(&format!("{SWEEP} --out grown")), whole);
    assert_eq!(shop.json("sweep --vary tune.epochs=1,2 --seeds 2 --pairs 12 --out grown"), whole);
    std::fs::remove_dir_all(shop.path("grown/tune.epochs=1/seed-1")).unwrap();
    assert_eq!(shop.json("sweep --vary tune.epochs=1,2 --seeds 2 --pairs 12 --out grown"), whole);
    let before = snapshot(&shop, "grown");
    for (more, cause) in [
        ("--set tune.batch=32", "tune.batch was 64 and is now 32"),
        ("--from embedded", "--from was none"),
        ("--vary tune.window=1,2", "--vary was"),
        ("--vary tune.window=0,1", "tune.window must be from 1"),
        ("--vary tune.epochs=3", "given twice"),
        ("--vary seed=1,2", "--seeds"),
    ] {
        shop.refuses(&format!("{SWEEP} --out grown {more}"), &[cause]);
    }
    shop.refuses("train tiny.toml --out grown", &["holds a sweep"]);
    assert_eq!(snapshot(&shop, "grown"), before);
}

#[test]
fn a_sweep_refuses_limits_that_its_runs_are_past() {
    let shop = Workshop::new();
    config(&shop, "plain.toml", &["measure.pairs = 0"]);
    config(
        &shop,
        "staged.toml",
        &["measure.pairs = 0", "stage = [{ generations = 1 }, { generations = 2 }]"],
    );
    for name in ["plain", "staged"] {
        let line = format!("sweep {name}.toml --seeds 2 --pairs 1 --out {name}");
        shop.run(&format!("{line} --generations 2"));
        let before = snapshot(&shop, name);
        shop.refuses(&format!("{line} --generations 1"), &["has had 2 generations", "equal budgets"]);
        assert_eq!(snapshot(&shop, name), before);
        shop.run(&format!("{line} --generations 2"));
    }
}

#[test]
fn settings_of_unequal_speed_are_judged_by_time_or_with_a_warning() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 1", "measure.pairs = 0"]);
    let line = "sweep tiny.toml --vary tune.lanes=1,16 --seeds 1 --pairs 1 --out sweep";
    let warns = |line: &str| outcome(&mut shop.command(line)).1.contains("--move-ms judges");
    let timed = format!("{line} --move-ms 2");
    assert!(warns(line) && !warns(&timed));
    let result = shop.json(&timed);
    assert!(result["move_ms"] == 2 && result["nodes"].is_null(), "{result}");
    assert!(
        page(&shop, "sweep/sweep.json").contains(" 1 2ms")
            && page(&shop, "sweep/report.html").contains("2 ms a move")
    );
}

#[test]
fn runs_that_have_not_beaten_their_start_are_rated_by_what_they_learned() {
    let shop = Workshop::new();
    config(
        &shop,
        "tiny.toml",
        &["gate.trial = true", "gate.pairs = 0", "tune.lanes = 16", "measure.pairs = 0"],
    );
    let result = shop.json("sweep tiny.toml --from embedded --seeds 2 --generations 1 --pairs 1 --out sweep");
    let (runs, start) = (&result["settings"][0]["runs"], shop.json("inspect embedded")["weights"].clone());
    assert_eq!(shop.json("inspect sweep/base/seed-1")["weights"], start);
    assert!(runs[0]["weights"] != runs[1]["weights"], "{result}");
}

#[test]
fn identical_settings_are_not_told_apart() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &[]);
    let result = shop.json(&SWEEP.replace("tune.epochs=1,2", "selfplay.opening_stones=[2,3],[2,3]"));
    assert!(
        result["better"].is_null()
            && result["settings"][1]["set"] == json!({ "selfplay.opening_stones": [2, 3] }),
        "{result}"
    );
}

#[test]
fn a_version_1_sweep_is_read() {
    let shop = Workshop::new();
    shop.write("sweep.json", include_bytes!("../golden/v1/sweep.json"));
    shop.run("report .");
    assert!(page(&shop, "report.html").contains("tune.learning_rate=0.02 is 54 Elo ahead"));
}

#[test]
fn report_lays_runs_over_each_other_and_names_their_differences() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 1"]);
    shop.run("train tiny.toml --out a");
    shop.run("train tiny.toml --out '<b id=x>' --set tune.batch=32");
    shop.run("report a '<b id=x>'");
    let page = page(&shop, "comparison.html");
    assert!(page.contains("Run</th><th>tune.batch</th></tr>") && page.contains(" a</td><td>64</td>"));
    assert!(page.contains("&lt;b id=x&gt;") && !page.contains("<b id=x>"));
    assert!(!page.contains("different weights"));
    shop.run("train tiny.toml --out c --from a/weights/gen-0001.weights");
    shop.run("report a c --out starts.html");
    let starts = String::from_utf8(shop.read("starts.html")).unwrap();
    assert!(
        starts.contains("different weights") && starts.contains("Run</th><th>starting weights</th></tr>")
    );
    shop.refuses("report a a", &["comparison.html", "--force"]);
    shop.refuses("report a missing --force", &["missing"]);
}

#[test]
fn any_rules_can_be_trained_and_swept_with_or_without_stock_weights() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 1", "measure.pairs = 1", "selfplay.max_moves = 20"]);
    for rules in ["renju:15", "caro:9", "caro6:9", "mnk:9,7,4"] {
        let result =
            shop.json(&format!("sweep tiny.toml --set rules={rules} --seeds 2 --pairs 1 --out {rules}"));
        assert!(result["settings"][0]["elo"] == 0.0, "{result}");
        assert_eq!(shop.json(&format!("inspect {rules}/base/seed-2"))["state"], "finished");
    }
}
