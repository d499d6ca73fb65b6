mod archives;
mod lines;

use std::path::Path;
use std::time::Duration;

use rand::RngExt;

use super::note::Note;
use super::*;
use crate::game::{Board, Cell, Outcome, Rules, Side, Size, notation};
use crate::model::Score;
use crate::testing::{all_rules, cells, random_board, rng};

const FORMATS: [Format; 3] = [Format::Sgf, Format::Psq, Format::Text];
const PSQ: &str = "Piskvorky 15x15, 0:0, 0\n";

fn entries(text: &str, rules: Rules) -> Vec<Result<Record, String>> {
    document::parse(Path::new("test"), text, rules.size(), Purpose::Games, &drop).collect()
}

fn only(text: &str) -> Record {
    let mut records = entries(text, Rules::STANDARD);
    assert_eq!(records.len(), 1, "{text}: {records:?}");
    records.remove(0).unwrap_or_else(|fault| panic!("{text}: {fault}"))
}

fn fault(text: &str) -> String {
    entries(text, Rules::STANDARD).into_iter().find_map(Result::err).unwrap_or_else(|| panic!("read {text}"))
}

#[test]
fn every_format_reads_back_on_every_board() {
    let mut rng = rng(1);
    for rules in all_rules() {
        let board = random_board(rules, rules.area(), &mut rng);
        let record = Record {
            opening: Some(2),
            players: ["a](;B[aa]) \\".into(), "7,7".into()],
            result: Some(Outcome::Win(Side::Second)),
            reason: Some("out of time".into()),
            conditions: Some("200 ms [a move]".into()),
            ..Record::of(&board)
        };
        for format in FORMATS {
            let read = entries(&format.write(&record).unwrap().repeat(2), rules);
            assert_eq!(read.len(), 2);
            assert_eq!(read[1].as_ref().unwrap().board(rules, usize::MAX).as_ref(), Ok(&board));
        }
        let read = only(&Format::Sgf.write(&record).unwrap());
        assert_eq!(read.rules(), Ok(Some(rules)));
        assert_eq!(Record { rules_name: record.rules_name.clone(), line: 0, ..read }, record);
    }
}

#[test]
fn notes_read_back_whatever_their_comments_look_like() {
    let mut rng = rng(3);
    let comments =
        ["", "fine", "12ms", "depth 3; x", "opening move", "opening move; 5ms", ";", "a ] \\ b", ","];
    for _ in 0..300 {
        let board = random_board(Rules::STANDARD, 5, &mut rng);
        let mut record = Record { opening: Some(rng.random_range(1..4)), ..Record::of(&board) };
        for ply in 0..5 {
            let scores = [Score::new(rng.random_range(-6000..=6000)), Score::win_in(7), Score::loss_in(2)];
            let is_known = rng.random_bool(0.5) || ply == 4;
            *record.note_mut(ply) = Note {
                score: scores.get(rng.random_range(0..4)).copied().filter(|_| is_known),
                depth: is_known.then(|| rng.random()),
                nodes: is_known.then(|| rng.random()),
                time: is_known.then(|| Duration::from_micros(rng.random_range(0..100_000_000))),
                comment: comments[rng.random_range(0..comments.len())].into(),
                better: Vec::new(),
            };
        }
        let read = only(&Format::Sgf.write(&record).unwrap());
        assert_eq!((read.notes, read.opening), (record.notes, record.opening));
    }
    assert_eq!(only("(;C[12ms]B[hh])").notes[0].time, Some(Duration::from_millis(12)));
}

#[test]
fn better_lines_are_variations_beside_the_game() {
    let mut record = Record { moves: cells("a1 b1 c1"), ..Record::default() };
    (record.note_mut(1).better, record.note_mut(2).better) = (cells("h8 i8"), cells("j8"));
    let text = Format::Sgf.write(&record).unwrap();
    assert!(text.ends_with(";B[aa](;W[ba]BM[1](;B[ca]BM[1])(;B[jh]))(;W[hh];B[ih]))\n"), "{text}");
    assert_eq!(only(&text).moves, record.moves);
}

