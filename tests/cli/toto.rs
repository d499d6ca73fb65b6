//! Toto: the bot as a judge runs it, and `rowsmith book`.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::Workshop;

/// The exit code, stdout and stderr of a bot whose input is never closed.
fn ask(position: &str) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rowsmith-bot"));
    let mut bot =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = bot.stdin.take().unwrap();
    input.write_all(position.as_bytes()).unwrap();
    let output = bot.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_bot_answers_in_the_strict_format_with_its_input_open() {
    for position in ["3 3\n.O.\n.XX\n...\n", "\u{feff}3 3\r\n\r\n. 0 .\r\n. x \u{425}\r\n. . .\r\n"] {
        assert_eq!(ask(position), (Some(0), "3 3\n.O.\nOXX\n...\n".into(), String::new()));
    }
}

#[test]
fn long_rows_are_played_with_no_weights() {
    let (code, answer, _) = ask("6 6\nXXXXX.\nOOOO..\n......\n......\n......\n......\n");
    assert_eq!((code, answer.lines().nth(1)), (Some(0), Some("XXXXXO")));
    Workshop::new().run("match embedded zero --rules mnk:8,8,7 --nodes 20 --pairs 1");
}

#[test]
fn a_finished_game_comes_back_unchanged() {
    for (position, reason) in
        [("3 3\nXXX\nOO.\n...\n", "X has already won"), ("3 3\nXOX\nXOO\nOXX\n", "full")]
    {
        let (code, answer, remark) = ask(position);
        assert_eq!((code, answer.as_str()), (Some(0), position));
        assert!(remark.contains(reason), "{remark}");
    }
}

#[test]
fn a_bad_position_gets_one_line_and_no_answer() {
    assert_eq!(
        ask("3 3\n...\n..\n"),
        (Some(2), String::new(), "error: line 3: a row has 3 cells, not 2\n".into())
    );
}

#[test]
fn a_book_is_made_verified_and_caught_when_wrong() {
    let shop = Workshop::new();
    let make = "book make --rules toto:3,3 --nodes 0";
    // One empty board, three first moves and twelve replies.
    assert_eq!(shop.run(&format!("{make} --threads 1")), "toto.book: 16 of 16 positions\n");
    shop.run(&format!("{make} --threads 3 --out again.book"));
    assert_eq!(shop.read("toto.book"), shop.read("again.book"));
    assert_eq!(shop.run("book verify toto.book"), "16 entries proved\n");
    shop.refuses(make, &["toto.book", "--force"]);
    shop.refuses("book make --rules connect5", &["toto:N,K"]);

    shop.write("wrong.book", "toto:3,3 a1 b2 draw\r\ntoto:3,3 a1 c3 draw\r\n");
    let output = shop.output("book verify wrong.book");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stderr, b"wrong: toto:3,3 a1 c3 draw\nerror: 1 of 2 entries are wrong\n");
    shop.write("bad.book", "\ntoto:3,3 a1 b2\n");
    shop.refuses("book verify bad.book", &["bad.book: line 2"]);
}

#[test]
fn the_audit_passes_on_a_won_and_a_drawn_variant() {
    for rules in ["toto:4,3", "toto:5,4"] {
        let table = shop_table(&format!("book audit --rules {rules} --pairs 2 --move-ms 600000"));
        assert_eq!(table[0][1..4].iter().map(|count| count.parse::<u32>().unwrap()).sum::<u32>(), 12);
        assert_eq!(table[0][6..9], ["0", "0", "0"]);
    }
}

#[test]
fn traps_win_more_than_any_drawing_move() {
    let table = shop_table("book traps --rules toto:3,3 --pairs 400 --move-ms 600000");
    let [traps, plain] = [2, 7].map(|column| table[0][column].parse::<u32>().unwrap());
    assert!(traps > plain, "{table:?}");
    Workshop::new().refuses("book traps --rules toto:4,3", &["drawn"]);
}

/// The words of each row of the table that a command prints.
fn shop_table(line: &str) -> Vec<Vec<String>> {
    let text = Workshop::new().run(line);
    let rows = text.lines().filter(|row| row.starts_with("toto:"));
    rows.map(|row| row.split_whitespace().map(String::from).collect()).collect()
}
