//! How cells and sides are serialised.

use serde::{Serialize, Serializer};

use crate::game::{Cell, Side};

pub fn cell<S: Serializer>(cell: &Cell, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(cell)
}

pub fn cells<S: Serializer>(cells: &[Cell], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(cells.iter().map(Cell::to_string))
}

/// By turn order, since colours would differ with the rules.
pub fn side<S: Serializer>(side: &(impl Into<Option<Side>> + Copy), out: S) -> Result<S::Ok, S::Error> {
    (*side).into().map(|side| ["first", "second"][side]).serialize(out)
}
