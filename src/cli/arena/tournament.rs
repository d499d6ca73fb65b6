//! `rowsmith tournament`: the field, and a round robin or gauntlet over it.

use std::path::{Path, PathBuf};

use super::event::EventArgs;
use super::field::Member;
use super::knockout::{self, KnockoutArgs};
use super::ranges::{PAIRS, number};
use super::scoreboard::Scoreboard;
use super::standings;
use crate::arena::PlayerSpec;
use crate::arena::ledger::Kind;
use crate::cli::output::{note, say, say_json, unused};
use crate::error::{Error, Result};
use crate::jobs::stages;
use crate::stop::Stop;

const DEFAULT_PAIRS: u64 = 50;
const MAX_PLAYERS: usize = 256;
/// A round robin grows with the square of the field, so a long run is sampled down to about this many.
const USUAL_GENERATIONS: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Weights files, embedded, zero, gomocup:CMD, connect5:CMD, toto:CMD, or a run folder for its generations
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<PlayerSpec>,
    /// Play only the first player against each of the others
    #[arg(long, conflicts_with = "knockout")]
    gauntlet: bool,
    /// Pairs in each match [default: 50, or all of --openings]
    #[arg(long, value_name = "N", value_parser = number(PAIRS), conflicts_with = "knockout")]
    pairs: Option<u64>,
    /// Of a run folder, take every Nth generation back from the last [default: at most 12 in all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    every: Option<u16>,
    /// Fix the scale by one player's rating. PLAYER is its name, its argument or its id
    #[arg(long, value_name = "PLAYER=ELO", value_parser = anchor, conflicts_with = "knockout")]
    anchor: Option<(String, f64)>,
    #[command(flatten)]
    event: EventArgs,
    #[command(flatten)]
    knockout: KnockoutArgs,
}

fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(player, elo)| Some((player.trim().into(), elo.trim().parse().ok()?)));
    parts
        .filter(|(_, elo): &(_, f64)| elo.abs() <= 1e5)
        .ok_or("expected a player and its rating, such as embedded=2000")
}

pub fn run(args: Args) -> Result<()> {
    let field = field(&args.players, args.every.map(usize::from))?;
    let (stop, scoreboard) = (Stop::on_signals()?, Scoreboard::default());
    if args.knockout.is_chosen()? {
        return knockout::run(&args.knockout, &args.event, &field, &stop);
    }
    let mut event = args.event.open(Kind::Pairs, &field, &scoreboard, &stop)?;
    if let Some((name, elo)) = &args.anchor {
        event.set_anchor(name, *elo)?;
    }
    let pairs = args.pairs.or(event.terms.openings.count()).unwrap_or(DEFAULT_PAIRS);
    let pairings = event.play_round_robin(pairs, args.gauntlet)?;

    let list = event.list(pairings);
    if args.event.outputs.json {
        say_json(&standings::json(&list, stop.is_requested()))?
    } else {
        say(standings::text(&list))?
    }
    event.write_csv(&standings::csv(&list).csv())?;
    stop.check()
}

/// The players named, with each run folder replaced by its generations.
fn field(named: &[PlayerSpec], every: Option<usize>) -> Result<Vec<Member>> {
    let (mut field, mut has_run) = (Vec::new(), false);
    for (argument, player) in named.iter().enumerate() {
        match player {
            PlayerSpec::File(run) if run.is_dir() => {
                field.extend(
                    generations(run, every)?.map(|file| Member::new(argument, PlayerSpec::File(file))),
                );
                has_run = true;
            }
            _ => field.push(Member::new(argument, player.clone())),
        }
    }
    unused("--every", every.is_some() && !has_run, "no player is a run folder");
    match field.len() {
        2..=MAX_PLAYERS => Ok(field),
        count => Err(Error::input(format!("a tournament needs 2 to {MAX_PLAYERS} players, not {count}"))),
    }
}

fn generations(run: &Path, every: Option<usize>) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let found = stages::generations(run);
    if found.is_empty() {
        return Err(Error::in_file(
            run,
            "not a run folder with generations: it has no weights/gen-0001.weights",
        ));
    }
    let step = every.unwrap_or(found.len().div_ceil(USUAL_GENERATIONS));
    if every.is_none() && step > 1 {
        note(format!("note: taking one in {step} of {} generations; --every 1 takes all", found.len()));
    }
    Ok(found.into_iter().rev().step_by(step).rev())
}
