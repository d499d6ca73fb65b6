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

#[test]
fn self_play_games_export_with_their_openings_even_from_a_cut_file() {
    let shop = Workshop::new();
    shop.run("selfplay --rules freestyle:9 --weights zero --games 4 --nodes 50 --out play.games");
    let sgf = shop.run("export play.games");
    let is_whole =
        |game: &&str| ["SZ[9]RU[freestyle]", "RE[", "C[opening move]"].iter().all(|part| game.contains(part));
    assert_eq!(sgf.lines().filter(is_whole).count(), 4, "{sgf}");

    let bytes = shop.read("play.games");
    shop.write("cut.games", &bytes[..bytes.len() - 20]);
    let output = shop.output("export cut.games");
    assert!(String::from_utf8_lossy(&output.stderr).contains("read its 3 whole games"));
    assert_eq!(
        String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(),
        sgf.lines().collect::<Vec<_>>()[..3]
    );
}
