//! Line patterns, weights and their file, and the incremental score.
//!
//! [`shape`] says what a stone would make on one line, [`Patterns`] turns a cell's four shapes
//! into a [`Code`], a [`Position`] keeps every code current, and an [`Evaluator`] sums their
//! [`Weights`].

mod evaluator;
mod explain;
mod file;
mod head;
mod patterns;
pub mod policy;
mod position;
mod score;
mod shape;
mod simd;
mod threats;
pub mod weights;
mod worth;

pub use evaluator::Evaluator;
pub use explain::{Term, explain};
pub use head::{HIDDEN, Head};
pub use patterns::{Code, Patterns, boxed};
pub use position::Position;
pub use score::Score;
pub use simd::Simd;
pub use threats::Threats;
pub use weights::Weights;
pub use worth::Worth;
