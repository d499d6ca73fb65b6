//! Rules, cells, the board and notation. Nothing here knows about weights or search.

mod board;
mod cell;
mod cell_set;
pub mod notation;
mod rules;
mod side;

pub use board::{Board, Outcome};
pub use cell::{Cell, Direction, Symmetry};
pub use cell_set::CellSet;
pub use rules::{Family, Row, Rules};
pub use side::Side;
