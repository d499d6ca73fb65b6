//! The page of one run.

use super::html::{self, card, clock, escape, grouped};
use super::{figures, stones};
use crate::train::config::Config;
use crate::train::folder::RunFolder;
use crate::train::metrics::{self, Generation, Judge};
use crate::train::plan::Plan;

/// The whole page. A part whose files cannot be read says so in its place.
pub fn page(folder: &RunFolder, config: &Config, history: &[Generation]) -> String {
    let root = folder.root().canonicalize().unwrap_or_default();
    let name = root.file_name().unwrap_or_default().to_string_lossy();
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
    let toml =
        format!("<details><summary>config.toml</summary><pre>{}</pre></details>", escape(&config.to_toml()));
    let about =
        format!("rowsmith run &middot; {} &middot; seed {} &middot; {state}", config.rules, config.seed);
    html::page(&name, &about, &(body + &card("full", "Config", "", &toml)))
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
