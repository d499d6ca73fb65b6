//! What a match's pairs say about strength: Elo with its interval, and the sequential test.
//!
//! Logarithms come from `libm`, so that a verdict, and with it a training run, is the same everywhere.

#[cfg(test)]
pub(crate) mod coverage;
mod elo;
mod fit;
mod gaffke;
mod ratings;
mod scale;
mod spread;
mod sprt;

pub use elo::{Estimate, PairCounts};
pub use gaffke::share_interval;
pub use ratings::{Anchor, Meeting, Ratings, ratings};
pub use scale::Stopping;
pub use sprt::{Model, Sprt, Verdict};
