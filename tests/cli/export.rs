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
    shop.refuses("export games.txt --out games.txt", &["an input"]);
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

#[test]
fn a_win_on_points_is_not_saved_as_a_draw() {
    // Stripes two cells wide hold no long run. Two swaps then give the first player a four in row 1.
    let swapped = [(2, 0), (3, 0), (4, 0), (19, 19)];
    let is_first = |&(x, y): &(u8, u8)| ((x / 2 + y) % 2 == 0) != swapped.contains(&(x, y));
    let (first, second): (Vec<_>, Vec<_>) =
        (0..20).flat_map(|y| (0..20).map(move |x| (x, y))).partition(is_first);
    let moves = first.into_iter().zip(second).flat_map(<[_; 2]>::from);
    let shop = Workshop::new();
    shop.write(
        "full.txt",
        moves.map(|(x, y)| format!("{}{}", char::from(b'a' + x), y + 1)).collect::<String>(),
    );

    assert!(shop.run("play --from full.txt --save full.sgf").contains("White (O) has won on points"));
    assert!(String::from_utf8(shop.read("full.sgf")).unwrap().contains("RE[B+]"));
    assert!(shop.run("export full.txt").contains("RE[B+]"));
    assert!(shop.run("export full.txt --rules freestyle:20").contains("RE[0]"));
}

#[test]
fn a_bad_game_is_named_and_costs_no_other() {
    let shop = Workshop::new();
    shop.write("games.sgf", "(;B[aa])\n(;B[bb];W[bb])\n(;B[cc])\n(;B[dd];W[");
    shop.refuses("export games.sgf", &["games.sgf: game 2, line 2: b2 is taken", "--skip-bad"]);
    let output = shop.output("export games.sgf --skip-bad --format text");
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.stdout, b"a1\nc3\n");
    for words in ["left out game 2", "cut short inside game 4", "2 read, 1 refused"] {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(shop.json("analyze games.sgf --game 3 --nodes 10")["to_move"], "second");
    let play = "match zero embedded --rules freestyle:15 --nodes 10 --openings games.sgf";
    shop.refuses(play, &["game 2", "--skip-bad"]);
    assert!(shop.run(&format!("{play} --skip-bad")).contains("in 4 games"));
}

#[test]
fn text_that_does_not_decode_gets_a_warning() {
    let shop = Workshop::new();
    shop.write("old.txt", b"h8\n# caf\xE9\ni9\n");
    let output = shop.output("export old.txt --format text");
    assert_eq!(output.stdout, b"h8\ni9\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("old.txt: line 2 is not valid UTF-8"));
}

#[test]
fn every_command_honours_or_refuses_the_name_of_its_output() {
    let shop = Workshop::new();
    shop.write("games.txt", GAMES);
    for (line, wanted) in [
        ("export games.txt --out x.games", ".sgf"),
        ("export games.txt --format text --out x.sgf", ".txt"),
        ("export games.txt --format psq --out x.sgf", ".psq"),
        ("match zero zero --out x.games", ".sgf"),
        ("match zero zero --csv x.json", ".csv"),
        ("tournament zero embedded --out x.rec", ".sgf"),
        ("selfplay --out x.sgf", ".games"),
        ("openings --offsets --out x.sgf", ".txt"),
        ("book make --out x.weights", ".book"),
        ("play --save x.games", ".sgf"),
    ] {
        shop.refuses(line, &["x.", &format!("end its name in {wanted}")]);
    }
    shop.run("openings --count 2 --rules freestyle:9 --out x.sgf");
    assert!(shop.read("x.sgf").starts_with(b"(;FF[4]GM[4]CA[UTF-8]SZ[9]"));
}

#[test]
fn no_command_writes_over_its_input_even_by_force() {
    let shop = Workshop::new();
    shop.write("games.txt", "h8i7\n");
    shop.run("export games.txt --format psq --out psq");
    shop.run("selfplay --rules toto:4,3 --games 40 --nodes 20 --out played");
    shop.run("tune played --lanes 1 --epochs 1 --out tuned");
    std::fs::hard_link(shop.path("games.txt"), shop.path("link.txt")).unwrap();
    let kept = || ["games.txt", "played", "tuned", "psq/game-000001.psq"].map(|name| shop.read(name));
    let before = kept();
    for line in [
        "export games.txt --out ./games.txt",
        "export psq --format psq --out psq",
        "match zero zero --openings games.txt --out link.txt",
        "match tuned zero --csv tuned",
        "tournament tuned zero --out tuned",
        "selfplay --weights tuned --out tuned",
        "tune played --out played",
        "tune played --from tuned --out tuned",
        "openings --weights tuned --out tuned",
        "play --from games.txt --save games.txt",
    ] {
        shop.refuses(&format!("{line} --force"), &["input of this command"]);
    }
    let mut review = shop.command("analyze - --out games.txt --force --nodes 20");
    let said = review.stdin(std::fs::File::open(shop.path("games.txt")).unwrap()).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("input of this command"));
    assert_eq!(kept(), before);
}

#[test]
fn text_that_is_cut_inside_a_move_yields_its_whole_games() {
    let shop = Workshop::new();
    shop.write("cut.txt", "h8i7\nh8h9j");
    let output = shop.output("export cut.txt --format text");
    assert_eq!(output.stdout, b"h8i7\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cut short inside game 2"));
}
