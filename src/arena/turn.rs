//! What a player answers when it is asked for a move.

use std::time::Duration;

use crate::error::Error;
use crate::game::Cell;

/// A legal move and what it cost.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub cell: Cell,
    pub time: Duration,
    /// Programs do not tell.
    pub nodes: Option<u64>,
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
