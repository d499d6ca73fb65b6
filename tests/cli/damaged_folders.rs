//! Every file of a job's folder is deleted, emptied and cut. The same command then recovers to the
//! same bytes, or refuses with a remedy and touches nothing.

use std::fs;
use std::process::Command;

use crate::support::Workshop;
use crate::support::runs::{STAGES, SWEEP, config, lasting, outcome, snapshot, with_whole_run};

const REMEDIES: [&str; 5] =
    ["put it back", "put the file back", "--out", "name the config", "--openings again"];

fn copy(shop: &Workshop, from: &str, to: &str) {
    let _ = fs::remove_dir_all(shop.path(to));
    assert!(
        Command::new("cp").arg("-R").args([from, to].map(|name| shop.path(name))).status().unwrap().success()
    );
}

/// Runs `command` on damaged copies of the folder `sound`, and gives the cases that it refused.
/// Only the files whose paths `pick` takes are damaged.
fn refusals(shop: &Workshop, command: &str, sound: &str, pick: fn(&str) -> bool) -> Vec<String> {
    let line = format!("{command} --out job --threads 1");
    copy(shop, sound, "job");
    shop.run(&line);
    let (unharmed, mut refused) = (lasting(shop, "job"), Vec::new());
    for file in snapshot(shop, sound).into_keys().filter(|file| pick(file)) {
        let (path, bytes) = (format!("job/{file}"), shop.read(&format!("{sound}/{file}")));
        for (harm, left) in [("deleted", None), ("emptied", Some(0)), ("cut", Some(bytes.len() * 5 / 6))] {
            copy(shop, sound, "job");
            fs::remove_file(shop.path(&path)).unwrap();
            left.into_iter().for_each(|length| shop.write(&path, &bytes[..length]));
            let before = snapshot(shop, "job");
            let (code, said) = outcome(&mut shop.command(&line));
            let case = format!("{command}, with {file} {harm}: {said}");
            if code == Some(2) {
                assert!(REMEDIES.iter().any(|remedy| said.contains(remedy)), "{case}");
                assert_eq!(snapshot(shop, "job"), before, "{case}");
                refused.push(format!("{file} {harm}"));
                continue;
            }
            let mut found = lasting(shop, "job");
            if left.is_none() && file.contains("/gen-") && !found.contains_key(&file) {
                // Old games and weights may be deleted to make room.
                found.insert(file.clone(), unharmed[&file]);
            } else if file.contains("/gen-") && (left == Some(0) || !file.contains("0003")) {
                assert!(said.contains(&file), "{case}");
            }
            assert!(code == Some(0), "{case}");
            assert_eq!(found, unharmed, "{case}");
        }
    }
    refused
}

#[test]
fn a_run_recovers_or_refuses() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &[]);
    shop.run("train tiny.toml --out sound --generations 2");
    // As a kill leaves it: the next generation's games are begun.
    copy(&shop, "sound", "ahead");
    shop.run("train tiny.toml --out ahead");
    shop.write("sound/games/gen-0003.games", &shop.read("ahead/games/gen-0003.games")[..1000]);
    let refused = refusals(&shop, "train tiny.toml", "sound", |_| true);
    assert_eq!(refused, ["metrics.jsonl deleted", "metrics.jsonl emptied"]);
}

#[test]
fn a_run_that_is_given_nothing_but_its_folder_recovers_or_refuses() {
    let shop = with_whole_run();
    shop.write("mine.txt", "e5d4\ne5e4f6\nc3g7\nd5f5e6\nb2e5\n");
    // With no gate every generation is promoted, so `best.weights` is no copy of the start.
    config(&shop, "tiny.toml", &["gate.pairs = 0"]);
    shop.run("train tiny.toml --out sound --from whole/best.weights --openings mine.txt --generations 2");
    let refused =
        refusals(&shop, "train", "sound", |file| !file.contains("gen-0001") && !file.ends_with("toml"));
    let mut files: Vec<&str> = refused.iter().map(|case| case.split(['.', '-']).next().unwrap()).collect();
    files.dedup();
    assert_eq!(files, ["metrics", "openings", "start"]);
}

