//! `rowsmith bench`.

use serde_json::json;

use super::output::{say, say_json};
use crate::arena::PlayerSpec;
use crate::bench::{self, Scaling};
use crate::error::Result;
use crate::learn::tuner::Cost;
use crate::simd::Simd;
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// Five-in-a-row weights: a file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// Iterations for each position
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,
    /// In place of the searches, find how many cores a generation can use after so many nodes of training, as in 2e9
    #[arg(long, value_name = "WORK", value_parser = work, conflicts_with = "depth")]
    scaling: Option<u64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn work(text: &str) -> Result<u64, &'static str> {
    let nodes = text.parse().ok().filter(|nodes| (0.0..=1e12).contains(nodes));
    nodes.map(|nodes: f64| nodes as u64).ok_or("expected a number of nodes from 0 to 1e12")
}

pub fn run(args: Args) -> Result<()> {
    let weights = args.weights.weights(bench::RULES)?;
    if let Some(work) = args.scaling {
        return say_scaling(&Scaling::at(work, weights, &Stop::on_signals()?)?, args.json);
    }
    let (nodes, time) = bench::search(weights, args.depth);
    let (seconds, simd) = (time.as_secs_f64(), Simd::detect().name());
    let rate = (nodes as f64 / seconds) as u64;
    if args.json {
        return say_json(
            &json!({ "signature": nodes, "nodes_per_second": rate, "simd": simd, "seconds": seconds }),
        );
    }
    say(format!("signature {nodes}, {rate} nodes a second on {simd}"))
}

fn say_scaling(scaling: &Scaling, as_json: bool) -> Result<()> {
    let Scaling { job, config, samples, playing, learning } = scaling;
    let mut text = format!(
        "{} games at {} nodes with {} variations; {samples} quiet positions in batches of {}",
        job.games, job.nodes, job.variations, config.batch
    );
    let mut object = json!({ "games": job.games, "nodes": job.nodes, "positions": samples });
    for (name, Cost { work, chain }) in
        [("selfplay", *playing), ("learning", *learning), ("generation", scaling.whole())]
    {
        let (work, chain) = (work.as_secs_f64(), chain.as_secs_f64());
        text +=
            &format!("\n{name:<10} {work:7.2} s, longest chain {chain:6.3} s, ratio {:5.0}", work / chain);
        object[name] = json!({ "seconds": work, "chain_seconds": chain, "ratio": work / chain });
    }
    if as_json { say_json(&object) } else { say(text) }
}
