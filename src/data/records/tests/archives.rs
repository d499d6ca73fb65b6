//! The records of Gomocup's referee, PlayOK and RenjuNet.

use super::*;

/// White has a four on the diagonal, and its only block, h8, makes two threes for Black.
const FOUR: &str = "f8 d4 g8 e5 h6 f6 h7 a15 c3 g7";

/// A game as the referee saves it. Its first `untimed` stones took no time.
fn refereed(moves: &[Cell], untimed: usize, last: &str, league: &str) -> String {
    let line = |(ply, cell): (usize, &Cell)| {
        format!("{},{},{}\n", cell.x() + 1, cell.y() + 1, if ply < untimed { 0 } else { 30 })
    };
    let moves: String = moves.iter().enumerate().map(line).collect();
    format!("{PSQ}{moves}{last}ONE.zip\nTWO.zip\n-1\n{league}\n")
}

#[test]
fn the_referees_result_and_opening_are_read_however_long_the_opening() {
    let mut rng = rng(5);
    for _ in 0..300 {
        let board = random_board(Rules::STANDARD, rng.random_range(1..=225), &mut rng);
        let (stones, opening) = (board.moves().len(), rng.random_range(1..=board.moves().len().min(8)));
        let winner = !board.to_move();
        let place = if winner == Side::after(opening) { 1 } else { 2 };
        // The first move after the opening may be instant too.
        let untimed = opening + usize::from(opening + 1 < stones && rng.random());
        if board.outcome() != Some(Outcome::Draw) {
            let read = only(&refereed(board.moves(), untimed, "", &format!("{place},Standard2")));
            assert_eq!((read.result, read.opening), (Some(Outcome::Win(winner)), Some(opening)));
            assert_eq!(read.is_forfeit(), board.outcome().is_none());
            let again = only(&Format::Psq.write(&read).unwrap());
            assert_eq!((again.result, again.opening), (read.result, read.opening));
        }
    }
}

#[test]
fn a_forbidden_move_that_the_referee_left_out_is_a_loss_and_no_forfeit() {
    for (opening, league) in [(4, "2,Renju"), (5, "1,Renju")] {
        let read = only(&refereed(&cells(FOUR), opening, "", league));
        assert_eq!((read.result, read.is_forfeit()), (Some(Outcome::Win(Side::Second)), false));
    }
    assert!(only(&refereed(&cells("h8 i9"), 1, "", "1,Renju")).is_forfeit());
}

#[test]
fn an_illegal_last_move_is_dropped_and_forfeits() {
    for (last, reason) in [("0,0,5\n", "0,0 is off"), ("3,16,5\n", "3,16 is off"), ("8,8,5\n", "h8 is taken")]
    {
        let read = only(&refereed(&cells("h8 i9 j9"), 2, last, "1,Fastgame"));
        assert_eq!((read.moves.len(), read.result), (3, Some(Outcome::Win(Side::First))));
        assert!(read.is_forfeit() && read.reason.unwrap().contains(reason));
    }
    assert!(fault(&refereed(&cells("h8"), 1, "0,0,5\n1,1,5\n", "1,Fastgame")).contains("0,0 is off"));
}

#[test]
fn psq_has_a_draw_only_where_there_was_one() {
    let drawn = only(&refereed(&cells(FOUR), 4, "", "0,Renju"));
    for result in [Some(Outcome::Draw), None] {
        let record = Record { result, ..drawn.clone() };
        assert_eq!(only(&Format::Psq.write(&record).unwrap()).result, result);
    }
    assert_eq!(drawn.result, Some(Outcome::Draw));
    // Self-play's games have no times, and their line may count from an opening that does not show.
    for league in ["0,Renju", "2,Renju"] {
        let read = only(&format!("{PSQ}8,8,0\n9,9,0\nunknown\nunknown\n-1\n{league}"));
        assert_eq!((read.result, read.opening), (None, None));
    }
}

