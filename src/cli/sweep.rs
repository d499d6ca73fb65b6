//! `rowsmith sweep`.

use std::path::PathBuf;

use serde_json::json;

use super::options::start_pool;
use super::output::{say, say_json};
use super::progress::Bars;
use super::table::TextTable;
use super::train::{RunOptions, folder};
use crate::error::Result;
use crate::jobs::sweep::{Conclusion, Sweep, Vary, own_config};
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// The TOML config that all runs start from [default: as for train]
    config: Option<PathBuf>,
    /// A key and its values, as in tune.epochs=1,2; with several keys, every combination is trained
    #[arg(long, value_name = "KEY=A,B")]
    vary: Vec<Vary>,
    /// Runs of each setting, with the config's seed and those after it
    #[arg(long, value_name = "N", default_value_t = 3)]
    seeds: u64,
    /// The sweep's folder; the same command resumes it [default: runs/, the config's name and -sweep]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Pairs that each run plays, shared among the other runs
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pairs: u64,
    /// Nodes a move in those games [default: the config's measure.nodes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    nodes: Option<u64>,
    /// Milliseconds a move in place of nodes, for settings that differ in speed
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = clap::value_parser!(u64).range(1..=300_000))]
    move_ms: Option<u64>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(args: Args) -> Result<()> {
    let Args { config, vary, seeds, out, pairs, nodes, move_ms, json, options } = args;
    let root = folder(out, config.as_ref(), "-sweep");
    let varied: Vec<&str> = vary.iter().map(|vary| vary.0[0].key.as_str()).collect();
    let base = options.request(root.clone(), (config, own_config(&root)), &varied)?;
    start_pool(base.threads.or(base.config.config(None).threads.map(|threads| threads as usize)))?;
    let (sweep, bars) = (Sweep { base, vary, seeds, pairs, nodes, move_ms }, Bars::default());
    let record = bars.end(&root, sweep.run(&bars, &Stop::on_signals()?))?;

    let ratings = record.ratings().expect("a finished sweep has all its matches");
    let conclusion = Conclusion::of(&ratings, &record.meetings());
    let by_seed = |setting: usize| ratings[setting].iter().map(|run| run.value.unwrap_or(0.0));
    if json {
        let settings =
            record.settings.iter().zip(&conclusion.elo).enumerate().map(|(index, (setting, elo))| {
                let runs = record
                    .seeds
                    .iter()
                    .zip(by_seed(index))
                    .zip(&record.weights[index * record.seeds.len()..]);
                let runs = runs
                    .map(|((seed, elo), weights)| json!({ "seed": seed, "elo": elo, "weights": weights }));
                json!({
                    "set": setting.set, "elo": elo.value, "elo_interval": [elo.low, elo.high],
                    "folder": setting.folder, "runs": Vec::from_iter(runs),
                })
            });
        return say_json(&json!({
            "settings": Vec::from_iter(settings), "better": conclusion.better().map(|index| &record.settings[index].set),
            "p_value": conclusion.p_value, "spread": conclusion.spread,
            "nodes": record.control().nodes, "move_ms": record.move_ms,
        }));
    }
    let mut table = TextTable::new(["setting", "Elo against the mean", "by seed"]);
    for &index in &conclusion.ranking {
        let runs: Vec<String> = by_seed(index).map(|elo| format!("{elo:+.0}")).collect();
        table.push([record.settings[index].name.clone(), conclusion.elo[index].to_string(), runs.join(" ")]);
    }
    say(format!("{table}\n{}", conclusion.explain(&record.names())))
}
