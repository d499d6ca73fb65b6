//! `tournament`: leagues and the knockout.

use serde_json::{Value, json};

use crate::support::Workshop;

/// Reads its first line in any protocol, and then talks nonsense.
const BABBLER: &str = "read line; echo OK; echo hello; cat >/dev/null";

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|entry| &entry[key]).collect()
}

#[test]
fn a_player_who_lost_everything_is_last_with_a_finite_rating() {
    let shop = Workshop::new();
    shop.write("bad.sh", BABBLER);
    let line = "tournament 'gomocup:sh bad.sh' zero zero --rules freestyle:10 --nodes 50 --pairs 3";
    let result = shop.json(&format!("{line} --csv table.csv"));
    assert_eq!(column(&result["standings"], "forfeits"), [0, 0, 12]);
    let last = &result["standings"][2];
    assert!(last["elo"].as_f64().unwrap() < -200.0 && last["elo_interval"][0].is_null(), "{last}");
    assert!(last["elo_interval"][1].is_f64(), "{last}");
    assert!(String::from_utf8(shop.read("table.csv")).unwrap().contains("\n3,gomocup:sh bad.sh,-"));
    assert_eq!(column(&result["matches"], "wins").len(), 3);
    assert_eq!(column(&shop.json(&format!("{line} --gauntlet"))["matches"], "losses"), [6, 6]);
    assert!(shop.run(line).contains("\n3  0.0%   0.0%   -\n\nNote: every pair ended level in 1 of 3"));
}

#[test]
fn the_first_is_called_best_only_if_it_is_separated_from_the_rest() {
    let shop = Workshop::new();
    let check = |players: &str, file: &str, best: Value, words: &str| {
        let line = format!("tournament {players} --rules freestyle:9 --nodes 50 --pairs 20 --resume {file}");
        let result = shop.json(&line);
        assert_eq!(result["best"], best, "{result}");
        shop.run(&format!("report {file}"));
        let page = String::from_utf8(shop.read(&format!("{file}.html"))).unwrap();
        assert!(page.contains(words) && page.contains("Likelihood of superiority"));
        assert!(shop.run(&line).contains(words) && result["verdict"].as_str().unwrap().contains(words));
        column(&result["standings"], "los").into_iter().cloned().collect::<Vec<_>>()
    };
    // The two who never meet are compared too.
    let los = check("embedded zero zero --gauntlet", "clear", json!("embedded"), "embedded is best");
    assert!(los[0][0].is_null() && los[0][1].as_f64() > Some(0.98) && los[0][2].as_f64() > Some(0.98));
    assert!((los[1][2].as_f64().unwrap() - 0.5).abs() < 1e-6, "{los:?}");
    check("embedded embedded zero", "level", Value::Null, "is not separated from the rest");
}

#[test]
fn a_run_folder_stands_for_its_generations() {
    let shop = Workshop::new();
    std::fs::create_dir_all(shop.path("run/weights")).unwrap();
    shop.refuses("tournament run", &["run", "gen-0001.weights"]);
    for generation in 1..=4 {
        shop.write(
            &format!("run/weights/gen-000{generation}.weights"),
            include_bytes!("../../weights/toto4.weights"),
        );
    }
    let result = shop.json("tournament run --every 2 --nodes 20 --pairs 2");
    assert!(result["rules"].as_str().unwrap().ends_with(",4"));
    assert_eq!(
        result["matches"][0]["players"],
        json!(["run/weights/gen-0002.weights", "run/weights/gen-0004.weights"])
    );
    shop.refuses("tournament run --rules connect5", &["gen-0001.weights"]);
}

#[test]
fn a_level_final_waits_for_the_live_games_and_nothing_is_played_twice() {
    let shop = Workshop::new();
    shop.write("bad.sh", BABBLER);
    let line = "tournament zero zero 'connect5:sh bad.sh' --knockout --nodes 50 --resume duels.json";
    let result = shop.json(line);
    assert_eq!(column(&result["duels"], "decision"), ["bye", "disqualification", "level"]);
    assert_eq!(
        (&result["winner"], column(&result["standings"], "rank")),
        (&Value::Null, vec![&json!(1), &json!(1), &json!(3)])
    );
    assert!(shop.run(line).contains("--live 1,2"));

    let output = shop.output(&format!("{line} --live 2,1"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let bracket = String::from_utf8(output.stdout).unwrap();
    assert!(
        bracket.contains("disqualified: answered \"OK\"") && bracket.ends_with("Winner: zero #2\n"),
        "{bracket}"
    );
    shop.refuses(&format!("{line} --live 1,4"), &["only 3 seeds"]);
    shop.refuses("tournament zero zero --knockout --nodes 50 --resume duels.json", &["another field"]);
}

#[test]
fn a_resumed_knockout_keeps_the_games_of_its_earlier_duels() {
    let shop = Workshop::new();
    let line = "tournament zero zero zero --knockout --nodes 50 --resume duels.json --out games.sgf";
    let saved = || shop.run("export games.sgf").lines().count();
    shop.run(line);
    assert_eq!(saved(), 2);
    shop.run(&format!("{line} --live 2,3 --force"));
    assert_eq!(saved(), 4);
    assert!(shop.run(&format!("{line} --live 2,3 --live 1,2")).ends_with("Winner: zero\n"));
    assert_eq!(saved(), 4);
}

#[test]
fn one_file_cannot_take_two_outputs() {
    let shop = Workshop::new();
    shop.refuses("tournament zero zero --out all --csv ./all", &["cannot hold both"]);
    shop.refuses("tournament zero zero --knockout --resume all --csv all", &["cannot hold both"]);
}
