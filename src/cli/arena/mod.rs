//! The commands that compare players, `match` and `tournament`, and what they share.

mod conditions;
mod knockout;
mod outputs;
mod summary;
pub mod tournament;
pub mod versus;
