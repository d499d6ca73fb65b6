//! `rowsmith ship`: from weights to a contest entry.

use std::path::PathBuf;

use serde::Serialize;

use super::output::{note, say, say_json};
use crate::arena::weights_file;
use crate::error::Result;
use crate::files;
use crate::player::{Slot, Slots};
use crate::ship;

/// The same bot twice: Gomocup's managers speak their protocol only to a `pbrain-`.
const NAMES: [&str; 2] = ["rowsmith-bot", "pbrain-rowsmith"];
/// The largest entry that Gomocup takes without asking.
const SIZE_LIMIT: usize = 8_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Weights files, or run folders for their best.weights. Each fills the slot of its own rules;
    /// the other slots keep the stock weights
    #[arg(value_name = "WEIGHTS")]
    weights: Vec<PathBuf>,
    /// The folder for rowsmith-bot and pbrain-rowsmith
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// Where to build, and keep the compiled crates [default: ~/.cache/rowsmith/ship]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Replace an entry that is already there
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shipped {
    files: Vec<String>,
    bytes: usize,
    slots: Vec<Filled>,
    checks: Vec<String>,
}

#[derive(Serialize)]
struct Filled {
    slot: String,
    id: String,
    /// `None` for the stock weights.
    file: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let inputs: Vec<PathBuf> = args.weights.iter().map(|path| weights_file(path)).collect();
    let slots = Slots::load(&inputs)?;
    let outputs = NAMES.map(|name| args.out.join(name));
    outputs.iter().try_for_each(|path| files::check_output(path, "exe", args.force, &inputs))?;

    let (bytes, checks) = ship::build(&slots, args.cache, note)?;
    if bytes.len() > SIZE_LIMIT {
        note(format!("warning: the bot has {} bytes, and Gomocup takes {SIZE_LIMIT}", bytes.len()));
    }
    outputs.iter().try_for_each(|path| ship::write_program(path, &bytes))?;

    let filled = |slot: Slot| {
        Some(Filled {
            slot: slot.name(),
            id: slots.weights_for(slot.rules()).ok()?.id(),
            file: slots.given(slot).map(|(path, _)| path.display().to_string()),
        })
    };
    let files = outputs.iter().map(|path| path.display().to_string()).collect();
    let shipped =
        Shipped { files, bytes: bytes.len(), slots: Slot::all().filter_map(filled).collect(), checks };
    if args.json { say_json(&shipped) } else { shipped.print() }
}

impl Shipped {
    fn print(&self) -> Result<()> {
        say(format!("{}: {:.2} MB each\n\nWeights", self.files.join(" and "), self.bytes as f64 / 1e6))?;
        for Filled { slot, id, file } in &self.slots {
            say(format!("  {slot:<8}  {id}  {}", file.as_deref().unwrap_or("(stock)")))?;
        }
        say(format!("\nChecked\n  {}", self.checks.join("\n  ")))
    }
}
