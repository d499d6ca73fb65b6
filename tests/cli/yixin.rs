//! `rowsmith-bot` as an analysis board drives it.

use std::collections::BTreeSet;

use crate::bot::{Live, gomocup, gomocup_with, is_move, kinds};

/// The bot has an open three on row 7, which wins at 4,7 or 8,7.
const THREE: &str = "yxboard/5,7,1/0,0,2/6,7,1/14,0,2/7,7,1/0,14,2/done";

/// The first move of a line of thought, as the protocol writes a cell.
fn first_move(thought: &str) -> String {
    let name = thought.rsplit_once("| ").unwrap().1.split(' ').next().unwrap();
    format!("{},{}", name.as_bytes()[0] - b'A', name[1..].parse::<u8>().unwrap() - 1)
}

/// The answers to `script` on a board of 15, which has started its engine as Yixin-Board does.
fn on_board(script: &str) -> Vec<String> {
    gomocup_with("--force-utf8", &format!("yxshowinfo/START 15/{script}")).split_off(3)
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
    let [_, first, second, third, best, played] = &answers[..] else { panic!("{answers:?}") };
    let mut wins = [first, second].map(|thought| first_move(thought));
    assert_eq!([&wins[0], &first_move(best)], [played; 2]);
    wins.sort_unstable();
    assert_eq!(wins, ["4,7", "8,7"]);
    assert!(second.starts_with("MESSAGE (2) +M3 | 1-3 | "), "{second}");
    assert!(third.starts_with("MESSAGE (3) ") && !third.contains("+M3 "), "{third}");
}

#[test]
fn thoughts_have_the_shapes_that_clients_parse() {
    let shape = |line: &String| {
        let words = line.split(' ').take(11).collect::<Vec<_>>().join(" ").replace("Eval -", "Eval ");
        words
            .split(|letter: char| letter.is_ascii_digit())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("#")
    };
    let said = gomocup_with("--messages", "start 15/board/7,7,2/8,8,1/7,9,2/done");
    let [_, progress, summary, played] = &said[..] else { panic!("{said:?}") };
    assert!(shape(progress).starts_with("MESSAGE Depth #-# | Eval # | Time #ms | "), "{progress}");
    assert_eq!(shape(summary), "MESSAGE Speed #K | Depth #-# | Eval # | Node");
    assert_eq!(&first_move(progress), played);
}

#[test]
fn a_search_for_defences_tells_them_from_the_moves_that_lose() {
    let threat = "yxboard/5,7,2/0,0,1/6,7,2/14,0,1/7,7,2/done";
    let said = gomocup_with("--nodes 50000", &format!("start 15/{threat}/yxsearchdefend"));
    let ranked: Vec<&String> = said.iter().filter(|line| line.starts_with("MESSAGE (")).collect();
    let holding = ranked.iter().filter(|line| !line.contains("-M4")).map(|line| first_move(line));
    assert_eq!(holding.collect::<BTreeSet<_>>(), ["4,7", "8,7"].map(String::from).into());
    assert!(ranked.len() == 48 && said.last() == Some(&first_move(ranked[0])), "{said:?}");
}

#[test]
fn a_balance_gives_one_stone_or_two_and_the_game_goes_on_from_them() {
    for (request, count) in [("yxbalanceone 0", 1), ("yxbalancetwo -100", 2)] {
        let said = on_board(&format!("yxboard/7,7,1/8,8,2/done/{request}/turn 0,0"));
        let stones: BTreeSet<&str> = said[0].split(' ').filter(|word| is_move(word)).collect();
        assert!(stones.len() == count && is_move(said.last().unwrap()), "{said:?}");
    }
    // After two stones the three's owner is to move again, and so is now the opponent.
    let block = "yxblock/3,7/4,7/8,7/9,7/done";
    let said = on_board(&format!("{block}/{THREE}/yxbalancetwo 0/yxblockreset/turn 8,7"));
    assert!(said[said.len() - 2].contains("Eval -M2"), "{said:?}");
}

