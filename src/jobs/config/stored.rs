//! A job's own copy of its config.
//!
//! People edit that copy, and name it on the command line. Then it is theirs, and a start with other
//! limits records its config beside it, in a file that holds for as long as the copy stays as it is.

use std::fs;
use std::path::{Path, PathBuf};

use super::file::{ConfigFile, MAX_BYTES};
use crate::error::{Error, Result};
use crate::files;

/// The first and the last line of a copy. Most of a config is a config too, so only they show a cut.
const FRAME: [&str; 2] =
    ["# A run's config. It is whole if it has its last line.", "# The end of the config."];

/// The copy at one path.
pub struct StoredConfig {
    path: PathBuf,
}

impl StoredConfig {
    pub fn new(path: PathBuf) -> StoredConfig {
        StoredConfig { path }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Whether rowsmith wrote the file, whatever became of it since.
    pub fn is_framed(&self) -> bool {
        read(&self.path).is_ok_and(|text| text.starts_with(FRAME[0]))
    }

    /// The config of the latest start.
    pub fn load(&self) -> Result<ConfigFile> {
        let is_latest = read(&self.latest_path()).is_ok_and(|text| text.contains(&self.latest_mark()));
        let path = if is_latest { self.latest_path() } else { self.path.clone() };
        let text = read(&path)?;
        if text.starts_with(FRAME[0]) && !text.contains(FRAME[1]) {
            return Err(Error::in_file(&path, "is cut short"));
        }
        ConfigFile::parse_stored(&text).map_err(|cause| Error::in_file(&path, cause))
    }

    /// Records the config of this start. `source` is the file that the user named.
    pub fn save(&self, toml: &str, source: Option<&Path>) -> Result<()> {
        let is_free = |path: &Path| {
            files::begins_as(path, FRAME[0])
                && !read(path).is_ok_and(|text| has_comments(&text))
                && source.is_none_or(|source| !files::is_same(source, path))
        };
        let (latest, [first, last]) = (self.latest_path(), FRAME);
        if is_free(&self.path) {
            files::write(&self.path, format!("{first}\n{toml}\n{last}\n").as_bytes())?;
            if is_free(&latest) {
                let _ = fs::remove_file(latest);
            }
            Ok(())
        } else if is_free(&latest) {
            files::write(&latest, format!("{first}\n{}\n{toml}\n{last}\n", self.latest_mark()).as_bytes())
        } else {
            let cause = format!("is yours now, and stays as it is; move it to {}", self.path.display());
            Err(Error::in_file(&latest, cause))
        }
    }

    fn latest_path(&self) -> PathBuf {
        self.path.with_extension("latest.toml")
    }

    /// The line that ties the latest start's config to the copy as it is now.
    fn latest_mark(&self) -> String {
        let checksum = crc32fast::hash(read(&self.path).unwrap_or_default().as_bytes());
        format!("{LATEST}{checksum:08x}.")
    }
}

const LATEST: &str = "# It is that of the latest start, and holds while the file beside it has the checksum ";

/// Whether there is a `#` that is neither rowsmith's nor in a value.
fn has_comments(text: &str) -> bool {
    let in_values = text.parse::<toml::Table>().map_or(0, |keys| keys.to_string().matches('#').count());
    text.lines().filter(|line| !is_frame(line)).flat_map(|line| line.matches('#')).count() > in_values
}

/// Whether a line is one of rowsmith's own comments, or what a cut left of one.
fn is_frame(line: &str) -> bool {
    line.starts_with(LATEST) || FRAME.iter().chain([&LATEST]).any(|own| own.starts_with(line))
}

fn read(path: &Path) -> Result<String> {
    files::read_text(path, MAX_BYTES, "a config")
}
