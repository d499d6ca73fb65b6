//! `--draw-after`: games that are drawn at a number of stones.

use serde_json::json;

use crate::support::Workshop;

const MATCH: &str = "match zero zero --nodes 20 --openings openings.txt";

/// With these openings.
fn workshop(openings: &str) -> Workshop {
    let shop = Workshop::new();
    shop.write("openings.txt", openings);
    shop
}

#[test]
fn a_game_is_drawn_at_the_limit_and_reads_back_so() {
    // Black has a blocked four, which on a full board would win Connect Five on points.
    let shop = workshop("a1e1b1t20c1t18d1");
    let line = format!("{MATCH} --draw-after 10 --resume list --out games.sgf");
    let result = shop.json(&line);
    assert_eq!((&result["draws"], &result["usage"][0]["moves"]), (&json!(2), &json!(3)), "{result}");
    let saved = shop.read("games.sgf");
    assert_eq!(shop.json(&line)["pairs_played"], 0);
    assert_eq!(shop.read("games.sgf"), saved);
    let read = shop.run("export games.sgf");
    assert_eq!(["RE[0]", "drawn at 10 stones]"].map(|text| read.matches(text).count()), [2, 2], "{read}");
}

#[test]
fn the_last_stone_may_still_win() {
    let shop = workshop("a1t20b1t18c1t16d1r20");
    assert_eq!(shop.json(&format!("{MATCH} --draw-after 9"))["moving_first"]["wins"], 1);
}

#[test]
fn a_results_file_keeps_its_limit() {
    let shop = workshop("h8i9");
    let line = "tournament zero zero zero --nodes 20 --openings openings.txt --resume";
    let result = shop.json(&format!("{line} limited --draw-after 6"));
    assert_eq!(result["standings"][0]["draws"], 4);
    shop.refuses(&format!("{line} limited"), &["drawn at 6 stones", "--draw-after"]);
    shop.refuses(&format!("{line} limited --draw-after 7"), &["drawn at 7 stones"]);
    shop.run(&format!("{line} open"));
    shop.refuses(&format!("{line} open --draw-after 6"), &["--draw-after"]);
    // A limit that no game can reach is none.
    let output = shop.output(&format!("{line} open --draw-after 400"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("full at 400"));
}

#[test]
fn a_limit_that_leaves_no_game_is_refused() {
    let shop = workshop("h8i9");
    shop.refuses(&format!("{MATCH} --draw-after 2"), &["up to 2 stones"]);
    shop.refuses("match zero zero --draw-after 0", &["--draw-after"]);
    shop.refuses("tournament zero zero --knockout --draw-after 50", &["--knockout", "--draw-after"]);
}
