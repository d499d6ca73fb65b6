//! `rowsmith export`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::output::{note, say, unused};
use super::stream::Stream;
use crate::data::export::Export;
use crate::data::records::{self, Format, Intake};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};
use crate::game::Rules;
use crate::stop::Stop;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Output {
    /// Smart Game Format: many games a file, with rules, names, scores and results
    Sgf,
    /// Piskvork's format: one game a file
    Psq,
    /// One game a line in pos notation, such as h8i7
    Text,
    /// One position a line as JSON, with its move, score and result
    Jsonl,
    /// The same positions as arrays for NumPy
    Npz,
}

impl Output {
    /// The one that a file's ending names, if any.
    fn of(path: &Path) -> Option<Output> {
        let by_name = || clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok();
        match Format::of(path) {
            Some(Format::Text) => Some(Output::Text),
            _ if path.extension()?.eq_ignore_ascii_case("json") => Some(Output::Jsonl),
            _ => by_name(),
        }
    }

    fn endings(self) -> Endings {
        match self {
            Output::Sgf => Endings::SGF,
            Output::Psq => Endings::PSQ,
            Output::Text => Endings::TEXT,
            Output::Jsonl => Endings::JSON,
            Output::Npz => Endings::NPZ,
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Game files from selfplay or train; SGF, psq, rec, PlayOK, RenjuNet or text; or folders of such files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to write [default: as the name of --out says, or sgf]
    #[arg(long)]
    format: Option<Output>,
    /// The file to write or, for many games as psq, the folder [default: stdout]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Leave out the first N games
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Write at most N games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The rules of SGF, psq or text [default: as stored; freestyle on the stored board; connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Leave out bad games, in place of stopping at the first
    #[arg(long)]
    skip_bad: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args.files.iter().map(|path| records::files_at(path)).collect::<Result<Vec<_>>>()?.concat();
    unused("--force", args.force && args.out.is_none(), "there is no --out");
    let are_own = || inputs.iter().all(|path| records::is_rowsmith_file(path));
    unused("--rules", args.rules.is_some() && are_own(), "games from self-play have their own");
    let named = args.out.as_deref().and_then(Output::of);
    let output = args.format.or(named).unwrap_or(Output::Sgf);
    let is_folder = output == Output::Psq && named != Some(Output::Psq);
    let claim = |out| {
        if is_folder {
            claim_folder(out, args.force, &inputs)
        } else {
            Claim::file(out, output.endings(), args.force, &inputs)
        }
    };
    let _claim = args.out.as_deref().map(claim).transpose()?;

    // Positions may fill gigabytes, so a signal must not leave their unfinished file behind.
    let is_large = args.out.is_some() && matches!(output, Output::Jsonl | Output::Npz);
    let mut export = Export {
        files: &inputs,
        rules: args.rules,
        wanted: args.skip..args.games.map_or(usize::MAX, |most| args.skip.saturating_add(most as usize)),
        intake: Intake::new(args.skip_bad),
        stop: if is_large { Stop::on_signals()? } else { Stop::default() },
    };
    match (output, args.out.as_deref()) {
        (Output::Sgf, out) => write_games(&mut export, Format::Sgf, out, false),
        (Output::Psq, out) => write_games(&mut export, Format::Psq, out, is_folder),
        (Output::Text, out) => write_games(&mut export, Format::Text, out, false),
        (Output::Jsonl, None) => Stream::fill(|stream| {
            write_jsonl(&mut export, Path::new("stdout"), stream)?;
            note(export.intake.summary());
            Ok(())
        }),
        (Output::Npz, None) => Err(Error::input("arrays are no text, so --format npz needs --out")),
        (Output::Jsonl | Output::Npz, Some(out)) => {
            let positions = files::write_with(out, |file| match output {
                Output::Npz => export.npz(out, file, files::scratch_beside(out)?),
                _ => write_jsonl(&mut export, out, file),
            })?;
            note(format!("{}\npositions written to {}: {positions}", export.intake.summary(), out.display()));
            Ok(())
        }
    }
}

fn write_jsonl(export: &mut Export, name: &Path, out: impl Write) -> Result<u64> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let positions = export.jsonl(name, &mut out)?;
    out.flush().at(name).map(|()| positions)
}

/// With `is_folder`, each game gets a file of its own in `out`.
fn write_games(export: &mut Export, format: Format, out: Option<&Path>, is_folder: bool) -> Result<()> {
    let games = export.records(format)?;
    note(export.intake.summary());
    if format == Format::Psq && !(is_folder && out.is_some()) && games.len() > 1 {
        return Err(Error::input(format!(
            "psq holds one game a file, and there are {}: pass --format psq --out FOLDER, or --games 1",
            games.len()
        )));
    }
    let Some(out) = out else { return games.iter().try_for_each(|game| say(game.trim_end())) };
    if is_folder {
        for (game, number) in games.iter().zip(export.wanted.start + 1..) {
            files::write(&out.join(format!("game-{number:06}.psq")), game.as_bytes())?;
        }
    } else {
        files::write(out, games.concat().as_bytes())?;
    }
    note(format!("games written to {}: {}", out.display(), games.len()));
    Ok(())
}

fn claim_folder(folder: &Path, force: bool, inputs: &[PathBuf]) -> Result<Claim> {
    if !folder.exists() {
        Endings::PSQ.check(folder)?;
    }
    let claim = Claim::of(folder)?;
    if !folder.exists() {
        return Ok(claim);
    }
    if folder.read_dir().at(folder)?.next().is_some() && !force {
        return Err(Error::in_file(folder, "is not empty; choose another folder or pass --force"));
    }
    let is_at_risk = |input: PathBuf| {
        let name = input.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"game-")
            && Format::of(&input) == Some(Format::Psq)
            && files::is_same(&input, &folder.join(name))
    };
    if inputs.iter().flat_map(|input| input.canonicalize()).any(is_at_risk) {
        return Err(Error::in_file(
            folder,
            "holds an input of this command, which not even --force replaces",
        ));
    }
    Ok(claim)
}
