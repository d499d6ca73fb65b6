//! The options that name the games for `tune`.

use std::path::PathBuf;

use tempfile::TempDir;

use super::output::{bar, note};
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::learn::corpus::Corpus;
use crate::learn::import::Labeller;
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

impl Args {
    /// `from` are the weights to start from, whose rules hold if nothing else names any.
    pub fn read(&self, from: &PlayerSpec) -> Result<Corpus> {
        let usual = PlayerSpec::default_rules([from])?;
        let mut corpus = Corpus::read(&self.files, self.rules, usual, self.skip_bad)?;
        if corpus.import.is_none() && (self.score_nodes.is_some() || self.skip_bad) {
            return Err(Error::input(
                "--score-nodes and --skip-bad are for other programs' games, and none is given",
            ));
        }
        if let Some(nodes) = self.score_nodes {
            let judge = self.score_weights.as_ref().unwrap_or(&PlayerSpec::Embedded);
            corpus.scorer = Some(Labeller { weights: judge.weights(corpus.rules)?, nodes });
            corpus.inputs.extend(judge.inputs());
        }
        Ok(corpus)
    }
}

/// [`Corpus::into_game_files`], with a word on what is imported and a bar.
pub fn game_files(mut corpus: Corpus, stop: &Stop) -> Result<(Vec<PathBuf>, Option<TempDir>)> {
    let Some(import) = &mut corpus.import else { return corpus.into_game_files(stop, || ()) };
    let (summary, [first, second]) = (import.intake.summary(), import.wins);
    note(format!(
        "{summary}, under {}; the first player won {first}, the second {second}, and {} were drawn",
        corpus.rules, import.draws
    ));
    if corpus.scorer.is_none() {
        let undecided = import.keep_decided();
        note(format!(
            "note: these teach their results alone, whatever --result-share and --lookahead say, and {undecided} \
                 that are unfinished or forfeited are left out; --score-nodes N changes both"
        ));
    }
    let progress = bar("importing", import.games.len() as u64, "games");
    corpus.into_game_files(stop, move || progress.inc(1))
}
