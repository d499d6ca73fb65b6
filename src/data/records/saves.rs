//! Where a person's games are written.

use std::path::{Path, PathBuf};

use super::format::Format;
use super::record::Record;
use crate::error::{Error, Result};
use crate::files::{self, Claim};

/// No file is replaced but those written here for this game, unless by `--force`.
pub struct Saves {
    /// `--save`. With it a game is saved after every move, so that no way of ending the process loses it.
    chosen: Option<PathBuf>,
    /// The files that are this game's, the current one last.
    own: Vec<Claim>,
    force: bool,
    /// What the command has read.
    inputs: Vec<PathBuf>,
}

impl Saves {
    /// Checks that the file `chosen` can take a game that goes on from `start`.
    pub fn new(chosen: Option<PathBuf>, force: bool, inputs: Vec<PathBuf>, start: &Record) -> Result<Saves> {
        let mut saves = Saves { own: Vec::new(), chosen, force, inputs };
        if let Some(path) = &saves.chosen {
            text(path, start)?;
            saves.own.push(saves.claim(path, force)?);
        }
        Ok(saves)
    }

    pub fn is_automatic(&self) -> bool {
        self.chosen.is_some()
    }

    /// Writes to `path`, or to where the game was written before, and says where that was.
    pub fn write(&mut self, path: Option<&Path>, record: &Record) -> Result<PathBuf> {
        let path = match path.or(self.own.last().map(Claim::path)) {
            Some(path) => path.to_owned(),
            None => self.unused_name(),
        };
        let text = text(&path, record)?;
        match self.own.iter().position(|own| files::is_same(own.path(), &path)) {
            Some(known) => self.own[known..].rotate_left(1),
            None => self.own.push(self.claim(&path, self.force)?),
        }
        files::write(&path, text.as_bytes()).map(|()| path)
    }

    /// Leaves the files so far to the game that is over.
    pub fn next_game(&mut self) {
        self.own.clear();
    }

    fn claim(&self, path: &Path, force: bool) -> Result<Claim> {
        Claim::file(path, format(path).endings(), force, &self.inputs)
    }

    /// `game-1.sgf` and so on; after `--save won.txt`, `won-2.txt` and so on.
    fn unused_name(&self) -> PathBuf {
        let model = self.chosen.as_deref().unwrap_or(Path::new("game.sgf"));
        let mut names = (1 + u64::from(self.is_automatic())..).map(|number| {
            let mut name = model.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            model.with_file_name(name).with_added_extension(model.extension().unwrap_or_default())
        });
        names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
    }
}

fn format(path: &Path) -> Format {
    Format::of(path).unwrap_or(Format::Sgf)
}

/// What would be written to `path`.
fn text(path: &Path, record: &Record) -> Result<String> {
    format(path).write(record).map_err(|cause| Error::in_file(path, cause))
}
