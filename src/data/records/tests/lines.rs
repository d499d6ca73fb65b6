//! Games over several lines, passes, and the branches of a tree.

use super::*;

/// The moves of each game in `text`, and the warnings.
fn read(text: &str) -> (Vec<String>, String) {
    let said = std::cell::RefCell::new(String::new());
    let warn = |warning: String| said.borrow_mut().push_str(&warning);
    let games = joining::unnumbered(joining::by_numbers(text::lines(text, Size::square(15), warn)), warn);
    (games.map(|game| notation::pos(&game.unwrap().moves)).collect(), said.into_inner())
}

#[test]
fn numbered_moves_are_one_game_wherever_the_lines_break() {
    let mut rng = rng(6);
    for _ in 0..300 {
        let board = random_board(Rules::STANDARD, rng.random_range(5..40), &mut rng);
        let (per_number, mut text) = (rng.random_range(1..=2), String::new());
        for (ply, cell) in board.moves().iter().enumerate() {
            if ply % per_number == 0 {
                text += &format!("{}. ", ply / per_number + 1);
            }
            let may_break = ply > 1 || (ply + 1) % per_number == 0;
            text += &format!("{cell}{}", if may_break && rng.random() { "\n" } else { " " });
        }
        let games = vec![notation::pos(board.moves()); 2];
        assert_eq!(read(&format!("{text}\n{text}")), (games, String::new()), "{text}");
    }
    for text in
        ["1) h8 i9\n2) j9", "1: h8\n2: i9\n3: j9", "no,black,white\n1,h8,i9\n2,j9,", "1\th8 i9\n\n2\tj9\n1-0"]
    {
        assert_eq!(read(text), (vec!["h8i9j9".into()], String::new()), "{text}");
    }
    assert!(fault("1. h8 i9\n2. j9 k9\n4. a1").starts_with("line 3: move number 4 does not follow"));
    let slip = entries("1. h8 i9\n2. j9 k9\n3. a1 oops\n4. a3", Rules::STANDARD);
    assert!(matches!(&slip[..], [Err(cause)] if cause.starts_with("line 3: cannot read")), "{slip:?}");
}

#[test]
fn lines_that_may_be_one_game_are_never_split_in_silence() {
    for (text, games, warning) in [
        ("h8\ni9\nj9", &["h8i9j9"][..], "read as one game"),
        ("0,0\n1,-1\n2,0", &["h8i7j8"], "read as one game"),
        ("h8 i9 j9\nk9 a1", &["h8i9j9", "k9a1"], "would also make one"),
        ("h8 i9\nk9 a1\n\nh8 a2\nb2", &["h8i9", "k9a1", "h8a2", "b2"], "lines 1 to 2"),
        ("1. h8 i9\n2. h8 h9", &["h8i9", "h8h9"], ""),
        ("1. h8i9j9\n2. h8h9h10", &["h8i9j9", "h8h9h10"], ""),
        ("Odd,h8,i9\n2,j9,k9", &["h8i9", "j9k9"], "would also make one"),
        ("h8\npass\nj9\n1-0", &["h8j9"], "read as one game"),
        ("One: h8 i9\nTwo: a1 a2", &["h8i9", "a1a2"], ""),
    ] {
        let (found, said) = read(text);
        assert_eq!(found, games, "{text}");
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{text}: {said}");
    }
    assert!(fault("7,7\n6,6\n7,6").contains("from the centre or from a corner"));
    assert_eq!(openings("h8\ni9\nj9"), ["h8", "i9", "j9"]);
}

#[test]
fn passes_read_back_and_leave_each_stone_to_its_owner() {
    let mut rng = rng(7);
    for _ in 0..200 {
        let (mut board, mut text) = (Board::new(Rules::STANDARD), String::new());
        for &cell in random_board(Rules::STANDARD, 4, &mut rng).moves() {
            board.play(cell).unwrap();
            text += &format!("{cell} ");
            for _ in 0..rng.random_range(0..3) {
                board.pass();
                text += "Pass ";
            }
        }
        let record = only(&text);
        assert_eq!(record.board(Rules::STANDARD, usize::MAX).as_ref(), Ok(&board), "{text}");
        let sgf = only(&Format::Sgf.write(&record).unwrap());
        assert_eq!((&sgf.moves, &sgf.passes), (&record.moves, &record.passes), "{text}");
    }
    let record = only("(;B[hh];W[tt];B[ii])");
    assert!(Format::Psq.write(&record).unwrap_err().contains("a pass after stone 1"));
    assert!(fault("(;B[hh];B[];B[ii])").contains("second move in a row"));
}

fn openings(text: &str) -> Vec<String> {
    let lines = document::parse(Path::new("test"), text, Size::square(15), Purpose::Openings, &drop);
    lines.map(|line| notation::pos(&line.unwrap().moves)).collect()
}

/// The branches of a random tree below `path`. Its leaves are added to `leaves`.
fn branches(path: &str, depth: u8, leaves: &mut Vec<String>, rng: &mut impl RngExt) -> String {
    let count = if depth == 5 { 0 } else { rng.random_range(0..4) };
    if count == 0 {
        leaves.push(path.into());
    }
    let branch = |number: u8| {
        let (x, y) = (char::from(b'a' + number), char::from(b'a' + depth));
        let below = branches(&format!("{path}{x}{}", depth + 1), depth + 1, leaves, rng);
        let nodes = format!(";{}[{x}{y}]C[(a)]{below}", ["B", "W"][usize::from(depth % 2)]);
        if count == 1 { nodes } else { format!("({nodes})\n") }
    };
    (0..count).map(branch).collect()
}

#[test]
fn a_tree_gives_every_line_as_an_opening_and_its_first_as_a_game() {
    let mut rng = rng(8);
    for _ in 0..100 {
        let mut leaves = Vec::new();
        let tree = format!("(;GM[4]SZ[15]{})", branches("", 0, &mut leaves, &mut rng));
        assert_eq!(notation::pos(&only(&tree).moves), leaves[0]);
        assert_eq!(openings(&tree.repeat(2)), [&leaves[..], &leaves].concat(), "{tree}");
    }
}

#[test]
fn a_spreadsheets_errors_and_negatives_are_not_misread() {
    for line in ["#N/A,0,1,-1,2,2", "0,0,#DIV/0!,1", "#VALUE!,0,1,-1,2,2", "h8,#REF!,j9", "0,0,(1),1"] {
        assert!(fault(line).starts_with("line 1: "), "{line}");
    }
}
