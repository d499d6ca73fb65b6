//! The moves from the root to the node in hand.
//!
//! Over half of a search's nodes were met in an earlier iteration, and the tables know all that is
//! needed of them. So a move is only noted, and its stone is placed when the position is wanted.

use crate::game::{Board, Cell, Rules, Side};
use crate::position::{Position, hash_after};
use crate::simd::Simd;

/// A move, and the hash that it led to.
#[derive(Clone, Copy)]
struct Step {
    cell: Option<Cell>,
    hash: u64,
}

/// The steps before the search's own: the last two moves of the game.
const ROOT_STEPS: usize = 2;
/// Cells that lie further apart than this share no row of five.
const NEAR: usize = 4;

/// A line of play, and a position that follows it on demand.
pub(super) struct Path {
    position: Position,
    steps: Vec<Step>,
    /// The steps that the position has taken.
    placed: usize,
    to_move: Side,
    root_stones: usize,
}

impl Path {
    pub fn new(rules: Rules, simd: Simd) -> Path {
        let position = Position::new(rules, simd);
        let mut path = Path { position, steps: Vec::new(), placed: 0, to_move: Side::First, root_stones: 0 };
        path.begin(&Board::new(rules));
        path
    }

    /// Makes `board` the root.
    pub fn begin(&mut self, board: &Board) {
        self.position.set(board);
        self.steps.clear();
        self.steps
            .extend([1, 0].map(|age| Step { cell: self.position.recent(age), hash: self.position.hash() }));
        (self.placed, self.to_move, self.root_stones) = (ROOT_STEPS, board.to_move(), board.moves().len());
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.steps.push(Step { cell: Some(cell), hash: self.hash_after(cell) });
        self.to_move = !self.to_move;
    }

    #[inline]
    pub fn undo(&mut self) {
        if self.placed == self.steps.len() {
            self.position.undo();
            self.placed -= 1;
        }
        self.steps.pop();
        self.to_move = !self.to_move;
    }

    /// The position at the end of the path. Whoever plays on it takes that back before the path goes on.
    #[inline]
    pub fn position(&mut self) -> &mut Position {
        for cell in self.steps[self.placed..].iter().filter_map(|step| step.cell) {
            self.position.play(cell);
        }
        self.placed = self.steps.len();
        &mut self.position
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.steps[self.steps.len() - 1].hash
    }

    #[inline]
    pub fn hash_after(&self, cell: Cell) -> u64 {
        hash_after(self.hash(), cell, self.to_move)
    }

    /// The latest move (`age` 0), or the one before it.
    #[inline]
    pub fn recent(&self, age: usize) -> Option<Cell> {
        self.steps[self.steps.len() - 1 - age].cell
    }

    /// Whether `cell` lies far from both of the search's last two moves. Such a move fails high less often than a
    /// near one that the policy rates the same.
    #[inline]
    pub fn is_far(&self, cell: Cell) -> bool {
        let is_far_from = |age| self.recent(age).is_some_and(|last| cell.distance(last) > NEAR);
        self.ply() >= 2 && is_far_from(0) && is_far_from(1)
    }

    #[inline]
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// The moves since the root.
    pub fn moves(&self) -> impl Iterator<Item = Cell> {
        self.steps[ROOT_STEPS..].iter().filter_map(|step| step.cell)
    }

    /// How many they are.
    #[inline]
    pub fn ply(&self) -> i32 {
        (self.steps.len() - ROOT_STEPS) as i32
    }

    #[inline]
    pub fn stone_count(&self) -> usize {
        self.root_stones + self.steps.len() - ROOT_STEPS
    }

    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    #[inline]
    pub fn simd(&self) -> Simd {
        self.position.simd()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::testing::{random_board, rng};

    #[test]
    fn a_move_is_far_only_from_two_moves_of_the_search_itself() {
        let mut path = Path::new(Rules::CONNECT5, Simd::detect());
        path.begin(&Board::parse(Rules::CONNECT5, "a1b1").unwrap());
        for cell in [Cell::new(2, 2), Cell::new(10, 10)] {
            assert!(!path.is_far(Cell::new(19, 19)));
            path.play(cell);
        }
        let is_far = [(6, 1), (7, 1), (14, 7), (14, 15)].map(|(x, y)| path.is_far(Cell::new(x, y)));
        assert_eq!(is_far, [false, true, false, true]);
    }

    #[test]
    fn a_path_knows_its_position_whenever_the_stones_are_placed() {
        let (mut rng, rules) = (rng(32), Rules::CONNECT5);
        let (mut path, mut eager) = (Path::new(rules, Simd::detect()), Position::new(rules, Simd::detect()));
        for stones in [0, 1, 2, 9] {
            let board = random_board(rules, stones, &mut rng);
            path.begin(&board);
            eager.set(&board);
            for _ in 0..500 {
                if path.ply() > 0 && rng.random() {
                    path.undo();
                    eager.undo();
                } else {
                    let cell = eager.empty_cells().iter().choose(&mut rng).unwrap();
                    path.play(cell);
                    eager.play(cell);
                }
                assert_eq!((path.hash(), path.to_move()), (eager.hash(), eager.to_move()));
                assert_eq!(path.stone_count(), eager.stone_count());
                assert_eq!([0, 1].map(|age| path.recent(age)), [0, 1].map(|age| eager.recent(age)));
                if rng.random_ratio(1, 4) {
                    assert_eq!(path.position().hash(), eager.hash());
                }
            }
        }
    }
}