#[test]
fn any_set_up_reads_back_with_either_side_to_move() {
    let (mut rng, rules) = (rng(4), Rules::STANDARD);
    for _ in 0..200 {
        let stones = random_board(rules, 6, &mut rng).moves().to_vec();
        let (black, white) = stones[..4].split_at(rng.random_range(0..=4));
        let mut board =
            Board::from_stones(rules, [black, white], Side::BOTH[rng.random_range(0..2)]).unwrap();
        board.play(stones[4]).unwrap();
        let read = only(&Format::Sgf.write(&Record::of(&board)).unwrap());
        assert_eq!(read.board(rules, usize::MAX), Ok(board));
    }
    let free = only("(;AB[aa:ac][hh]AW[ab]AE[hh]PL[B])");
    assert_eq!(
        free.board(rules, 9),
        Ok(Board::from_stones(rules, [&cells("a1 a3"), &cells("a2")], Side::First).unwrap())
    );
    assert!(Format::Text.write(&free).unwrap_err().contains("2 black and 1 white"));
}

#[test]
fn files_of_other_programs_give_the_same_moves() {
    for text in [
        "My openings, 15x15\nBoard size: 15\n\nH8 I7 # the usual\n",
        "h8_i7",
        "0,0, 1,-1",
        "Direct 1: h8i7",
        "D1: h8 i7 #2",
        "Opening #3: 0,0, 1,-1",
        "花月: h8i7",
        "花月：h8i7",
        "Game # 1: h8i7",
        "(;C[as in\n(;B[aa\\])];B[hh];W[ig])",
        "name\tmoves\nLong star\th8i7",
        "\"Long star\",\"h8i7\"",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,120\none.zip\ntwo.zip\n-1\n0,Freestyle15_1",
        "Piskvorky 15x15, 0:0, 1\n8,8\n9,7\n9,7\n0",
        "Piskvorky 15x15, 0:0, 1\n8,8,1.5\n9,7,-3\nAI 2\nv1.2\n0",
        "one\ntwo\n7,7,0\n8,6,15",
        "(;FF[4]GM[4]SZ[15]RE[0];B[hh];W[ig])",
        "(GM[4]SZ[15];B[hh];W[ig])",
        "(;PB[Ann [3d]]SZ[15];B[hh];W[ig])",
        "(;B[hh]C[a \\] ; ) b](;W[ig];B[];W[tt])(;W[aa];B[bb]))",
        "title\n( ;GM[1]SZ[15:15]AddBlack[hh]AW[ig]PL[B])",
        "(;AW[hh];B[ig])",
    ] {
        assert_eq!(only(text).moves, cells("h8 i7"), "{text}");
    }
    assert_eq!(only("(;SZ[20];B[tt])").moves, cells("t20"));
}

#[test]
fn names_and_results_follow_the_first_move() {
    let record = only("(;PB[b]PW[w]RE[W+R];W[hh];B[ig])");
    assert_eq!((record.players, record.result), (["w".into(), "b".into()], Some(Outcome::Win(Side::First))));
    assert_eq!(only("Piskvorky 15x15, 1:1, 1\n8,8,0\none\ntwo\n0").players, ["two", "one"]);
}

#[test]
fn stored_rules_are_known_by_number_or_name() {
    assert_eq!(only("(;RU[1])").rules(), Ok(Some(Rules::STANDARD)));
    assert_eq!(only("(;SZ[20]RU[Freestyle])").rules(), Ok(Rules::freestyle(20).ok()));
    assert_eq!(only("h8").rules(), Ok(None));
    assert!(only("(;RU[Pente])").rules().unwrap_err().contains("pente"));
    let standard = Format::Psq.write(&Record::empty(Rules::STANDARD)).unwrap();
    for (text, rules) in [
        ("(;RU[basicruleSTANDARDvcnruleNOVCfirstpasswin0maxmoves0komi0])", "standard:15"),
        ("(;RU[koPOSITIONALscoreAREAtaxNONEsui0])", "freestyle:15"),
        (&format!("{PSQ}8,8,0\na\nb\n-1\n2,Standard1"), "standard:15"),
        (&format!("{PSQ}8,8,0\nStandard\nb\n-1\n1,Fastgame"), "freestyle:15"),
        (&standard, "standard:15"),
        ("(;RU[Renju])", "renju:15"),
        ("(;RU[Yamaguchi])", "renju:15"),
        ("(;RU[Taraguchi-10])", "renju:15"),
        ("(;RU[RIF])", "renju:15"),
        ("(;RU[Renju (Soosõrv 8)])", "renju:15"),
        ("(;RU[Gomoku - Swap 2])", "standard:15"),
        ("(;RU[4])", "renju:15"),
        ("(;SZ[19]RU[8])", "caro6:19"),
        ("(;RU[9])", "caro:15"),
        ("(;SZ[20:9]RU[1])", "standard:20x9"),
        (&format!("{PSQ}8,8,0\na\nb\n-1\n2,Renju2"), "renju:15"),
        (&format!("{PSQ}8,8,0\na\nb\n-1\n0,Caro"), "caro:15"),
    ] {
        assert_eq!(only(text).rules(), Ok(rules.parse().ok()), "{text}");
    }
}

