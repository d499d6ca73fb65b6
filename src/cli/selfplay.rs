//! `rowsmith selfplay`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::options::{Threads, check_options};
use super::output::{bar, note, say, say_json};
use crate::arena::PlayerSpec;
use crate::data::games::GameWriter;
use crate::error::{Error, Result};
use crate::files::{Claim, Endings};
use crate::game::Rules;
use crate::jobs::config::Config;
use crate::jobs::selfplay::Begun;
use crate::learn::openings::ListedOpenings;
use crate::learn::schedule::SelfPlaySchedule;
use crate::learn::selfplay::SelfPlay;
use crate::learn::shard::Shard;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: the weights file's, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// The player of both sides: a weights file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// Games, over all shards [default: as in a generation at the weights' place in the schedule]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Nodes a move, on average [default: likewise]
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Searched moves after which a game is cut short [default: likewise]
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// Play a few more moves from this many leaves of each game's searches, for the tuner to learn from [default: as for --games]
    #[arg(long, value_name = "N")]
    variations: Option<u64>,
    /// The fewest and most random stones to start from [default: 4,9; on small boards 1 to the size]
    #[arg(long, value_name = "MIN,MAX", value_parser = stone_range)]
    opening_stones: Option<[u32; 2]>,
    /// The largest score of a balanced opening [default: 150; on small boards anything unproved]
    #[arg(long, value_name = "SCORE")]
    balance: Option<i32>,
    /// Start from these positions in place of random stones: text, SGF or psq, or a folder of them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["opening_stones", "balance"])]
    openings: Option<PathBuf>,
    /// Take only the first N moves of each game in --openings
    #[arg(long, value_name = "N", requires = "openings", conflicts_with_all = ["opening_stones", "balance"], value_parser = clap::value_parser!(u32).range(1..))]
    opening_plies: Option<u32>,
    /// Leave out the bad games of --openings, in place of stopping at the first
    #[arg(long, requires = "openings", conflicts_with_all = ["opening_stones", "balance"])]
    skip_bad: bool,
    /// Start a third of the games at these positions, whose last moves are wrong, as train --study does
    #[arg(long, value_name = "FILE")]
    mistakes: Option<PathBuf>,
    /// With a game's number, the source of all its randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play only games I, I + N, I + 2N and so on; I counts from 0
    #[arg(long, value_name = "I/N", default_value_t = Shard::ALL)]
    shard: Shard,
    /// The game file to write
    #[arg(long, value_name = "FILE", default_value = "selfplay.games")]
    out: PathBuf,
    /// Add the games that FILE lacks, if the same job began it
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

fn stone_range(text: &str) -> Result<[u32; 2], &'static str> {
    let (fewest, most) = text.split_once([',', '-']).unwrap_or((text, text));
    let numbers = fewest.trim().parse().ok().zip(most.trim().parse().ok());
    numbers.map(Into::into).ok_or("expected a number of stones, or two such as 4,9")
}

impl Args {
    /// The schedule, with the options pinned. A file that is resumed keeps the values that it began with.
    fn schedule(&self, rules: Rules) -> Result<SelfPlaySchedule> {
        let begun = if self.resume { Begun::of(&self.out) } else { Begun::default() };
        let (Args { opening_stones, balance, .. }, usual) = (self, SelfPlaySchedule::default());
        let selfplay = SelfPlaySchedule {
            games: usual.games.unless(self.games),
            nodes: usual.nodes.unless(self.nodes.or(begun.nodes)),
            variations: usual.variations.unless(self.variations.or(begun.variations)),
            max_moves: usual.max_moves.unless(self.max_moves.or(begun.max_moves)),
            opening_stones: *opening_stones,
            balance: *balance,
            ..usual
        };
        let config = Config { rules, selfplay, ..Config::default() };
        check_options(&config).map(|()| config.selfplay)
    }
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.map_or_else(|| PlayerSpec::default_rules([&args.weights]), Ok)?;
    let (schedule, weights) = (args.schedule(rules)?, args.weights.weights(rules)?);
    let read =
        |path: &PathBuf| ListedOpenings::read(path, rules, args.opening_plies, args.skip_bad).map(Arc::new);
    let openings = args.openings.as_ref().map(read).transpose()?;
    let read = |path: &PathBuf| ListedOpenings::read(path, rules, None, false).map(Arc::new);
    let mistakes = args.mistakes.as_ref().map(read).transpose()?;
    let inputs = Vec::from_iter(
        args.weights.inputs().into_iter().chain(args.openings.clone()).chain(args.mistakes.clone()),
    );
    let _claim = Claim::file(&args.out, Endings::GAMES, args.force || args.resume, &inputs)?;
    args.threads.start()?;
    let stop = Stop::on_signals()?;
    let mut job = SelfPlay::scheduled(rules, &schedule, weights, &stop)?.shard(args.shard);
    job.seed = args.seed;
    let job = job.starting_from(openings).studying(mistakes);
    if !args.resume {
        GameWriter::create(&args.out, &job.header())?;
    }

    let (began, progress) = (Instant::now(), bar("self-play", args.shard.share_of(job.games), "games"));
    let played = job.complete(&args.out, &stop, &|done| progress.set_position(done));
    drop(progress);
    if matches!(played, Err(Error::Interrupted | Error::Failure(_))) {
        note(format!("the finished games are in {}; --resume carries on", args.out.display()));
    }
    let (played, seconds) = (played?, began.elapsed().as_secs_f64());
    let counts = played.counts;
    if args.json {
        let mut object = json!(counts);
        object["seed"] = json!(args.seed);
        object["repeats"] = json!(played.repeats);
        object["seconds"] = json!(seconds);
        object["nodes"] = json!(played.nodes);
        object["nodes_per_second"] = json!((played.nodes as f64 / seconds) as u64);
        return say_json(&object);
    }
    say(format!(
        "{} games and {} positions in {} after {seconds:.1} s, with seed {}\n\
         first player {}, second player {}, drawn {}, cut short {}; {} repeat an earlier game",
        counts.games,
        counts.positions,
        args.out.display(),
        args.seed,
        counts.first_wins,
        counts.second_wins,
        counts.draws,
        counts.cut_short,
        played.repeats
    ))
}
