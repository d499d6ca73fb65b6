//! The commands that compare players, `match` and `tournament`, and what they share.

mod bracket;
mod event;
mod field;
mod knockout;
pub mod page;
mod ranges;
mod scoreboard;
mod settings;
mod standings;
mod summary;
mod terms;
pub mod tournament;
pub mod versus;
