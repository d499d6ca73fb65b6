//! What a referee says in each protocol, and how it reads the answers. Gomocup's lines end in CRLF.

use std::time::Duration;

use crate::arena::setup::Setup;
use crate::arena::turn::NoMove;
use crate::game::{Board, Cell, Family, Rules, Side};

/// Stands for "no limit on the game's time": not every engine reads the protocol's 0 that way.
const ENDLESS: Duration = Duration::from_secs(100_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gomocup,
    Connect5,
    Toto,
}

impl Protocol {
    pub fn named(name: &str) -> Option<Protocol> {
        let all = [Protocol::Gomocup, Protocol::Connect5, Protocol::Toto];
        all.into_iter().find(|protocol| protocol.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Protocol::Gomocup => "gomocup",
            Protocol::Connect5 => "connect5",
            Protocol::Toto => "toto",
        }
    }

    /// Fails with the games that the protocol is for.
    pub fn check_plays(self, rules: Rules) -> Result<(), &'static str> {
        let (plays, games) = match self {
            Protocol::Gomocup => (rules.row().length == 5, "five in a row"),
            Protocol::Connect5 => (
                rules.size() == Rules::CONNECT5.size() && rules.row() == Rules::CONNECT5.row(),
                "--rules connect5",
            ),
            Protocol::Toto => (rules.family() == Family::Toto, "--rules toto:N,K"),
        };
        if plays { Ok(()) } else { Err(games) }
    }

    /// The first thing that a program is told after its launch.
    pub fn greeting(self, board: &Board) -> String {
        match self {
            Protocol::Gomocup => {
                let size = board.rules().size();
                format!("{}START {}\r\n", if size.is_square() { "" } else { "RECT" }, size.brief(','))
            }
            Protocol::Connect5 => ["white\n", "black\n"][board.to_move()].into(),
            Protocol::Toto => toto_position(board),
        }
    }
}

/// The `INFO` lines that follow `START`. The user's own come last, and so hold.
pub fn gomocup_settings(board: &Board, move_time: Option<Duration>, setup: &Setup) -> String {
    let (control, ms) = (setup.control, |time: Duration| time.as_millis() as u64);
    let game = control.game.unwrap_or(ENDLESS);
    let rules = board.rules();
    // In renju an engine may assume the tournament's limit, so there it is also told that there is none.
    let max_moves = board.stone_limit().or((rules == Rules::RENJU).then_some(0));
    let settings = [
        ("rule", Some(rules.row().kind.number().into())),
        ("max_moves", max_moves.map(|stones| stones as u64)),
        ("max_memory", Some(setup.max_memory())),
        ("timeout_match", Some(ms(game))),
        ("timeout_turn", Some(ms(move_time.unwrap_or(game)))),
        ("time_increment", control.increment.map(ms)),
        ("max_node", control.nodes),
        ("thread_num", setup.threads.map(|threads| threads as u64)),
    ];
    let usual = settings.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}\r\n", value?)));
    usual.chain(setup.info.iter().map(|(key, value)| format!("INFO {key} {value}\r\n"))).collect()
}

/// Asks for a move. `news` is the last move, if that is all that the program has not seen.
pub fn gomocup_request(board: &Board, news: Option<Cell>, left: Option<Duration>) -> String {
    let stone = |&cell: &Cell| {
        let owner = if board.stone(cell) == Some(board.to_move()) { 1 } else { 2 };
        format!("{},{},{owner}\r\n", cell.x(), cell.y())
    };
    let request = match news {
        Some(cell) => format!("TURN {},{}", cell.x(), cell.y()),
        None if board.moves().is_empty() => "BEGIN".into(),
        None => {
            // Renju's colours are told by the first stone, which in a set-up may be white's.
            let mut cells = board.moves().to_vec();
            let black = cells.iter().position(|&cell| board.stone(cell) == Some(Side::First));
            cells[..=black.filter(|_| board.rules() == Rules::RENJU).unwrap_or(0)].rotate_right(1);
            format!("BOARD\r\n{}DONE", cells.iter().map(stone).collect::<String>())
        }
    };
    format!("INFO time_left {}\r\n{request}\r\n", left.unwrap_or(ENDLESS).as_millis())
}

/// Whether a Gomocup line starts with one of these words, in any case.
pub fn starts_with_any(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}

/// Most managers read two numbers, and pass over a third.
pub fn read_gomocup_move(line: &str, board: &Board) -> Result<Cell, NoMove> {
    let cut = line.rsplit_once([',', ' ', '\t']).filter(|(_, third)| third.parse::<f64>().is_ok());
    let two = cut.map(|(two, _)| two.trim_end_matches([',', ' ', '\t'])).filter(|two| two.contains(','));
    read_move(two.unwrap_or(line), ',', 0, board)
}

