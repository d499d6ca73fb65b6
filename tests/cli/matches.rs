//! `match` between weights, its openings and its files.

use serde_json::{Value, json};

use crate::support::Workshop;

/// Unequal players on a small board: quick games that are not all level.
const UNEQUAL: &str = "match zero zero --rules freestyle:12 --nodes 1000 --nodes-b 10";

fn without_times(mut result: Value) -> Value {
    result["seconds"].take();
    for side in 0..2 {
        result["usage"][side]["seconds"].take();
        result["usage"][side]["longest_seconds"].take();
    }
    result
}

#[test]
fn a_player_scores_exactly_half_against_itself_and_is_told_so() {
    let line = "match embedded embedded --rules freestyle:12 --pairs 6 --nodes 200";
    let shop = Workshop::new();
    let result = shop.json(line);
    assert_eq!((&result["score"], &result["pairs"]), (&json!(0.5), &json!([0, 0, 6, 0, 0])));
    assert_eq!((&result["elo"], &result["elo_interval"]), (&json!(0.0), &json!([null, null])));
    assert!(shop.run(line).contains("tells nothing"));
}

#[test]
fn the_sprt_stops_at_the_same_pair_on_any_number_of_threads() {
    let shop = Workshop::new();
    let [one, four] = [1, 4]
        .map(|threads| shop.json(&format!("{UNEQUAL} --sprt 0,80 --threads {threads} --out {threads}.sgf")));
    assert_eq!((&one["sprt"]["verdict"], &one["ending"]), (&json!("H1"), &json!("verdict")));
    assert_eq!(without_times(one), without_times(four));
    assert_eq!(shop.read("1.sgf"), shop.read("4.sgf"));
}

#[test]
fn a_small_board_is_played_to_the_last_cell_and_repeats_count_once() {
    let result =
        Workshop::new().json("match zero zero --rules toto:3,3 --nodes 5000 --pairs 5000 --sprt -5,0");
    assert_eq!(
        (&result["ending"], &result["sprt"]["verdict"]),
        (&json!("only_repeats"), &json!("undecided"))
    );
    assert!(result["draws"].as_u64() > Some(1) && result["repeats"].as_u64() >= Some(20), "{result}");
}

#[test]
fn written_openings_are_those_of_the_seed_in_either_notation() {
    let shop = Workshop::new();
    shop.run("openings --rules freestyle:12 --count 4 --seed 7 --out pos.txt");
    shop.run("openings --rules freestyle:12 --count 4 --seed 7 --out offsets.txt --offsets");
    let generated = without_times(shop.json(&format!("{UNEQUAL} --seed 7 --pairs 4 --out games.sgf")));
    for file in ["pos.txt", "offsets.txt", "games.sgf"] {
        assert_eq!(without_times(shop.json(&format!("{UNEQUAL} --openings {file}"))), generated, "{file}");
    }
    let few = shop.run("openings --rules toto:3,3 --count 5000");
    assert!((1..765).contains(&few.lines().count()), "3x3 has only 765 positions, less mirror images");
}

#[test]
fn mirrored_openings_are_one_and_the_match_stops_when_they_run_out() {
    let shop = Workshop::new();
    shop.write("openings.txt", "\u{feff}Openings\r\nC3 D5\r\n\r\nj3i5\r\nf6");
    let result = shop.json(&format!("{UNEQUAL} --openings openings.txt --pairs 9 --csv result.csv"));
    let pairs: u64 = result["pairs"].as_array().unwrap().iter().filter_map(Value::as_u64).sum();
    assert_eq!((pairs, &result["ending"]), (2, &json!("out_of_openings")));
    let row = format!("\nzero,zero,{},{},{},", result["wins"], result["draws"], result["losses"]);
    assert!(String::from_utf8(shop.read("result.csv")).unwrap().contains(&row));
}

#[test]
fn bad_input_is_refused_before_any_game() {
    let shop = Workshop::new();
    shop.write("taken.txt", "h8\nh8h8");
    shop.write("won.txt", "a1a2b1b2c1c2d1d2e1");
    shop.refuses("match zero zero --openings taken.txt", &["taken.txt", "line 2", "h8 is taken"]);
    shop.refuses("match zero zero --openings won.txt", &["line 1", "--opening-plies"]);
    shop.refuses("match zero zero --out won.txt", &["won.txt", "--force"]);
    shop.refuses("match zero missing.weights", &["missing.weights"]);
    shop.refuses("match zero won.txt", &["won.txt"]);
    shop.refuses("match zero zero --sprt 5,0", &["must rise"]);
    shop.refuses("match zero toto:cat", &["cannot play connect5"]);
    shop.refuses("openings --weights gomocup:cat", &["is a program"]);
}
