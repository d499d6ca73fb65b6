//! Other programs as players, well behaved or not.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::Workshop;
use crate::support::runs::wait_until;

const BOT: &str = env!("CARGO_BIN_EXE_rowsmith-bot");

/// A Gomocup program that starts properly, and runs `action` when asked for a move.
fn gomocup(action: &str) -> String {
    format!("while read word rest; do case $word in START) echo OK;; DONE?|TURN) {action};; esac; done")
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
        ("echo SUGGEST 7,7", "--nodes-b 1 --lenient", "occupied"),
        ("yes SUGGEST 17,2", "--nodes-b 1 --lenient", "is not a move"),
        ("echo SUGGEST 17,2", "--nodes-b 1", "SUGGEST, which Gomocup's referee does not read"),
        ("echo 17,2,1", "--nodes-b 1", "third number"),
        ("printf '17,2\\r'", "--move-ms-b 500 --grace-ms 0", "lone CR"),
        ("echo 20,0", "--nodes-b 1", "off the board"),
        ("sleep 600", "--move-ms-b 50 --grace-ms 0", "ran out of time"),
        ("sleep 600", "--set b.game-ms=50 --grace-ms 0", "ran out of time"),
        ("big=$(seq 2000000); echo 0,1", "--nodes-b 1 --memory-mb 8", "used over 8 MB"),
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
    let answers = "START) echo OK;; DONE?) echo SUGGEST 4,0;; PLAY) echo $rest;;";
    shop.write("shy.sh", format!("while read word rest; do case $word in {answers} esac; done"));
    let result = shop.json("match 'gomocup:sh shy.sh' zero --lenient --openings openings.txt --nodes 10");
    assert_eq!((&result["moving_first"]["wins"], &result["forfeits"]), (&json!(1), &json!([0, 0])));
}

#[test]
fn every_line_to_a_gomocup_program_ends_in_crlf() {
    let shop = Workshop::new();
    shop.write("tap.sh", format!("tee -a told | '{BOT}'"));
    shop.run(
        "match 'gomocup:sh tap.sh' zero --rules freestyle:9 --nodes 20 --pairs 1 --threads 1 --pause-ms 0",
    );
    let told = String::from_utf8(shop.read("told")).unwrap();
    assert!(["START", "INFO", "BOARD", "TURN"].iter().all(|word| told.contains(word)), "{told}");
    assert!(told.split_inclusive('\n').all(|line| line.ends_with("\r\n")), "{told:?}");
}

#[test]
fn memory_is_measured_after_every_move_with_no_allowance() {
    let shop = Workshop::new();
    shop.write("openings.txt", "a1");
    // For its second move alone, a child holds a block of 64 MiB that it cannot write.
    let hold = "dd if=/dev/zero bs=64M count=1 | { head -c 1 >>full; exec sleep 600; } & \
                until [ -s full ]; do sleep 0.01; done; rm full";
    let action = format!("x=$((x + 6)); case $x in 12) {hold};; 18) echo pass;; esac; echo $x,19");
    shop.write("hog.sh", gomocup(&action));
    for (mb, cause) in [(63, "used over 63 MB"), (70, "is not a move")] {
        let line = format!(
            "match 'gomocup:sh hog.sh' zero --openings openings.txt --nodes-b 10 --threads 1 --memory-mb {mb}"
        );
        let reasons = shop.json(&line)["forfeit_reasons"][0].to_string();
        assert!(reasons.contains(cause), "{reasons}");
    }
}

#[test]
fn a_start_too_slow_for_the_tournaments_referee_is_told_of_once() {
    let shop = Workshop::new();
    shop.write("slow.sh", format!("sleep 1; exec '{BOT}'"));
    let output = shop
        .output("match 'gomocup:sh slow.sh' zero --rules freestyle:9 --move-ms 1 --grace-ms 900 --pairs 1");
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("would lose on time").count(), 1);
    assert!(String::from_utf8_lossy(&output.stdout).contains("0 by A"));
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

