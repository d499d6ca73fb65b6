//! The referee's view of a game: stones, turn and result.

use std::collections::BTreeSet;

use super::renju::Renju;
use super::row::Run;
use super::{Cell, CellSet, Direction, RowKind, Rules, Side, Symmetry, notation};
use crate::error::{Error, Result};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side made a winning row, or the other a forbidden move.
    Win(Side),
    /// The board filled, or its stone limit was reached, with no winning row.
    /// Connect Five then counts [`Board::fours`].
    Draw,
}

/// A game in progress. Every move is checked; the search plays on its own, faster, position.
///
/// ```
/// use rowsmith::{Board, Outcome, Rules, Side};
///
/// let mut board = Board::parse(Rules::toto(3, 3)?, "a1 a2 b1 b2")?;
/// assert_eq!(board.legal_moves().len(), 5);
/// assert!(board.play("a1".parse()?).is_err());
///
/// board.play("c1".parse()?)?;
/// assert_eq!(board.outcome(), Some(Outcome::Win(Side::First)));
/// # Ok::<(), rowsmith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rules: Rules,
    stones: [CellSet; 2],
    moves: Vec<Cell>,
    to_move: Side,
    outcome: Option<Outcome>,
    stone_limit: Option<usize>,
}

impl Board {
    /// The empty board.
    pub fn new(rules: Rules) -> Board {
        let stones = [CellSet::EMPTY; 2];
        Board { rules, stones, moves: Vec::new(), to_move: Side::First, outcome: None, stone_limit: None }
    }

    /// The board after `moves`, played in turn.
    pub fn from_moves(rules: Rules, moves: &[Cell]) -> Result<Board> {
        let mut board = Board::new(rules);
        moves.iter().try_for_each(|&cell| board.play(cell))?;
        Ok(board)
    }

    /// The board after the moves in `text`: cells such as `h8 i7`, or offsets from the centre such as `0,0, 1,-1`.
    pub fn parse(rules: Rules, text: &str) -> Result<Board> {
        Board::from_moves(rules, &notation::parse_moves(text, rules.size()).map_err(Error::input)?)
    }

    /// A position given as each side's stones, in any numbers. It may already be over.
    ///
    /// The lists are interleaved so that the last stone of each is that side's latest move.
    pub fn from_stones(rules: Rules, stones: [&[Cell]; 2], to_move: Side) -> Result<Board> {
        let mut board = Board::new(rules);
        for age in (0..stones[0].len().max(stones[1].len())).rev() {
            for side in [to_move, !to_move] {
                if let Some(&cell) = stones[side].iter().rev().nth(age) {
                    board.put(cell, side)?;
                }
            }
        }
        board.to_move = to_move;
        board.outcome = board.judge_whole_board();
        Ok(board)
    }

    /// The same game, drawn once it has `limit` stones and no winner. The last of them may still win.
    pub(crate) fn with_stone_limit(mut self, limit: Option<usize>) -> Board {
        self.stone_limit = limit.filter(|&limit| limit < self.rules.area());
        self.outcome = self.outcome.filter(|&end| end != Outcome::Draw).or_else(|| self.draw_if_full());
        self
    }

