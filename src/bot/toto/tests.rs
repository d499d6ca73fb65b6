use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::book::Entry;
use super::*;
use crate::game::{Board, Family, Symmetry};
use crate::search::solver::{Solver, Value};
use crate::testing::{all_rules, cells, random_board, rng};

/// Lines as the bot passes them on, from text in which `/` is a line break.
fn lines(text: &str) -> impl Iterator<Item = Result<(usize, String)>> {
    let numbered = (1..).zip(text.split(['/', '\n']).map(str::trim));
    numbered.filter(|(_, line)| !line.is_empty()).map(|(number, line)| Ok((number, line.to_owned())))
}

fn tidy(text: &str) -> Result<String> {
    read(&mut lines(text)).map(|board| write(&board).replace('\n', "/"))
}

fn toto_rules() -> Vec<Rules> {
    all_rules().into_iter().filter(|rules| rules.family() == Family::Toto).collect()
}

fn choose_within(board: &Board, time: Duration) -> Choice {
    choose(board, Arc::new(Weights::zero(board.rules())), Instant::now() + time)
}

#[test]
fn positions_read_as_people_type_them() {
    for text in ["3 3/.0./.xx/...", "3\t3//. \u{41e} ./. \u{425} \u{445}/. . .", "3,3/.;o;./.,X,X/.../more"] {
        assert_eq!(tidy(text).as_deref(), Ok("3 3/.O./.XX/..."));
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, message) in [
        ("8 3", "line 1: Toto's board size N is 3 to 7, not 8"),
        ("/3 4", "line 2: Toto's row length K is 3 to N = 3, not 4"),
        ("3 3 3", "line 1: expected the board size and row length"),
        ("3 3/.../..", "line 3: a row has 3 cells, not 2"),
        ("3 3/.../.?.", "line 3: a cell is X, O or `.`, not '?'"),
        ("3 3/...", "line 3: the input ends after 1 of 3 rows"),
        ("3 3/O../.../...", "line 4: impossible counts, 0 X and 1 O"),
        ("3 3/XXX/OOO/...", "line 4: impossible position: O has moved after X won"),
        ("3 3/XXX/OOO/X..", "line 4: impossible position: X has moved after O won"),
        ("5 3/XXX../OO.OO/XXX../O..../.....", "line 6: impossible position: X has moved again after winning"),
    ] {
        let error = tidy(text).unwrap_err();
        assert!(error.to_string().starts_with(message) && error.exit_code() == 2, "{text}: {error}");
    }
}

#[test]
fn garbled_positions_are_refused_in_one_line_or_read_soundly() {
    let symbols: Vec<char> = "XXOO..xo0 \t/,;-+379\u{425}\u{43e}\u{fffd}\0\r\u{1f600}".chars().collect();
    let (variants, mut rng, mut accepted) = (toto_rules(), rng(7), 0);
    for _ in 0..3000 {
        let rules = *variants.choose(&mut rng).unwrap();
        let board = random_board(rules, rng.random_range(0..rules.area()), &mut rng);
        let clean = write(&board);
        assert_eq!(read(&mut lines(&clean)).unwrap().canonical(), board.canonical());
        let mut text: Vec<char> = clean.chars().collect();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..text.len());
            let (removed, added) = (rng.random_range(0..2), rng.random_range(0..2));
            text.splice(at..at + removed, symbols.sample(&mut rng, added).copied());
        }
        match tidy(&text.iter().collect::<String>()) {
            Ok(canonical) => {
                assert_eq!(tidy(&canonical).as_ref(), Ok(&canonical));
                accepted += 1;
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.starts_with("line ") && !message.contains(char::is_control), "{message:?}");
            }
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}

#[test]
fn with_no_time_the_evaluation_still_blocks() {
    let board = Board::from_moves(Rules::toto(7, 5).unwrap(), &cells("b4 a4 c4 g1 d4 g7 e4")).unwrap();
    let choice = choose_within(&board, Duration::ZERO);
    assert_eq!(choice, Choice { cell: cells("f4")[0], source: Source::Evaluation, value: None });
}

#[test]
fn the_book_answers_at_once_in_every_mirror() {
    let entries = book::embedded();
    assert!(!entries.is_empty());
    for (Entry { board, solution }, symmetry) in
        entries.iter().zip(Symmetry::all().collect::<Vec<_>>().repeat(8))
    {
        let moves: Vec<_> =
            board.moves().iter().map(|&cell| symmetry.apply(cell, board.rules().size())).collect();
        let mut image = Board::from_moves(board.rules(), &moves).unwrap();
        let found = book::look_up(&entries, &image).unwrap();
        let choice = choose_within(&image, Duration::ZERO);
        assert_eq!(
            (choice.source, choice.value.map(Value::sign)),
            (Source::Book, Some(solution.value.sign()))
        );
        let mut original = board.clone();
        original.play(solution.cell).unwrap();
        image.play(found.cell).unwrap();
        assert_eq!(image.canonical(), original.canonical());
    }
}

#[test]
fn a_sample_of_the_book_is_true() {
    let entries = book::embedded();
    let Entry { board, solution } = entries.choose(&mut rng(2)).unwrap();
    assert!(Solver::new(board.rules()).confirms(board, *solution), "{board:?}");
}

#[test]
fn book_lines_read_back_and_bad_ones_are_named() {
    for line in ["toto:7,5 - d4 draw", "toto:7,4 a1b2 d4 win 13", "toto:4,3 b2 c3 loss 4"] {
        let entries = book::parse(&format!("# title\n\n {} # remark", line.to_uppercase())).unwrap();
        assert_eq!(entries.iter().map(Entry::to_string).collect::<Vec<_>>(), [line]);
    }
    for (line, cause) in [
        ("toto:3,3 -", "expected rules"),
        ("connect5 - a1 draw", "for Toto"),
        ("toto:3,3 a1 a1 draw", "a1 is taken"),
        ("toto:3,3 a1 b1b2 draw", "one move"),
        ("toto:3,3 a1 b2 win", "`win PLIES`"),
    ] {
        let message = book::parse(line).unwrap_err();
        assert!(message.starts_with("line 1: ") && message.contains(cause), "{message}");
    }
}
