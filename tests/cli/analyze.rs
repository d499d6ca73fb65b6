//! `rowsmith analyze`.

use serde_json::json;

use crate::support::Workshop;

#[test]
fn an_open_three_is_a_proved_win_in_any_notation() {
    let shop = Workshop::new();
    shop.write("game.sgf", "(;GM[4]SZ[15];B[hh];W[aa];B[ih];W[ao];B[jh];W[oa])");
    for source in [
        "game.sgf",
        "'H8 a1 i8 a15 j8 o1' --rules freestyle:15",
        "--rules freestyle:15 '0,0, -7,-7, 1,0, -7,7, 2,0, 7,-7'",
    ] {
        let found = shop.json(&format!("analyze {source} --nodes 2000"));
        assert_eq!(
            [&found["rules"], &found["proof"], &found["plies"]],
            [&json!("freestyle:15"), &json!("win"), &json!(3)]
        );
        assert!(found["best"] == "g8" || found["best"] == "k8");
    }
    assert!(shop.run("analyze game.sgf --nodes 2000").contains("Black (X) wins in 3"));
    assert_eq!(shop.json("analyze game.sgf --ply 1 --nodes 2000")["to_move"], "second");
}

#[test]
fn offsets_may_start_with_a_minus() {
    let shop = Workshop::new();
    assert!(shop.run("analyze '-1,0, 2,2' --nodes 100").contains("White (O) to move"));
    assert!(shop.run("play --from -1,0 --nodes 100").contains("you are Black"));
    shop.refuses("analyze --reveiw", &["unknown option --reveiw"]);
}

#[test]
fn a_toto_position_is_solved() {
    let shop = Workshop::new();
    shop.write("lost.txt", "\u{feff}3 3\r\n. 0 .\r\n. x Х\r\n. . .");
    let found = shop.json("analyze lost.txt --move-ms 60000");
    assert_eq!([&found["best"], &found["proof"], &found["verdict"]], ["a2", "loss", "X wins in 4"]);
    assert_eq!(shop.json("analyze --rules toto:3,3 --move-ms 60000")["proof"], "draw");
    shop.write("won.txt", "3 3\nXXX\nOO.\n...\n");
    assert!(shop.run("analyze won.txt").contains("X has won"));
}

#[test]
fn a_review_finds_the_move_that_lost() {
    let found = Workshop::new().json("analyze b2b1a1c3a3a2c1 --rules toto:3,3 --move-ms 60000");
    let moves = found["moves"].as_array().unwrap();
    let mistakes: Vec<_> =
        moves.iter().filter(|judged| judged["mistake"] == true).map(|judged| &judged["played"]).collect();
    assert_eq!((moves.len(), mistakes, &found["result"]), (7, vec![&json!("b1")], &json!("X has won")));
}

#[test]
fn bad_positions_are_refused() {
    let shop = Workshop::new();
    shop.write("one.txt", "h8i7\n");
    shop.write("short.txt", "3 3\n...\n..\n...\n");
    shop.refuses("analyze h8h8", &["h8 is taken"]);
    shop.refuses("analyze z9", &["z9", "20x20"]);
    shop.refuses("analyze missing.sgf", &["missing.sgf", "No such file"]);
    shop.refuses("analyze one.txt --game 2", &["--game 2"]);
    shop.refuses("analyze one.txt --ply 3", &["--ply 3"]);
    shop.refuses("analyze short.txt", &["short.txt", "line 3"]);
    shop.refuses("analyze --weights gomocup:x --multipv 2", &["--multipv needs weights"]);
    shop.refuses("analyze one.txt --out one.txt --force", &["an input"]);
    shop.refuses("analyze one.txt --out review.psq", &["end its name in .sgf"]);
}

#[test]
fn several_best_moves_come_with_whole_proofs() {
    let found = Workshop::new().json("analyze h8a1i8o1j8a15 --rules freestyle:15 --multipv 4 --nodes 5000");
    let lines = found["lines"].as_array().unwrap();
    let mut firsts: Vec<_> = lines.iter().map(|line| line["line"][0].as_str().unwrap()).collect();
    firsts[..2].sort_unstable();
    assert_eq!((lines.len(), &firsts[..2], &found["line"]), (4, &["g8", "k8"][..], &lines[0]["line"]));
    assert!(
        lines[..2].iter().all(|line| line["proof"] == "win" && line["line"].as_array().unwrap().len() == 3)
    );
    assert!(lines[2..].iter().all(|line| line["plies"] != 3));
}