#[test]
fn stages_an_spsa_job_and_a_sweep_recover_or_refuse() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["measure.pairs = 0"]);
    config(&shop, "staged.toml", &[STAGES[0], STAGES[1], "measure.pairs = 0"]);
    shop.run("train staged.toml --out stages");
    assert_eq!(refusals(&shop, "train staged.toml", "stages", |file| !file.starts_with("stage-1/")), [""; 0]);

    shop.run("spsa --nodes 20 --pairs 32 --out spsa");
    let refused = refusals(&shop, "spsa --nodes 20 --pairs 32", "spsa", |_| true);
    assert_eq!(refused, ["spsa.json deleted", "spsa.json emptied", "spsa.json cut"]);

    shop.run(&format!("{SWEEP} --out sweep"));
    assert_eq!(
        refusals(&shop, SWEEP, "sweep", |file| !file.contains('/') || file.contains("=2/seed-2")),
        [""; 0]
    );
}

#[test]
fn a_folder_with_any_work_in_it_is_never_taken_for_new() {
    let shop = with_whole_run();
    let all = ["config.toml", "metrics.jsonl", "weights", "games", "start.weights", "rowsmith.lock"];
    for gone in 1..=all.len() {
        copy(&shop, "whole", "job");
        assert!(
            Command::new("rm")
                .arg("-r")
                .args(&all[..gone])
                .current_dir(shop.path("job"))
                .status()
                .unwrap()
                .success()
        );
        let before = snapshot(&shop, "job");
        for line in
            ["train --out job", "train tiny.toml --out job --seed 5", "spsa --out job --pairs 1 --nodes 1"]
        {
            shop.refuses(line, &["job"]);
            assert_eq!(snapshot(&shop, "job"), before, "{line}, without {:?}", &all[..gone]);
        }
    }
    shop.refuses("train tiny.toml --out new --from missing.weights", &["missing.weights"]);
    assert!(!shop.path("new").exists());
}

#[test]
fn a_stored_config_that_is_cut_at_any_line_is_refused_and_one_with_comments_is_left_alone() {
    let shop = with_whole_run();
    config(&shop, "staged.toml", &STAGES);
    shop.run("train staged.toml --out stages --generations 1");
    for (run, file) in [("whole", "whole/config.toml"), ("stages", "stages/stages.toml")] {
        let text = String::from_utf8(shop.read(file)).unwrap();
        for (end, _) in text.trim_end().match_indices('\n') {
            shop.write(file, &text[..=end]);
            shop.refuses(&format!("train --out {run}"), &[file, "name the config"]);
        }
        shop.write(file, text + "# mine\n");
        shop.run(&format!("train {file} --out {run}"));
        assert!(shop.read(file).ends_with(b"# mine\n"));
    }
}

#[test]
fn strange_best_weights_in_a_run_of_stages_are_kept() {
    let shop = with_whole_run();
    config(&shop, "staged.toml", &STAGES);
    shop.run("train staged.toml --out stages --seed 77");
    let (own, strange) = (shop.read("stages/best.weights"), shop.read("whole/weights/gen-0003.weights"));
    shop.write("stages/best.weights", &strange);
    let id = shop.json("inspect stages/best.weights")["weights"].as_str().unwrap().to_owned();
    shop.run("train --out stages");
    assert!(
        shop.read(&format!("stages/kept-{id}.weights")) == strange && shop.read("stages/best.weights") == own
    );
}

#[test]
fn best_weights_alone_tell_a_wrong_seed_before_any_game_is_played() {
    let shop = with_whole_run();
    ["weights", "games"].iter().for_each(|name| fs::remove_dir_all(shop.path("whole").join(name)).unwrap());
    fs::remove_file(shop.path("whole/config.toml")).unwrap();
    let before = snapshot(&shop, "whole");
    shop.refuses("train tiny.toml --out whole --seed 99", &["seed was"]);
    assert_eq!(snapshot(&shop, "whole"), before);
}

#[test]
fn inspect_and_report_show_what_is_whole() {
    let shop = with_whole_run();
    let metrics = shop.read("whole/metrics.jsonl");
    shop.write("whole/metrics.jsonl", &metrics[..metrics.len() - 9]);
    shop.write("whole/weights/gen-0002.weights", "");
    shop.write("whole/games/gen-0001.games", "");
    fs::remove_file(shop.path("whole/config.toml")).unwrap();
    let run = shop.json("inspect whole");
    assert!(run["generations"] == 2 && run["rules"] == "freestyle:9" && run["games"] == 66, "{run}");
    shop.run("report whole");
    for shown in [run["damage"].to_string(), String::from_utf8(shop.read("whole/report.html")).unwrap()] {
        assert!(
            ["line 3 is cut", "gen-0002.weights", "gen-0001.games", "whole/config.toml"]
                .iter()
                .all(|fault| shown.contains(fault)),
            "{shown}"
        );
    }
}
