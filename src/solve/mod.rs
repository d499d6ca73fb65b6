//! Exact answers: what a position is worth against any defence.
//!
//! A [`Job`] proves a win on a large board. Its `tree` chooses the attacker's quiet moves, each `task` asks
//! the engine about one position, and the `builder` writes out the wins by threats that the engine finds.
//! [`toto`] also proves draws, which takes a board of at most 7x7.

#[cfg(feature = "workshop")]
mod builder;
#[cfg(feature = "workshop")]
mod job;
#[cfg(feature = "workshop")]
mod task;
#[cfg(test)]
mod tests;
pub mod toto;
#[cfg(feature = "workshop")]
mod tree;

#[cfg(feature = "workshop")]
pub use job::Job;
