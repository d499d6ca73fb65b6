//! Renju's forbidden moves, straight from their definition.

use super::row::Run;
use super::{Cell, CellSet, Direction, Size};

/// A position as black's restrictions see it.
#[derive(Clone, Copy)]
pub struct Renju {
    pub size: Size,
    pub black: CellSet,
    pub white: CellSet,
}

impl Renju {
    /// Whether a black stone on the empty `cell` makes no five, but an overline, two fours or two threes.
    pub fn forbids(&self, cell: Cell) -> bool {
        let after = self.with_black(cell);
        let directions = || Direction::ALL.into_iter();
        !self.makes_five(cell)
            && (directions().any(|direction| self.run(cell, direction).length > 5)
                || directions().map(|direction| after.fours(cell, direction)).sum::<usize>() > 1
                || directions().filter(|&direction| after.has_three(cell, direction)).count() > 1)
    }

    fn makes_five(&self, cell: Cell) -> bool {
        Direction::ALL.into_iter().any(|direction| self.run(cell, direction).length == 5)
    }

    /// The fours that the stone on `cell` is part of. One line can hold two, as in `X.XXX.X`.
    fn fours(&self, cell: Cell, direction: Direction) -> usize {
        if self.has_open_four(cell, direction) { 1 } else { self.completions(cell, direction, 5).count() }
    }

    fn has_open_four(&self, cell: Cell, direction: Direction) -> bool {
        self.run(cell, direction).length == 4 && self.completions(cell, direction, 5).count() == 2
    }

    /// A three counts only if an allowed move, which makes no five, turns it into an open four.
    fn has_three(&self, cell: Cell, direction: Direction) -> bool {
        self.completions(cell, direction, 4).any(|gap| {
            self.with_black(gap).has_open_four(cell, direction) && !self.makes_five(gap) && !self.forbids(gap)
        })
    }

    /// The empty cells that would put the stone on `cell` in a run of exactly `length`.
    fn completions(&self, cell: Cell, direction: Direction, length: usize) -> impl Iterator<Item = Cell> {
        let ends = self.run(cell, direction).ends.into_iter().flatten();
        ends.filter(move |&gap| !self.white.contains(gap) && self.run(gap, direction).length == length)
    }

    fn run(&self, cell: Cell, direction: Direction) -> Run {
        Run::through(cell, direction, &self.black, self.size)
    }

    fn with_black(mut self, cell: Cell) -> Renju {
        self.black.insert(cell);
        self
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;

    use crate::game::{Board, Cell, CellSet, Outcome, Rules, Side};
    use crate::testing::{cells, random_board, rng};

    fn position(black: &str, white: &str) -> Board {
        Board::from_stones(Rules::RENJU, [&cells(black), &cells(white)], Side::First).unwrap()
    }

    #[test]
    fn the_textbook_cases_come_out() {
        for (case, black, white, is_forbidden) in [
            ("two threes", "f8 g8 h6 h7", "", true),
            ("two broken threes", "e8 g8 h5 h6", "", true),
            ("a three and a blocked one", "f8 g8 h6 h7", "h5", false),
            ("a three with no room for an open four", "f8 g8 h6 h7", "h4 h10", false),
            ("a four and a three", "e8 f8 g8 h6 h7", "", false),
            ("a four and two threes", "e8 f8 g8 h6 h7 f6 g7", "d8", true),
            ("two fours", "e8 f8 g8 h5 h6 h7", "d8 h4", true),
            ("an open four is one", "e8 f8 g8", "", false),
            ("X.XXX.X", "e8 g8 i8 k8", "", true),
            ("XX.XX.XX", "e8 f8 i8 k8 l8", "", true),
            ("XXX.X.XXX", "d8 e8 f8 j8 k8 l8", "", true),
            ("six", "e8 f8 g8 i8 j8", "", true),
            ("five and six", "e8 f8 g8 i8 j8 h4 h5 h6 h7", "", false),
            ("five and two threes", "d8 e8 f8 g8 h6 h7 f6 g7", "", false),
            ("a four that can only be six", "e8 f8 g8 j8 h5 h6 h7", "d8", false),
            ("a three that can only be such a four", "c8 f8 g8 k8 h6 h7", "", false),
            ("a three whose open four is allowed", "e8 f8 h6 h7", "", true),
            ("a three whose open four is two fours", "e8 f8 h6 h7 g9 g10 g11", "g12", false),
            ("a three whose open four is five", "e8 f8 h6 h7 g9 g10 g11 g12", "", false),
            ("a three whose open four is two threes", "e8 f8 h6 h7 g10 g11 e10 d11", "", false),
            ("the same, but one of those two is false", "e8 f8 h6 h7 g10 g11 i10 j11", "", true),
        ] {
            assert_eq!(position(black, white).is_forbidden(cells("h8")[0]), is_forbidden, "{case}");
        }
    }

    #[test]
    fn a_forbidden_move_loses_and_white_has_none() {
        let mut board = Board::from_moves(Rules::RENJU, &cells("f8 a1 g8 c1 h6 e1 h7 g1 h8")).unwrap();
        assert_eq!((board.outcome(), board.foul()), (Some(Outcome::Win(Side::Second)), Some(cells("h8")[0])));
        board.undo();
        assert_eq!((board.outcome(), board.foul()), (None, None));
        assert_eq!(board.empty_cells() - board.allowed_cells(), cells("h8").into_iter().collect());

        let six = cells("a1 e8 c1 f8 e1 g8 g1 i8 i1 j8 k1 h8");
        let board = Board::from_moves(Rules::RENJU, &six).unwrap();
        assert_eq!((board.outcome(), board.foul()), (Some(Outcome::Win(Side::Second)), None));
    }

    #[test]
    fn forbidden_cells_turn_with_the_board_and_end_the_game() {
        let (mut rng, size, mut fouls) = (rng(1), Rules::RENJU.size(), 0);
        for symmetry in size.symmetries().cycle().take(24) {
            let mut board = random_board(Rules::RENJU, 80, &mut rng);
            let turn = |&cell: &Cell| symmetry.apply(cell, size);
            let image = Board::from_moves(Rules::RENJU, &board.moves().iter().map(turn).collect::<Vec<_>>());
            let forbidden = board.forbidden_cells();
            let expected: CellSet = forbidden.iter().map(|cell| turn(&cell)).collect();
            assert_eq!(image.unwrap().forbidden_cells(), expected);
            if let Some(cell) = forbidden.iter().choose(&mut rng) {
                board.play(cell).unwrap();
                assert_eq!(board.foul(), Some(cell));
                fouls += 1;
            }
        }
        assert!(fouls >= 8, "{fouls}");
    }
}
