//! The model: its tables, their file, and the integer evaluation and policy that read them.
//!
//! [`Table`] declares what is learned, and [`Weights`] hold the numbers. An [`Evaluator`] lays them out
//! for vector instructions, and keeps their sums current as a position changes.

mod accumulator;
mod adapt;
mod arrangements;
mod context;
pub mod crossings;
mod evaluator;
mod explain;
pub mod features;
mod file;
mod head;
mod id;
mod line_accumulator;
mod messages;
mod migration;
pub mod neighbours;
mod network;
mod rows;
mod score;
mod signals;
mod stored;
pub mod tables;
mod weights;
mod worth;
mod zero;

pub use evaluator::{Evaluator, RatedMoves};
pub use explain::{Term, explain};
pub use score::Score;
pub(crate) use tables::Table;
pub use weights::Weights;
pub use worth::Worth;
