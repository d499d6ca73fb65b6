//! `rowsmith play`, with typed moves.

use std::io::Write;
use std::process::Stdio;

use crate::support::Workshop;

/// What `play` prints for `typed`, in which `/` is Enter.
pub fn play(shop: &Workshop, flags: &str, typed: &str) -> String {
    let mut child =
        shop.command(&format!("play {flags}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.replace('/', "\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_person_can_win_with_a_hint_and_the_game_is_saved() {
    let shop = Workshop::new();
    let shown = play(&shop, "--nodes 500 --from b2a2c2t20d2t1e2r9 --save won.txt", "HINT/6 2/g7");
    assert!(shown.contains("Hint: f2 (6 2), White (O) wins in 1"), "{shown}");
    assert!(
        shown.contains(" 2  X O O O O(O). ") && shown.contains("White (O) has won\nThe game is over"),
        "{shown}"
    );
    assert_eq!(shop.read("won.txt"), b"b2a2c2t20d2t1e2r9f2\n");
}

#[test]
fn slips_cost_nothing_and_undo_takes_back_both_moves() {
    let shop = Workshop::new();
    let shown = play(
        &shop,
        "--rules freestyle:9 --nodes 500 --second --save g.txt",
        "undo/E5/j1/0 3/what/a1/undo/quit/b2",
    );
    for remark in
        ["no move to take back", "e5 is taken", "j1 is off", "0 3 is off", "line 5: cannot read \"what\""]
    {
        assert!(shown.contains(remark), "{remark}: {shown}");
    }
    assert_eq!(shop.read("g.txt"), b"e5\n");
}

#[test]
fn saving_replaces_no_file_but_its_own() {
    let shop = Workshop::new();
    shop.write("game-1.sgf", "precious");
    let shown = play(&shop, "--nodes 500", "k10/save/a1/save/save game-1.sgf");
    assert_eq!(shown.matches("Saved as game-2.sgf").count(), 2);
    assert!(shown.contains("Not saved: game-1.sgf: already exists"));
    assert_eq!(shop.read("game-1.sgf"), b"precious");
    assert_eq!(shop.json("analyze game-2.sgf --review --nodes 100")["moves"].as_array().unwrap().len(), 4);
    shop.refuses("play --save game-1.sgf", &["game-1.sgf", "--force"]);
}

#[test]
fn the_solver_punishes_a_bad_toto_game() {
    let shown = play(&Workshop::new(), "--rules toto:3,3 --move-ms 60000 --from b2 --second", "");
    assert!(shown.contains("you are X") && shown.contains("(O)"), "{shown}");
    let shown =
        play(&Workshop::new(), "--rules toto:3,3 --move-ms 60000 --from b2", "b1/a1/c1/a2/c2/a3/b3/c3");
    assert!(shown.contains("X has won"), "{shown}");
}

#[test]
fn another_program_can_be_the_opponent() {
    let (shop, bot) = (Workshop::new(), env!("CARGO_BIN_EXE_rowsmith-bot"));
    let opponent = format!("\"connect5:'{bot}' --nodes 200\" --move-ms 60000");
    let shown = play(&shop, &opponent, "a1/undo");
    assert!(shown.contains("The opponent played") && shown.contains("cannot take a move back"), "{shown}");
    shop.refuses(&format!("play {opponent} --from a1a2"), &["cannot set up a position"]);
}

#[test]
fn games_vary_with_the_seed_and_with_nothing_else() {
    let shop = Workshop::new();
    let game = |seed: u32| {
        play(
            &shop,
            &format!("--rules freestyle:15 --nodes 300 --seed {seed} --save g.txt --force"),
            "h8/c3/m13",
        );
        shop.read("g.txt")
    };
    let games: std::collections::HashSet<_> = (1..=5).map(game).collect();
    assert!(games.len() > 1 && games.contains(&game(3)), "{games:?}");
}

#[test]
fn the_end_offers_a_review_and_a_rematch_that_keeps_the_first_game() {
    let shop = Workshop::new();
    let flags = "--rules toto:3,3 --nodes 100 --from a1a2b1b2 --save won.sgf";
    let shown = play(&shop, flags, "rematch/c1/review/rematch");
    for words in
        ["comes after a game", "Type review", "after it, for X", "A new game: you are O", "played c1"]
    {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    let [first, second] = ["won.sgf", "won-2.sgf"].map(|name| String::from_utf8(shop.read(name)).unwrap());
    assert!(first.contains("PB[person]") && first.contains("Before the move: X wins in 1"), "{first}");
    assert!(second.contains("PW[person]RE[B+]"), "{second}");
}

#[test]
fn a_set_up_is_played_on_and_never_taken_back() {
    let shop = Workshop::new();
    shop.write("puzzle.sgf", "(;SZ[9]AB[aa][ia][ai]AW[ee]PL[B])");
    let shown = play(&shop, "--nodes 100 --from puzzle.sgf --save game.sgf", "undo/b2");
    assert!(shown.contains("no move to take back"), "{shown}");
    assert!(String::from_utf8(shop.read("game.sgf")).unwrap().contains("AB[aa][ia][ai]AW[ee]PL[B];B[bb];W["));
    shop.refuses("play --from puzzle.sgf --save game.txt", &["only SGF"]);
}

#[test]
fn a_level_decides_how_the_opponent_plays_and_is_recorded() {
    let shop = Workshop::new();
    // Only b2 draws against a corner, and the top level has Toto's solver.
    let answers = |level: u32| {
        let flags = |seed| format!("--rules toto:3,3 --level {level} --seed {seed} --save g.sgf --force");
        (0..4).map(|seed| play(&shop, &flags(seed), "a1").contains("played b2")).collect::<Vec<_>>()
    };
    assert_eq!(answers(8), [true; 4]);
    assert!(String::from_utf8(shop.read("g.sgf")).unwrap().contains("level 8, and seed 3"));
    shop.refuses("play --level 9", &["1 to 8"]);
    shop.refuses("play --level 1 --nodes 5", &["--level", "--nodes"]);
}
