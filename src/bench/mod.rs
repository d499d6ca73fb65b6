//! What `rowsmith bench` measures: the speed of the search, and how far training can use many cores.

mod scaling;
mod search;

pub use scaling::Scaling;
pub use search::{RULES, search};
