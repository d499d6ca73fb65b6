//! `rowsmith openings`.

use std::path::PathBuf;

use super::options::Threads;
use super::output::{bar, note, say, unused};
use crate::arena::PlayerSpec;
use crate::arena::openings::{Generator, Series, USUAL_SEED};
use crate::data::records::{Format, Record};
use crate::error::{Error, Result};
use crate::files::Claim;
use crate::game::{Board, Rules, notation};

#[derive(clap::Args)]
pub struct Args {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: the weights file's, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// How many to write
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The nodes of the last and deepest search that must call an opening level [default: 100000; on
    /// Toto's boards and those under 9, 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    nodes: Option<u64>,
    /// The weights that judge balance: a file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// Chooses the openings, as it does in a match
    #[arg(long, default_value_t = USUAL_SEED)]
    seed: u64,
    /// Make openings to train from, which no match uses
    #[arg(long)]
    training: bool,
    /// Write offsets from the centre (0,0, 1,-1) in place of pos notation (h8i7)
    #[arg(long)]
    offsets: bool,
    #[command(flatten)]
    threads: Threads,
    /// The file to write, as SGF if its name ends in .sgf [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    fn generator(&self, rules: Rules) -> Result<Generator> {
        let nodes = self.nodes.unwrap_or(Generator::full_nodes(rules));
        let series = if self.training { Series::Training } else { Series::Test };
        let generator =
            Generator::level(rules, self.seed, self.weights.weights(rules)?, nodes).in_series(series);
        let has_own_judge = self.nodes.is_some() || self.weights != PlayerSpec::Embedded;
        Ok(if has_own_judge { generator } else { generator.with_stock() })
    }
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.map_or_else(|| PlayerSpec::default_rules([&args.weights]), Ok)?;
    let generator = args.generator(rules)?;
    let is_sgf = !args.offsets && args.out.as_deref().and_then(Format::of) == Some(Format::Sgf);
    let format = if is_sgf { Format::Sgf } else { Format::Text };
    let claim = |path| Claim::file(path, format.endings(), args.force, &args.weights.inputs());
    let claim = args.out.as_deref().map(claim).transpose()?;
    unused("--force", args.force && args.out.is_none(), "there is no --out");
    args.threads.start()?;

    let bar = bar("openings", args.count.into(), "openings");
    let boards = generator.distinct(args.count as usize, move |found| bar.set_position(found as u64))?;
    if boards.is_empty() {
        return Err(Error::failure(format!(
            "found no level opening for {rules}; fewer --nodes let more pass"
        )));
    } else if boards.len() < args.count as usize {
        note(format!("note: found only {} distinct level openings for {rules}", boards.len()));
    }
    let line = |board: &Board| {
        if args.offsets {
            Ok(notation::offsets(board.moves(), rules.size()) + "\n")
        } else {
            format.write(&Record::of(board)).map_err(Error::failure)
        }
    };
    let text: String = boards.iter().map(line).collect::<Result<_>>()?;
    match claim {
        Some(claim) => claim.write(text.as_bytes()),
        None => say(text.trim_end()),
    }
}
