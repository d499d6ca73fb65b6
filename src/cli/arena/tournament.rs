//! `rowsmith tournament`: the field, and a round robin or gauntlet over it.

use std::path::{Path, PathBuf};

use super::conditions::{self, ConditionArgs};
use super::field::{FieldArgs, Member};
use super::knockout::{self, KnockoutArgs};
use super::outputs::Outputs;
use super::stage::Stage;
use super::{standings, summary};
use crate::arena::rating_list::{self, List};
use crate::arena::stats::Anchor;
use crate::arena::{Pairing, PlayerSpec, Profile};
use crate::cli::output::{note, say, say_json, unused};
use crate::error::{Error, Result};
use crate::jobs::run::folder::RunFolder;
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
    #[arg(long, value_name = "N", value_parser = conditions::pairs(), conflicts_with = "knockout")]
    pairs: Option<u64>,
    /// Of a run folder, take every Nth generation back from the last [default: at most 12 in all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    every: Option<u16>,
    /// Fix the scale by one player's rating. PLAYER is its name, its argument or its id
    #[arg(long, value_name = "PLAYER=ELO", value_parser = anchor, conflicts_with = "knockout")]
    anchor: Option<(String, f64)>,
    #[command(flatten)]
    conditions: ConditionArgs,
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    knockout: KnockoutArgs,
    #[command(flatten)]
    outputs: Outputs,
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
    let Args { conditions, outputs, .. } = &args;
    let field = field(&args.players, args.every.map(usize::from))?;
    let stop = Stop::on_signals()?;
    if args.knockout.is_chosen()? {
        return knockout::run(&args.knockout, &field, conditions, &args.field, outputs, &stop);
    }
    let mut stage = Stage::set(&field, conditions, &args.field, outputs, &stop)?;
    if let Some((name, elo)) = &args.anchor {
        stage.ledger.set_anchor(Anchor { player: find(&stage, name)?, elo: *elo });
    }
    let everybody = Vec::from_iter(0..stage.ledger.players().len());
    let held = stage.ledger.pairings();
    let again = held.iter().map(|&Pairing { players, .. }| {
        (players, players.map(|number| &stage.ledger.players()[number]), stage.ledger.page(players).count().1)
    });
    stage.check_outputs(outputs, &everybody, again)?;
    stage.ledger.save()?;

    let (players, mut held, mut pairings) = (stage.ledger.players().to_vec(), held, Vec::new());
    let least = args.pairs.or(stage.openings.count()).unwrap_or(DEFAULT_PAIRS);
    let schedule = rating_list::schedule(field.len(), args.gauntlet);
    for &pairing in schedule.iter().take_while(|_| !stop.is_requested()) {
        let numbers @ [one, other] = pairing.map(|player| stage.numbers[player]);
        let (a, b, label) =
            (&players[one], &players[other], format!("match {}/{}", pairings.len() + 1, schedule.len()));
        // Every pair that the list holds counts.
        let tally =
            stage.play(pairing, [a, b], least.max(stage.ledger.page(numbers).unbroken()), None, &label)?;
        if tally.played > 0 {
            note(format!("{label}: {} against {}: {}", a.name, b.name, summary::live_score(&tally, None)));
            summary::caveats(&tally).iter().for_each(|caveat| note(format!("  note: {caveat}")));
        }
        held.retain(|pairing| pairing.players != [one.min(other), one.max(other)]);
        pairings.push(Pairing { players: numbers, tally });
    }
    held.iter().try_for_each(|pairing| stage.save_held(pairing.players))?;
    pairings.extend(held);

    let list = List::new(&stage.ledger, pairings, &stage.numbers);
    if outputs.json {
        say_json(&standings::json(&list, stop.is_requested()))?
    } else {
        say(standings::text(&list))?
    }
    outputs.write_csv(&standings::csv(&list), |checksum| stage.ledger.keep_table(checksum, everybody))?;
    stop.check()
}

/// The number of the player that `--anchor` means. Of several, it is the first in this command.
fn find(stage: &Stage, wanted: &str) -> Result<usize> {
    let players = stage.ledger.players();
    let numbers = || stage.numbers.iter().copied().chain(0..players.len());
    let keys: [fn(&Profile) -> &str; 3] =
        [|player| &player.name, |player| &player.source, |player| &player.id];
    keys.iter().find_map(|key| numbers().find(|&number| key(&players[number]) == wanted)).ok_or_else(|| {
        let names: Vec<&str> = players.iter().map(keys[0]).collect();
        Error::input(format!("--anchor: no player is called {wanted}; there are {}", names.join(", ")))
    })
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
    let folders = stages::folders(run);
    let candidates = |folder: &RunFolder| {
        Vec::from_iter(folder.candidates().into_iter().map(|number| folder.weights_path(number)))
    };
    let mut found: Vec<PathBuf> = folders.iter().flat_map(candidates).collect();
    let best = RunFolder::new(run).best_path();
    if found.is_empty() && best.exists() {
        found.push(best);
    }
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
