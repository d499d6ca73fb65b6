//! Exact answers: what a position is worth against any defence.

pub mod toto;
