//! `rowsmith ship`: from weights to a contest entry.

use std::path::PathBuf;

use serde_json::json;

use super::output::{note, say, say_json};
use crate::arena::weights_file;
use crate::error::Result;
use crate::player::Slots;
use crate::ship::{
    Comparison, Contents, Entry, Identity, Manifest, Only, Page, Platform, Stronger, Workspace, compare,
};
use crate::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// Weights files, or run folders for their best.weights. Each fills the slot of its own rules;
    /// the other slots keep the stock weights
    #[arg(value_name = "WEIGHTS")]
    weights: Vec<PathBuf>,
    /// Leave out the weights and proofs that these rules do not need; may be repeated. A bare name, such as
    /// toto, stands for all its boards [default: keep everything]
    #[arg(long, value_name = "RULES")]
    only: Vec<Only>,
    /// The bot's name, in its files and in its answer to ABOUT
    #[arg(long, default_value = "rowsmith", value_parser = name)]
    name: String,
    /// Its author, in that answer or on its page
    #[arg(long, value_name = "TEXT", value_parser = author)]
    author: Option<String>,
    /// Build for another platform; Gomocup's is x86_64-pc-windows-gnu [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<Platform>,
    /// Write sources that build the bot with nothing but Rust, in place of a program
    #[arg(long, conflicts_with = "target")]
    source: bool,
    /// Write NAME.html, one page on which to play the bot in a browser, in place of a program
    #[arg(long, conflicts_with_all = ["target", "source"])]
    web: bool,
    /// The folder for the entry [default: dist; with --source, dist/NAME-source]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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

fn name(text: &str) -> Result<String, &'static str> {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
    let fits = is_plain && text.len() <= 40 && text.starts_with(char::is_alphanumeric);
    fits.then(|| text.into())
        .ok_or("Gomocup takes letters, digits and -_. in a name: up to 40, the first no mark")
}

fn author(text: &str) -> Result<String, &'static str> {
    let fits = (1..=200).contains(&text.len())
        && !text.contains(|letter: char| letter == '"' || letter.is_control());
    fits.then(|| text.into()).ok_or("ABOUT takes one line of up to 200 bytes, with no double quote")
}

pub fn run(args: Args) -> Result<()> {
    let inputs: Vec<PathBuf> = args.weights.iter().map(|path| weights_file(path)).collect();
    let usual = if args.source { format!("dist/{}-source", args.name) } else { "dist".into() };
    let contents = &Contents::new(Slots::load(&inputs)?, args.only)?;
    let (identity, folder) =
        (&Identity { name: args.name, author: args.author }, args.out.unwrap_or(usual.into()));
    let workspace = || {
        contents.slots.remarks().into_iter().for_each(note);
        Workspace::open(args.cache, note)
    };
    let manifest = if args.web {
        let page = Page { contents, identity, path: folder.join(format!("{}.html", identity.name)) };
        let _claim = page.claim(args.force, &inputs)?;
        page.ship(&workspace()?)?
    } else {
        let platform = args.target.unwrap_or_else(Platform::own);
        let entry = Entry { contents, identity, platform, folder, is_source: args.source };
        let _claims = entry.claim(args.force, &inputs)?;
        entry.ship(&workspace()?)?
    };
    if let Some(why) = &manifest.not_run {
        note(format!("warning: the bot was not run, as {why}"));
    }
    let comparisons = compare(&contents.slots, &Stop::on_signals()?, note)?;
    if comparisons.iter().any(|found| found.stronger == Some(Stronger::Stock)) {
        note(
            "warning: the stock weights are stronger than some of yours; leave those out, or train them further",
        );
    }
    if args.json {
        let mut object = json!(manifest);
        object["against_stock"] = json!(comparisons);
        return say_json(&object);
    }
    print(if args.web { "page" } else { "bot" }, &manifest)?;
    let lines: Vec<String> = comparisons.iter().map(Comparison::to_string).collect();
    if lines.is_empty() {
        Ok(())
    } else {
        say(format!("\nAgainst the stock weights\n  {}", lines.join("\n  ")))
    }
}

fn print(kind: &str, Manifest { files, bytes, slots, checks, not_run, .. }: &Manifest) -> Result<()> {
    say(format!("A {kind} of {:.2} MB\n  {}\n\nWeights", *bytes as f64 / 1e6, files.join("\n  ")))?;
    for filled in slots {
        say(format!("  {:<8}  {}  {}", filled.slot, filled.id, filled.file.as_deref().unwrap_or("(stock)")))?;
    }
    let checks: Vec<String> =
        checks.iter().cloned().chain(not_run.iter().map(|why| format!("not run, as {why}"))).collect();
    if checks.is_empty() { Ok(()) } else { say(format!("\nChecked\n  {}", checks.join("\n  "))) }
}
