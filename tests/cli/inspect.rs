//! `inspect` and `report`, on weights and runs.

use std::fs;

use crate::support::runs::{outcome, with_whole_run};

#[test]
fn inspect_tells_of_weights_their_changes_and_their_run() {
    let shop = with_whole_run();
    let (text, last) = (shop.run("inspect whole/best.weights"), "whole/weights/gen-0003.weights");
    assert!(text.contains(".*XXX.") && text.contains("selfplay.nodes = 30"), "{text}");
    let weights = shop.json(&format!("inspect {last} --all"));
    assert!(weights["origin"]["generation"] == "3" && weights["lanes"] == 1);

    let patterns = weights["patterns"].as_array().unwrap();
    let sizes = patterns
        .iter()
        .flat_map(|pattern| ["to_move", "waiting"].map(|key| pattern[key].as_i64().unwrap().abs()));
    let most = &shop.json(&format!("inspect zero {last} --top 1"))["patterns"][0];
    let change = ["to_move", "waiting"].map(|key| most[key][1].as_i64().unwrap().abs()).into_iter().max();
    assert!(change == sizes.max() && change > Some(0));
    assert_eq!(shop.json(&format!("inspect {last} {last}"))["changed"], 0);

    let run = shop.json("inspect whole");
    assert!(
        run["state"] == "finished"
            && run["generations"] == 3
            && run["games"] == 102
            && run["seconds_left"] == 0.0
    );
    let longer = String::from_utf8(shop.read("whole/config.toml"))
        .unwrap()
        .replace("generations = 3", "generations = 9");
    shop.write("whole/config.toml", longer);
    let run = shop.json("inspect whole");
    assert!(run["state"] == "stopped" && run["seconds_left"].as_f64() > Some(0.0));

    shop.refuses("inspect tiny.toml", &["tiny.toml", "not a rowsmith"]);
    shop.refuses("inspect whole/games", &["no run folder"]);
    shop.refuses("inspect whole whole/games/gen-0001.games", &["not the same kind"]);
    assert_eq!(shop.json("inspect whole embedded"), shop.json("inspect whole/best.weights embedded"));
    assert_eq!(shop.json("inspect whole whole")["changed"], 0);
    for (line, flag) in [
        ("whole/games/gen-0001.games --top 3", "--top"),
        ("whole --all", "--all"),
        ("whole/best.weights", "--rules"),
    ] {
        let (code, said) = outcome(&mut shop.command(&format!("inspect {line} --rules standard:15")));
        assert!(
            code == Some(0)
                && [flag, "--rules"].iter().all(|flag| said.contains(&format!("{flag} has no effect"))),
            "{said}"
        );
    }
}

#[test]
fn the_report_is_written_by_train_and_copes_with_missing_files() {
    let shop = with_whole_run();
    let page = |name: &str| String::from_utf8(shop.read(name)).unwrap();
    let written = page("whole/report.html");
    for part in
        ["Learning curve", "held-out loss", "real win rate", "Game lengths", "\"pattern\"", "\"replay\""]
    {
        assert!(written.contains(part), "{part}");
    }
    assert!(["http", "src=", "href=", "NaN"].iter().all(|outside| !written.contains(outside)));
    shop.run("report whole --out copy.html");
    assert_eq!(page("copy.html"), written);
    shop.refuses("report whole --out copy.html", &["--force"]);

    fs::rename(shop.path("whole"), shop.path("<b id=x>")).unwrap();
    for gone in ["games", "weights"] {
        fs::remove_dir_all(shop.path("<b id=x>").join(gone)).unwrap();
    }
    shop.run("report '<b id=x>'");
    let bare = page("<b id=x>/report.html");
    assert!(bare.contains("Learning curve") && bare.contains("are gone") && !bare.contains("<b id=x>"));
    fs::remove_file(shop.path("<b id=x>/metrics.jsonl")).unwrap();
    shop.run("report '<b id=x>'");
    assert!(page("<b id=x>/report.html").contains("No generation is finished"));
}
