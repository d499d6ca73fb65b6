//! Other programs as players, well behaved or not.

use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::Workshop;

const BOT: &str = env!("CARGO_BIN_EXE_rowsmith-bot");

/// A Gomocup program that starts properly, and runs `action` when asked for a move.
fn gomocup(action: &str) -> String {
    format!("while read word rest; do case $word in START) echo OK;; DONE|TURN) {action};; esac; done")
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "timed out until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn is_running(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|status| !status.contains("zombie"))
}

#[test]
fn a_program_that_misbehaves_forfeits_each_game_and_the_match_goes_on() {
    let shop = Workshop::new();
    shop.write("openings.txt", "h8\nh8a1");
    for (action, limit, reason) in [
        ("echo out of cheese >&2; exit 3", "--nodes-b 1", "after saying \"out of cheese\""),
        ("yes MESSAGE", "--nodes-b 1", "flooded"),
        ("cat /dev/zero", "--nodes-b 1", "flooded"),
        ("echo pass", "--nodes-b 1", "\"pass\", which is not a move"),
        ("echo 7,7", "--nodes-b 1", "occupied"),
        ("echo SUGGEST 7,7", "--nodes-b 1", "occupied"),
        ("yes SUGGEST 17,2", "--nodes-b 1", "is not a move"),
        ("echo 20,0", "--nodes-b 1", "off the board"),
        ("sleep 600", "--move-ms-b 50 --grace-ms 0", "ran out of time"),
        ("yes >&2", "--move-ms-b 50 --grace-ms 0", "ran out of time"),
    ] {
        shop.write("bad.sh", gomocup(action));
        let result =
            shop.json(&format!("match zero 'gomocup:sh bad.sh' --openings openings.txt --nodes 10 {limit}"));
        assert_eq!((&result["forfeits"], &result["elo"]), (&json!([0, 4]), &Value::Null), "{action}");
        let reasons = result["forfeit_reasons"][1].as_object().unwrap();
        assert!(reasons.keys().all(|found| found.contains(reason)), "{action}: {reasons:?}");
    }
}

#[test]
fn a_suggested_move_is_confirmed_and_played() {
    let shop = Workshop::new();
    shop.write("openings.txt", "a1t20b1t18c1t16d1r20");
    let answers = "START) echo OK;; DONE) echo SUGGEST 4,0;; PLAY) echo $rest;;";
    shop.write("shy.sh", format!("while read word rest; do case $word in {answers} esac; done"));
    let result = shop.json("match 'gomocup:sh shy.sh' zero --openings openings.txt --nodes 10");
    assert_eq!((&result["moving_first"]["wins"], &result["forfeits"]), (&json!(1), &json!([0, 0])));
}

#[test]
fn a_hang_under_a_node_limit_ends_too() {
    let shop = Workshop::new();
    shop.write("hang-once.sh", gomocup("mkdir hung && sleep 600; exit"));
    let result = shop.json("match 'gomocup:sh hang-once.sh' zero --nodes 10 --pairs 1 --grace-ms 0");
    assert_eq!(result["forfeit_reasons"][0]["ran out of time"], 1);
}

#[test]
fn a_program_that_never_starts_is_an_error_and_a_slow_one_is_not() {
    let shop = Workshop::new();
    for (player, cause) in [
        ("gomocup:./missing", "No such file"),
        ("connect5:false", "exited"),
        ("'gomocup:echo ERROR too big'", "too big"),
        ("'gomocup:sleep 600' --startup-ms 50", "within 50 ms"),
    ] {
        let output = shop.output(&format!("match zero {player}"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{player}");
        assert!(message.contains("did not start") && message.contains(cause), "{message}");
    }
    shop.write("slow.sh", "sleep 0.7; echo 0 0; read colour");
    let result = shop.json("match 'connect5:sh slow.sh' zero --move-ms 1 --grace-ms 500 --pairs 1");
    assert_eq!(result["forfeit_reasons"][0], json!({ "answered \"0 0\", which is off the board": 2 }));
}

#[test]
fn the_bot_finishes_games_in_all_three_protocols() {
    let shop = Workshop::new();
    for (protocol, rules) in [("gomocup", "standard:15"), ("connect5", "connect5"), ("toto", "toto:3,3")] {
        let bot = format!("\"{protocol}:'{BOT}' --move-ms 20\"");
        let result =
            shop.json(&format!("match {bot} zero --rules {rules} --nodes 100 --pairs 1 --pause-ms 0"));
        assert_eq!(result["forfeits"], json!([0, 0]), "{result}");
        assert!(result["usage"][0]["moves"].as_u64() > Some(1), "{result}");
    }
}

#[test]
fn a_full_board_is_a_draw_and_the_next_game_starts() {
    let bot = format!("\"gomocup:'{BOT}'\"");
    let shop = Workshop::new();
    shop.write("openings.txt", "c3\na1");
    let line = "--rules freestyle:5 --openings openings.txt --nodes 500 --pause-ms 0 --threads 1";
    let result = shop.json(&format!("match {bot} {bot} {line}"));
    assert_eq!((&result["draws"], &result["usage"][0]["moves"]), (&json!(4), &json!(48)), "{result}");
}

#[test]
fn a_connect5_program_gets_no_openings_and_its_repeated_pair_counts_once() {
    let shop = Workshop::new();
    shop.write("top-row.sh", "read colour; for x in 1 2 3 4 5; do echo $x 1; done; cat >/dev/null");
    let output = shop.output("match zero 'connect5:sh top-row.sh' --nodes 10 --pairs 5 --json");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot be given an opening"));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&result["pairs"], &result["repeats"]), (&json!([0, 0, 0, 0, 1]), &json!(4)));
}

#[test]
fn a_signal_leaves_finished_pairs_and_no_process() {
    for signal in [Signal::INT, Signal::KILL] {
        let shop = Workshop::new();
        // Loses one pair at once, then hangs with a child of its own.
        let action = "mkdir 1 || mkdir 2 || { sleep 600 & echo $$ $! >new; mv new pids; wait; }; exit";
        shop.write("bot.sh", gomocup(action));
        let line =
            "match zero 'gomocup:sh bot.sh' --nodes 10 --move-ms-b 300000 --threads 1 --out games.sgf --json";
        let child = shop.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the program hangs", || shop.path("pids").exists());
        let pids = String::from_utf8(shop.read("pids")).unwrap();
        assert!(pids.split_whitespace().all(is_running));

        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        wait_until("the program is gone", || !pids.split_whitespace().any(is_running));
        assert_eq!(shop.run("export games.sgf").matches("forfeit: gomocup:sh bot.sh exited").count(), 2);
        if signal == Signal::INT {
            let result: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!((&result["wins"], &result["ending"]), (&json!(2), &json!("interrupted")));
            assert_eq!(output.status.code(), Some(1));
        }
    }
}
