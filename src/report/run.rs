//! The page of one run.

use maud::{Markup, html};

use super::html::{card, clock, folder_name, grouped};
use super::{figures, stones};
use crate::jobs::run::state::RunState;

/// The whole page. A part whose files cannot be read says so in its place.
pub fn page(run: &RunState) -> String {
    let RunState { folder, config, history, .. } = run;
    let state = match run.time_left() {
        _ if run.is_finished() => "finished".into(),
        Some(left) => format!("unfinished, about {} to go", clock(left.as_secs_f64())),
        None => "unfinished".into(),
    };
    let cards = match history.last() {
        None => vec![card("full", "Nothing yet", "No generation is finished.", "")],
        Some(latest) => vec![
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
        ],
    };
    let toml = html! { details { summary { "config.toml" } pre { (config.to_toml()) } } };
    super::html::page(
        &folder_name(folder.root()),
        &[&"rowsmith run", &config.rules, &format!("seed {}", config.seed), &state],
        damage([run]).into_iter().chain(cards).chain([card("full", "Config", "", toml)]),
    )
}

/// A card that names what could not be read, if there is any.
pub fn damage<'a>(runs: impl IntoIterator<Item = &'a RunState>) -> Option<Markup> {
    let faults: Vec<&String> = runs.into_iter().flat_map(|run| &run.damage).collect();
    let caption = html! { "The rest is shown. " code { "train" } " makes them again, or says what to do." };
    let list = html! { @for fault in &faults { (fault) br; } };
    (!faults.is_empty()).then(|| card("full", "Damaged files", caption, list))
}

fn tiles(run: &RunState) -> Markup {
    let (strength, [games, positions]) = (run.strength(run.best()), run.played());
    let [gain, against] =
        strength.map_or_else(Default::default, |found| [found.elo, found.elo_against_reference]);
    html! {
        .tiles.full {
            div { b { (gain) } "Elo over the start" }
            div { b { (against) } "Elo against " (run.config.reference_name()) }
            div { b { (run.best()) " of " (run.latest()) } "best generation" }
            div { b { (grouped(games)) } "games" }
            div { b { (grouped(positions)) } "positions" }
            div { b { (clock(run.seconds())) } "time used" }
        }
    }
}

fn verdict(run: &RunState) -> Markup {
    let (Some(found), reference) = (run.strength(run.best()), run.config.reference_name()) else {
        return html! {};
    };
    card("full", "Verdict", html! { b { (found.verdict(reference)) } " " (found.figures(reference)) "." }, "")
}

fn table(run: &RunState) -> Markup {
    let curve = run.curve();
    let heads = ["Generation", "Weights", "Games", "Validation loss", "Verdict", "Elo", "Seconds"];
    let rows = html! {
        tr { @for head in heads { th { (head) } } }
        @for done in run.history.iter().rev() {
            tr {
                td { (done.generation) }
                td { code { (done.weights) } }
                td { (grouped(done.games.games)) }
                td { (format!("{:.5}", done.validation.loss)) }
                td { (done.verdict()) }
                td { @for rated in &curve { @if rated.generation == done.generation { (rated.elo) } } }
                td { (format!("{:.1}", done.seconds.total())) }
            }
        }
    };
    card("full", "Generations", "Latest first.", html! { .scroll { table { (rows) } } })
}
