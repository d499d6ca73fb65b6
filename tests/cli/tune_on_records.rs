//! `rowsmith tune` on other programs' games.

use crate::support::Workshop;

const TUNE: &str = "tune --lanes 1 --epochs 2 --batch 128 --learning-rate 0.006 --shared-rate 0.015 --validation-percent 20 --force";

/// A workshop with the same 200 games of `freestyle:9` in `own.games` and `all.sgf`.
fn with_games() -> Workshop {
    let shop = Workshop::new();
    shop.run("selfplay --rules freestyle:9 --games 200 --nodes 20 --variations 0 --seed 1 --out own.games");
    shop.run("export own.games --out all.sgf");
    shop
}

#[test]
fn sgf_teaches_exactly_what_the_results_of_its_games_teach() {
    let shop = with_games();
    let games = shop.json("inspect own.games");
    let has_each_result =
        ["first_wins", "second_wins", "draws"].iter().all(|key| games[key].as_u64() > Some(0));
    assert!(has_each_result && games["cut_short"] == 0, "{games}");
    let own = shop.json(&format!("{TUNE} own.games --result-share 1"));
    let imported = shop.json(&format!("{TUNE} all.sgf --lookahead 0.5"));
    for key in ["games", "positions", "training_positions", "weights"] {
        assert_eq!(own[key], imported[key], "{key}");
    }
}

#[test]
fn scores_are_the_same_on_any_threads_and_stand_in_for_missing_results() {
    let shop = with_games();
    shop.run("export own.games --out all.txt");
    shop.run("export own.games --format psq --out folder");
    let tune = |rest: &str| shop.json(&format!("{TUNE} {rest}"));
    // Self-play stops at a proof, and neither format then has a result.
    shop.write("unfinished.txt", "e5f6d4\nc3d3e4f4\n");
    shop.refuses(&format!("{TUNE} unfinished.txt"), &["2 that are unfinished", "--score-nodes"]);
    let text = tune("all.txt --rules freestyle:9 --score-nodes 30 --threads 1");
    assert_eq!(text["weights"], tune("folder --score-nodes 30 --threads 3")["weights"]);
    assert_ne!(text["weights"], tune("folder --score-nodes 30 --score-weights zero")["weights"]);
    assert!(text["games"].as_u64() > Some(150), "{text}");
}

#[test]
fn other_rules_bad_games_and_idle_flags_are_named() {
    let shop = with_games();
    shop.write("more.sgf", "(;SZ[9]RE[B+R];B[aa];W[ii])(;SZ[15]RE[B+R];B[aa])(;SZ[9];B[aa];W[aa])");
    shop.refuses("tune own.games more.sgf", &["more.sgf: game 2", "freestyle:15", "--skip-bad"]);
    let games = |rest: &str| shop.json(&format!("{TUNE} own.games {rest}"))["games"].as_u64().unwrap();
    assert_eq!(games("more.sgf --skip-bad"), games("") + 1);
    shop.refuses("tune own.games --score-nodes 10", &["--score-nodes"]);
    shop.refuses("tune own.games --rules connect5", &["own.games", "freestyle:9"]);
    shop.write("input", shop.read("all.sgf"));
    shop.refuses("tune input --out input --force", &["an input"]);
}
