//! The games that `tune` is given, brought into game files.

use std::path::PathBuf;

use tempfile::TempDir;

use super::output::{bar, note};
use crate::arena::PlayerSpec;
use crate::data::games::GameReader;
use crate::data::records;
use crate::error::{AtPath, Error, Result};
use crate::game::Rules;
use crate::learn::import::{Import, Labeller, RulesChoice};
use crate::stop::Stop;

const HEADING: &str = "Other programs' games";

#[derive(clap::Args)]
#[group(id = "corpus")]
pub struct Args {
    /// Game files from selfplay or train; SGF, psq, rec, PlayOK, RenjuNet or text; or folders of such records. All are of the same rules
    #[arg(value_name = "FILE", default_value = "selfplay.games")]
    files: Vec<PathBuf>,
    /// Their rules [default: as in the game files, the first game or --from; or connect5]
    #[arg(long, help_heading = HEADING)]
    rules: Option<Rules>,
    /// Score each of their positions by a search of N nodes [default: learn from results alone]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = HEADING)]
    score_nodes: Option<u64>,
    /// The weights of that search [default: embedded]
    #[arg(long, value_name = "PLAYER", requires = "score_nodes", help_heading = HEADING)]
    score_weights: Option<PlayerSpec>,
    /// Leave out bad games, in place of stopping at the first
    #[arg(long, help_heading = HEADING)]
    skip_bad: bool,
}

/// Games that have been checked, before any slow work.
pub struct Corpus {
    pub rules: Rules,
    /// Every file that is read.
    pub inputs: Vec<PathBuf>,
    game_files: Vec<PathBuf>,
    import: Option<Import>,
    scorer: Option<Labeller>,
}

impl Args {
    /// `from` are the weights to start from, whose rules hold if nothing else names any.
    pub fn read(&self, from: &PlayerSpec) -> Result<Corpus> {
        let files =
            self.files.iter().map(|path| records::files_at(path)).collect::<Result<Vec<_>>>()?.concat();
        let (game_files, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(|file| {
            records::is_rowsmith_file(file) || file.extension().is_some_and(|ending| ending == "games")
        });
        let own =
            game_files.first().map(|file| GameReader::open(file)).transpose()?.map(|games| games.rules());
        let choice = match (self.rules, own) {
            (Some(rules), Some(own)) if rules != own => {
                return Err(Error::in_file(&game_files[0], format!("holds games of {own}, not {rules}")));
            }
            (Some(rules), _) => RulesChoice::Overruled(rules),
            (None, Some(own)) => RulesChoice::Settled(own),
            (None, None) => RulesChoice::Usual(PlayerSpec::default_rules([from])?),
        };
        if others.is_empty() && (self.score_nodes.is_some() || self.skip_bad) {
            return Err(Error::input(
                "--score-nodes and --skip-bad are for other programs' games, and none is given",
            ));
        }
        let import = Import::read(&others, choice, self.skip_bad)?;
        let (rules, judge) = (import.rules, self.score_weights.as_ref().unwrap_or(&PlayerSpec::Embedded));
        let scorer = self.score_nodes.map(|nodes| Ok(Labeller { weights: judge.weights(rules)?, nodes }));
        let (import, inputs) = ((!others.is_empty()).then_some(import), [files, judge.inputs()].concat());
        Ok(Corpus { rules, inputs, game_files, import, scorer: scorer.transpose()? })
    }
}

impl Corpus {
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
    pub fn into_game_files(mut self, stop: &Stop) -> Result<(Vec<PathBuf>, Option<TempDir>)> {
        let Some(mut import) = self.import else { return Ok((self.game_files, None)) };
        let (summary, [first, second]) = (import.intake.summary(), import.wins);
        note(format!(
            "{summary}, under {}; the first player won {first}, the second {second}, and {} were drawn",
            self.rules, import.draws
        ));
        if self.scorer.is_none() {
            let undecided = import.keep_decided();
            note(format!(
                "note: these teach their results alone, whatever --result-share and --lookahead say, and {undecided} \
                 that are unfinished or forfeited are left out; --score-nodes N changes both"
            ));
        }
        let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
        let path = folder.path().join("imported.games");
        let progress = bar("importing", import.games.len() as u64, "games");
        import.write(&path, self.scorer.as_ref(), stop, move || progress.inc(1))?;
        self.game_files.push(path);
        Ok((self.game_files, Some(folder)))
    }
}
