//! Game records in the formats that other gomoku programs use: SGF, psq, rec and text.

mod charset;
mod format;
mod intake;
mod log;
pub mod note;
mod psq;
mod record;
mod sgf;
mod sgf_tree;
mod text;

pub use format::Format;
pub use intake::{Intake, files_at, visit};
pub use log::Log;
pub use record::{Record, leader_on_points};

#[cfg(test)]
mod tests;
