//! Other programs as players, over the three protocols.

mod command;
mod process;
mod protocol;
mod session;

pub use command::{CONTEST_MOVE_TIME, Program, Timeouts};
pub use session::Session;