#[test]
fn sgf_and_psq_carry_the_rules() {
    for name in
        ["freestyle:20x9", "standard:9x12", "renju:15", "caro:19", "caro6:15", "mnk:7,6,4", "mnk:9,9,5"]
    {
        let rules: Rules = name.parse().unwrap();
        let board = random_board(rules, 30, &mut rng(1));
        for format in [Format::Sgf, Format::Psq] {
            let read = only(&format.write(&Record::of(&board)).unwrap());
            assert_eq!((read.rules(), &read.moves[..]), (Ok(Some(rules)), board.moves()), "{format:?}");
        }
    }
}

#[test]
fn a_forbidden_move_ends_a_stored_game_whatever_follows() {
    let foul = "(;RU[renju]RE[B+];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh]";
    for end in [")", ";W[ia];B[ih]C[5ms])"] {
        let record = only(&format!("{foul}{end}")).replayed(Rules::RENJU).unwrap();
        assert_eq!((record.moves.len(), record.result), (9, Some(Outcome::Win(Side::Second))));
        assert_eq!(record.reason.as_deref(), Some("h8 is forbidden"));
    }
}

#[test]
fn renju_keeps_its_colours_when_white_starts() {
    let record = only("(;RU[renju];W[hh];B[ig])");
    let board = record.board(Rules::RENJU, 2).unwrap();
    assert_eq!((board.stone(cells("h8")[0]), board.to_move()), (Some(Side::Second), Side::Second));
    assert!(Format::Psq.write(&record).unwrap_err().contains("cannot be swapped"));
}

#[test]
fn a_line_that_holds_moves_is_never_passed_over() {
    for (text, start) in [
        ("h8\n\nh8i7oops", "line 3: cannot read \"oops\""),
        ("h8i7oops\nh8", "line 1: cannot read"),
        ("Long star h8i7\nh8", "line 1: cannot read \"Long\""),
        ("Long star 0,0, 1,1\nh8", "line 1: "),
        ("Direct 1: h8i7oops\nh8", "line 1: cannot read \"oops\""),
        ("h8i7: Direct\nh8", "line 1: cannot read"),
        ("Name\tMoves\nD1\th8h9h10", "line 2: D1 may be a move or a name"),
        (&format!("{PSQ}8,8,0\n7,7abc,0"), "line 3: cannot read"),
        (&format!("{PSQ}8,8,0\n7，7，100\na\nb\n-1"), "line 3: cannot read"),
        (&format!("{PSQ}8,8,0\n7.7\na\nb\n-1"), "line 3: cannot read"),
        (&format!("{PSQ}8,8,0\n7,1"), "line 3: the file seems to end inside"),
        ("(;B[hh]\n;B[aa])", "line 2: B[aa] is that colour's second move"),
        ("\n(;B[hh", "line 2: the file ends inside"),
        ("(;B[hh])\n;W[ig])", "line 2: moves outside any game"),
        ("(;B[hh])\nh8i7", "line 2: moves outside any game"),
        ("(;B[hh];Wig])", "line 1: a move lacks its ["),
        ("(;SZ[30:20])", "line 1: a board of 30x20"),
        (&format!("{PSQ}16,1,0"), "line 2: 16,1 is off"),
        (&format!("{PSQ}1,l,0\n2,2,0"), "line 2: cannot read \"1,l,0"),
        (&format!("{PSQ}1,1,0\n2,2,O\n3,3,O\na\nb\n-1"), "line 3: cannot read"),
        (&format!("{PSQ}1,1,0\n2,"), "line 3: cannot read"),
        (&format!("{PSQ}1,1,0\nnote\nmore\n2,2,0"), "line 3: cannot read \"note"),
        (&format!("Piskvork 15x15\n1,1,0\n{PSQ}2,2,0"), "line 2: moves with no line"),
        ("one\ntwo\n7,7,0\n8;x;0", "line 4: cannot read"),
    ] {
        assert!(fault(text).starts_with(start), "{text}: {}", fault(text));
    }
}

