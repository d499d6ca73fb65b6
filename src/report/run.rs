//! The page of one run.

use super::html::{self, card, clock, escape, grouped};
use super::{figures, stones};
use crate::jobs::run::metrics::Generation;
use crate::jobs::run::state::RunState;
use crate::jobs::run::strength::Strength;

/// The whole page. A part whose files cannot be read says so in its place.
pub fn page(run: &RunState) -> String {
    let RunState { folder, config, history, .. } = run;
    let state = match run.time_left() {
        _ if run.is_finished() => "finished".into(),
        Some(left) => format!("unfinished, about {} to go", clock(left.as_secs_f64())),
        None => "unfinished".into(),
    };
    let body = match history.last() {
        None => card("full", "Nothing yet", "No generation is finished.", ""),
        Some(latest) => [
            tiles(run),
            verdict(run),
            figures::strength(run),
            figures::loss(run),
            figures::calibration(latest),
            figures::lengths(latest),
            figures::results(history),
            stones::patterns(folder, run.best()),
            stones::games(folder, latest.generation),
            figures::throughput(history),
            figures::time(history),
            figures::policy(history),
            table(run),
        ]
        .concat(),
    };
    let toml =
        format!("<details><summary>config.toml</summary><pre>{}</pre></details>", escape(&config.to_toml()));
    let about =
        format!("rowsmith run &middot; {} &middot; seed {} &middot; {state}", config.rules, config.seed);
    html::page(
        &html::folder_name(folder.root()),
        &about,
        &(damage([run]) + &body + &card("full", "Config", "", &toml)),
    )
}

/// A card that names what could not be read, if there is any.
pub fn damage<'a>(runs: impl IntoIterator<Item = &'a RunState>) -> String {
    let faults: String =
        runs.into_iter().flat_map(|run| &run.damage).map(|fault| escape(fault) + "<br>").collect();
    if faults.is_empty() {
        return faults;
    }
    card(
        "full",
        "Damaged files",
        "The rest is shown. <code>train</code> makes them again, or says what to do.",
        &faults,
    )
}

fn tiles(run: &RunState) -> String {
    let (strength, [games, positions]) = (run.strength(run.best()), run.played());
    let tiles = [
        (strength.map(|found| found.elo).unwrap_or_default().to_string(), "Elo over the start"),
        (
            strength.map(|found| found.elo_against_reference).unwrap_or_default().to_string(),
            &format!("Elo against {}", escape(run.config.reference_name())),
        ),
        (format!("{} of {}", run.best(), run.latest()), "best generation"),
        (grouped(games), "games"),
        (grouped(positions), "positions"),
        (clock(run.seconds()), "time used"),
    ];
    let tiles = tiles.map(|(value, name)| format!("<div><b>{value}</b>{name}</div>"));
    format!("<div class='tiles full'>{}</div>\n", tiles.concat())
}

fn verdict(run: &RunState) -> String {
    let reference = run.config.reference_name();
    let text = |found: &Strength| {
        format!("<b>{}</b> {}.", escape(&found.verdict(reference)), escape(&found.figures(reference)))
    };
    run.strength(run.best()).map_or(String::new(), |found| card("full", "Verdict", &text(found), ""))
}

fn table(run: &RunState) -> String {
    let curve = run.curve();
    let row = |done: &Generation| {
        let rated = curve.iter().find(|rated| rated.generation == done.generation);
        format!(
            "<tr><td>{}<td><code>{}</code><td>{}<td>{:.5}<td>{}<td>{}<td>{:.1}\n",
            done.generation,
            escape(&done.weights),
            grouped(done.games.games),
            done.validation.loss,
            done.verdict(),
            rated.map_or(String::new(), |rated| rated.elo.to_string()),
            done.seconds.total(),
        )
    };
    let head = "<tr><th>Generation<th>Weights<th>Games<th>Validation loss<th>Verdict<th>Elo<th>Seconds";
    let rows: String = run.history.iter().rev().map(row).collect();
    card(
        "full",
        "Generations",
        "Latest first.",
        &format!("<div class=scroll><table>{head}{rows}</table></div>"),
    )
}
