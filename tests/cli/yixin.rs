//! `rowsmith-bot` as an analysis board drives it.

use crate::bot::{Live, gomocup, is_move, kinds};

/// The bot has an open three on row 7, which wins at 4,7 or 8,7.
const THREE: &str = "yxboard/5,7,1/0,0,2/6,7,1/14,0,2/7,7,1/0,14,2/done";

fn first_move(thought: &str) -> &str {
    thought.rsplit_once("| ").unwrap().1.split(' ').next().unwrap()
}

#[test]
fn a_position_is_set_in_silence_and_played_on() {
    let settings =
        "INFO max_depth 225/INFO max_node -1/INFO hash_size 1024/INFO time_increment 0/INFO pondering 0";
    let moot = "yxquerydatabaseallt/7,7/8,6/done/yxblockpathreset/yxhashclear/stop";
    assert_eq!(kinds(&format!("{settings}/start 15 15/yxboard/7,7,1/8,6,2/done/{moot}/turn 6,6")), "OK MOVE");
    let four = "yxboard/0,3,2/1,3,2/2,3,2/done/yxshowforbid/turn 3,3";
    assert_eq!(gomocup(&format!("start 15/{four}")), ["OK", "FORBID .", "4,3"]);
    assert_eq!(
        kinds("yxnbest 1/start 15 23/start 15/yxnbest 0/yxnbest/yxblock/15,0/done"),
        "ERROR ERROR OK ERROR ERROR ERROR"
    );
}

#[test]
fn the_best_moves_are_named_and_the_first_is_played() {
    let answers = gomocup(&format!("start 15/{THREE}/yxnbest 3"));
    let [_, first, second, third, played] = &answers[..] else { panic!("{answers:?}") };
    let mut wins = [first, second].map(|thought| first_move(thought));
    assert_eq!(wins[0], played);
    wins.sort_unstable();
    assert_eq!(wins, ["4,7", "8,7"]);
    assert!(second.contains("win in 3") && third.starts_with("MESSAGE (3)") && !third.contains("win in 3 "));
}

#[test]
fn blocked_cells_outlast_a_start_until_they_are_allowed_again() {
    let ask = format!("start 15/{THREE}/yxnbest 1");
    let script = format!(
        "start 15/yxblock/4,7/8,7/done/{ask}/yxblockundo/8,7/done/{ask}/yxblockreset/yxblock/8,7/done/{ask}"
    );
    let moves: Vec<String> = gomocup(&script).into_iter().filter(|answer| is_move(answer)).collect();
    assert!(moves[0] != "4,7" && moves[0] != "8,7" && moves[1..] == ["8,7", "4,7"], "{moves:?}");
    assert_ne!(gomocup("start 15/yxblock/7,7/done/begin")[1], "7,7");

    let all: String = (0..25).map(|cell| format!("{},{}/", cell % 5, cell / 5)).collect();
    assert_eq!(
        kinds(&format!("start 5/yxblock/{all}done/begin/start 6/board/0,0,2/done")),
        "OK ERROR OK MOVE"
    );
}

#[test]
fn thinking_aloud_changes_no_move() {
    let game = "start 15/board/7,7,2/8,8,1/7,9,2/done/turn 0,0/turn 14,0";
    let (mut aloud, quiet) = (gomocup(&format!("info show_detail 3/yxshowinfo/{game}")), gomocup(game));
    assert!(
        aloud[0].starts_with("MESSAGE INFO MAX_THREAD_NUM ") && aloud[1] == "MESSAGE INFO MAX_HASH_SIZE 20"
    );
    let until_move = &aloud[..aloud.iter().position(|answer| is_move(answer)).unwrap()];
    let last = |start| until_move.iter().rev().find_map(|line| line.strip_prefix(start)).unwrap();
    assert!(last("MESSAGE REALTIME BEST ") == quiet[1] && last("INFO BESTLINE ").starts_with(&quiet[1]));
    aloud.retain(|line| !line.starts_with("MESSAGE ") && !line.starts_with("INFO "));
    assert_eq!(aloud, quiet);
}

#[test]
fn a_search_with_no_end_shows_its_thoughts_until_it_is_stopped() {
    let mut bot = Live::new("");
    bot.send("yxshowinfo\nINFO timeout_turn 1000000000\n");
    for (count, stop) in [(1, "yxstop\n"), (4, "STOP\n")] {
        bot.send(&format!("start 20\nyxboard\n0,0,1\n19,19,2\ndone\nyxnbest {count}\n"));
        let mut answers = std::iter::repeat_with(|| bot.answer()).take_while(|line| !line.is_empty());
        assert!(answers.any(|line| line.starts_with(&format!("MESSAGE ({count}) depth 3 "))));
        bot.send(stop);
        let last = std::iter::repeat_with(|| bot.answer()).find(|line| !line.starts_with("MESSAGE "));
        assert!(is_move(last.unwrap().trim()));
    }
}
