//! Pages that lay runs over each other: any runs, the stages of one, or a sweep.

use std::path::{Path, PathBuf};

use maud::{Markup, html};

use super::chart::{Axis, Chart, Point};
use super::figures;
use super::html::{card, clock, folder_name, grouped, page};
use super::run::damage;
use crate::arena::stats::Estimate;
use crate::error::Result;
use crate::jobs::kind::JobKind;
use crate::jobs::run::metrics::Generation;
use crate::jobs::run::state::RunState;
use crate::jobs::run::strength::Strength;
use crate::jobs::stages;
use crate::jobs::sweep::{Conclusion, SweepRecord};

const COLOURS: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "grey"];

/// Runs that share a colour and a name.
struct RunGroup {
    name: String,
    /// Each with the seconds that the stages before it took.
    runs: Vec<(f64, RunState)>,
}

/// The runs in `roots`. Each stage counts as one, and its minutes follow those of the stage before.
pub fn runs(title: &str, roots: &[PathBuf]) -> Result<String> {
    let mut groups = Vec::new();
    for root in roots {
        for (seconds_before, run) in timed(root)? {
            let path = run.folder.root();
            let name = if roots.len() == 1 { folder_name(path) } else { path.display().to_string() };
            groups.push(RunGroup { name, runs: vec![(seconds_before, run)] });
        }
    }
    let kind = if roots.len() == 1 { "stages" } else { "runs" };
    Ok(page(title, &[&"rowsmith", &format!("{} {kind}", groups.len())], cards(&groups)))
}

/// A run that has not begun, or cannot be read, is left out of the charts. Of stages, the last is shown.
pub fn sweep(root: &Path, record: &SweepRecord) -> String {
    let groups = record.settings.iter().map(|setting| RunGroup {
        name: setting.name.clone(),
        runs: record
            .seeds
            .iter()
            .filter_map(|&seed| timed(&setting.run_path(root, seed)).ok()?.pop())
            .collect(),
    });
    let groups: Vec<RunGroup> = groups.collect();
    let result = match record.ratings() {
        Some(ratings) => verdict(record, &ratings),
        None => card("full", "No verdict yet", "The runs play each other once all are trained.", ""),
    };
    let (settings, seeds) = (format!("{} settings", groups.len()), format!("{} seeds", record.seeds.len()));
    page(
        &folder_name(root),
        &[&"rowsmith sweep", &settings, &seeds],
        [result].into_iter().chain(cards(&groups)),
    )
}

fn timed(root: &Path) -> Result<Vec<(f64, RunState)>> {
    let stages = stages::read(root)?.into_iter().scan(0.0, |seconds, run| {
        let before = *seconds;
        *seconds += run.seconds();
        Some((before, run))
    });
    Ok(stages.collect())
}

fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

fn verdict(record: &SweepRecord, ratings: &[Vec<Estimate>]) -> Markup {
    let conclusion = Conclusion::of(ratings, &record.meetings());
    let ends = conclusion.elo.iter().flat_map(|elo| [elo.low, elo.high]);
    let y = Axis::up_to(ends.chain(ratings.iter().flatten().map(|run| run.value)).flatten());
    let mut chart = Chart::new(1, "rank", Axis::counting(1, ratings.len()), y);
    let mut rows = Vec::new();
    for (&index, rank) in conclusion.ranking.iter().zip(1..) {
        let (x, elo, runs) =
            (f64::from(rank), conclusion.elo[index], ratings[index].iter().filter_map(|run| run.value));
        chart.estimates(colour(index), &[(x, elo)]);
        for (value, seed) in runs.clone().zip(&record.seeds) {
            chart.dot(
                &format!("{} pale", colour(index)),
                [x + 0.12, value],
                3.0,
                &format!("seed {seed}: {value:+.0}"),
            );
        }
        let by_seed: Vec<String> = runs.map(|value| format!("{value:+.0}")).collect();
        let name = name_cell(index, &record.settings[index].name);
        rows.push(html! { tr { td { (rank) } (name) td { (elo) } td { (by_seed.join(" ")) } } });
    }
    let table = html! {
        .scroll { table {
            tr { th { "Rank" } th.name { "Setting" } th { "Elo against the mean" } th { "By seed" } }
            @for row in rows { (row) }
        } }
    };
    let caption = format!(
        "Each run met each other in {} pairs at {}. Pale dots are single runs.",
        record.pairs,
        record.control()
    );
    html! {
        (card("wide", "Verdict", html! { b { (conclusion.explain(&record.names())) "." } }, table))
        (card("", "Elo with 95% intervals", caption, chart.html()))
    }
}

fn name_cell(index: usize, name: &str) -> Markup {
    html! { td.name { span class=(colour(index)) { "●" } " " (name) } }
}

