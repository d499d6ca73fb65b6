//! Proofs of a win: their file, the way to play by one, and the checker that trusts nothing.
//!
//! Nothing here knows of patterns, weights or search. `docs/solving.md` gives the argument in prose.

#[cfg(feature = "workshop")]
mod check;
mod file;
mod follow;
#[cfg(feature = "workshop")]
mod images;
#[cfg(feature = "workshop")]
mod plan;
#[cfg(feature = "workshop")]
mod precedents;
mod statement;
mod strategy;
#[cfg(feature = "workshop")]
mod write;
#[cfg(feature = "workshop")]
mod zones;

pub use file::ProofFile;
pub use follow::Advice;
#[cfg(feature = "workshop")]
pub use {
    check::{Checker, verify},
    images::Images,
    plan::{OpenLine, Plan, Plans, Proof},
    statement::Statement,
    strategy::{Answer, Step, fives, holes, mirrors, mirrors_in, turn},
};
