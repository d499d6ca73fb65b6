//! `rowsmith analyze` of many positions and games, and what a review sums up.

use serde_json::{Value, json};

use crate::support::Workshop;

const SOLVED: &str = "--move-ms 60000";

fn lines(shop: &Workshop, arguments: &str) -> Vec<Value> {
    let printed = shop.run(&format!("analyze {arguments} --json"));
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

/// A folder of tic-tac-toe games, in which every mistake is known.
fn with_contest() -> Workshop {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("contest")).unwrap();
    for (file, black, white, rest) in [
        // Cy loses on time, in a drawn position.
        ("1", "Ann.zip", "Cy.zip", "RE[B+T];B[bb];W[aa];B[cc]"),
        // Move 2 throws a draw away.
        ("2", "Ann.zip", "Bob.zip", ";B[bb];W[ba];B[aa];W[cc];B[ac];W[ab];B[ca]"),
        // So does move 2 here, but move 7 turns the win into a loss.
        ("3", "Ann.zip", "Bobby.zip", ";B[bb];W[ba];B[aa];W[ca];B[ac];W[cb];B[bc];W[cc]"),
        ("4", "Bob.zip", "Ann.zip", ";B[bb];W[ba];B[aa];W[cc];B[ac];W[ab];B[ca]"),
    ] {
        shop.write(
            &format!("contest/{file}.sgf"),
            format!("(;SZ[3]RU[toto:3,3]PB[{black}]PW[{white}]{rest})"),
        );
    }
    shop
}

#[test]
fn each_game_names_the_move_that_lost_it() {
    let shop = with_contest();
    let games = lines(&shop, &format!("contest {SOLVED}"));
    assert_eq!(column(&games, "lost_at"), json!([null, 2, 7, 2]));
    assert_eq!(column(&games, "winner"), json!(["first", "first", "second", "first"]));
    assert_eq!(column(&games, "mistakes"), json!([[], [2], [7, 2], [2]]));
    let chances: Value = games[2]["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|judged| judged["after"]["chance"].clone())
        .collect();
    assert_eq!(chances, json!([0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]));

    let table = shop.run(&format!("analyze contest {SOLVED}"));
    let order: String = table.lines().filter_map(|row| row.strip_prefix("contest")?.chars().nth(1)).collect();
    assert!(order == "3241" && table.contains("lost at 7, X b3  100% to 0%"), "{table}");
    assert_eq!(shop.json(&format!("analyze contest --game 3 {SOLVED}"))["lost_at"], 7);
}

#[test]
fn a_name_keeps_one_players_games_and_side() {
    let shop = with_contest();
    let games = lines(&shop, &format!("contest --name ANN {SOLVED} --out ann.sgf"));
    assert_eq!(column(&games, "side"), json!(["first", "first", "first", "second"]));
    assert_eq!(column(&games, "lost_at"), json!([null, null, 7, 2]));
    assert_eq!(column(&games, "mistakes"), json!([[], [], [7], [2]]));
    assert_eq!(shop.run("export ann.sgf --format text"), shop.run("export contest --format text"));
    assert_eq!(lines(&shop, &format!("contest --name bob.zip {SOLVED}")).len(), 2);
    shop.refuses("analyze contest --name bob", &["\"Bob.zip\", \"Bobby.zip\""]);
    shop.refuses("analyze contest --name dee", &["no player", "\"Cy.zip\""]);
    shop.refuses("analyze h8i9 --name dee", &["do not name their players"]);

    let review = shop.run(&format!("analyze contest/4.sgf --name ann {SOLVED}"));
    for words in ["after it, for O", "Ann.zip as O made 1 mistake.\n", "50% to 0%", "lost the game at move 2"]
    {
        assert!(review.contains(words), "{words}: {review}");
    }
}

#[test]
fn scores_are_blacks_whoever_moves_and_whoever_starts() {
    let shop = Workshop::new();
    for (rules, black) in [("connect5", "second"), ("freestyle:20", "first")] {
        let review = shop.json(&format!("analyze i9a1j9a5 --rules {rules} --review --nodes 300"));
        let moves = review["moves"].as_array().unwrap();
        assert!(moves.windows(2).all(|pair| pair[0]["after"] == pair[1]["before"]));
        for judged in &moves[1..3] {
            let sign = if judged["to_move"] == black { 1 } else { -1 };
            assert_eq!(judged["before"]["score"], sign * judged["score"].as_i64().unwrap());
        }
        assert_eq!(moves[3]["after"]["chance"].as_f64() > Some(0.5), black == "first");
    }
}

#[test]
fn many_positions_get_the_answers_that_each_gets_alone_on_any_threads() {
    let shop = Workshop::new();
    shop.write("some.txt", "h8i9j10\nh8h9\nh8h8\nh8i7g7g9\nh8\n");
    let options = "some.txt --rules freestyle:15 --nodes 400 --patterns 1";
    shop.refuses(&format!("analyze {options}"), &["some.txt: game 3, line 3", "--skip-bad"]);
    let found = lines(&shop, &format!("{options} --skip-bad --threads 1"));
    assert_eq!(column(&found, "game"), json!([1, 2, 4, 5]));
    assert_eq!(lines(&shop, &format!("{options} --skip-bad --threads 3")), found);
    assert_eq!(shop.json(&format!("analyze {options} --game 4")), found[2]);
}

#[test]
fn a_folder_may_hold_files_of_many_diagrams_or_toto_positions() {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("puzzles")).unwrap();
    let board = "XX.\nOO.\n...\n";
    shop.write("puzzles/a.txt", format!("O to move\n{board}\nX to move\n{board}"));
    shop.write("puzzles/b.txt", format!("{board}O to move\n\n{board}X to move\n"));
    shop.write("puzzles/c.txt", format!("Two puzzles\n3 3\n{board}\n3 3\nXX.\n00.\nX..\n"));
    let found = lines(&shop, &format!("puzzles --rules toto:3,3 {SOLVED}"));
    assert_eq!(column(&found, "best"), json!(["c2", "c1", "c2", "c1", "c1", "c2"]));
    assert!(found[5]["file"].as_str().unwrap().ends_with("c.txt") && found[5]["game"] == 2);

    shop.write("puzzles/d.sgf", "(;B[aa])");
    let said = shop.output("analyze puzzles --nodes 10").stderr;
    assert!(String::from_utf8_lossy(&said).contains("3 such as a.txt are not read"));
}
