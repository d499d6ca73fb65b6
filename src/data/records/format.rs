//! The formats that records are written in.

use std::path::Path;

use super::record::Record;
use super::{psq, sgf, text};
#[cfg(feature = "workshop")]
use crate::files::Endings;

/// A way to write records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Smart Game Format: many games a file, with rules, names and results
    Sgf,
    /// Piskvork's format: one game a file
    Psq,
    /// One game a line in pos notation, such as h8i7
    Text,
}

impl Format {
    /// The format that a file's extension names, if any.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "sgf" => Some(Format::Sgf),
            "psq" => Some(Format::Psq),
            "txt" | "text" | "pos" => Some(Format::Text),
            _ => None,
        }
    }

    /// The endings of a file in this format.
    #[cfg(feature = "workshop")]
    pub fn endings(self) -> Endings {
        match self {
            Format::Sgf => Endings::SGF,
            Format::Psq => Endings::PSQ,
            Format::Text => Endings::TEXT,
        }
    }

    /// One record as text, with its final line break. Records of a file follow each other directly.
    pub fn write(self, record: &Record) -> Result<String, String> {
        let in_turn = || record.clone().in_turn().map_err(|cause| cause + ", so only SGF can hold them");
        Ok(match self {
            Format::Sgf => sgf::write(record),
            Format::Psq => psq::write(&in_turn()?),
            Format::Text => text::write(&in_turn()?),
        })
    }
}