#[test]
fn a_proved_line_plays_out_to_the_row() {
    let (shop, start) = (Workshop::new(), "h8a1i8o1j6a15j7o15");
    let found = shop.json(&format!("analyze {start} --rules freestyle:15 --nodes 5000"));
    let line: Vec<_> = found["line"].as_array().unwrap().iter().map(|cell| cell.as_str().unwrap()).collect();
    assert_eq!((line.len(), &found["plies"]), (5, &json!(5)));
    let end = shop.json(&format!("analyze {start}{} --rules freestyle:15 --nodes 10", line.concat()));
    assert_eq!(end["result"], "Black (X) has won");
}

#[test]
fn a_free_set_up_reads_from_sgf_and_from_the_diagram_that_is_printed() {
    let shop = Workshop::new();
    shop.write("puzzle.sgf", "(;SZ[9]AB[cc:ee]AW[aa][ia]PL[W])");
    let shown = shop.run("analyze puzzle.sgf --nodes 500");
    assert!(
        shown.contains("freestyle:9, White (O) to move") && shown.contains(" 3  . . X X X . "),
        "{shown}"
    );
    shop.write("pasted.txt", &shown);
    let picture = |text: &str| text.split("Best move").next().unwrap().to_owned();
    assert_eq!(picture(&shop.run("analyze pasted.txt --nodes 500")), picture(&shown));
    assert_eq!(picture(&shop.run(&format!("analyze '{}' --nodes 500", picture(&shown)))), picture(&shown));
    assert_eq!(shop.json("analyze pasted.txt --to-move X --nodes 500")["plies"], 3);
    shop.refuses("analyze puzzle.sgf --ply 4", &["set-up"]);
    shop.refuses("analyze pasted.txt --review", &["order of the moves"]);
}

#[test]
fn a_review_spares_the_opening_and_is_saved_with_the_better_line() {
    let shop = Workshop::new();
    let review = "analyze b2b1a1c3a3a2c1 --rules toto:3,3 --move-ms 60000";
    shop.run(&format!("{review} --out blamed.sgf"));
    let sgf = String::from_utf8(shop.read("blamed.sgf")).unwrap();
    assert!(sgf.contains("(;W[ba]BM[1]C[A mistake: ") && sgf.contains(")(;W["), "{sgf}");
    assert_eq!(sgf.matches("this move lost the game").count(), 1, "{sgf}");
    assert_eq!(shop.run("export blamed.sgf --format text"), "b2b1a1c3a3a2c1\n");

    shop.write("noted.sgf", sgf.replace("C[A mistake: ", "C[Mine. A mistake: "));
    shop.run("analyze noted.sgf --rules toto:3,3 --move-ms 60000 --out again.sgf");
    let again = String::from_utf8(shop.read("again.sgf")).unwrap();
    for words in ["Before the move", "A mistake", "was preferred", "lost the game", "Reviewed by"] {
        assert_eq!(again.matches(words).count(), sgf.matches(words).count(), "{again}");
    }
    assert!(again.contains("C[Mine. A mistake: "), "{again}");

    shop.run(&format!("{review} --opening-plies 2 --out spared.sgf"));
    let found = shop.json("analyze spared.sgf --move-ms 60000");
    let flags =
        |key: &str| found["moves"].as_array().unwrap().iter().filter(|judged| judged[key] == true).count();
    assert_eq!([flags("opening"), flags("mistake")], [2, 0]);
}

#[test]
fn an_outside_program_can_be_the_analyst() {
    let shop = Workshop::new();
    shop.write(
        "corner.sh",
        "while read c _; do case $c in START) echo OK;; DONE?) echo 14,14;; END?) exit;; esac; done",
    );
    let analyze = "analyze h8a1i8o1j8a15 --rules freestyle:15 --player 'gomocup:sh corner.sh' --nodes 500";
    let found = shop.json(analyze);
    assert_eq!(
        [&found["best"], &found["line"][0], &found["program"]],
        ["o15", "o15", "gomocup:sh corner.sh"]
    );
    assert_ne!(found["plies"], 3);
}
