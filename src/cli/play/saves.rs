//! Where a person's games are written.

use std::path::{Path, PathBuf};

use crate::data::records::{Format, Record};
use crate::error::{Error, Result};
use crate::files;

/// No file is replaced but those written here for this game, unless by `--force`.
pub struct Saves {
    /// `--save`. With it a game is saved after every move, so that no way of ending the process loses it.
    chosen: Option<PathBuf>,
    /// The files that are this game's, the current one last.
    own: Vec<PathBuf>,
    force: bool,
    /// What the command has read.
    inputs: Vec<PathBuf>,
}

impl Saves {
    /// Checks that the file `chosen` can take a game that goes on from `start`.
    pub fn new(chosen: Option<PathBuf>, force: bool, inputs: Vec<PathBuf>, start: &Record) -> Result<Saves> {
        let saves = Saves { own: chosen.iter().cloned().collect(), chosen, force, inputs };
        saves.chosen.iter().try_for_each(|path| saves.text(path, force, start).map(drop))?;
        Ok(saves)
    }

    pub fn is_automatic(&self) -> bool {
        self.chosen.is_some()
    }

    /// Writes to `path`, or to where the game was written before, and says where that was.
    pub fn write(&mut self, path: Option<&Path>, record: &Record) -> Result<PathBuf> {
        let path =
            path.or(self.own.last().map(PathBuf::as_path)).map_or_else(|| self.unused_name(), Path::to_owned);
        files::write(&path, self.text(&path, self.force || self.own.contains(&path), record)?.as_bytes())?;
        self.own.retain(|own| *own != path);
        self.own.push(path.clone());
        Ok(path)
    }

    /// Leaves the files so far to the game that is over.
    pub fn next_game(&mut self) {
        self.own.clear();
    }

    /// What would be written to `path`, if it may be.
    fn text(&self, path: &Path, force: bool, record: &Record) -> Result<String> {
        let format = Format::of(path).unwrap_or(Format::Sgf);
        files::check_output(path, format.ending(), force, &self.inputs)?;
        format.write(record).map_err(|cause| Error::in_file(path, cause))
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
