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

pub use charset::decode;
pub use format::Format;
pub use intake::{Entry, Intake, MAX_FILE_BYTES, files_at, is_rowsmith_file, visit, visit_text};
pub use log::Log;
pub use record::{Record, leader_on_points};

#[cfg(test)]
mod tests;
