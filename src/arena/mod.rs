//! Players, matches between them, and what the results say.

pub mod balance;
pub mod stats;
