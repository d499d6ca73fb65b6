//! `rowsmith tournament`: the field, and a round robin or gauntlet over it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::conditions::{self, Conditions};
use super::knockout::{self, KnockoutArgs};
use super::outputs::{Outputs, play_live};
use super::summary::{self, number, percent};
use crate::arena::league::{self, Pairing, Standing};
use crate::arena::{Entrant, Match, PlayerSpec, Timeouts};
use crate::cli::output::{note, say, say_json};
use crate::cli::table::Table;
use crate::error::{Error, Result};
use crate::game::Rules;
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
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    knockout: KnockoutArgs,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { conditions, outputs, .. } = &args;
    let specs = field(&args.players, args.every.map(usize::from))?;
    let stop = Stop::on_signals()?;
    conditions.threads.start()?;
    if args.knockout.knockout {
        return knockout::run(&args.knockout, &specs, conditions, outputs, &stop);
    }

    let rules = conditions.rules(&specs)?;
    let openings = conditions.openings(rules)?;
    let mut log = outputs.open(&conditions.inputs(&specs))?;
    let control = conditions.control(&specs);
    let players =
        PlayerSpec::load_all(&specs, rules, control, conditions.timeouts(Timeouts::default()), &stop)?;
    conditions::note_protocol_gaps(&specs, &players);

    let pairs = args.pairs.or(openings.count()).unwrap_or(DEFAULT_PAIRS);
    let schedule = league::schedule(players.len(), args.gauntlet);
    let mut pairings = Vec::new();
    for &pairing in schedule.iter().take_while(|_| !stop.is_requested()) {
        let [a, b] = pairing.map(|player| &players[player]);
        let setup = Match { rules, players: [a, b], pairs, openings: &openings, sprt: None };
        let label = format!("match {}/{}", pairings.len() + 1, schedule.len());
        let tally = play_live(&setup, &label, &mut log, &stop)?;
        note(format!("{label}: {} against {}: {}", a.name, b.name, summary::live_score(&tally, None)));
        summary::caveats(&tally).iter().for_each(|caveat| note(format!("  note: {caveat}")));
        pairings.push(Pairing { players: pairing, tally });
    }

    let standings = league::standings(players.len(), &pairings, None);
    if outputs.json {
        say_json(&json(rules, &players, &standings, &pairings, stop.is_requested()))?;
    } else {
        say(format!("{rules}, {control}; Elo against the mean of the field\n"))?;
        say(format!("{}\n\n{}", ratings_table(&players, &standings), cross_table(&standings)))?;
        let level = pairings.iter().filter(|pairing| pairing.tally.pairs.all_split()).count();
        if level > 0 {
            say(format!(
                "\nNote: every pair ended level in {level} of {} matches, which tell nothing.",
                pairings.len()
            ))?;
        }
    }
    outputs.write_csv(&csv(&players, &standings))?;
    stop.check()
}

/// The players named, with each run folder replaced by its generations.
fn field(named: &[PlayerSpec], every: Option<usize>) -> Result<Vec<PlayerSpec>> {
    let mut field = Vec::new();
    for player in named {
        match player {
            PlayerSpec::File(run) if run.is_dir() => {
                field.extend(generations(run, every)?.map(PlayerSpec::File))
            }
            _ => field.push(player.clone()),
        }
    }
    match field.len() {
        2..=MAX_PLAYERS => Ok(field),
        count => Err(Error::input(format!("a tournament needs 2 to {MAX_PLAYERS} players, not {count}"))),
    }
}

fn generations(run: &Path, every: Option<usize>) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let numbered = |path: PathBuf| {
        let number = path.file_name()?.to_str()?.strip_prefix("gen-")?.strip_suffix(".weights")?;
        Some((number.parse::<u64>().ok()?, path))
    };
    let entries = run.join("weights").read_dir().into_iter().flatten().flatten();
    let mut found: Vec<(u64, PathBuf)> = entries.filter_map(|entry| numbered(entry.path())).collect();
    if found.is_empty() {
        return Err(Error::in_file(
            run,
            "not a run folder with generations: it has no weights/gen-0001.weights",
        ));
    }
    found.sort();
    let step = every.unwrap_or(found.len().div_ceil(USUAL_GENERATIONS));
    if every.is_none() && step > 1 {
        note(format!("note: taking one in {step} of {} generations; --every 1 takes all", found.len()));
    }
    Ok(found.into_iter().map(|(_, path)| path).rev().step_by(step).rev())
}

fn ratings_table(players: &[Entrant], standings: &[Standing]) -> Table {
    let mut table = Table::new(["#", "Player", "Elo, 95%", "Score", "Games", "Forfeits"]);
    for (standing, rank) in standings.iter().zip(1..) {
        let (name, results) = (players[standing.player].name.clone(), standing.results());
        let (rating, forfeits) = (standing.rating.to_string(), standing.forfeits.to_string());
        table.push([
            format!("{rank}"),
            name,
            rating,
            percent(results.score()),
            summary::record(results),
            forfeits,
        ]);
    }
    table
}

/// The score of each row against each column, by rank.
fn cross_table(standings: &[Standing]) -> Table {
    let ranks = (1..=standings.len()).map(|rank| rank.to_string());
    let mut table = Table::new(["#".into()].into_iter().chain(ranks.clone().map(|rank| format!("v {rank}"))));
    for (standing, rank) in standings.iter().zip(ranks) {
        let scores = standings.iter().map(|opponent| percent(standing.against[opponent.player].score()));
        table.push([rank].into_iter().chain(scores));
    }
    table
}

fn csv(players: &[Entrant], standings: &[Standing]) -> Table {
    let mut table =
        Table::new("rank,player,elo,elo_low,elo_high,score,wins,draws,losses,forfeits".split(','));
    for (standing, rank) in standings.iter().zip(1..) {
        let (rating, results) = (standing.rating, standing.results());
        let figures = [rating.value, rating.low, rating.high, results.score()].map(number);
        let counts =
            [results.wins, results.draws, results.losses, standing.forfeits].map(|count| count.to_string());
        table.push(
            [format!("{rank}"), players[standing.player].name.clone()]
                .into_iter()
                .chain(figures)
                .chain(counts),
        );
    }
    table
}

fn json(
    rules: Rules,
    players: &[Entrant],
    standings: &[Standing],
    pairings: &[Pairing],
    interrupted: bool,
) -> Value {
    let name = |player: usize| players[player].name.as_str();
    let standing = |(standing, rank): (&Standing, usize)| {
        let results = standing.results();
        json!({
            "rank": rank,
            "player": name(standing.player),
            "elo": standing.rating.value,
            "elo_interval": summary::interval(standing.rating),
            "score": results.score(),
            "wins": results.wins,
            "draws": results.draws,
            "losses": results.losses,
            "forfeits": standing.forfeits,
        })
    };
    let pairing = |pairing: &Pairing| summary::json(&pairing.tally, pairing.players.map(name), None);
    json!({
        "rules": rules,
        "standings": standings.iter().zip(1..).map(standing).collect::<Value>(),
        "matches": pairings.iter().map(pairing).collect::<Value>(),
        "interrupted": interrupted,
    })
}
