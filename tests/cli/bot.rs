//! `rowsmith-bot` through its pipes: the flags, Connect Five and Gomocup.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const STOCK_TOTO4: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/toto4.weights");

fn launch(flags: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rowsmith-bot"));
    command.args(shlex::split(flags).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Everything that the bot does when it is given `input` in one piece.
fn feed(flags: &str, input: impl AsRef<[u8]>) -> Output {
    let mut child = launch(flags);
    // A bot that refuses its input need not read all of it.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

/// The answers to a Gomocup script in which `/` is a line break. The bot must keep stderr silent.
pub fn gomocup(script: &str) -> Vec<String> {
    gomocup_with("", script)
}

/// The same with more `flags`.
pub fn gomocup_with(flags: &str, script: &str) -> Vec<String> {
    let output = feed(&format!("--nodes 2000 {flags}"), script.replace('/', "\r\n"));
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
    String::from_utf8(output.stdout).unwrap().split_terminator('\n').map(String::from).collect()
}

pub fn is_move(answer: &str) -> bool {
    answer.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
}

/// The answers with `MOVE` for any move, and without the reasons for refusals.
pub fn kinds(script: &str) -> String {
    let kind = |answer: String| {
        if is_move(&answer) { "MOVE".into() } else { answer.split(' ').next().unwrap().to_owned() }
    };
    gomocup(script).into_iter().map(kind).collect::<Vec<_>>().join(" ")
}

/// A running bot whose input stays open.
pub struct Live(Child, BufReader<ChildStdout>);

impl Live {
    pub fn new(flags: &str) -> Live {
        let mut child = launch(flags);
        let answers = BufReader::new(child.stdout.take().unwrap());
        Live(child, answers)
    }

    pub fn send(&mut self, text: &str) {
        self.0.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Its next line, which is empty once it has exited.
    pub fn answer(&mut self) -> String {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        line
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_version_names_every_slot_and_a_file_fills_only_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let version = |flags: &str| String::from_utf8(feed(&format!("--version {flags}"), "").stdout).unwrap();
    let stock = version("");
    let names: Vec<&str> = stock.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(
        names.join(" "),
        "rowsmith-bot five standard renju caro caro6 five15 toto3 toto4 toto5 toto6 toto7"
    );
    let copy = folder.path().join("five.weights");
    std::fs::copy(STOCK_TOTO4, &copy).unwrap();
    assert_eq!(version(&format!("--weights {copy:?}")), stock);
    let filled = |file: &str| {
        let listed = version(&format!("--weights '{}/weights/{file}.weights'", env!("CARGO_MANIFEST_DIR")));
        ["five ", "five15 "]
            .map(|slot| listed.lines().any(|line| line.starts_with(slot) && line.contains("freestyle:15")))
    };
    assert_eq!([filled("five"), filled("five15")], [[false, true]; 2]);
    assert!(stock.ends_with("toto6     no weights\ntoto7     no weights\n"), "{stock}");
}

#[test]
fn bad_flags_get_one_line_and_exit_2() {
    let twice = format!("--weights {STOCK_TOTO4:?} --weights={STOCK_TOTO4:?}");
    for (flags, word) in [
        ("--fast", "--fast"),
        ("--move-ms", "missing argument for option '--move-ms'"),
        ("--move-ms=-1", "whole number"),
        ("--nodes 0", "from 1"),
        ("--no-fours=yes", "unexpected argument for option '--no-fours'"),
        ("--weights missing.weights", "missing.weights"),
        (&twice, "already fills the slot `toto4`"),
    ] {
        let output = feed(flags, "white\n");
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len(), message.lines().count()), (Some(2), 0, 1));
        assert!(message.contains(word), "{flags}: {message}");
    }
}

#[test]
fn two_bots_play_connect_five_to_the_end_and_both_exit() {
    let mut bots = [Live::new("--nodes 3000"), Live::new("--nodes 3000 --no-fours")];
    bots[0].send("\u{feff}White\r\n");
    bots[1].send("\nBLACK\n");
    let mut moves: Vec<String> = Vec::new();
    loop {
        let side = moves.len() % 2;
        let answer = bots[side].answer();
        if answer.is_empty() {
            break;
        }
        let numbers: Vec<u8> = answer.trim_end_matches('\n').split(' ').map(|n| n.parse().unwrap()).collect();
        assert!(
            numbers.len() == 2 && numbers.iter().all(|n| (1..=20).contains(n)) && !moves.contains(&answer)
        );
        bots[1 - side].send(&answer);
        moves.push(answer);
    }
    assert!(moves.len() >= 9);
    for bot in &mut bots {
        assert_eq!(bot.answer(), "");
        assert!(bot.0.wait().unwrap().success());
    }
}

#[test]
fn connect_five_ends_with_its_input_and_refuses_an_illegal_move() {
    let ended = feed("--nodes 500", "white\n");
    assert_eq!((ended.status.code(), ended.stdout.as_slice()), (Some(0), &b"11 11\n"[..]));
    for (reply, cause) in
        [("11 11", "taken"), ("0 5", "1 to 20"), ("5 21", "1 to 20"), ("5", "X Y"), ("e5", "X Y")]
    {
        let output = feed("--nodes 500", format!("white\n\n{reply}\n"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && message.contains("line 3") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn each_manager_gets_exactly_the_answers_that_it_waits_for() {
    let piskvork = "START 20/INFO timeout_turn 0/INFO folder C:\\a b/INFO time_left -3/BEGIN/TURN 9,9/RESTART/TURN 10,10/END/BEGIN";
    assert_eq!(kinds(piskvork), "OK MOVE MOVE OK MOVE");
    assert_eq!(kinds("info rule 1/start 15/info evaluate 1,1/board//done/board/7,7,2/done"), "OK MOVE MOVE");
    assert_eq!(
        kinds("ABOUT/START 15/BEGIN/YXSTOP/START 15/BEGIN/HELLO"),
        "name=\"rowsmith\", OK MOVE OK MOVE UNKNOWN"
    );
}

#[test]
fn the_bot_makes_its_own_five_and_blocks_the_other() {
    let four = |field| format!("START 15/BOARD/0,3,{field}/1,3,{field}/2,3,{field}/3,3,{field}");
    assert_eq!(gomocup(&format!("{}/DONE", four(2))), ["OK", "4,3"]);
    assert_eq!(gomocup(&format!("{}/0,9,2/1,9,2/2,9,2/3,9,2/DONE", four(1))), ["OK", "4,3"]);
}

#[test]
fn six_in_a_row_wins_in_freestyle_but_not_in_standard() {
    let board = "BOARD/0,3,1/1,3,1/2,3,1/3,3,1/5,3,1/0,9,2/1,9,2/2,9,2/3,9,2/14,14,2/DONE";
    let script = format!("START 15/{board}/INFO rule 1/{board}/START 15/{board}");
    assert_eq!(gomocup(&script), ["OK", "4,3", "4,9", "OK", "4,9"]);
}

#[test]
fn a_memory_limit_that_the_weights_do_not_fit_is_named_once() {
    let said = gomocup("START 15/INFO max_memory 9000000/BEGIN/TURN 0,0");
    assert_eq!(said[1], "MESSAGE max_memory 9000000 is too little: the bot needs 28311552");
    assert_eq!((&*said[2], said.len()), ("7,7", 4));
}

#[test]
fn what_cannot_be_played_gets_an_error_and_the_bot_carries_on() {
    assert_eq!(
        kinds("BEGIN/BOARD/DONE/START 4/START 23/START x/RECTSTART 30,20/RECTSTART 9,9"),
        "ERROR ".repeat(6) + "OK"
    );
    for setting in ["rule 2", "rule 4", "rule 3", "rule 12", "rule x", "max_memory 1000", "max_node -2"] {
        let key = setting.split(' ').next().unwrap();
        assert_eq!(
            kinds(&format!("START 20/INFO {setting}/BEGIN/INFO {key} 0/BEGIN")),
            "OK ERROR MOVE",
            "{setting}"
        );
    }
    let five = "BOARD/0,0,2/1,0,2/2,0,2/3,0,2/4,0,2/DONE";
    for fault in [
        "BEGIN",
        "TURN 7,7",
        "TURN 15,0",
        "TAKEBACK 1,1",
        "BOARD/1,1,3/2,2,1/DONE",
        "BOARD/1,1,1/1,1,2/DONE",
        five,
    ] {
        assert_eq!(
            kinds(&format!("START 15/BEGIN/{fault}/TAKEBACK 7,7/BEGIN")),
            "OK MOVE ERROR OK MOVE",
            "{fault}"
        );
    }
}

#[test]
fn play_and_takeback_change_the_position() {
    let stones = "START 15/PLAY 0,0/PLAY 1,0/PLAY 2,0/PLAY 3,0/PLAY 9,9/TAKEBACK 9,9/TURN 9,9";
    assert_eq!(gomocup(stones), ["OK", "0,0", "1,0", "2,0", "3,0", "9,9", "OK", "4,0"]);
}

#[test]
fn swap2_gets_three_stones_or_a_choice() {
    let answers = gomocup("START 15/SWAP2BOARD/DONE/SWAP2BOARD/7,7/0,0/8,8/DONE/SWAP2BOARD/7,7/DONE");
    let stones: std::collections::BTreeSet<&str> =
        answers[1].split(' ').filter(|word| is_move(word)).collect();
    assert_eq!(stones.len(), 3);
    assert!(answers[2] == "SWAP" || is_move(&answers[2]));
    assert!(answers[3].starts_with("ERROR"));
}

#[test]
fn a_node_limit_gives_the_same_moves_in_every_game() {
    let game = "START 20/INFO max_node 1500/BOARD/9,9,2/10,10,1/9,11,2/DONE/TURN 0,0/TURN 19,0/";
    let answers = gomocup(&game.repeat(2));
    assert_eq!(answers[..4], answers[4..]);
    assert_eq!(answers[..4], gomocup(game));
}

#[test]
fn threads_change_nothing_under_a_node_limit_and_all_stop_for_the_answer() {
    let game = "START 20/TURN 9,9/TURN 0,0/TURN 19,0/";
    assert_eq!(gomocup(&format!("INFO thread_num 2/{game}")), gomocup(game));

    let mut bot = Live::new("--threads 2");
    bot.send("START 20\nINFO max_depth 100\nTURN 9,9\nYXSTOP\nINFO max_depth 6\nTURN 0,0\n");
    assert_eq!(bot.answer(), "OK\n");
    assert!(is_move(bot.answer().trim()) && is_move(bot.answer().trim()));
}

#[test]
fn a_search_with_no_end_obeys_yxstop_and_end() {
    let mut bot = Live::new("");
    bot.send("START 20\nINFO timeout_turn 1000000000\nTURN 9,9\nYXSTOP\n");
    assert_eq!(bot.answer(), "OK\n");
    assert!(is_move(bot.answer().trim()));
    bot.send("TURN 0,0\n");
    // On a stalled machine the first END can pass for part of a script.
    while bot.0.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(200));
        let _ = bot.0.stdin.as_mut().unwrap().write_all(b"END\n");
    }
    assert_eq!((bot.answer().as_str(), bot.0.wait().unwrap().code()), ("", Some(0)));
}

#[cfg(unix)]
#[test]
fn a_search_with_no_end_stops_when_both_pipes_are_closed() {
    for (flags, script) in
        [("", "START 20\nINFO timeout_turn 1000000000\nTURN 9,9\n"), ("--move-ms 86400000", "white\n1 1\n")]
    {
        let mut child = launch(flags);
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_bot_keeps_within_max_memory_while_the_rules_change() {
    let mut bot = Live::new("--nodes 20000");
    for rule in [0, 1, 8, 9, 4, 0, 9] {
        let settings = format!("INFO max_memory {}\nINFO rule {rule}", 41 << 20);
        bot.send(&format!("START 15\n{settings}\nBOARD\n7,7,2\n8,6,1\n2,2,2\nDONE\n"));
        assert!(bot.answer() == "OK\n" && is_move(bot.answer().trim()));
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.0.id())).unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    // A long search would also fill the prover's share, which is a quarter of the table.
    assert!(peak.parse::<usize>().unwrap() < 39 << 10, "{peak} KB");
}

/// `lines` in random order after `first`, with `#` as a number, and some bytes spoiled.
fn garbled(first: &str, lines: &[&str], count: usize, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let odd = ["-1", "15", "22", "", "x", "4294967296", "9223372036854775807", "-9223372036854775808", "1e9"];
    let mut bytes = format!("{first}\n").into_bytes();
    for _ in 0..count {
        for &byte in lines.choose(rng).unwrap().as_bytes().iter().chain(b"\n") {
            match (byte, rng.random_range(0..1000)) {
                (b'#', ..100) => bytes.extend(odd.choose(rng).unwrap().bytes()),
                (b'#', _) => bytes.extend(rng.random_range(1..8).to_string().bytes()),
                (_, 0) => bytes.extend([byte; 5000]),
                (_, 1..6) => bytes.push(rng.random()),
                _ => bytes.push(byte),
            }
        }
    }
    bytes
}

#[test]
fn garbled_gomocup_gets_only_lines_that_a_manager_accepts() {
    let lines = "START #|START 15|RECTSTART #,#|RESTART|BEGIN|TURN #,#|TURN #,#|TURN #,#|TAKEBACK #,#|PLAY #,#|DONE|ABOUT|\
        YXSTOP|YXBALANCEONE #|YXBALANCETWO #|YXSOOSORVSTEP5 #\n#,#\n#,#\n#,#\n#,#\nDONE|YXSWAP2STEP1|YXSWAP2STEP2|\
        YXSOOSORVSTEP6\n#,#\n#,#\n#,#\n#,#\n#,#\nDONE|YXBLOCK\n#,#\nDONE|INFO max_moves #|BOARD\n#,#,1\n#,#,2\n#,#,#\nDONE|SWAP2BOARD\nDONE|SWAP2BOARD\n#,#\n#,#\n#,#\nDONE|INFO rule #\nBEGIN\nINFO rule 0|\
        INFO timeout_turn #|INFO timeout_match #|INFO time_left #|INFO max_node #|INFO max_depth #|INFO max_memory ########";
    let mut moves = 0;
    for seed in 0..25 {
        let input = garbled(
            "START 7",
            &lines.split('|').collect::<Vec<_>>(),
            80,
            &mut ChaCha8Rng::seed_from_u64(seed),
        );
        let output = feed("--nodes 200", input);
        assert!(output.status.success() && output.stderr.is_empty(), "seed {seed}: {output:?}");
        for answer in String::from_utf8(output.stdout).unwrap().lines() {
            let known = ["OK", "SWAP", "ERROR ", "UNKNOWN ", "MESSAGE S", "name="]
                .iter()
                .any(|start| answer.starts_with(start));
            assert!(
                (known || answer.split(' ').all(is_move)) && !answer.contains(char::is_control),
                "{answer:?}"
            );
            moves += usize::from(is_move(answer));
        }
    }
    assert!(moves > 100, "only {moves} requests reached the engine");
}

#[test]
fn garbled_connect_five_and_toto_end_with_one_line_at_most() {
    let toto_rows = ["....", "....", "X..O", ".XO.", "0 x . .", "XXX.", "OOO.", "# #", ""];
    let mut codes = Vec::new();
    for seed in 0..120 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let input = match seed % 4 {
            0 => garbled(["white", "black"].choose(rng).unwrap(), &["# #", "1# 1#", "#,1#"], 6, rng),
            _ => garbled(["4 3", "4 4", "4 9", "4"].choose(rng).unwrap(), &toto_rows, 6, rng),
        };
        let output = feed("--nodes 200 --move-ms 100", input);
        let complaints = output.stderr.iter().filter(|&&byte| byte == b'\n').count();
        assert!(
            matches!((output.status.code(), complaints), (Some(0), 0 | 1) | (Some(2), 1)),
            "seed {seed}: {output:?}"
        );
        codes.push(output.status.code());
    }
    assert!(codes.contains(&Some(0)) && codes.contains(&Some(2)));
}
