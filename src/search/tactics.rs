//! What the patterns alone settle, with no search.

use crate::game::Cell;
use crate::position::{Position, Threats};

/// The state of play for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tactic {
    /// Any allowed cell that makes the threat `by` wins within `plies`.
    Wins { by: Threats, plies: u32 },
    /// The other side has a five that no move stops; `block` is its cell.
    Loses { block: Cell },
    /// The other side has a five, which this move stops. In caro a second may stop it too.
    MustBlock(Cell, Option<Cell>),
    /// No cell is left, or the stone limit comes before any win can.
    Drawn,
    /// It takes a search.
    Open,
}

impl Tactic {
    /// The longest win that the patterns show.
    const MOST_PLIES: usize = 5;

    #[inline(always)]
    pub fn of(position: &Position) -> Tactic {
        let (tactic, plies_left) = (Tactic::with_no_limit(position), position.plies_left());
        if plies_left < Tactic::MOST_PLIES { tactic.within(plies_left) } else { tactic }
    }

    /// What becomes of it when the game is drawn after `plies_left`.
    #[cold]
    fn within(self, plies_left: usize) -> Tactic {
        match self {
            Tactic::Wins { plies, .. } if plies as usize <= plies_left => self,
            Tactic::Loses { .. } | Tactic::MustBlock(..) if plies_left >= 2 => self,
            Tactic::Wins { .. } | Tactic::Open if plies_left >= 3 => Tactic::Open,
            _ => Tactic::Drawn,
        }
    }

    #[inline(always)]
    fn with_no_limit(position: &Position) -> Tactic {
        let mover = position.to_move();
        let (own, other) = (position.threats(mover), position.threats(!mover));
        let is_free = !position.is_restricted(mover);
        let combination = Threats::FOUR_THREE | Threats::DOUBLE_THREE;
        if own.has(Threats::FIVE) {
            Tactic::Wins { by: Threats::FIVE, plies: 1 }
        } else if other.has(Threats::FIVE) {
            match *position.five_blocks() {
                [block] => Tactic::MustBlock(block, None),
                [block, other] => Tactic::MustBlock(block, Some(other)),
                _ => Tactic::Loses {
                    block: position
                        .cells_with(!mover, Threats::FIVE)
                        .iter()
                        .next()
                        .expect("a threat has a cell"),
                },
            }
        } else if own.has(Threats::OPEN_FOUR)
            && (is_free || allowed_with(position, Threats::OPEN_FOUR).is_some())
        {
            Tactic::Wins { by: Threats::OPEN_FOUR, plies: 3 }
        } else if own.has(combination) && is_free && !other.has(Threats::FOUR) {
            // One stone cannot block two lines, and with no four to make it gains no time.
            // In renju black's threes can be false, so the search of fours looks into those.
            Tactic::Wins { by: combination, plies: 5 }
        } else if position.stone_count() == position.rules().area() {
            Tactic::Drawn
        } else {
            Tactic::Open
        }
    }

    /// The move that this calls for, if it calls for one.
    pub fn cell(self, position: &Position) -> Option<Cell> {
        match self {
            Tactic::Wins { by, .. } => allowed_with(position, by),
            Tactic::Loses { block } | Tactic::MustBlock(block, _) => Some(block),
            Tactic::Drawn | Tactic::Open => None,
        }
    }
}

/// The first move that makes `threat` and is not forbidden.
#[inline]
pub(super) fn allowed_with(position: &Position, threat: Threats) -> Option<Cell> {
    position.cells_with(position.to_move(), threat).iter().find(|&cell| !position.is_forbidden(cell))
}

/// Whether the evaluation is ever asked about `position`: nothing in it is forced or already won.
pub fn is_quiet(position: &Position) -> bool {
    Tactic::of(position) == Tactic::Open
}
