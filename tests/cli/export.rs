//! `export`.

use crate::support::Workshop;

const GAMES: &str = "a1a2b1b2c1c2d1d2e1\nt20h8\n";

#[test]
fn games_survive_a_trip_through_every_format() {
    let shop = Workshop::new();
    shop.write("games.txt", GAMES);
    shop.run("export games.txt --out games.sgf");
    assert!(shop.read("games.sgf").starts_with(b"(;FF[4]GM[4]CA[UTF-8]SZ[20]RU[connect5]RE[B+];B[aa];W[ab]"));
    shop.run("export games.sgf --format psq --out psq");
    assert!(shop.read("psq/game-000002.psq").starts_with(b"Piskvorky 20x20, 11:11, 0\n20,20,0\n8,8,0\n"));
    assert_eq!(shop.run("export psq --format text"), GAMES);
    assert_eq!(shop.run("export psq games.sgf --format text --skip 1 --games 1"), "t20h8\n");
}

#[test]
fn nothing_is_written_over_or_from_bad_input() {
    let shop = Workshop::new();
    shop.write("games.txt", GAMES);
    shop.refuses("export games.txt --out games.txt", &["--force"]);
    shop.refuses("export games.txt --format psq --out .", &["not empty"]);
    shop.refuses("export games.txt --out one.psq", &["one game a file"]);
    shop.refuses(
        "export games.txt --rules standard:15 --out new.sgf",
        &["games.txt", "line 2", "t20 is off"],
    );
    assert!(!shop.path("new.sgf").exists());
}
