//! Game records in the formats that other gomoku programs use: SGF, psq, rec, PlayOK's, RenjuNet's and text.
//!
//! Only `intake`, `log` and `saves` touch the file system.

mod charset;
mod document;
mod format;
#[cfg(feature = "workshop")]
mod intake;
mod joining;
mod league;
#[cfg(feature = "workshop")]
mod log;
mod move_list;
pub mod note;
mod playok;
mod psq;
mod record;
mod renjunet;
mod rules_name;
#[cfg(feature = "workshop")]
mod saves;
mod sgf;
mod sgf_tree;
mod text;

pub use document::{Document, Entries, Entry, Purpose, Stored};
pub use format::Format;
#[cfg(feature = "workshop")]
pub use intake::{Intake, files_at, is_rowsmith_file};
#[cfg(feature = "workshop")]
pub use log::Log;
pub use move_list::MoveList;
pub use record::{Record, leader_on_points};
#[cfg(feature = "workshop")]
pub use saves::Saves;

#[cfg(test)]
mod tests;
