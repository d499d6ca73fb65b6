//! `rowsmith spsa`.

use std::path::PathBuf;

use super::options::Threads;
use super::output::say;
use super::progress::Bars;
use super::table::TextTable;
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::files;
use crate::game::Rules;
use crate::jobs::spsa::{self, Job};
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// The weights whose search to tune: a file, a run folder, embedded or zero
    #[arg(value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// The job's folder; the same command resumes it
    #[arg(long, value_name = "DIR", default_value = "runs/spsa")]
    out: PathBuf,
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: the weights file's, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Pairs of games in all, rounded up to a multiple of 32
    #[arg(long, value_name = "N", default_value_t = 8000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    pairs: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,
    /// The source of the openings and the trials
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.map_or_else(|| PlayerSpec::default_rules([&args.weights]), Ok)?;
    let weights = args.weights.weights(rules)?;
    args.threads.start()?;
    let job = Job { weights: weights.id(), rules, nodes: args.nodes, seed: args.seed };
    let path = spsa::result_path(&args.out);
    files::check_not_input(&path, &args.weights.inputs())?;
    let tuned = job.run(&args.out, &weights, args.pairs, &Bars::default(), &Stop::on_signals()?)?;

    let mut table = TextTable::new(["parameter", "before", "after"]);
    let mut rows: Vec<_> = weights.parameters().into_iter().zip(tuned.parameters()).collect();
    rows.sort_unstable();
    for ((name, before), (_, after)) in rows {
        table.push([name.to_owned(), before.to_string(), after.to_string()]);
    }
    say(format!(
        "{table}\nwrote {}; a match against {} will say what it gained",
        path.display(),
        args.weights
    ))
}
