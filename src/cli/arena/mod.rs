//! The commands that compare players, `match` and `tournament`, and what they share.

mod bracket;
mod conditions;
mod field;
mod knockout;
mod outputs;
pub mod page;
mod settings;
mod stage;
mod standings;
mod summary;
pub mod tournament;
pub mod versus;
