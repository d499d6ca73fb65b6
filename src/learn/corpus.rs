//! The games that `tune` is given, brought into game files.

use std::path::PathBuf;

use tempfile::TempDir;

use super::import::{Import, Labeller, RulesChoice};
use crate::data::games::GameReader;
use crate::data::records;
use crate::error::{AtPath, Error, Result};
use crate::game::Rules;
use crate::stop::Stop;

/// Games that have been checked, before any slow work.
pub struct Corpus {
    pub rules: Rules,
    /// Every file that is read.
    pub inputs: Vec<PathBuf>,
    game_files: Vec<PathBuf>,
    /// Other programs' games, if any were given.
    pub import: Option<Import>,
    /// The search that scores those. Without one they teach their results.
    pub scorer: Option<Labeller>,
}

impl Corpus {
    /// Reads files and folders. `rules` overrule those of other programs' games, and `usual` hold if nothing
    /// names any. `skip_bad` is the flag `--skip-bad`.
    pub fn read(paths: &[PathBuf], rules: Option<Rules>, usual: Rules, skip_bad: bool) -> Result<Corpus> {
        let files = paths.iter().map(|path| records::files_at(path)).collect::<Result<Vec<_>>>()?.concat();
        let (game_files, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| {
            records::is_rowsmith_file(file) || file.extension().is_some_and(|ending| ending == "games")
        });
        let own =
            game_files.first().map(|file| GameReader::open(file)).transpose()?.map(|games| games.rules());
        let choice = match (rules, own) {
            (Some(rules), Some(own)) if rules != own => {
                return Err(Error::in_file(&game_files[0], format!("holds games of {own}, not {rules}")));
            }
            (Some(rules), _) => RulesChoice::Overruled(rules),
            (None, Some(own)) => RulesChoice::Settled(own),
            (None, None) => RulesChoice::Usual(usual),
        };
        let import = Import::read(&others, choice, skip_bad)?;
        let (rules, import) = (import.rules, (!others.is_empty()).then_some(import));
        Ok(Corpus { rules, inputs: files, game_files, import, scorer: None })
    }

    /// How other programs' games are labelled, for the record in the weights.
    pub fn origin(&self) -> Option<(String, String)> {
        let labels =
            self.scorer.as_ref().map_or("results alone".to_owned(), |Labeller { weights, nodes }| {
                format!("scored by {} at {nodes} nodes", weights.id())
            });
        self.import
            .as_ref()
            .map(|import| ("imported".to_owned(), format!("{}; {labels}", import.intake.summary())))
    }

    /// The game files to tune on. One of them may last only as long as the folder that comes with them.
    pub fn into_game_files(
        mut self,
        stop: &Stop,
        progress: impl Fn() + Send,
    ) -> Result<(Vec<PathBuf>, Option<TempDir>)> {
        let Some(import) = self.import else { return Ok((self.game_files, None)) };
        let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
        let path = folder.path().join("imported.games");
        import.write(&path, self.scorer.as_ref(), stop, progress)?;
        self.game_files.push(path);
        Ok((self.game_files, Some(folder)))
    }
}