#[test]
fn a_game_that_is_never_closed_does_not_swallow_the_next() {
    for cut in ["(;GM[4];B[aa]", "(;GM[4];B[a", "(;GM[4];B[aa]C[good mo"] {
        let read = entries(&format!("{cut}\n(;GM[4];B[bb])\n(;GM[4];B[cc])"), Rules::STANDARD);
        let moves: Vec<_> =
            read.iter().map(|game| game.as_ref().ok().map(|game| game.moves.clone())).collect();
        assert_eq!(moves, [None, Some(cells("b2")), Some(cells("c3"))], "{cut}");
    }
}

#[test]
fn a_title_that_may_hold_moves_is_named() {
    for (title, is_named) in [
        ("Direct-h8h9h10", true),
        ("Direct.h8h9h10", true),
        ("Direct/h8/h9/h10", true),
        ("Directh8h9h10", true),
        ("Opening A: 12,12, 13,13", true),
        ("My openings, 15x15", false),
        ("Board size: 15", false),
    ] {
        let (text, named) = (format!("{title}\nh8i9"), std::cell::Cell::new(false));
        let has_error =
            text::lines(&text, Rules::STANDARD.size(), |_| named.set(true)).any(|line| line.fault.is_some());
        assert_eq!(has_error || named.get(), is_named, "{title}");
    }
}

#[test]
fn a_file_is_decoded_by_its_mark_or_else_its_first_label() {
    let decode = |bytes: &[u8]| charset::decode(Path::new("test"), bytes, drop).unwrap();
    let (shift_jis, ..) = encoding_rs::SHIFT_JIS.encode("(;PB[ソ表]CA[sjis];B[hh]C[能];W[ig])");
    let game = only(&decode(&shift_jis));
    assert_eq!((&*game.players[0], game.moves.len()), ("ソ表", 2));
    assert_eq!(decode(b"(;CA[Latin1])(;CA[UTF-8]PB[Zo\xEB])"), "(;CA[Latin1])(;CA[UTF-8]PB[Zoë])");
    assert_eq!(only(&decode("\u{feff}(;CA[Latin1]PB[é])".as_bytes())).players[0], "é");
    for cut in [b"(;C[a\\]b];B[hh])\n(;B[hh])\n(;PB[\xe9\xbb".as_slice(), b"(;B[hh])\n(;B[hh])\n(;B\0\0\0"] {
        assert_eq!(entries(&decode(cut), Rules::STANDARD).iter().flatten().count(), 2);
    }
}

#[test]
fn other_games_are_refused_and_gomoku_under_gos_number_is_not() {
    for root in ["GM[1]SZ[19]KM[6.5]", "SZ[9]RE[W+12]", "GM[1]HA[4]", "SZ[13]TB[aa]"] {
        assert!(fault(&format!("(;{root};B[aa])")).contains("is Go"), "{root}");
    }
    assert!(fault("(;GM[2]SZ[8];B[dc])").contains("GM[2] is another game"));
    for root in
        ["GM[1]SZ[19]KM[0]RE[B+1]", "GM[1]SZ[15]KM[6.5]", "GM[4]SZ[19]KM[6.5]", "SZ[19]KM[7]RU[freestyle]"]
    {
        assert_eq!(only(&format!("(;{root};B[aa])")).moves, cells("a1"));
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = rng(2);
    let record = Record::of(&random_board(Rules::STANDARD, 6, &mut rng));
    let noise: Vec<char> = "()[]<>/\"&;:,#.\\\n -09azAWBé".chars().collect();
    let others = [
        archives::DATABASE,
        "[Black \"a\"]\n[GameType \"61,15\"]\n\n1. h8 h9 2. i8 white 3. -- g9 1-0",
        "1. h8 h9\n2. i8 pass\n3. j8 0-1",
        "(;GM[4];B[hh](;W[];B[ii](;W[aa])(;W[bb]))(;W[cc]))",
        &format!("{PSQ}8,8,0\n9,9,5\n0,0,5\na.zip\nb.zip\n-1\n1,Renju"),
    ];
    for sound in FORMATS.map(|format| format.write(&record).unwrap()).iter().map(String::as_str).chain(others)
    {
        let refused = (0..1000).filter(|round| {
            let mut text: Vec<char> = sound.chars().collect();
            for _ in 0..2 {
                let at = rng.random_range(0..text.len());
                text[at] = noise[rng.random_range(0..noise.len())];
            }
            let (text, purpose) = (String::from_iter(text), [Purpose::Games, Purpose::Openings][round % 2]);
            let games = document::parse(Path::new("test"), &text, Size::square(15), purpose, &drop);
            games.filter_map(|game| game.and_then(|game| game.replayed(Rules::STANDARD)).err()).count() > 0
        });
        assert!(refused.count() > 0);
    }
}
