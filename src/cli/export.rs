//! `rowsmith export`.

use std::path::{Path, PathBuf};

use super::output::{note, say, unused};
use crate::data::records::{self, Format, Intake, Record};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};
use crate::game::Rules;

#[derive(clap::Args)]
pub struct Args {
    /// Game files from selfplay or train; SGF, psq, rec, PlayOK, RenjuNet or text; or folders of such records
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// [default: as the name of --out says, or sgf]
    #[arg(long, value_parser = |name: &str| Format::of(Path::new(&format!("x.{name}"))).ok_or("expected sgf, psq or text"))]
    format: Option<Format>,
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
    let named = args.out.as_deref().and_then(Format::of);
    let format = args.format.or(named).unwrap_or(Format::Sgf);
    let folder = args.out.as_deref().filter(|_| format == Format::Psq && named != Some(Format::Psq));
    let claim = |out| match folder {
        Some(folder) => claim_folder(folder, args.force, &inputs),
        None => Claim::file(out, format.endings(), args.force, &inputs),
    };
    let _claim = args.out.as_deref().map(claim).transpose()?;

    let games = select(&args, &inputs, format)?;
    if format == Format::Psq && folder.is_none() && games.len() > 1 {
        return Err(Error::input(format!(
            "psq holds one game a file, and there are {}: pass --format psq --out FOLDER, or --games 1",
            games.len()
        )));
    }
    let Some(out) = &args.out else { return games.iter().try_for_each(|game| say(game.trim_end())) };
    if folder.is_some() {
        for (game, number) in games.iter().zip(args.skip + 1..) {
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

/// The games asked for, each as text. All are read before any is written, so bad input leaves no output.
fn select(args: &Args, inputs: &[PathBuf], format: Format) -> Result<Vec<String>> {
    let most = args.games.map_or(usize::MAX, |most| most as usize);
    let (mut games, mut to_skip, mut intake) = (Vec::new(), args.skip, Intake::new(args.skip_bad));
    let usual = args.rules.unwrap_or(Rules::CONNECT5);
    for path in inputs {
        intake.read(path, usual.size(), |record: Record| {
            // Self-play's games have no lines, and are under the rules of their file whatever is asked.
            let stored = if args.rules.is_none() || record.line == 0 { record.rules()? } else { None };
            let record = record.replayed(stored.unwrap_or(usual))?;
            if to_skip > 0 {
                to_skip -= 1;
            } else if games.len() < most {
                games.push(format.write(&record)?);
            }
            Ok(())
        })?;
    }
    if games.is_empty() {
        return Err(Error::input(format!(
            "nothing to export: {}, and --skip is {}",
            intake.summary(),
            args.skip
        )));
    }
    note(intake.summary());
    Ok(games)
}
