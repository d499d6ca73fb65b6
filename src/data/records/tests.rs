use rand::RngExt;

use super::*;
use crate::game::Side;
use crate::testing::{all_rules, cells, random_board, rng};

fn only(text: &str) -> Record {
    let mut records = parse(text, Rules::STANDARD).unwrap();
    assert_eq!(records.len(), 1, "{text}");
    records.remove(0)
}

fn fault(text: &str) -> String {
    parse(text, Rules::STANDARD).unwrap_err()
}

#[test]
fn every_format_reads_back_on_every_board() {
    let mut rng = rng(1);
    for rules in all_rules() {
        let board = random_board(rules, rules.area(), &mut rng);
        let record = Record {
            opening: Some(2),
            players: ["a];B[aa]) \\".into(), "7,7".into()],
            result: Some(Outcome::Win(Side::Second)),
            reason: Some("out of time".into()),
            ..Record::of(&board)
        };
        for format in [Format::Sgf, Format::Psq, Format::Text] {
            let read = parse(&format.write(&record).repeat(2), rules).unwrap();
            assert_eq!(read.len(), 2);
            assert_eq!(read[1].board(rules, usize::MAX).as_ref(), Ok(&board));
        }
        let read = only(&Format::Sgf.write(&record));
        assert_eq!(read.rules(), Ok(Some(rules)));
        assert_eq!(Record { rules_name: record.rules_name.clone(), line: 0, ..read }, record);
    }
}

#[test]
fn files_of_other_programs_give_the_same_moves() {
    for text in [
        "My openings, 15x15\n\nH8 I7 # the usual\n",
        "0,0, 1,-1",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,120\none.zip\ntwo.zip\n-1\n0,Freestyle15_1",
        "Piskvorky 15x15, 0:0, 1\n8,8\n9,7\n9,7\n0",
        "(;FF[4]GM[4]SZ[15]RE[0];B[hh];W[ig])",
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
    assert!(only("(;RU[Renju])").rules().unwrap_err().contains("renju"));
}

#[test]
fn faults_name_their_line() {
    assert!(fault("h8\n\nh8i7oops").starts_with("line 3: cannot read \"oops\""));
    assert!(fault("h8i7oops\nh8").starts_with("line 1: cannot read"));
    assert!(fault("(;B[hh]\n;B[aa])").starts_with("line 2: B[aa] is that colour's second move"));
    assert!(fault("(;B[hh])\n(;B[hh").starts_with("line 2: the file ends inside"));
    assert!(fault("(;SZ[30:20])").contains("30x20 is not a square"));
    assert!(fault("(;AB[aa:ac])").contains("3 black and 0 white"));
    assert!(fault("Piskvorky 15x15, 0:0, 0\n16,1,0").starts_with("line 2: 16,1 is off"));
    assert!(fault("Piskvorky 15x15, 0:0, 0\n1,l,0\n2,2,0").starts_with("line 2: cannot read"));
    assert!(fault("# nothing").starts_with("holds no moves"));
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = rng(2);
    let record = Record::of(&random_board(Rules::STANDARD, 6, &mut rng));
    let noise: Vec<char> = "()[];:,\\\n -09azAWBé".chars().collect();
    for format in [Format::Sgf, Format::Psq, Format::Text] {
        let refused = (0..2000).filter(|_| {
            let mut text: Vec<char> = format.write(&record).chars().collect();
            for _ in 0..2 {
                let at = rng.random_range(0..text.len());
                text[at] = noise[rng.random_range(0..noise.len())];
            }
            parse(&String::from_iter(text), Rules::STANDARD).is_err()
        });
        assert!(refused.count() > 0);
    }
}