/// The empty cell that two numbers name, counted from `origin`.
pub fn read_move(line: &str, separator: char, origin: i64, board: &Board) -> Result<Cell, NoMove> {
    let number = |text: &str| text.trim().parse::<i32>().ok().map(|number| i64::from(number) - origin);
    let numbers = line.split_once(separator).and_then(|(x, y)| number(x).zip(number(y)));
    match numbers.map(|(x, y)| board.rules().cell(x, y)) {
        None => Err(bad_answer(line, "is not a move")),
        Some(None) => Err(bad_answer(line, "is off the board")),
        Some(Some(cell)) if board.stone(cell).is_some() => Err(bad_answer(line, "is an occupied cell")),
        Some(Some(cell)) => Ok(cell),
    }
}

pub fn bad_answer(answer: &str, fault: &str) -> NoMove {
    NoMove::Forfeit(format!("answered {:?}, which {fault}", answer.chars().take(80).collect::<String>()))
}

fn toto_position(board: &Board) -> String {
    let rules = board.rules();
    let mut text = format!("{} {}\n", rules.size().width, rules.row().length);
    for cell in rules.cells().iter() {
        text.push(board.stone(cell).map_or('.', toto_mark));
        if cell.x() + 1 == rules.size().width {
            text.push('\n');
        }
    }
    text
}

fn toto_mark(side: Side) -> char {
    ['X', 'O'][side]
}

/// The move that turns `board` into the position in `answer`, whose format is as strict as the contest's.
pub fn read_toto_move(answer: &str, board: &Board) -> Result<Cell, NoMove> {
    let before = toto_position(board);
    let header = before.find('\n').map_or(0, |end| end + 1);
    let gives_answer = |cell: &Cell| {
        let at = header + cell.y() * (board.rules().size().width + 1) + cell.x();
        let rest =
            answer.strip_prefix(&before[..at]).and_then(|rest| rest.strip_prefix(toto_mark(board.to_move())));
        rest == Some(&before[at + 1..])
    };
    let found = board.empty_cells().iter().find(gives_answer);
    found.ok_or_else(|| bad_answer(answer, "is not the position after one legal move"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cells;

    #[test]
    fn a_gomocup_board_marks_the_stones_of_the_side_to_move_as_its_own() {
        let board = Board::from_moves(Rules::STANDARD, &cells("h8 i7 a2")).unwrap();
        assert!(
            gomocup_request(&board, None, None).ends_with("\r\nBOARD\r\n7,7,2\r\n8,6,1\r\n0,1,2\r\nDONE\r\n")
        );
    }

    #[test]
    fn a_gomocup_program_is_told_the_stones_that_draw_wherever_it_could_assume_others() {
        let told = |rules, limit| {
            let lines = gomocup_settings(&Board::new(rules).with_stone_limit(limit), None, &Setup::default());
            lines.lines().find_map(|line| line.strip_prefix("INFO max_moves ")?.parse::<usize>().ok())
        };
        assert_eq!([Some(150), None].map(|limit| told(Rules::RENJU, limit)), [Some(150), Some(0)]);
        assert_eq!([Some(150), None].map(|limit| told(Rules::STANDARD, limit)), [Some(150), None]);
    }

    #[test]
    fn a_renju_board_starts_with_a_black_stone() {
        let board = Board::from_stones(Rules::RENJU, [&cells("c1"), &cells("a1 b1")], Side::First).unwrap();
        assert!(
            gomocup_request(&board, None, None).ends_with("\r\nBOARD\r\n2,0,1\r\n0,0,2\r\n1,0,2\r\nDONE\r\n")
        );
    }

    #[test]
    fn a_gomocup_move_may_have_a_third_number() {
        let board = Board::new(Rules::STANDARD);
        for line in ["7,8", "7, 8", "7 , 8", "7,8,1", "7, 8, -35", "7,8 120", "7,8,0.5"] {
            assert_eq!(read_gomocup_move(line, &board), Ok(Cell::new(7, 8)), "{line}");
        }
        for line in ["7 8", "7,", "7,8,x", "7,8,1,2", "7,,8"] {
            assert!(read_gomocup_move(line, &board).is_err(), "{line}");
        }
    }

    #[test]
    fn a_toto_answer_is_exactly_one_more_stone() {
        let board = Board::from_moves(Rules::toto(3, 3).unwrap(), &cells("b2 b1 c2")).unwrap();
        assert_eq!(toto_position(&board), "3 3\n.O.\n.XX\n...\n");
        assert_eq!(read_toto_move("3 3\n.O.\nOXX\n...\n", &board), Ok(Cell::new(0, 1)));
        for wrong in
            ["", "3 3\n.O.\n.XX\n...\n", "3 3\n.O.\nXXX\n...\n", "3 3\n.O.\n.OX\n...\n", "3 3\n.O.\nOXX\n..."]
        {
            assert!(read_toto_move(wrong, &board).is_err(), "{wrong}");
        }
    }
}
