//! Renju, caro, mnk and rectangles through every command.

use serde_json::json;

use crate::bot::{gomocup, gomocup_with};
use crate::play::play;
use crate::support::Workshop;
use crate::support::runs::config;

const BOT: &str = env!("CARGO_BIN_EXE_rowsmith-bot");
/// Black is to move, and h8 would make two threes.
const FORK: &str = "f8a1g8c1h6e1h7g1";

/// Trains a few games' worth of weights into `own.weights`, and gives the bot's flag for them.
fn own_weights(shop: &Workshop, rules: &str) -> String {
    shop.run(&format!("selfplay --rules {rules} --weights zero --games 24 --nodes 50 --out own.games"));
    shop.run("tune own.games --from zero --epochs 1 --out own.weights");
    format!("--weights {:?}", shop.path("own.weights"))
}

/// The stones of a `BOARD`: those of one field, and then those of the other.
fn stones(field: u8, first: &str, second: &str) -> String {
    let list =
        |cells: &str, field| cells.split(' ').map(|cell| format!("{cell},{field}/")).collect::<String>();
    list(first, field) + &list(second, 3 - field) + "DONE"
}

#[test]
fn every_command_works_under_every_kind_of_rules() {
    for (rules, size) in
        [("renju:15", "15x15"), ("caro:9", "9x9"), ("standard:11x7", "11x7"), ("mnk:5,8,4", "5x8")]
    {
        let shop = Workshop::new();
        config(&shop, "tiny.toml", &[&format!("rules = '{rules}'"), "generations = 1"]);
        shop.run("train tiny.toml --out run");
        shop.run("report run --out page.html --force");
        let size = format!(r#""height":{}"#, size.split_once('x').unwrap().1);
        assert!(String::from_utf8(shop.read("page.html")).unwrap().contains(&size));

        shop.run("openings --weights run --count 2 --offsets --out openings.txt");
        let bot = format!("\"gomocup:'{BOT}' --weights '{}'\"", shop.path("run/best.weights").display());
        // The protocol has no row but five.
        let opponent = if rules.starts_with("mnk") { "zero" } else { &bot };
        let flags = "--openings openings.txt --pairs 2 --nodes 100 --pause-ms 0 --out games.sgf";
        let result = shop.json(&format!("match run {opponent} {flags}"));
        assert_eq!(result["forfeits"], json!([0, 0]), "{result}");

        shop.run("export games.sgf --games 1 --out game.psq");
        assert_eq!(
            shop.run("export game.psq --format text"),
            shop.run("export games.sgf --games 1 --format text")
        );
        let review = shop.json("analyze game.psq --weights run --nodes 20");
        assert!(review["rules"] == rules && review["result"].is_string(), "{review}");
        shop.write("diagram.txt", shop.run("analyze game.psq --ply 3 --weights run --nodes 20 --multipv 2"));
        assert_eq!(shop.json("analyze diagram.txt --weights zero --nodes 20")["rules"], rules);
        assert!(play(&shop, "run --nodes 20", "c3/hint").contains("Hint: "));
    }
}

#[test]
fn rules_that_are_not_offered_are_refused_with_those_that_are() {
    let shop = Workshop::new();
    shop.refuses("openings --rules pente:19", &["renju:15", "caro6:N", "mnk:W,H,K", "WxH"]);
    shop.refuses("openings --rules renju:19", &["size 15"]);
    shop.refuses(&format!("match zero \"gomocup:'{BOT}'\" --rules mnk:9,9,4"), &["five in a row"]);
    shop.refuses(&format!("match zero \"connect5:'{BOT}'\" --rules caro:20"), &["connect5"]);
}

#[test]
fn forbidden_cells_are_shown_and_kept_out_of_play() {
    let shop = Workshop::new();
    let analyze = format!("analyze {FORK} --rules renju:15 --weights zero --nodes 300");
    let found = shop.json(&format!("{analyze} --multipv 225"));
    assert_eq!(found["forbidden"], json!(["h8"]));
    let lines = found["lines"].as_array().unwrap();
    assert!(lines.len() == 225 - 9 && lines.iter().all(|line| line["best"] != "h8"));
    assert_eq!(shop.json(&analyze.replace("renju", "standard"))["forbidden"], json!([]));

    shop.write("diagram.txt", shop.run(&analyze));
    assert_eq!(shop.json("analyze diagram.txt --weights zero --nodes 9")["forbidden"], json!(["h8"]));
    let shown = play(&shop, &format!("zero --rules renju:15 --nodes 9 --from {FORK}"), "h8");
    assert!(
        shown.contains(" X X ! . ") && shown.ends_with("Your move\nh8 is forbidden to Black\n"),
        "{shown}"
    );
}

#[test]
fn a_forbidden_move_loses_a_match_game_and_is_no_opening() {
    let shop = Workshop::new();
    shop.write("fork.txt", FORK);
    let script = "while read word rest; do case $word in START) echo OK;; DONE?|TURN) echo 7,7;; esac; done";
    shop.write("h8.sh", script);
    let flags = "--rules renju:15 --nodes 50 --pairs 1 --pause-ms 0 --openings";
    let result = shop.json(&format!("match 'gomocup:sh h8.sh' zero {flags} fork.txt"));
    assert_eq!(result["forfeit_reasons"][0]["played h8, which is forbidden"], 1, "{result}");

    shop.write("foul.txt", format!("{FORK}h8a15"));
    shop.refuses(&format!("match zero zero {flags} foul.txt"), &["line 1", "h8 is forbidden"]);
    assert!(shop.run("export foul.txt --rules renju:15").contains("RE[W+]GC[h8 is forbidden]"));
    let review = shop.json("analyze foul.txt --rules renju:15 --weights zero --nodes 9");
    assert_eq!(review["result"], "White (O) has won: h8 is forbidden to Black");
    let typed =
        |moves| shop.json(&format!("analyze {FORK}{moves} --rules renju:15 --weights zero --nodes 99"));
    assert_eq!(typed("h8")["result"], review["result"]);
    assert_eq!(typed("h8a15")["proof"], "win");
}

#[test]
fn the_bot_takes_renjus_colours_from_the_counts_in_any_order() {
    // The stone on 4,3 makes six, which wins only for White. The other side has five at 4,9.
    let (own, other) = ("0,3 1,3 2,3 3,3 5,3", "0,9 1,9 2,9 3,9 14,14");
    for (other, best) in [(other.to_owned(), "4,9"), (format!("{other} 14,0"), "4,3")] {
        let boards = format!("BOARD/{}/BOARD/{}", stones(1, own, &other), stones(2, &other, own));
        assert_eq!(gomocup(&format!("INFO rule 4/START 15/{boards}")), ["OK", best, best]);
    }
}

#[test]
fn forbidden_cells_are_shown_when_black_is_to_move() {
    let (black, white) = ("5,7 6,7 7,5 7,6", "0,0 3,0 6,0 9,0");
    let forbid = |rule, stones: &str| {
        gomocup(&format!("YXSHOWINFO/INFO rule {rule}/START 15/YXBOARD/{stones}/YXSHOWFORBID")).pop().unwrap()
    };
    let in_turn = "5,7,2/0,0,1/6,7,2/3,0,1/7,5,2/6,0,1/7,6,2/9,0,1/DONE";
    for rule in [2, 4] {
        for listed in [&stones(1, black, white), &stones(2, white, black), in_turn] {
            assert_eq!(forbid(rule, listed), "FORBID 0707.");
        }
        assert_eq!(forbid(rule, &stones(1, white, &format!("{black} 14,14"))), "FORBID .");
    }
    assert_eq!(forbid(1, in_turn), "FORBID .");
}

#[test]
fn rule_2_is_a_continuous_game_unless_an_analysis_board_sends_it() {
    let refusal = gomocup("START 15/INFO rule 2/BEGIN").pop().unwrap();
    assert!(refusal.starts_with("ERROR rule 2, a continuous game, is not supported"), "{refusal}");
    assert_eq!(gomocup("INFO rule 2/YXSHOWINFO/START 15/BEGIN").pop().unwrap(), "7,7");
}

/// A renju `BOARD` of `count` stones. The top row has these of each side, and the rest lie in runs of two.
fn crowded(count: usize, own: &str, other: &str) -> String {
    let side = |top: &str, colour, count: usize| {
        let rest = (30..225).map(|at| (at % 15, at / 15)).filter(|(x, y)| (x / 2 + y) % 2 == colour);
        let cells = top.split(' ').map(String::from).chain(rest.map(|(x, y)| format!("{x},{y}")));
        let cells: Vec<String> = cells.take(count).collect();
        assert_eq!(cells.len(), count);
        cells.join(" ")
    };
    format!("BOARD/{}", stones(1, &side(own, 0, count / 2), &side(other, 1, count.div_ceil(2))))
}

#[test]
fn under_a_manager_renju_is_played_for_its_draw_at_200_stones() {
    let verdict = |setting: &str, board: String| {
        let said = gomocup_with("--messages", &format!("{setting}/START 15/INFO rule 4/{board}"));
        let [.., summary, played] = &said[..] else { panic!("{said:?}") };
        (summary.split(" | ").nth(2).unwrap().to_owned(), played.clone())
    };
    let three = |count| crowded(count, "5,0 6,0 7,0", "0,0 14,0 12,0 1,1");
    assert_eq!(verdict("", three(197)).0, "Eval +M3");
    assert_eq!(verdict("", three(198)).0, "Eval 0");
    assert_eq!(verdict("INFO max_moves 199", three(197)).0, "Eval 0");
    for no_limit in ["INFO max_moves 0", "INFO game_type 0", "YXSHOWINFO"] {
        assert_eq!(verdict(no_limit, three(198)).0, "Eval +M3", "{no_limit}");
    }
    assert_eq!(verdict("", three(200)).0, "Eval +M3", "a manager that plays on has no limit");

    let open_four = |count| crowded(count, "0,0 14,0", "5,0 6,0 7,0 8,0");
    assert_eq!(verdict("", open_four(198)).0, "Eval -M2");
    let (eval, played) = verdict("", open_four(199));
    assert!(eval == "Eval 0" && ["4,0", "9,0"].contains(&played.as_str()), "{eval} {played}");
}

#[test]
fn the_bot_plays_both_caros() {
    // 5,3 makes a five that is shut, and 4,5 six. The opponent wins at 4,9.
    let (shut, six, other) = ("1,3 2,3 3,3 4,3", "0,5 1,5 2,5 3,5 5,5", "0,3 6,3 0,9 1,9 2,9 3,9");
    for (rules, number, with_six) in [("caro:15", 9, false), ("caro6:15", 8, true)] {
        let shop = Workshop::new();
        let script = format!(
            "INFO rule {number}/START 15/BOARD/{}/BOARD/{}",
            stones(1, shut, other),
            stones(1, six, other)
        );
        let answers = gomocup_with(&own_weights(&shop, rules), &script);
        assert_eq!((answers[1].as_str(), answers[2].as_str()), ("4,9", if with_six { "4,5" } else { "4,9" }));
    }
}

#[test]
fn the_bot_plays_on_a_rectangle() {
    let edge = stones(2, "21,0 21,1 21,2 21,3", "0,0");
    assert_eq!(gomocup(&format!("RECTSTART 22,6/BEGIN/BOARD/{edge}")), ["OK", "11,3", "21,4"]);
}

#[test]
fn ship_says_where_weights_will_play_and_warns_of_another_board() {
    for (rules, is_warned) in [("freestyle:12", true), ("freestyle:20", false)] {
        let shop = Workshop::new();
        own_weights(&shop, rules);
        let output = shop.command("ship own.weights --cache cache").env("CARGO", "false").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains(&format!("trained on {rules}, and will play connect5, freestyle")), "{said}");
        assert_eq!(said.contains("replaces stock weights that were trained on 20x20"), is_warned, "{said}");
    }
}
