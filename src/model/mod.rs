//! The weights and their file, and the evaluation and policy that read them.

mod context;
mod evaluator;
mod explain;
mod file;
mod head;
pub mod mesh;
pub mod policy;
mod score;
mod trail;
pub mod weights;
mod worth;

pub use context::{Context, POOL_DIVISOR};
pub use evaluator::Evaluator;
pub use explain::{Term, explain};
pub use head::{HIDDEN, Head, Layer};
pub use score::Score;
pub use weights::Weights;
pub use worth::Worth;
