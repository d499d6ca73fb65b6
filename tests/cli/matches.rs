//! `match` between weights, its openings and its files.

use serde_json::{Value, json};

use crate::support::Workshop;

/// Unequal players on a small board: quick games that are not all level.
pub const UNEQUAL: &str = "match zero zero --rules freestyle:12 --nodes 1000 --nodes-b 10";

pub fn without_times(mut result: Value) -> Value {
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
    assert_eq!(shop.run("export 1.sgf --format text"), shop.run("export 4.sgf --format text"));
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
    shop.run("openings --rules freestyle:12 --count 4 --nodes 5000 --seed 7 --out pos.txt");
    shop.run("openings --rules freestyle:12 --count 4 --nodes 5000 --seed 7 --out offsets.txt --offsets");
    let generated = without_times(shop.json(&format!("{UNEQUAL} --seed 7 --pairs 4 --out games.sgf")));
    for file in ["pos.txt", "offsets.txt", "games.sgf"] {
        let mut listed = without_times(shop.json(&format!("{UNEQUAL} --openings {file}")));
        listed["conditions"]["openings"] = json!("level openings from seed 7");
        assert_eq!(listed, generated, "{file}");
    }
    let few = shop.run("openings --rules toto:3,3 --count 5000");
    assert!((1..765).contains(&few.lines().count()), "3x3 has only 765 positions, less mirror images");
}

#[test]
fn a_match_starts_from_the_built_in_openings_and_training_is_warned_off_them() {
    let shop = Workshop::new();
    shop.run("openings --count 3 --out test.txt");
    shop.run("openings --count 3 --training --nodes 300 --out training.txt");
    let tests = String::from_utf8(shop.read("test.txt")).unwrap();
    assert!(include_str!("../../src/arena/openings/stock/freestyle-20.txt").starts_with(&tests));
    shop.run("match zero zero --nodes 1 --pairs 3 --draw-after 10 --out games.txt");
    let games = String::from_utf8(shop.read("games.txt")).unwrap();
    assert_eq!(
        games.lines().step_by(2).zip(tests.lines()).filter(|(game, start)| game.starts_with(start)).count(),
        3
    );

    let warns = |list: &str| {
        let output = shop.output(&format!("selfplay --games 3 --nodes 1 --openings {list} --force"));
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr)
            .contains("3 of its openings are those that matches start from")
    };
    assert_eq!(["test.txt", "training.txt"].map(warns), [true, false]);
}

#[test]
fn no_opening_is_written_that_the_search_does_not_call_level() {
    let shop = Workshop::new();
    let output = shop.output("openings --rules mnk:9,9,3 --nodes 300 --out none.txt");
    assert!(output.status.code() == Some(1) && !shop.path("none.txt").exists());
    assert!(String::from_utf8_lossy(&output.stderr).contains("no level opening"));
}

#[test]
fn stopping_at_a_proof_saves_moves_and_changes_no_result() {
    let shop = Workshop::new();
    let line = format!("{UNEQUAL} --pairs 6");
    let (whole, stopped) =
        (shop.json(&line), format!("{line} --stop-at-proof --resume kept --out games.sgf"));
    for result in [shop.json(&stopped), shop.json(&stopped)] {
        assert!(
            ["pairs", "moving_first", "moving_second"].iter().all(|key| result[key] == whole[key]),
            "{result}"
        );
        assert!(result["usage"][0]["moves"].as_u64() < whole["usage"][0]["moves"].as_u64());
    }
    assert!(shop.run("export games.sgf").contains("stopped at a proved win"));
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

#[test]
fn every_output_names_the_players_and_the_conditions_and_a_run_folder_is_its_best() {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("run")).unwrap();
    shop.write("run/best.weights", include_bytes!("../golden/v1/run/best.weights"));
    let line = "match run zero --nodes 70 --set a.name=Ann --set b.nodes=30 --seed 5 --pairs 1";
    let printed = shop.run(&format!("{line} --out games.sgf --csv result.csv"));
    let [sgf, csv] = ["games.sgf", "result.csv"].map(|file| String::from_utf8(shop.read(file)).unwrap());
    for output in [&printed, &shop.json(line).to_string(), &sgf, &csv] {
        for fact in ["Ann", "aeffb393", "70 nodes a move", "30 nodes a move", "seed 5", "toto:7,5"] {
            assert!(output.contains(fact), "{fact} is not in {output}");
        }
    }
    let moves = |word| sgf.matches(word).count();
    assert!(
        moves("C[score ") > 9 && ["C[score ", ", depth ", " nodes, "].map(moves) == [moves("ms]"); 3],
        "{sgf}"
    );
}

#[test]
fn weights_play_on_a_game_clock_and_on_threads() {
    let line = "match zero zero --rules freestyle:9 --game-ms 150 --increment-ms 1 --set b.move-ms=2 --set b.threads=2";
    let result = Workshop::new().json(&format!("{line} --pairs 1 --grace-ms 60000"));
    assert_eq!(result["entrants"][0]["settings"], "150 ms a game, 1 ms of increment, 60000 ms of grace");
    assert_eq!(
        (&result["entrants"][1]["settings"], &result["forfeits"]),
        (&json!("2 ms a move, 2 threads"), &json!([0, 0]))
    );
}

#[test]
fn no_option_is_ignored_in_silence() {
    let shop = Workshop::new();
    shop.write("openings.txt", "a1");
    for (flags, words) in [
        ("--pairs 3 --live 1,2", "needs --knockout"),
        ("--knockout --opening-plies 2", "--opening-plies"),
        ("--knockout --stop-at-proof", "--stop-at-proof"),
        ("--knockout --anchor zero=0", "--anchor"),
        ("--increment-ms 5", "--game-ms"),
        ("--nodes 5 --increment-ms 5", "--increment-ms"),
        ("--set 3.nodes=5", "only 2 PLAYER"),
        ("--set 1.info.x=5", "gomocup:"),
        ("--set 1.hash=5", "the keys are"),
        ("--game-ms 500 --set 1.increment-ms=5", "needs game-ms"),
        ("--set 1.nodes=5 --set all.move-ms=5", "not both"),
    ] {
        shop.refuses(&format!("tournament zero zero {flags}"), &[words]);
    }
    shop.refuses("selfplay --balance 5 --skip-bad", &["--skip-bad"]);
    shop.write("a.games", include_bytes!("../golden/v1/run/games/gen-0001.games"));
    for line in [
        "inspect a.games --top=3",
        "inspect a.games --rules=connect5",
        "export a.games --rules=connect5",
        "export a.games --force",
        "openings --count 1 --force",
    ] {
        let (said, flag) =
            (shop.output(line).stderr, line.rsplit(' ').next().unwrap().split('=').next().unwrap());
        assert!(String::from_utf8_lossy(&said).contains(&format!("{flag} has no effect")), "{line}");
    }
    let idle = [
        "--seed 2",
        "--every 2",
        "--force",
        "--suspend",
        "--log a.log",
        "--memory-mb 5",
        "--grace-ms 5",
        "--pause-ms 5",
        "--startup-ms 5",
    ];
    let line = "tournament zero zero --rules toto:3,3 --openings openings.txt --nodes 5 --set all.nodes=6 --set 1.threads=2";
    let said = String::from_utf8(shop.output(&format!("{line} {}", idle.join(" "))).stderr).unwrap();
    for option in idle
        .map(|flag| flag.split(' ').next().unwrap())
        .into_iter()
        .chain(["5 nodes a move", "threads for zero"])
    {
        assert!(said.contains(&format!("{option} has no effect")), "{option}: {said}");
    }
}
