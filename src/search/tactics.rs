//! What the patterns alone settle, with no search.

use crate::game::Cell;
use crate::position::{Position, Threats};

/// The state of play for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tactic {
    /// Any cell that makes the threat `by` wins within `plies`.
    Wins { by: Threats, plies: u32 },
    /// The other side has two fives; `block` stops one.
    Loses { block: Cell },
    /// The other side has one five, here.
    MustBlock(Cell),
    /// No cell is left.
    Full,
    /// It takes a search.
    Open,
}

impl Tactic {
    #[inline(always)]
    pub fn of(position: &Position) -> Tactic {
        let mover = position.to_move();
        let (own, other) = (position.threats(mover), position.threats(!mover));
        let combination = Threats::FOUR_THREE | Threats::DOUBLE_THREE;
        if own.has(Threats::FIVE) {
            Tactic::Wins { by: Threats::FIVE, plies: 1 }
        } else if other.has(Threats::FIVE) {
            let mut fives = position.cells_with(!mover, Threats::FIVE).iter();
            let block = fives.next().expect("a threat has a cell");
            if fives.next().is_some() { Tactic::Loses { block } } else { Tactic::MustBlock(block) }
        } else if own.has(Threats::OPEN_FOUR) {
            Tactic::Wins { by: Threats::OPEN_FOUR, plies: 3 }
        } else if own.has(combination) && !other.has(Threats::FOUR) {
            // One stone cannot block two lines, and with no four to make it gains no time.
            Tactic::Wins { by: combination, plies: 5 }
        } else if position.stone_count() == position.rules().area() {
            Tactic::Full
        } else {
            Tactic::Open
        }
    }

    /// The move that this calls for, if it calls for one.
    pub fn cell(self, position: &Position) -> Option<Cell> {
        match self {
            Tactic::Wins { by, .. } => position.cells_with(position.to_move(), by).iter().next(),
            Tactic::Loses { block } | Tactic::MustBlock(block) => Some(block),
            Tactic::Full | Tactic::Open => None,
        }
    }
}

/// Whether the evaluation is ever asked about `position`: nothing in it is forced or already won.
pub fn is_quiet(position: &Position) -> bool {
    Tactic::of(position) == Tactic::Open
}
