//! Game records in the formats that other gomoku programs use: SGF, psq, rec, PlayOK's, RenjuNet's and text.

mod charset;
mod format;
mod intake;
mod joining;
mod league;
mod log;
mod move_list;
pub mod note;
mod playok;
mod psq;
mod record;
mod renjunet;
mod rules_name;
mod sgf;
mod sgf_tree;
mod text;

pub use charset::decode;
pub use format::Format;
pub use intake::{Entry, Intake, MAX_FILE_BYTES, Purpose, files_at, is_rowsmith_file, visit, visit_text};
pub use log::Log;
pub use move_list::MoveList;
pub use record::{Record, leader_on_points};

#[cfg(test)]
mod tests;
