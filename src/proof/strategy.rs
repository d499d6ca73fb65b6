//! How the attacker plays by a proof. The checker and the players both go by this.
//!
//! On its turn the attacker makes a five if it can, and otherwise does what [`Step::answer`] says.

use crate::game::{Board, Cell, CellSet, Direction, Side, Size, Symmetry};

/// One move of the attacker, and what it does after each reply. `P` leads to the next step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step<P> {
    /// The move.
    pub cell: Cell,
    /// Whether a reply first [`turn`]s the board, so that its mirror images need no answers of their own.
    pub is_mirrored: bool,
    /// The replies that have their own answer, in reading order.
    pub replies: Vec<(Cell, P)>,
    /// The answer to all others.
    pub otherwise: P,
}

/// What the attacker does after a reply.
pub enum Answer<'a, P> {
    /// It goes on by the plan that the step lists for this reply.
    Listed(&'a P),
    /// It blocks a four here, and meets the next reply by the same step.
    Block(Cell),
    /// It goes on by the step's plan for all other replies.
    Otherwise,
}

impl<P> Step<P> {
    /// The plan that it lists for `reply`.
    pub fn listed(&self, reply: Cell) -> Option<&P> {
        self.replies.iter().find(|(cell, _)| *cell == reply).map(|(_, plan)| plan)
    }

    /// Its mirror image in a `frame`, where `next` gives that of each plan.
    pub fn turned(&self, symmetry: Symmetry, frame: Size, mut next: impl FnMut(&P) -> P) -> Step<P> {
        let turn = |cell| symmetry.apply(cell, frame);
        let mut replies: Vec<_> =
            self.replies.iter().map(|(reply, plan)| (turn(*reply), next(plan))).collect();
        replies.sort_by_key(|&(reply, _)| reply);
        Step {
            cell: turn(self.cell),
            is_mirrored: self.is_mirrored,
            replies,
            otherwise: next(&self.otherwise),
        }
    }

    /// The answer to the `reply` that is on the `board` already. `usual` is the first move of `otherwise`.
    pub fn answer(&self, board: &Board, reply: Cell, usual: Option<Cell>) -> Answer<'_, P> {
        if let Some(listed) = self.listed(reply) {
            return Answer::Listed(listed);
        }
        let holes = holes(board, reply, !board.to_move());
        let is_blocked_anyway = usual.is_some_and(|cell| holes.contains(cell));
        holes.iter().next().filter(|_| !is_blocked_anyway).map_or(Answer::Otherwise, Answer::Block)
    }
}

/// The empty cells that would fill a window through `cell` with stones of `side`. A window is as many cells
/// in a line as a winning row has, and `cell` counts as one of those stones.
pub fn holes(board: &Board, cell: Cell, side: Side) -> CellSet {
    let (rules, own, mut holes) = (board.rules(), board.stones(side), CellSet::EMPTY);
    for direction in Direction::ALL {
        let run = |from: i32, sense: i32| {
            let is_own = |steps| rules.step(cell, direction, sense * steps).is_some_and(|c| own.contains(c));
            (from..).take_while(|&steps| is_own(steps)).count() as i32
        };
        let [back, forth] = [run(1, -1), run(1, 1)];
        for (sense, near) in [(-1, back), (1, forth)] {
            let length = rules.row().length as i32;
            if near + 2 <= length
                && back + forth + 2 + run(near + 2, sense) >= length
                && let Some(hole) = rules.step(cell, direction, sense * (near + 1))
                && board.stone(hole).is_none()
            {
                holes.insert(hole);
            }
        }
    }
    holes
}

/// Those of `cells` on which `side` would win at once.
pub fn fives(board: &Board, side: Side, cells: CellSet) -> CellSet {
    cells.iter().filter(|&cell| board.stone(cell).is_none() && board.wins_at(cell, side)).collect()
}

/// The symmetries that leave the position as it is, the identity first.
pub fn mirrors(board: &Board) -> Vec<Symmetry> {
    mirrors_in(board, board.rules().size())
}

/// Those of a board of another `size` with the same stones.
pub fn mirrors_in(board: &Board, size: Size) -> Vec<Symmetry> {
    let keeps = |symmetry: &Symmetry| {
        board.moves().iter().all(|&cell| board.stone(symmetry.apply(cell, size)) == board.stone(cell))
    };
    size.symmetries().filter(keeps).collect()
}

/// The one of the board's `mirrors` that takes `reply` furthest up, and the cell that it takes it to.
pub fn turn(board: &Board, mirrors: &[Symmetry], reply: Cell) -> (Symmetry, Cell) {
    let images = mirrors.iter().map(|&symmetry| (symmetry, symmetry.apply(reply, board.rules().size())));
    images.min_by_key(|&(_, image)| image).expect("the identity is a mirror")
}
