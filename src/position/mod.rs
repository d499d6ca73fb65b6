//! Line classes derived from the rules, and the position that keeps them current.
//!
//! [`shape`] says what a stone would make on one line, [`Patterns`] turns a cell's four shapes into a
//! [`Code`], and a [`Position`] updates every cell's codes and [`Threats`] move by move.

mod byte_rows;
mod incremental;
mod n_tuples;
mod patterns;
mod rings;
mod shape;
mod spot;
mod threats;

pub use incremental::{Change, Frame, Position, hash_after};
pub use n_tuples::{Arm, NTuple, REACH};
pub use patterns::{Code, Patterns, boxed};
pub use rings::{Prospect, Rings};
pub use spot::Spot;
pub use threats::Threats;
