use rand::seq::IndexedRandom;

use super::book::Entry;
use super::*;
use crate::game::Size;
use crate::testing::rng;

#[test]
fn the_book_answers_at_once_in_every_mirror() {
    let entries = book::embedded();
    assert!(!entries.is_empty());
    for (Entry { board, solution }, symmetry) in
        entries.iter().zip(Size::LARGEST.symmetries().collect::<Vec<_>>().repeat(8))
    {
        let moves: Vec<_> =
            board.moves().iter().map(|&cell| symmetry.apply(cell, board.rules().size())).collect();
        let mut image = Board::from_moves(board.rules(), &moves).unwrap();
        let found = book::look_up(&entries, &image).unwrap();
        let decision = decide(&image, &[], Instant::now()).unwrap();
        assert_eq!((decision.from_book, decision.solution.value.sign()), (true, solution.value.sign()));
        let mut original = board.clone();
        original.play(solution.cell).unwrap();
        image.play(found.cell).unwrap();
        assert_eq!(image.canonical(), original.canonical());
    }
}

#[test]
fn a_sample_of_the_book_is_true() {
    let entries = book::embedded();
    let sample: Vec<Entry> = entries.sample(&mut rng(2), 2).cloned().collect();
    assert_eq!(book::make::wrong_entries(&sample, || ()), Vec::<&Entry>::new());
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
