//! `rowsmith report`: a run as one HTML page that loads nothing from elsewhere.

mod chart;
mod figures;
mod stones;

use std::path::PathBuf;

use super::output::{clock, say};
use crate::error::Result;
use crate::files;
use crate::train::config::Config;
use crate::train::folder::RunFolder;
use crate::train::metrics::{self, Generation, Judge};
use crate::train::plan::Plan;

#[derive(clap::Args)]
pub struct Args {
    /// The run folder, finished or not
    #[arg(value_name = "DIR", default_value = "runs/default")]
    run: PathBuf,
    /// The page to write [default: DIR/report.html, which is always replaced]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let folder = RunFolder::new(&args.run);
    let (config, history) = (folder.config()?, folder.history()?);
    let out = args.out.unwrap_or_else(|| folder.report_path());
    files::check_output(&out, args.force || out == folder.report_path())?;
    files::write(&out, page(&folder, &config, &history).as_bytes())?;
    say(out.display())
}

/// The whole page. A part whose files cannot be read says so in its place.
pub fn page(folder: &RunFolder, config: &Config, history: &[Generation]) -> String {
    let root = folder.root().canonicalize().unwrap_or_default();
    let name = escape(&root.file_name().unwrap_or_default().to_string_lossy());
    let plan = Plan::of(folder, config, history);
    let state = match plan.time_left() {
        _ if plan.is_finished() => "finished".into(),
        Some(left) => format!("unfinished, about {} to go", clock(left.as_secs_f64())),
        None => "unfinished".into(),
    };
    let body = match history.last() {
        None => card("full", "Nothing yet", "No generation is finished.", ""),
        Some(latest) => [
            tiles(history),
            figures::strength(history),
            figures::loss(history),
            figures::calibration(latest),
            figures::lengths(latest),
            figures::results(history),
            stones::patterns(folder, metrics::best(history)),
            stones::games(folder, latest.generation),
            figures::throughput(history),
            figures::time(history),
            figures::policy(history),
            table(history),
        ]
        .concat(),
    };
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
         <meta name=viewport content='width=device-width,initial-scale=1'>\
         <title>{name}: rowsmith run</title>\n<style>{}</style>\n\
         <header><h1>{name}</h1><p>rowsmith run &middot; {} &middot; seed {} &middot; {state}</header>\n\
         <main>{body}{}</main>\n<script>{}</script></html>\n",
        include_str!("page.css"),
        config.rules,
        config.seed,
        card(
            "full",
            "Config",
            "",
            &format!(
                "<details><summary>config.toml</summary><pre>{}</pre></details>",
                escape(&config.to_toml())
            )
        ),
        include_str!("replay.js"),
    )
}

/// A titled box. `width` is empty, `wide` or `full`; the rest is HTML.
fn card(width: &str, title: &str, caption: &str, body: &str) -> String {
    format!("<section class='{width}'><h2>{title}</h2><p>{caption}</p>{body}</section>\n")
}

fn tiles(history: &[Generation]) -> String {
    let (best, [games, positions]) = (metrics::best(history), metrics::played(history));
    let rating = best.checked_sub(1).and_then(|index| metrics::ratings(history)[index as usize]);
    let tiles = [
        (rating.map_or("unknown".into(), |rating| format!("{:+.0}", rating.elo)), "Elo over the start"),
        (format!("{best} of {}", history.len()), "best generation"),
        (grouped(games), "games"),
        (grouped(positions), "positions"),
        (clock(metrics::seconds(history)), "time used"),
    ];
    let tiles = tiles.map(|(value, name)| format!("<div><b>{value}</b>{name}</div>"));
    format!("<div class='tiles full'>{}</div>\n", tiles.concat())
}

fn table(history: &[Generation]) -> String {
    let row = |done: &Generation| {
        let verdict = if done.promoted { "promoted" } else { "not promoted" };
        format!(
            "<tr><td>{}<td><code>{}</code><td>{}<td>{:.5}<td>{}<td>{}<td>{verdict}{}<td>{:.1}\n",
            done.generation,
            escape(&done.weights),
            grouped(done.games.games),
            done.validation.loss,
            done.opponent,
            done.elo,
            if done.decided_by == Judge::Loss { " by loss" } else { "" },
            done.seconds.total(),
        )
    };
    let head =
        "<tr><th>Generation<th>Weights<th>Games<th>Validation loss<th>Against<th>Elo<th>Verdict<th>Seconds";
    let rows: String = history.iter().rev().map(row).collect();
    card(
        "full",
        "Generations",
        "Each candidate's match, latest first.",
        &format!("<div class=scroll><table>{head}{rows}</table></div>"),
    )
}

/// As `1,234,567`.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