#[test]
fn a_program_is_told_its_settings_starts_in_its_folder_and_is_logged() {
    let shop = Workshop::new();
    std::fs::create_dir(shop.path("engine")).unwrap();
    shop.write("openings.txt", "a1t20b1t18c1t16d1r20");
    shop.write("engine/data", "4,0");
    shop.write("argument", "MESSAGE depth 7, eval 12");
    // Lone CRs, and a third number after the move.
    let action = "echo grumble >&2; printf '%s\\r%s,9\\r' \"$(cat $1)\" $(cat data)";
    shop.write("engine/bot.sh", gomocup(action));
    let line = "match 'gomocup:sh engine/bot.sh argument' zero --openings openings.txt --nodes-b 10 --log talk.log --lenient \
        --game-ms 90000 --increment-ms 70 --set a.name=Bot --set a.threads=3 --set a.info.Mood=very\\ good --out a.sgf";
    let result = shop.json(line);
    assert_eq!((&result["moving_first"]["wins"], &result["forfeits"]), (&json!(1), &json!([0, 0])));
    let log = String::from_utf8(shop.read("talk.log")).unwrap();
    let told = "max_memory 367001600,timeout_match 90000,time_left 90000,time_increment 70,thread_num 3,Mood very good";
    assert!(told.split(',').all(|info| log.contains(&format!("] < INFO {info}\n"))), "{log}");
    assert!([" Bot [", "] > MESSAGE depth 7", "] ! grumble"].iter().all(|said| log.contains(said)), "{log}");
    assert!(shop.run("export a.sgf").contains("B[ea]C[score +12, depth 7, "));
    assert_eq!(shop.json(&format!("{line} --force --set a.dir=."))["forfeits"], json!([1, 0]));
}

#[test]
fn the_time_of_each_move_comes_off_the_game_clock() {
    let shop = Workshop::new();
    shop.write("openings.txt", "a1");
    shop.write("slow.sh", gomocup("sleep 0.3; x=$((x + 2)); echo $x,19"));
    let line =
        "match 'gomocup:sh slow.sh' zero --openings openings.txt --nodes-b 200 --game-ms 500 --grace-ms 0";
    let result = shop.json(line);
    assert_eq!(result["forfeit_reasons"][0], json!({ "ran out of time": 2 }));
    assert!(result["usage"][0]["moves"].as_u64() <= Some(2), "{result}");
}

#[test]
fn a_suspended_program_sleeps_through_the_other_turn_and_dies_with_us() {
    let shop = Workshop::new();
    shop.write("openings.txt", "a1b1");
    shop.write("quick.sh", gomocup("echo $$ >new; mv new pid; x=$((x + 1)); echo $x,19"));
    shop.write("slow.sh", gomocup("mkdir once && echo 9,9 || { mkdir waits; sleep 600; }"));
    let line =
        "match 'gomocup:sh quick.sh' 'gomocup:sh slow.sh' --openings openings.txt --move-ms 300000 --suspend";
    let mut child = shop.command(line).spawn().unwrap();
    wait_until("the first has moved twice", || shop.path("waits").exists());
    let pid = String::from_utf8(shop.read("pid")).unwrap();
    let status = format!("/proc/{}/status", pid.trim());
    wait_until("it is suspended", || std::fs::read_to_string(&status).unwrap().contains("stopped"));
    child.kill().unwrap();
    child.wait().unwrap();
    wait_until("it is gone", || !is_running(pid.trim()));
}

#[test]
fn on_request_the_bot_tells_of_each_search_and_the_referee_saves_that() {
    let shop = Workshop::new();
    let players = format!("\"gomocup:'{BOT}' --messages\" \"gomocup:'{BOT}'\" --set b.info.messages=1");
    shop.run(&format!("match {players} --rules freestyle:9 --nodes 50 --pairs 1 --pause-ms 0 --out a.sgf"));
    let saved = shop.run("export a.sgf");
    assert_eq!(
        ["C[score ", ", depth ", " nodes, "].map(|figure| saved.matches(figure).count()),
        [saved.matches("ms]").count(); 3]
    );
}