    /// The number of stones that draws the game, if that comes before the board is full.
    pub(crate) fn stone_limit(&self) -> Option<usize> {
        self.stone_limit
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Every stone, oldest first.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// One side's stones.
    pub(crate) fn stones(&self, side: Side) -> CellSet {
        self.stones[side]
    }

    /// Whose stone is on `cell`.
    pub fn stone(&self, cell: Cell) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.stones[side].contains(cell))
    }

    /// The cells with no stone.
    pub(crate) fn empty_cells(&self) -> CellSet {
        self.rules.cells() - self.stones[0] - self.stones[1]
    }

    /// Plays a stone for the side to move. A forbidden move stands, and loses.
    ///
    /// A cell that is taken or off the board is refused, and so is any move after the end.
    pub fn play(&mut self, cell: Cell) -> Result<()> {
        if self.outcome.is_some() {
            return Err(Error::input(format!("{cell} comes after the end of the game")));
        }
        let side = self.to_move;
        let is_foul = side == Side::First && self.is_forbidden(cell);
        self.put(cell, side)?;
        self.to_move = !side;
        let winner = if is_foul { Some(!side) } else { self.wins_at(cell, side).then_some(side) };
        self.outcome = winner.map(Outcome::Win).or_else(|| self.draw_if_full());
        Ok(())
    }

    /// Gives the turn to the other side, as other programs' records may.
    pub(crate) fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    /// Takes the latest stone back and gives the turn to its owner.
    pub fn undo(&mut self) -> Option<Cell> {
        let cell = self.moves.pop()?;
        self.to_move = self.stone(cell)?;
        self.stones[self.to_move].remove(cell);
        // A position from `from_stones` can hold a row that its last stone had no part in.
        self.outcome = self.outcome.and_then(|_| self.judge_whole_board());
        Some(cell)
    }

    /// Whether a stone of `side` on `cell`, there already or not, is part of a winning row.
    pub(crate) fn wins_at(&self, cell: Cell, side: Side) -> bool {
        Direction::ALL.into_iter().any(|direction| self.wins_along(cell, side, direction))
    }

    /// The rows that have won the game, each from one end to the other.
    pub(crate) fn winning_rows(&self) -> Vec<Vec<Cell>> {
        let Some(Outcome::Win(side)) = self.outcome else { return Vec::new() };
        let mut rows = Vec::new();
        for (cell, direction) in
            self.stones[side].iter().flat_map(|cell| Direction::ALL.map(|way| (cell, way)))
        {
            let own = |steps| {
                self.rules.step(cell, direction, steps).filter(|&next| self.stones[side].contains(next))
            };
            if own(-1).is_none() && self.wins_along(cell, side, direction) {
                rows.push((0..).map_while(own).collect());
            }
        }
        rows
    }

    /// Whether `cell` is empty and renju forbids it to black, whoever is to move.
    pub fn is_forbidden(&self, cell: Cell) -> bool {
        let [black, white] = self.stones;
        self.rules.row().kind == RowKind::Renju
            && self.empty_cells().contains(cell)
            && Renju { size: self.rules.size(), black, white }.forbids(cell)
    }

    /// Every such cell.
    pub(crate) fn forbidden_cells(&self) -> CellSet {
        self.empty_cells().iter().filter(|&cell| self.is_forbidden(cell)).collect()
    }

    /// The empty cells that the side to move may play on.
    pub(crate) fn allowed_cells(&self) -> CellSet {
        self.empty_cells() - if self.to_move == Side::First { self.forbidden_cells() } else { CellSet::EMPTY }
    }

    /// The moves of the side to move, row by row. It has none once the game is over, and none that is forbidden.
    pub fn legal_moves(&self) -> Vec<Cell> {
        if self.outcome.is_some() { Vec::new() } else { self.allowed_cells().iter().collect() }
    }

    /// The forbidden move that ended the game, if one did.
    pub(crate) fn foul(&self) -> Option<Cell> {
        let is_lost = self.outcome == Some(Outcome::Win(Side::Second));
        self.moves.last().copied().filter(|_| is_lost && !self.has_row(Side::Second))
    }

    /// Connect Five's points: runs of exactly four stones, blocked or not.
    pub fn fours(&self, side: Side) -> usize {
        let is_in_a_four = |cell, direction| self.run(cell, side, direction).length == 4;
        let fours_at =
            |cell| Direction::ALL.into_iter().filter(|&direction| is_in_a_four(cell, direction)).count();
        self.stones[side].iter().map(fours_at).sum::<usize>() / 4
    }

    /// Both sides' stones in a form that is equal for all rotations and reflections.
    pub(crate) fn canonical(&self) -> [CellSet; 2] {
        let size = self.rules.size();
        let image = |symmetry: Symmetry| {
            self.stones.map(|own| own.iter().map(|cell| symmetry.apply(cell, size)).collect())
        };
        size.symmetries().map(image).fold(self.stones, Ord::min)
    }

    /// The empty ones of `cells`, but only one of any that give the same position when it is turned or mirrored.
    pub(crate) fn distinct_moves(&self, cells: CellSet) -> CellSet {
        let mut seen = BTreeSet::new();
        let is_new = |&cell: &Cell| {
            let mut next = self.clone();
            next.play(cell).is_ok() && seen.insert(next.canonical())
        };
        cells.iter().filter(is_new).collect()
    }

    fn put(&mut self, cell: Cell, side: Side) -> Result<()> {
        if !self.rules.cells().contains(cell) {
            return Err(Error::input(format!("{cell} is off the board")));
        }
        if self.stone(cell).is_some() {
            return Err(Error::input(format!("{cell} is taken")));
        }
        self.stones[side].insert(cell);
        self.moves.push(cell);
        Ok(())
    }

    fn run(&self, cell: Cell, side: Side, direction: Direction) -> Run {
        Run::through(cell, direction, &self.stones[side], self.rules.size())
    }

    fn wins_along(&self, cell: Cell, side: Side, direction: Direction) -> bool {
        let Run { length, ends } = self.run(cell, side, direction);
        let shut = ends.iter().all(|end| end.is_some_and(|end| self.stones[!side].contains(end)));
        self.rules.row().is_won_by(side, length, shut)
    }

    fn has_row(&self, side: Side) -> bool {
        self.stones[side].iter().any(|cell| self.wins_at(cell, side))
    }

    fn draw_if_full(&self) -> Option<Outcome> {
        (self.moves.len() >= self.stone_limit.unwrap_or(self.rules.area())).then_some(Outcome::Draw)
    }

    fn judge_whole_board(&self) -> Option<Outcome> {
        let winner = Side::BOTH.into_iter().find(|&side| self.has_row(side));
        winner.map(Outcome::Win).or_else(|| self.draw_if_full())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{all_rules, cells, random_board, rng};

    /// The number of games from here, and the value for the side to move.
    fn explore(board: &mut Board) -> (u32, i32) {
        match board.outcome() {
            Some(Outcome::Win(_)) => return (1, -1),
            Some(Outcome::Draw) => return (1, 0),
            None => {}
        }
        board.empty_cells().iter().fold((0, -1), |(games, best), cell| {
            board.play(cell).unwrap();
            let (below, value) = explore(board);
            board.undo();
            (games + below, best.max(-value))
        })
    }

    #[test]
    fn tic_tac_toe_has_255168_games_and_is_a_draw() {
        assert_eq!(explore(&mut Board::new(Rules::toto(3, 3).unwrap())), (255_168, 0));
    }

    #[test]
    fn an_overline_wins_except_in_standard() {
        let moves = cells("a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1");
        assert_eq!(
            Board::from_moves(Rules::CONNECT5, &moves).unwrap().outcome(),
            Some(Outcome::Win(Side::First))
        );
        assert_eq!(Board::from_moves(Rules::STANDARD, &moves).unwrap().outcome(), None);
    }

    #[test]
    fn caro_is_shut_by_two_enemy_stones_and_not_by_the_edge() {
        for (own, enemy, wins) in [
            ("b1 c1 d1 e1 f1", "a1", [true, true]),
            ("b1 c1 d1 e1 f1", "a1 g1", [false, false]),
            ("b1 c1 d1 e1 f1", "a1 h1", [true, true]),
            ("a1 b1 c1 d1 e1", "f1", [true, true]),
            ("b1 c1 d1 e1 f1 g1", "", [false, true]),
            ("b1 c1 d1 e1 f1 g1", "a1 h1", [false, true]),
        ] {
            let (own, enemy) = (cells(own), cells(enemy));
            for (side, stones) in [(Side::First, [&own[..], &enemy]), (Side::Second, [&enemy, &own])] {
                let won = [RowKind::Caro, RowKind::Caro6].map(|kind| {
                    let board = Board::from_stones(Rules::league(kind), stones, !side).unwrap();
                    board.outcome() == Some(Outcome::Win(side))
                });
                assert_eq!(won, wins, "{stones:?}");
            }
        }
    }

    #[test]
    fn a_rectangle_has_its_own_edges_and_four_symmetries() {
        let rules: Rules = "mnk:7,5,3".parse().unwrap();
        assert_eq!(
            Board::from_moves(rules, &cells("e5 a1 f5 b1 g5")).unwrap().outcome(),
            Some(Outcome::Win(Side::First))
        );
        assert_eq!(Board::from_moves(rules, &cells("a6")), Err(Error::input("a6 is off the board")));
        let images: Vec<Cell> =
            rules.size().symmetries().map(|turn| turn.apply(cells("b1")[0], rules.size())).collect();
        assert_eq!(images, cells("b1 f1 b5 f5"));
    }

    #[test]
    fn a_stone_limit_draws_the_game_unless_its_last_stone_wins() {
        let end = |limit| {
            let mut board = Board::new(Rules::toto(3, 3).unwrap()).with_stone_limit(Some(limit));
            let _ = cells("a1 a2 b1 b2 c1").into_iter().try_for_each(|cell| board.play(cell));
            (board.moves().len(), board.outcome(), board.with_stone_limit(None).outcome())
        };
        let won = Some(Outcome::Win(Side::First));
        assert_eq!([4, 5, 99].map(end), [(4, Some(Outcome::Draw), None), (5, won, won), (5, won, won)]);
    }

    #[test]
    fn tic_tac_toe_has_three_first_moves_and_two_answers_to_the_centre() {
        let rules = Rules::toto(3, 3).unwrap();
        let count =
            |moves| Board::from_moves(rules, &cells(moves)).unwrap().distinct_moves(rules.cells()).len();
        assert_eq!(["", "b2", "a1"].map(count), [3, 2, 5]);
    }

    #[test]
    fn illegal_moves_are_named() {
        let fault =
            |moves| Board::from_moves(Rules::toto(3, 3).unwrap(), &cells(moves)).unwrap_err().to_string();
        assert_eq!(fault("a1 a1"), "a1 is taken");
        assert_eq!(fault("d1"), "d1 is off the board");
        assert_eq!(fault("a1 a2 b1 b2 c1 c2"), "c2 comes after the end of the game");
    }

    #[test]
    fn fours_are_runs_of_exactly_four() {
        let stones = [cells("a1 b1 c1 d1 a2 a3 a4"), cells("e1 h5 h6 h7 h8 h9")];
        let board = Board::from_stones(Rules::CONNECT5, [&stones[0], &stones[1]], Side::First).unwrap();
        assert_eq!(Side::BOTH.map(|side| board.fours(side)), [2, 0]);
        assert_eq!(board.outcome(), Some(Outcome::Win(Side::Second)));
    }

    #[test]
    fn a_game_equals_its_stones_and_its_mirror_images() {
        let mut rng = rng(1);
        for rules in all_rules() {
            let board = random_board(rules, rules.area(), &mut rng);
            let own =
                |side| board.moves().iter().copied().filter(|&c| board.stone(c) == Some(side)).collect();
            let [first, second]: [Vec<Cell>; 2] = Side::BOTH.map(own);
            assert_eq!(Board::from_stones(rules, [&first, &second], board.to_move()).as_ref(), Ok(&board));
            for symmetry in rules.size().symmetries() {
                let moves: Vec<Cell> =
                    board.moves().iter().map(|&cell| symmetry.apply(cell, rules.size())).collect();
                assert_eq!(Board::from_moves(rules, &moves).unwrap().canonical(), board.canonical());
            }
        }
    }
}