#[test]
fn playoks_names_and_result_follow_the_choice_of_colour() {
    for (moves, black, opening) in [
        ("1. h8 h9 2. i8 g9 3. j8 f9", "ann", None),
        ("1. h8 h9 2. i8 white 3. -- g9\n4. j8 f9", "ann", Some(3)),
        ("1. h8 h9 2. i8 black 3. g9 j8 4. f9", "bob", Some(3)),
        ("1. h8 h9 2. i8 g9 3. -- j8 4. white -- 5. f9", "bob", Some(5)),
    ] {
        let game = format!(
            "[Event \"?\"]\n[Black \"ann\"]\n[White \"bob\"]\n[Result \"1-0\"]\n[GameType \"61,19\"]\n\n{moves} 1-0\n\n"
        );
        let read = entries(&game.repeat(2), Rules::CONNECT5);
        let [Ok(_), Ok(read)] = &read[..] else { panic!("{read:?}") };
        assert_eq!((&read.moves, read.opening), (&cells("h8 h9 i8 g9 j8 f9"), opening));
        let Some(Outcome::Win(winner)) = read.result else { panic!("{moves}") };
        assert_eq!([&read.players[0], &read.players[winner]], [black, "ann"], "{moves}");
        assert_eq!(read.rules(), Ok("standard:19".parse().ok()));
    }
    assert!(fault("[Site \"PlayOK\"]\n[GameType \"20,8\"]\n1. e4").starts_with("line 2: GameType"));
    assert!(fault("[Site \"PlayOK\"]\n\n1. h8 h16").starts_with("line 3: h16 is off"));
}

pub const DATABASE: &str = r#"<?xml version="1.0"?>
<database><!-- (;B[aa]) -->
<rules><rule id="3" name="Sakata" category="1"><info>a &amp; b</info></rule><rule id="40" category="2"/></rules>
<players><player id="1" name="Zo&#235;" surname="O&apos;Hara"/><player id="2" surname="Li"/></players>
<games>
<game id="1" rule="3" black="1" white="2" bresult="0"><move>h8 i9
j9</move><info>h1 h2</info></game>
<game id="2" rule="3" bresult="1"><move/></game>
<game id="3" rule="40" black="2" white="9" bresult="0.5"><move>a15</move></game>
<game id="4" rule="3" bresult="1"><move>h8 z9</move></game>
<game id="5" rule="11" bresult="1"><move>o1</move></game>
</games>
</database>"#;

#[test]
fn renjunets_games_come_with_the_rules_and_names_of_its_tables() {
    let read = entries(DATABASE, Rules::CONNECT5);
    let [Ok(first), Ok(second), Err(bad), Ok(last)] = &read[..] else { panic!("{read:?}") };
    let facts = |game: &Record| (game.rules().unwrap().unwrap(), game.moves.clone(), game.result.unwrap());
    assert_eq!(facts(first), (Rules::RENJU, cells("h8 i9 j9"), Outcome::Win(Side::Second)));
    assert_eq!(facts(second), (Rules::STANDARD, cells("a15"), Outcome::Draw));
    assert_eq!(facts(last), (Rules::STANDARD, cells("o1"), Outcome::Win(Side::First)));
    assert_eq!([&first.players, &second.players], [&["Zoë O'Hara", "Li"], &["Li", ""]]);
    assert!(bad.starts_with("line 10: z9 is off"), "{bad}");
    for (sound, broken, cause) in [
        ("a15</move>", "a15</mov>", "line 9: broken XML"),
        ("</info></game>", "</info>", "line 8: a game starts inside"),
    ] {
        let fault = fault(&DATABASE.replace(sound, broken));
        assert!(fault.starts_with(cause), "{fault}");
    }
}

#[test]
fn a_cut_database_yields_its_whole_games() {
    let whole = entries(DATABASE, Rules::RENJU);
    for end in (DATABASE.find("</game>").unwrap() + 7)..DATABASE.len() {
        let games = DATABASE[..end].matches("</game>").count();
        assert_eq!(entries(&DATABASE[..end], Rules::RENJU), whole[..games - usize::from(games > 1)], "{end}");
    }
}
