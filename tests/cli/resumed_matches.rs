//! `--resume`: matches that go on, the rating list, and its page.

use std::collections::HashSet;
use std::process::Stdio;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::matches::{UNEQUAL, without_times};
use crate::support::Workshop;
use crate::support::runs::{Job, size_from, wait_until};

const GOLDEN: &str = include_str!("../golden/v1/list.jsonl");
const GOLDEN_CONDITIONS: &str = "--rules toto:7,5 --nodes 50";

fn text(shop: &Workshop, name: &str) -> String {
    String::from_utf8(shop.read(name)).unwrap()
}

/// A result, less what depends on how often the command was run.
fn lasting(mut result: Value) -> Value {
    result["pairs_played"].take();
    without_times(result)
}

fn names(result: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        result["standings"].as_array().unwrap().iter().filter_map(|row| row["player"].as_str()).collect();
    names.sort();
    names
}

#[test]
fn a_killed_sprt_ends_as_an_unbroken_one_with_each_game_saved_once() {
    let shop = Workshop::new();
    let whole = shop.json(&format!("{UNEQUAL} --sprt 0,40 --out whole.sgf"));
    let line = format!("{UNEQUAL} --sprt 0,40 --threads 3 --resume kept --out games.sgf --csv result.csv");
    for pairs in [2, 6, 12] {
        let mut child = shop.command(&line).stdout(Stdio::null()).spawn().unwrap();
        let held =
            || std::fs::read_to_string(shop.path("kept")).unwrap_or_default().matches("\"pair\"").count();
        wait_until("pairs are kept", || held() >= pairs);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let resumed = shop.json(&line);
    assert!(resumed["pairs_played"].as_u64() < whole["pairs_played"].as_u64(), "{resumed}");
    assert_eq!(lasting(resumed), lasting(whole));
    assert_eq!(shop.run("export games.sgf --format text"), shop.run("export whole.sgf --format text"));
    let kept = shop.read("kept");
    assert_eq!((&shop.json(&line)["pairs_played"], shop.read("kept")), (&json!(0), kept));
}

#[test]
fn kills_at_random_moments_change_nothing_in_a_match() {
    let (shop, mut rng, began) = (Workshop::new(), ChaCha8Rng::seed_from_u64(2), Instant::now());
    let line = |name: &str| format!("{UNEQUAL} --pairs 40 --threads 2 --resume {name} --out {name}.sgf");
    let whole = lasting(shop.json(&line("whole")));
    let games = |name: &str| shop.run(&format!("export {name}.sgf --format text"));
    let (mut length, mut kills, mut jobs) = (began.elapsed(), 0, 0);
    while kills < size_from("ROWSMITH_KILLS", 15) / 3 {
        let (name, before) = (format!("job{jobs}"), kills);
        for _ in 0..3 {
            let job = Job::start(&shop, &line(&name));
            std::thread::sleep(length.mul_f64(rng.random_range(0.0..0.5)));
            kills += usize::from(job.end_by(Signal::KILL).0.is_none());
        }
        assert_eq!(lasting(shop.json(&line(&name))), whole);
        assert_eq!(games(&name), games("whole"));
        (length, jobs) = (if kills == before { length / 2 } else { length }, jobs + 1);
    }
    println!("{kills} kills in {jobs} matches, all with the same result and games");
}

#[test]
fn more_pairs_extend_a_match_and_either_player_may_come_first() {
    let shop = Workshop::new();
    let line =
        |players: &str, pairs| format!("match {players} --rules freestyle:9 --nodes 50 --pairs {pairs}");
    shop.run(&(line("embedded zero", 3) + " --resume kept"));
    let longer = shop.json(&(line("zero embedded", 5) + " --resume kept --out kept.sgf"));
    assert_eq!(longer["pairs_played"], 2);
    assert_eq!(lasting(longer), lasting(shop.json(&(line("zero embedded", 5) + " --out whole.sgf"))));
    let games = |file| {
        let timeless = |part: &str| part.rsplit_once(" nodes, ").map_or(part, |(start, _)| start).to_owned();
        text(&shop, file).split("ms]").map(timeless).collect::<Vec<_>>()
    };
    assert_eq!(games("kept.sgf"), games("whole.sgf"));
}

#[test]
fn other_conditions_are_refused_by_name_and_change_nothing() {
    let shop = Workshop::new();
    shop.write("openings.txt", "e5");
    shop.write("mine.sgf", "precious");
    shop.run(
        "match zero zero --rules freestyle:9 --nodes 50 --nodes-b 10 --pairs 1 --sprt 0,5 --resume kept",
    );
    let kept = shop.read("kept");
    for (flags, words) in [
        ("--rules freestyle:10 --nodes 50 --nodes-b 10", ["freestyle:9, not freestyle:10", "--rules"]),
        ("--rules freestyle:9 --game-ms 900 --nodes-b 10", ["50 nodes a move, not 900 ms a game", "--nodes"]),
        ("--rules freestyle:9 --nodes 50 --nodes-b 20", ["10 nodes a move, not 20 nodes", "name="]),
        (
            "--rules freestyle:9 --nodes 50 --nodes-b 10 --seed 2",
            ["seed 1, not level openings from seed 2", "--seed"],
        ),
        (
            "--rules freestyle:9 --nodes 50 --nodes-b 10 --openings openings.txt",
            ["not 1 listed", "--openings"],
        ),
        ("--rules freestyle:9 --nodes 50 --nodes-b 10 --sprt 0,6", ["[0, 5]", "[0, 6]"]),
        ("--rules freestyle:9 --nodes 50 --nodes-b 10 --out mine.sgf", ["mine.sgf", "--force"]),
    ] {
        shop.refuses(&format!("match zero zero {flags} --pairs 2 --resume kept"), &words);
        assert_eq!(shop.read("kept"), kept);
    }
    let swapped = "match zero zero --rules freestyle:9 --nodes 50 --set a.nodes=10 --sprt 0,6 --resume kept";
    shop.refuses(swapped, &["[0, 5]", "in that order"]);
    let named = "match zero zero --rules freestyle:9 --nodes 50 --nodes-b 20 --set b.name=slow --pairs 1 --resume kept";
    assert_eq!(shop.json(named)["pairs_played"], 1);
}

#[test]
fn outputs_are_replaced_only_where_nothing_is_lost() {
    let shop = Workshop::new();
    let line = |start: &str, outputs: &str| {
        format!("{start} --rules freestyle:9 --nodes 20 --resume kept {outputs}")
    };
    let (both, other) =
        ("--out k.sgf --csv k.csv", "match embedded zero --set b.nodes=5 --set b.name=weak --pairs 1");
    shop.run(&line("match embedded zero --pairs 2", both));
    shop.run(&line("match zero embedded --pairs 3", both));
    let before = ["k.sgf", "k.csv"].map(|name| text(&shop, name));
    shop.refuses(&line("match embedded zero --pairs 2", both), &["k.sgf", "--force"]);
    shop.refuses(&line(other, "--out k.sgf"), &["k.sgf", "--force"]);
    shop.refuses(&line(other, "--csv k.csv"), &["k.csv", "--force"]);
    assert_eq!(["k.sgf", "k.csv"].map(|name| text(&shop, name)), before);

    let again = line("tournament embedded zero --pairs 4", both);
    for (name, was) in ["k.sgf", "k.csv"].into_iter().zip(&before) {
        for mine in ["my notes".into(), format!("{was}my notes\n")] {
            shop.write(name, &mine);
            shop.refuses(&again, &[name, "--force"]);
            assert_eq!(text(&shop, name), mine);
        }
        shop.write(name, was);
    }
    shop.write("k.sgf", &before[0][..before[0].len() - 20]);
    shop.run(&again);
    shop.run(&again);
    assert_eq!(shop.run("export k.sgf").lines().count(), 8);

    let knockout = "tournament zero zero --knockout --nodes 20 --resume duels --csv duels.csv";
    shop.run(knockout);
    shop.run(knockout);
    shop.write("duels.csv", "my notes");
    shop.refuses(knockout, &["duels.csv", "--force"]);
}

#[test]
fn no_limit_of_a_player_undoes_another_in_silence() {
    let shop = Workshop::new();
    let line = "match zero zero --rules freestyle:9 --pairs 1 --nodes-b 10";
    shop.refuses(&format!("{line} --set b.nodes=20"), &["--set b.nodes=20 and --nodes-b"]);
    shop.refuses(&format!("{line} --set a.nodes=20 --set 1.NODES=30"), &["--set a.nodes=20"]);
    let said = shop.run(&format!("{line} --set all.nodes=20"));
    assert!(said.contains("20 nodes a move") && said.contains("10 nodes a move"), "{said}");
}

#[test]
fn a_file_that_is_deleted_emptied_or_cut_is_made_good_or_refused() {
    let shop = Workshop::new();
    let line =
        "match zero zero --rules freestyle:9 --nodes 50 --nodes-b 10 --pairs 3 --threads 1 --resume kept";
    let whole = lasting(shop.json(line));
    let kept = text(&shop, "kept");
    std::fs::remove_file(shop.path("kept")).unwrap();
    assert_eq!(lasting(shop.json(line)), whole);
    let ends: Vec<usize> = kept.match_indices('\n').map(|(at, _)| at).collect();
    for length in ends.iter().flat_map(|&end| [end - 30, end, end + 1, end + 4]).chain([0, 5]) {
        let cut = &kept[..length.min(kept.len())];
        shop.write("kept", cut);
        if (1..ends[0]).contains(&length) {
            shop.refuses(line, &["kept", "name another file"]);
            assert_eq!(text(&shop, "kept"), cut);
        } else {
            let resumed = shop.json(line);
            assert_eq!(resumed["pairs_played"], ends[3..].iter().filter(|&&end| end > length).count());
            assert_eq!(lasting(resumed), whole, "cut at {length}");
            assert_eq!(shop.json(line)["pairs_played"], 0, "cut at {length}");
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_as_it_is() {
    let shop = Workshop::new();
    let line = format!("tournament zero zero {GOLDEN_CONDITIONS} --pairs 1 --resume kept");
    let refused = |bytes: &[u8], words: &[&str]| {
        shop.write("kept", bytes);
        shop.refuses(&line, words);
        shop.refuses("report kept", words);
        assert_eq!(shop.read("kept"), bytes);
    };
    for at in (0..GOLDEN.len() - 1).step_by(GOLDEN.len() / 15) {
        let mut bytes = GOLDEN.as_bytes().to_vec();
        bytes[at] ^= 1;
        refused(&bytes, &["kept", "damaged"]);
    }
    let newer = "\"rowsmith_results\":{\"version\":3}}";
    refused(
        format!("{{\"crc\":\"{:08x}\",{newer}\n", crc32fast::hash(newer.as_bytes())).as_bytes(),
        &["newer"],
    );
    refused(format!("{GOLDEN}my notes").as_bytes(), &["damaged"]);
    refused(include_bytes!("../../weights/toto3.weights"), &["not a file of results"]);
    refused(include_bytes!("../golden/v1/duels.json"), &["--knockout"]);
    shop.write("kept", GOLDEN);
    shop.refuses("tournament zero zero --knockout --resume kept", &["not duels"]);
    let held = std::fs::File::create(shop.path(".kept.rowsmith-lock")).unwrap();
    held.lock().unwrap();
    shop.refuses(&line, &["another job"]);
}

#[test]
fn a_version_1_list_is_read_however_it_was_saved() {
    let shop = Workshop::new();
    shop.write("a.weights", include_bytes!("../golden/v1/run/best.weights"));
    for saved in [GOLDEN.into(), format!("\u{feff}{}", GOLDEN.replace('\n', "\r\n\r\n"))] {
        shop.write("list", saved);
        let list = shop.json(&format!(
            "tournament a.weights zero {GOLDEN_CONDITIONS} --pairs 2 --resume list --out all.sgf --force"
        ));
        assert_eq!((&list["pairs_played"], names(&list)), (&json!(0), vec!["a.weights", "quick", "zero"]));
        assert_eq!(list["anchor"], json!({ "player": "zero", "elo": 1000.0 }));
        assert_eq!(list["matches"][1]["pairs"], json!([0, 0, 1, 1, 0]));
        assert_eq!(shop.run("export all.sgf").lines().count(), 12);
    }
}

/// A workshop in which `kept` is this golden file.
fn keeping(golden: &str) -> Workshop {
    let shop = Workshop::new();
    std::fs::copy(format!("{}/tests/golden/{golden}", env!("CARGO_MANIFEST_DIR")), shop.path("kept"))
        .unwrap();
    shop
}

#[test]
fn a_list_of_any_version_goes_on_with_the_openings_that_it_began_with() {
    for (golden, conditions, openings) in [
        ("v1/list.jsonl", GOLDEN_CONDITIONS, "openings from seed 1"),
        ("v2/list.jsonl", "--rules freestyle:12 --nodes 50 --seed 3", "level openings from seed 3"),
    ] {
        let shop = keeping(golden);
        // This newcomer's limit would have other openings sieved for it.
        let newcomer = "zero --set 2.name=new --set 2.nodes=400";
        let list = shop.json(&format!("tournament zero {newcomer} {conditions} --pairs 3 --resume kept"));
        assert_eq!((&list["pairs_played"], &list["conditions"]["openings"]), (&json!(3), &json!(openings)));
        let kept = text(&shop, "kept");
        let start = |line: &str| {
            let pair = serde_json::from_str::<Value>(line).unwrap()["pair"].take();
            let given = pair["moves"][0].as_str()?.split(' ').take_while(|word| !word.contains(','));
            Some((pair["number"].as_u64(), given.collect::<String>()))
        };
        assert_eq!(kept.lines().filter_map(start).collect::<HashSet<_>>().len(), 3, "{kept}");
    }
}

#[test]
fn a_knockout_of_any_version_is_not_played_again() {
    // The first two forms have no games.
    for (golden, games) in [("v1/duels.json", 2), ("v2/duels.json", 2), ("v2/knockout.jsonl", 4)] {
        let shop = keeping(golden);
        let (before, line) =
            (shop.read("kept"), "tournament zero zero zero --knockout --nodes 50 --resume kept");
        shop.refuses(&format!("{line} --set 3.name=other"), &["another field"]);
        assert_eq!(shop.read("kept"), before);
        let held = shop.json(line);
        assert_eq!((&held["pairs_played"], &held["duels"][1]["decision"]), (&json!(0), &json!("level")));
        assert_eq!(shop.json(line), held);
        assert_eq!(shop.json(&format!("{line} --live 2,3 --out games.sgf"))["pairs_played"], 1);
        assert_eq!(shop.run("export games.sgf").lines().count(), games);
        shop.refuses(&format!("{line} --live 2,3 --set 1.memory-mb=1"), &["which is now", "1 MB"]);
        shop.refuses("report kept", &["--knockout"]);
    }
}

#[test]
fn a_newcomer_plays_only_its_own_games_and_a_changed_file_is_one() {
    let shop = Workshop::new();
    shop.write("a.weights", include_bytes!("../golden/v1/run/weights/gen-0001.weights"));
    let list = |players: &str| {
        shop.json(&format!("tournament {players} {GOLDEN_CONDITIONS} --pairs 2 --resume list"))
    };
    assert_eq!(list("zero embedded")["pairs_played"], 2);
    let three = list("a.weights embedded zero --anchor zero=1500");
    assert_eq!(three["pairs_played"], 4);
    let zero = three["standings"].as_array().unwrap().iter().find(|row| row["player"] == "zero").unwrap();
    assert_eq!(zero["elo"], 1500.0);

    std::fs::rename(shop.path("a.weights"), shop.path("b.weights")).unwrap();
    let renamed = list("zero b.weights");
    assert_eq!(
        (&renamed["pairs_played"], names(&renamed)),
        (&json!(0), vec!["b.weights", "embedded", "zero"])
    );
    let old = format!("b.weights ({})", renamed["matches"][0]["ids"][1].as_str().unwrap());
    shop.write("b.weights", include_bytes!("../golden/v1/run/weights/gen-0002.weights"));
    let changed = list("zero b.weights");
    assert_eq!(
        (&changed["pairs_played"], names(&changed)),
        (&json!(2), vec!["b.weights", &old, "embedded", "zero"])
    );
    shop.refuses("tournament zero embedded --anchor nobody=0", &["nobody", "zero, embedded"]);
}

#[test]
fn a_program_is_new_once_its_file_or_its_about_changes() {
    let shop = Workshop::new();
    let script = "while read word rest; do case $word in START) echo OK;; ABOUT?) cat about;; DONE?) exit;; esac; done";
    let played = |script: &str, about: &str| {
        shop.write("bot.sh", script);
        shop.write("about", about);
        let result = shop.json("match 'gomocup:sh bot.sh' zero --nodes 10 --pairs 1 --resume list");
        assert_eq!(result["entrants"][0]["about"], about);
        result["pairs_played"].clone()
    };
    let changed = format!("{script} # again");
    let runs = [
        (script, "name=\"one\""),
        (script, "name=\"one\""),
        (script, "name=\"two\""),
        (&changed, "name=\"two\""),
    ];
    assert_eq!(runs.map(|(script, about)| played(script, about)), [1, 0, 1, 1]);
}

#[test]
fn the_page_of_a_list_keeps_names_as_text_and_replaces_only_itself() {
    let shop = Workshop::new();
    shop.run("tournament zero embedded --set \"1.name=</script><b>'x\" --nodes 20 --pairs 1 --resume list --anchor embedded=2000");
    shop.write("list.html", "precious");
    shop.refuses("report list", &["list.html", "--force"]);
    shop.run("report list --force");
    shop.run("report list");
    let page = text(&shop, "list.html");
    assert!(page.contains("&lt;/script&gt;&lt;b&gt;'x") && !page.contains("<b>'x"));
    assert!(
        page.contains("+2000 (anchor)") && page.contains("data-match=\"0-1\"") && page.contains(" nodes, ")
    );
}
