//! `rowsmith spsa`.

use std::path::PathBuf;

use super::options::Threads;
use super::output::{bar, note, say};
use super::table::TextTable;
use crate::arena::PlayerSpec;
use crate::error::{Error, Result};
use crate::files;
use crate::game::Rules;
use crate::jobs::kind::JobKind;
use crate::jobs::own;
use crate::jobs::spsa::{Job, Spsa};
use crate::model::Weights;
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
    let (stop, state_path, result_path) =
        (Stop::on_signals()?, args.out.join("spsa.json"), args.out.join("tuned.weights"));
    let start = Spsa::new(Job { weights: weights.id(), rules, nodes: args.nodes, seed: args.seed }, &weights);
    let (_lock, mut state) = JobKind::Spsa.lock(&args.out, || start.resume(&state_path, &result_path))?;
    let is_own = Weights::load(&result_path).ok().is_none_or(|found| found.origin.contains_key("spsa"));
    if !is_own {
        return Err(own::foreign(&result_path));
    }
    files::check_not_input(&result_path, &args.weights.inputs())?;
    if state.pairs >= args.pairs {
        note(format!("{} is already finished; raise --pairs to go on", args.out.display()));
    }
    let progress = bar("SPSA", args.pairs, "pairs").with_position(state.pairs);
    while state.pairs < args.pairs {
        state.step(&weights, &stop)?;
        own::write(&state_path, &serde_json::to_vec_pretty(&state).map_err(Error::failure)?)?;
        progress.set_position(state.pairs);
    }
    drop(progress);

    let mut tuned = state.apply(&weights);
    let how = format!(
        "{} pairs at {} nodes with seed {}, from {}",
        state.pairs,
        args.nodes,
        args.seed,
        weights.id()
    );
    tuned.origin.insert("spsa".into(), how);
    own::write(&result_path, &tuned.to_bytes())?;
    let mut table = TextTable::new(["parameter", "before", "after"]);
    for (name, before) in &start.values {
        table.push([
            name.clone(),
            before.to_string(),
            tuned.search.get(name).map_or(before.to_string(), i32::to_string),
        ]);
    }
    say(format!(
        "{table}\nwrote {}; a match against {} will say what it gained",
        result_path.display(),
        args.weights
    ))
}
