//! What a match's pairs say about strength: Elo with its interval, and the sequential test.
//!
//! Logarithms come from `libm`, so that a verdict, and with it a training run, is the same everywhere.

mod elo;
mod ratings;
mod scale;
mod small;
mod sprt;

pub use elo::{Estimate, PairCounts};
pub use ratings::{Anchor, Meeting, ratings};
pub use scale::wilson;
pub use sprt::{Model, Sprt, Verdict};