#[test]
fn swap2_is_played_in_the_words_that_the_board_reads() {
    let laid = on_board("yxswap2step1");
    assert_eq!(laid[..2], ["MESSAGE SWAP2 MOVE1 1 1", "MESSAGE SWAP2 MOVE2 3 2"]);
    assert!(laid.len() == 3 && laid[2].starts_with("MESSAGE SWAP2 MOVE3 "));
    let choices = "yxboard/7,7,2/0,0,1/8,8,2/done/yxswap2step2/yxboard/0,0,2/7,7,1/14,14,2/done/yxswap2step2";
    assert_eq!(on_board(choices), ["MESSAGE SWAP2 SWAP1 YES", "MESSAGE SWAP2 SWAP1 NO"]);
    // The bot takes Black with its open three, and the board goes on with White's move.
    let said = on_board("yxboard/5,7,2/0,0,1/6,7,2/14,0,1/7,7,2/done/yxswap2step3/turn 0,14");
    assert!(said[0] == "MESSAGE SWAP2 SWAP2 YES" && said[said.len() - 2].contains("Eval +M3"), "{said:?}");
}

#[test]
fn soosorv_is_played_in_the_words_that_the_board_reads() {
    let step = |command: &str| -> Vec<String> {
        let said = on_board(&format!("INFO rule 2/yxsoosorvstep{command}"));
        said.iter().map(|line| line.strip_prefix("MESSAGE SOOSORV ").expect(line).to_owned()).collect()
    };
    let laid = step("1");
    let third: Vec<&str> = laid[2].split(' ').collect();
    assert_eq!(laid[..2], ["MOVE1 7 7", "MOVE2 6 8"]);
    assert!(third[0] == "MOVE3" && third[1..].iter().all(|at| (5..=9).contains(&at.parse().unwrap())));
    let three = "7,7/7,8/8,8";
    assert_eq!(step(&format!("2/{three}/done")), ["SWAP1 YES"]);
    let fourth = step(&format!("3/{three}/done")).remove(0);
    assert!(fourth.starts_with("MOVE4 ") && fourth.ends_with(" 1") && fourth.split(' ').count() == 4);
    assert_eq!(step(&format!("4 2/{three}/0,0/done")), ["SWAP2 NO"]);
    let offer = step(&format!("5 3/{three}/6,6/done"));
    assert_eq!([&offer[0], &offer[4]], ["MOVE5 REFRESH", "MOVE5 DONE"]);
    assert_eq!(offer.iter().collect::<BTreeSet<_>>().len(), 5);
    assert_eq!(step(&format!("6/{three}/6,6/8,7/0,14/9,9/done")), ["MOVE5C 0 14"]);
}

#[test]
fn a_request_that_cannot_be_met_still_ends_the_boards_wait() {
    let over = "yxboard/0,0,2/1,0,2/2,0,2/3,0,2/4,0,2/done";
    for request in
        ["turn 9,9", "yxnbest 2", "yxsearchdefend", "yxbalanceone 0", "yxbalancetwo 0", "yxswap2step3"]
    {
        assert_eq!(on_board(&format!("{over}/{request}")), ["ERROR the game is over", "-1,-1"], "{request}");
    }
}

#[test]
fn what_the_bot_lacks_gets_one_line_at_most_and_swallows_no_other_command() {
    let silent = [
        "yxquerydatabaseall/7,7/8,8/done",
        "yxquerydatabasetext/done",
        r#"yxedittextdatabase "a \"b\" \\"done"#,
        r#"yxedittextdatabase "in the/end/done"7,7/8,8/done"#,
    ];
    for command in silent {
        assert_eq!(on_board(&format!("{command}/START 15")), ["OK"], "{command}");
    }
    let lacking = "yxquerydatabaseone/7,7/done|yxdeletedatabaseall wlinstep 3/7,7/done|yxdbcheck|yxdraw|\
        yxeditlabeldatabase 7,7 a/8,8/done|yxsetdatabase/end game.db|yxhashdump/begin|yxblockpath/7,7/8,8/done|\
        yxforbid add 7 7 0|yxshowhashusage";
    for command in lacking.split('|') {
        let said = on_board(&format!("{command}/{command}/START 15"));
        assert!(
            said.len() == 2 && said[0].starts_with("ERROR this bot has no ") && said[1] == "OK",
            "{said:?}"
        );
    }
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
        assert!(
            answers.any(|line| line.starts_with(&format!("MESSAGE ({count}) ")) && line.contains("| 3-"))
        );
        bot.send(stop);
        let last = std::iter::repeat_with(|| bot.answer()).find(|line| !line.starts_with("MESSAGE "));
        assert!(is_move(last.unwrap().trim()));
    }
}
