//! Choosing a move: alpha-beta, the search of fours, the prover and the clock.

mod correction;
mod entry;
mod forcing;
mod history;
mod leaves;
mod limits;
mod moves;
mod node;
mod params;
mod path;
mod prover;
mod quick_vcf;
mod root;
mod searcher;
mod shorten;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod threads;
mod tree;
mod vcf;

pub use leaves::Leaf;
pub use limits::{Clock, Limits};
pub use params::Params;
pub use root::Report;
pub use searcher::Searcher;
pub use tactics::is_quiet;
