//! `rowsmith export`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::output::{note, say};
use crate::data::games::{End, Game, GameReader};
use crate::data::records::{self, Format, Record};
use crate::envelope::Kind;
use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::game::{Outcome, Rules};

#[derive(clap::Args)]
pub struct Args {
    /// Game files from selfplay or train; SGF, psq or text; or folders of SGF and psq
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// [default: as the name of --out says, or sgf]
    #[arg(long)]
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
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let named = args.out.as_deref().and_then(Format::of);
    let format = args.format.or(named).unwrap_or(Format::Sgf);
    let folder = args.out.as_deref().filter(|_| format == Format::Psq && named != Some(Format::Psq));
    match folder {
        Some(folder) => check_folder(folder, args.force)?,
        None => args.out.iter().try_for_each(|path| files::check_output(path, args.force))?,
    }

    let games = select(&args, format)?;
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

fn check_folder(folder: &Path, force: bool) -> Result<()> {
    if folder.exists() && folder.read_dir().at(folder)?.next().is_some() && !force {
        return Err(Error::in_file(folder, "is not empty; choose another folder or pass --force"));
    }
    Ok(())
}

/// The games asked for, each as text. All are read before any is written, so bad input leaves no output.
fn select(args: &Args, format: Format) -> Result<Vec<String>> {
    let paths = args.files.iter().map(|path| records::files_at(path)).collect::<Result<Vec<_>>>()?;
    let most = args.games.map_or(usize::MAX, |most| most as usize);
    let (mut games, mut found) = (Vec::new(), 0);
    for path in paths.iter().flatten() {
        visit(path, args.rules, |record| {
            found += 1;
            if found > args.skip && games.len() < most {
                games.push(format.write(&record));
            }
        })?;
    }
    if games.is_empty() {
        return Err(Error::input(format!(
            "nothing to export: found {found} games, and --skip is {}",
            args.skip
        )));
    }
    Ok(games)
}

/// Hands `take` each game of a file.
fn visit(path: &Path, rules: Option<Rules>, mut take: impl FnMut(Record)) -> Result<()> {
    if is_rowsmith_file(path) {
        let mut reader = GameReader::open(path)?;
        let rules = reader.rules();
        reader.try_for_each(|game| game.map(|game| take(self_play_record(&game, rules))))?;
        reader.warning().inspect(|warning| note(format!("warning: {warning}")));
    } else {
        for record in records::read(path, rules.unwrap_or(Rules::CONNECT5))? {
            take(replayed(record, rules).map_err(|cause| Error::in_file(path, cause))?);
        }
    }
    Ok(())
}

/// A pipe can be read only once, so it is taken for text unseen.
fn is_rowsmith_file(path: &Path) -> bool {
    let mut magic = [0; 8];
    let mut peek = || File::open(path)?.read_exact(&mut magic);
    path.is_file() && peek().is_ok() && Kind::of(&magic).is_some()
}

/// The record with its moves checked, and with the rules and result that its format may lack.
fn replayed(record: Record, rules: Option<Rules>) -> Result<Record, String> {
    let rules = if rules.is_some() { rules } else { record.rules()? }.unwrap_or(Rules::CONNECT5);
    let board = record.board(rules, usize::MAX)?;
    // A row stands whatever the file says. A full board may have been judged under other rules.
    let row = board.outcome().filter(|&outcome| outcome != Outcome::Draw);
    let result = row.or(record.result).or(records::result_of(&board));
    Ok(Record { size: Some(rules.size()), rules_name: Some(rules.to_string()), result, ..record })
}

fn self_play_record(game: &Game, rules: Rules) -> Record {
    let record =
        Record { moves: game.cells().collect(), opening: Some(game.opening.len()), ..Record::empty(rules) };
    let is_over = record.board(rules, usize::MAX).is_ok_and(|board| board.outcome().is_some());
    let (result, reason) = match game.end {
        End::Won(side) => (Some(Outcome::Win(side)), "stopped at a proven win"),
        End::Drawn => (Some(Outcome::Draw), "stopped as a draw"),
        End::CutShort => (None, "cut short"),
    };
    Record { result, reason: (!is_over).then(|| reason.into()), ..record }
}
