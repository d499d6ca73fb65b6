//! Other programs as players, over the three protocols.

mod command;
#[cfg_attr(unix, path = "group_unix.rs")]
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod memory;
mod process;
mod protocol;
mod remarks;
mod session;
mod timeouts;
mod transcript;

pub use command::Program;
pub use process::Process;
pub use session::Session;
pub use timeouts::{CONTEST_MOVE_TIME, Timeouts};
pub use transcript::Transcript;
