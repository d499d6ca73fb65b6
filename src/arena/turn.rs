//! What a player answers when it is asked for a move.

use std::time::Duration;

use crate::error::Error;
use crate::game::Cell;
use crate::model::Score;

/// A legal move, what it cost, and what the player thought of it. A program need not tell the last three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub cell: Cell,
    pub time: Duration,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// For the player. A program's is on a scale of its own.
    pub score: Option<Score>,
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoMove {
    /// It broke the rules, as the text says: "ran out of time".
    #[error("{0}")]
    Forfeit(String),
    /// The job must end, through no fault of the player's.
    #[error(transparent)]
    Abort(#[from] Error),
}

impl NoMove {
    pub(super) fn out_of_time() -> NoMove {
        NoMove::Forfeit("ran out of time".into())
    }

    /// For what some managers take, and the tournament's referee does not.
    pub(super) fn too_lax(deed: &str) -> NoMove {
        NoMove::Forfeit(format!("{deed}, which Gomocup's referee does not read (see --lenient)"))
    }
}
