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
    shop.refuses("analyze --weights gomocup:x", &["weights are needed"]);
}
