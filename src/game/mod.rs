//! Rules, cells, the board and notation. Nothing here knows about weights or search.

mod board;
mod cell;
mod cell_set;
pub mod notation;
mod renju;
mod row;
mod rules;
mod side;
mod size;
pub mod toto_text;

pub use board::{Board, Outcome};
pub use cell::{Cell, Direction};
pub use cell_set::CellSet;
pub use row::{Row, RowKind};
pub use rules::{Family, Rules};
pub use side::Side;
pub use size::{Size, Symmetry};
