//! `rowsmith inspect`.

mod games;
mod runs;
mod weights;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::output::{say, say_json, unused};
use crate::arena::PlayerSpec;
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result};
use crate::game::Rules;
use crate::jobs::run::folder::RunFolder;
use crate::model::Weights;

#[derive(clap::Args)]
pub struct Args {
    /// Game files, one run folder, or one or two sets of weights (files, embedded, zero, or a run folder for its best)
    #[arg(value_name = "FILE", default_value = "runs/default")]
    files: Vec<PathBuf>,
    /// The rules of embedded and zero [default: those of the weights file beside them, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// How many changes, or patterns beyond the single lines, to list [default: 20]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// List every pattern, or every change
    #[arg(long, conflicts_with = "top")]
    all: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

/// The same facts for people and for programs.
struct Description {
    text: String,
    json: serde_json::Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Run,
    File(Kind),
}

impl Subject {
    fn at(path: &Path) -> Result<Subject> {
        if path.is_dir() {
            return Ok(Subject::Run);
        }
        if !matches!(player(path), PlayerSpec::File(_)) {
            return Ok(Subject::File(Kind::Weights));
        }
        let mut start = Vec::new();
        File::open(path).at(path)?.take(8).read_to_end(&mut start).at(path)?;
        let unknown = || Error::in_file(path, "not a rowsmith weights file, game file or run folder");
        Kind::of(&start).map(Subject::File).ok_or_else(unknown)
    }
}

fn player(path: &Path) -> PlayerSpec {
    match path.to_str().and_then(|text| text.parse().ok()) {
        Some(named @ (PlayerSpec::Embedded | PlayerSpec::Zero)) => named,
        _ => PlayerSpec::File(path.to_owned()),
    }
}

pub fn run(args: Args) -> Result<()> {
    // Beside anything else, a run stands for its best weights.
    let subject_at = |path: &Path| match Subject::at(path)? {
        Subject::Run if args.files.len() > 1 => Ok::<_, Error>(Subject::File(Kind::Weights)),
        other => Ok(other),
    };
    let subject = subject_at(&args.files[0])?;
    for path in &args.files {
        if subject_at(path)? != subject {
            let first = args.files[0].display();
            return Err(Error::in_file(
                path,
                format!("is not the same kind of thing as {first}; inspect it apart"),
            ));
        }
    }
    let players: Vec<PlayerSpec> = args.files.iter().map(|path| player(path)).collect();
    let load = |player: &PlayerSpec| match player {
        PlayerSpec::File(run) if run.is_dir() => {
            Weights::load(&RunFolder::new(run).best_path()).map(Into::into)
        }
        PlayerSpec::File(path) => Weights::load(path).map(Into::into),
        named => named.weights(args.rules.map_or_else(|| PlayerSpec::default_rules(&players), Ok)?),
    };
    let only_files = players.iter().all(|player| matches!(player, PlayerSpec::File(_)));
    unused("--rules", args.rules.is_some() && only_files, "a file has rules of its own");
    for (flag, is_given) in [("--top", args.top.is_some()), ("--all", args.all)] {
        unused(flag, is_given && subject != Subject::File(Kind::Weights), "only weights have patterns");
    }
    let top = if args.all { usize::MAX } else { args.top.unwrap_or(20) };
    let description = match (subject, players.as_slice()) {
        (Subject::File(Kind::Games), _) => games::describe(&args.files)?,
        (Subject::File(Kind::Weights), [only]) => weights::describe(&*load(only)?, top),
        (Subject::File(Kind::Weights), [before, after]) => {
            weights::compare(&*load(before)?, &*load(after)?, top)?
        }
        (Subject::File(Kind::Proof), _) => return Err(Error::input("`rowsmith verify` describes a proof")),
        (Subject::Run, [_]) => runs::describe(&args.files[0])?,
        _ => return Err(Error::input("name one run folder, one or two sets of weights, or any game files")),
    };
    if args.json { say_json(&description.json) } else { say(description.text) }
}

/// Names and values, in two columns. A value's control characters are shown, not obeyed.
fn facts<N: AsRef<str>>(rows: impl IntoIterator<Item = (N, String)>) -> String {
    let shown = |text: &str| -> String {
        text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
    };
    let mut lines = Vec::new();
    for (name, value) in rows {
        let names = std::iter::once(name.as_ref()).chain(std::iter::repeat(""));
        lines.extend(
            names.zip(value.lines()).map(|(name, line)| format!("{:<13} {}", shown(name), shown(line))),
        );
    }
    lines.join("\n")
}
