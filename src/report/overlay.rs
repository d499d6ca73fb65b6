//! Pages that lay runs over each other: any runs, the stages of one, or a sweep.

use std::path::{Path, PathBuf};

use super::chart::{Axis, Chart, Point};
use super::figures;
use super::html::{self, card, clock, escape, grouped};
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
            let name = if roots.len() == 1 { html::folder_name(path) } else { path.display().to_string() };
            groups.push(RunGroup { name, runs: vec![(seconds_before, run)] });
        }
    }
    let kind = if roots.len() == 1 { "stages" } else { "runs" };
    Ok(html::page(title, &format!("rowsmith &middot; {} {kind}", groups.len()), &cards(&groups)))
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
    let about =
        format!("rowsmith sweep &middot; {} settings &middot; {} seeds", groups.len(), record.seeds.len());
    html::page(&html::folder_name(root), &about, &(result + &cards(&groups)))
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

fn verdict(record: &SweepRecord, ratings: &[Vec<Estimate>]) -> String {
    let conclusion = Conclusion::of(ratings, &record.meetings());
    let ends = conclusion.elo.iter().flat_map(|elo| [elo.low, elo.high]);
    let y = Axis::up_to(ends.chain(ratings.iter().flatten().map(|run| run.value)).flatten());
    let mut chart = Chart::new(1, "rank", Axis::counting(1, ratings.len()), y);
    let mut rows = String::new();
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
        rows += &format!(
            "<tr><td>{rank}{}<td>{elo}<td>{}\n",
            name_cell(index, &record.settings[index].name),
            by_seed.join(" ")
        );
    }
    let table = format!(
        "<div class=scroll><table><tr><th>Rank<th class=name>Setting<th>Elo against the mean<th>By seed{rows}</table></div>"
    );
    let caption = format!(
        "Each run met each other in {} pairs at {}. Pale dots are single runs.",
        record.pairs,
        record.control()
    );
    card("wide", "Verdict", &format!("<b>{}.</b>", escape(&conclusion.explain(&record.names()))), &table)
        + &card("", "Elo with 95% intervals", &caption, &chart.html())
}

fn name_cell(index: usize, name: &str) -> String {
    format!("<td class=name><span class='{}'>&#9679;</span> {}", colour(index), escape(name))
}

fn cards(groups: &[RunGroup]) -> String {
    let runs = || groups.iter().flat_map(|group| &group.runs).map(|(_, run)| run);
    let last = || runs().filter_map(|run| run.strength(run.best()));
    let conditions = |found: &Strength| (found.reference.clone(), found.nodes);
    let alike = last().zip(last().skip(1)).all(|(one, other)| conditions(one) == conditions(other));
    let caveat = if alike {
        ""
    } else {
        " <b>The runs were measured against other weights or at other nodes, so these do not compare.</b>"
    };
    let starts: Vec<String> = runs().map(start).collect();
    let unlike_starts = if starts.iter().all(|start| *start == starts[0]) {
        ""
    } else {
        " <b>They started from different weights.</b>"
    };
    [
        damage(runs()),
        elo(groups, &format!("{caveat}{unlike_starts}")),
        curves(groups, "Validation loss", "Each run's is on its own games.", |done| done.validation.loss),
        curves(groups, "Move policy", "The percentage of held-out moves that it finds.", |done| {
            100.0 * done.validation.policy_accuracy
        }),
        curves(groups, "Games", "In each generation.", |done| done.games.games as f64),
        table(groups),
        differences(groups),
    ]
    .concat()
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

fn elo(groups: &[RunGroup], caveat: &str) -> String {
    let curves = each(groups, |seconds_before, run| (seconds_before / 60.0, run.curve()));
    let curves = curves.into_iter().map(|(index, (before, curve))| (colour(index), before, curve));
    let mut chart = figures::learning(&Vec::from_iter(curves), reference(groups));
    groups.iter().enumerate().for_each(|(index, group)| chart.key(colour(index), &escape(&group.name)));
    card("wide", "Learning curves", &format!("Elo, with 95% intervals.{caveat}"), &chart.html())
}

fn curves(groups: &[RunGroup], title: &str, caption: &str, value: fn(&Generation) -> f64) -> String {
    let series = each(groups, |_, run| {
        run.history.iter().map(|done| [done.generation.into(), value(done)]).collect::<Vec<Point>>()
    });
    let longest = series.iter().map(|(_, points)| points.len()).max().unwrap_or(0);
    let y = Axis::around(series.iter().flat_map(|(_, points)| points).map(|point| point[1]));
    let mut chart = Chart::new(1, "generation", Axis::counting(1, longest.max(1)), y);
    series.iter().for_each(|(index, points)| chart.series(colour(*index), points));
    card("", title, caption, &chart.html())
}

fn table(groups: &[RunGroup]) -> String {
    let has_stages = groups.iter().flat_map(|group| &group.runs).any(|(_, run)| whole_root(run).is_some());
    let rows = each(groups, |_, run| {
        let whole = has_stages.then(|| {
            let whole = stages::strength(whole_root(run).unwrap_or(run.folder.root()), run);
            format!("<td>{}", whole.map_or(String::new(), |found| found.elo.to_string()))
        });
        let whole = whole.unwrap_or_default();
        let strength = run.strength(run.best());
        let [elo, against] =
            strength.map_or_else(Default::default, |found| [found.elo, found.elo_against_reference]);
        let (seed, games, time) = (run.config.seed, grouped(run.played()[0]), clock(run.seconds()));
        format!(
            "<td>{seed}<td>{} of {}<td>{games}<td>{time}{whole}<td>{elo}<td>{against}\n",
            run.best(),
            run.latest()
        )
    });
    let rows: String = rows
        .iter()
        .map(|(index, cells)| format!("<tr>{}{cells}", name_cell(*index, &groups[*index].name)))
        .collect();
    let of_stage = if has_stages { "<th>Over the stage's start" } else { "" };
    let head = format!(
        "<tr><th class=name>Run<th>Seed<th>Best generation<th>Games<th>Time<th>Elo over the start{of_stage}<th>Against {}",
        escape(reference(groups))
    );
    card("full", "Runs", "", &format!("<div class=scroll><table>{head}{rows}</table></div>"))
}

/// The keys in which the groups' configs differ, and their starts if those do.
fn differences(groups: &[RunGroup]) -> String {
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
    let head: String = keys.iter().map(|key| format!("<th>{}", escape(key))).collect();
    let mut rows = String::new();
    for (index, config) in &configs {
        let cell =
            |&key: &&String| config.get(key).map_or("unset".into(), |value| escape(&value.to_string()));
        let cells: Vec<String> = keys.iter().map(cell).collect();
        rows += &format!("<tr>{}<td>{}\n", name_cell(*index, &groups[*index].name), cells.join("<td>"));
    }
    card(
        "full",
        "Configs",
        "The keys in which they differ.",
        &format!("<div class=scroll><table><tr><th class=name>Run{head}{rows}</table></div>"),
    )
}
