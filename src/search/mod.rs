//! Choosing a move: alpha-beta, the search of fours, the exact solver and the clock.

mod correction;
mod engine;
mod fours;
mod limits;
mod ordering;
mod params;
mod root;
pub mod solver;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod tree;

pub use engine::Engine;
pub use limits::{Clock, Limits};
pub use params::Params;
pub use root::Report;
pub use tactics::is_quiet;