fn cards(groups: &[RunGroup]) -> impl Iterator<Item = Markup> {
    let runs = || groups.iter().flat_map(|group| &group.runs).map(|(_, run)| run);
    let last = || runs().filter_map(|run| run.strength(run.best()));
    let conditions = |found: &Strength| (found.reference.clone(), found.nodes);
    let alike = last().zip(last().skip(1)).all(|(one, other)| conditions(one) == conditions(other));
    let starts: Vec<String> = runs().map(start).collect();
    let caveats = html! {
        @if !alike {
            " The runs were measured against other weights or at other nodes, so these do not compare."
        }
        @if starts.iter().any(|start| *start != starts[0]) { " They started from different weights." }
    };
    damage(runs()).into_iter().chain([
        elo(groups, caveats),
        curves(groups, "Validation loss", "Each run's is on its own games.", |done| done.validation.loss),
        curves(groups, "Move policy", "The percentage of held-out moves that it finds.", |done| {
            100.0 * done.validation.policy_accuracy
        }),
        curves(groups, "Games", "In each generation.", |done| done.games.games as f64),
        table(groups),
        differences(groups),
    ])
}

/// The id of the weights that a run started from.
fn start(run: &RunState) -> String {
    run.weights(0).map_or("lost".into(), |weights| weights.id())
}

/// The folder of the run that this is a stage of.
fn whole_root(run: &RunState) -> Option<&Path> {
    run.folder.root().parent().filter(|root| JobKind::in_folder(root) == Some(JobKind::Stages))
}

/// Each run's index of colour, with what `of` makes of it.
fn each<T>(groups: &[RunGroup], of: impl Fn(f64, &RunState) -> T) -> Vec<(usize, T)> {
    let of = &of;
    groups
        .iter()
        .enumerate()
        .flat_map(|(index, group)| group.runs.iter().map(move |(before, run)| (index, of(*before, run))))
        .collect()
}

/// What to call the weights that the runs were measured against.
fn reference(groups: &[RunGroup]) -> &str {
    groups.iter().flat_map(|group| &group.runs).next().map_or("", |(_, run)| run.config.reference_name())
}

fn elo(groups: &[RunGroup], caveats: Markup) -> Markup {
    let curves = each(groups, |seconds_before, run| (seconds_before / 60.0, run.curve()));
    let curves = curves.into_iter().map(|(index, (before, curve))| (colour(index), before, curve));
    let mut chart = figures::learning(&Vec::from_iter(curves), reference(groups));
    groups.iter().enumerate().for_each(|(index, group)| chart.key(colour(index), &group.name));
    card("wide", "Learning curves", html! { "Elo, with 95% intervals." b { (caveats) } }, chart.html())
}

fn curves(groups: &[RunGroup], title: &str, caption: &str, value: fn(&Generation) -> f64) -> Markup {
    let series = each(groups, |_, run| {
        run.history.iter().map(|done| [done.generation.into(), value(done)]).collect::<Vec<Point>>()
    });
    let longest = series.iter().map(|(_, points)| points.len()).max().unwrap_or(0);
    let y = Axis::around(series.iter().flat_map(|(_, points)| points).map(|point| point[1]));
    let mut chart = Chart::new(1, "generation", Axis::counting(1, longest.max(1)), y);
    series.iter().for_each(|(index, points)| chart.series(colour(*index), points));
    card("", title, caption, chart.html())
}

fn table(groups: &[RunGroup]) -> Markup {
    let has_stages = groups.iter().flat_map(|group| &group.runs).any(|(_, run)| whole_root(run).is_some());
    let cells = each(groups, |_, run| {
        let [elo, against] = run
            .strength(run.best())
            .map_or_else(Default::default, |found| [found.elo, found.elo_against_reference]);
        let whole = || stages::strength(whole_root(run).unwrap_or(run.folder.root()), run);
        html! {
            td { (run.config.seed) }
            td { (run.best()) " of " (run.latest()) }
            td { (grouped(run.played()[0])) }
            td { (clock(run.seconds())) }
            @if has_stages { td { @if let Some(found) = whole() { (found.elo) } } }
            td { (elo) }
            td { (against) }
        }
    });
    let rows = html! {
        tr {
            th.name { "Run" }
            @for head in ["Seed", "Best generation", "Games", "Time", "Elo over the start"] { th { (head) } }
            @if has_stages { th { "Over the stage's start" } }
            th { "Against " (reference(groups)) }
        }
        @for (index, cells) in cells { tr { (name_cell(index, &groups[index].name)) (cells) } }
    };
    card("full", "Runs", "", html! { .scroll { table { (rows) } } })
}

/// The keys in which the groups' configs differ, and their starts if those do.
fn differences(groups: &[RunGroup]) -> Markup {
    let configs: Vec<_> = groups
        .iter()
        .enumerate()
        .filter_map(|(index, group)| {
            let run = &group.runs.first()?.1;
            let mut keys = run.config.keys();
            keys.insert("starting weights".into(), start(run).into());
            Some((index, keys))
        })
        .collect();
    let mut keys: Vec<&String> = configs.iter().flat_map(|(_, keys)| keys.keys()).collect();
    keys.sort();
    keys.dedup();
    keys.retain(|&key| configs.iter().any(|(_, config)| config.get(key) != configs[0].1.get(key)));
    if keys.is_empty() {
        return card("full", "Configs", "They do not differ.", "");
    }
    let rows = html! {
        tr { th.name { "Run" } @for key in &keys { th { (key) } } }
        @for (index, config) in &configs {
            tr {
                (name_cell(*index, &groups[*index].name))
                @for &key in &keys { td { (config.get(key).map_or("unset".into(), ToString::to_string)) } }
            }
        }
    };
    card("full", "Configs", "The keys in which they differ.", html! { .scroll { table { (rows) } } })
}
