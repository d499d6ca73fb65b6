//! Line patterns, weights and their file, and the incremental score.
//!
//! [`shape`] says what a stone would make on one line, [`Patterns`] turns a cell's four shapes
//! into a [`Code`], a [`Position`] keeps every code current, and an [`Evaluator`] sums their
//! [`Weights`]. Vector weights also have a [`Context`], which relates the patterns along each line.

mod context;
mod evaluator;
mod explain;
mod file;
mod head;
pub mod mesh;
mod patterns;
pub mod policy;
mod position;
mod score;
mod shape;
mod simd;
mod spot;
mod threats;
mod trail;
pub mod weights;
mod worth;

pub use context::{Context, POOL_DIVISOR};
pub use evaluator::Evaluator;
pub use explain::{Term, explain};
pub use head::{HIDDEN, Head, Layer};
pub use patterns::{Code, Patterns, boxed};
pub use position::Position;
pub use score::Score;
pub use simd::Simd;
pub use spot::Spot;
pub use threats::Threats;
pub use weights::Weights;
pub use worth::Worth;
