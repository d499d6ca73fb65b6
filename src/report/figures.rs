//! The charts of a run's metrics.

use super::chart::{Axis, Chart, Point};
use super::html::card;
use crate::arena::stats::Estimate;
use crate::jobs::run::metrics::Generation;
use crate::jobs::run::state::RunState;
use crate::learn::selfplay::GameCounts;

fn by_generation(history: &[Generation], y: Axis) -> Chart {
    Chart::new(1, "generation", Axis::counting(1, history.len()), y)
}

fn points(history: &[Generation], value: impl Fn(&Generation) -> f64) -> Vec<Point> {
    history.iter().map(|done| [done.generation.into(), value(done)]).filter(|[_, y]| y.is_finite()).collect()
}

fn heights(points: &[Point]) -> impl Iterator<Item = f64> {
    points.iter().map(|point| point[1])
}

/// One stacked bar a generation.
fn stacks<const N: usize>(
    history: &[Generation],
    y: Axis,
    names: [(&str, &str); N],
    parts: impl Fn(&Generation) -> [f64; N],
) -> String {
    let mut chart = by_generation(history, y);
    names.iter().for_each(|(colour, name)| chart.key(colour, name));
    for done in history {
        chart.bar(done.generation.into(), 1.0, names.iter().map(|name| name.0).zip(parts(done)));
    }
    chart.html()
}

pub fn strength(run: &RunState) -> String {
    let measured: Vec<_> = (0..=run.latest()).filter_map(|generation| run.strength(generation)).collect();
    let Some(last) = measured.last() else {
        return card(
            "wide",
            "Elo by generation",
            "Not measured yet; <code>train</code> does that when it ends.",
            "",
        );
    };
    let over_start = measured.iter().map(|found| (found.generation.into(), found.elo));
    let same_reference = measured.iter().filter(|found| found.reference == last.reference);
    let against_reference =
        same_reference.map(|found| (found.generation.into(), found.elo_against_reference));
    let series: [(_, _, Vec<(f64, Estimate)>); 2] = [
        ("b", "against the reference", against_reference.collect()),
        ("a", "over the start", over_start.collect()),
    ];
    let y = Axis::up_to(
        series
            .iter()
            .flat_map(|series| &series.2)
            .flat_map(|(_, elo)| [elo.low, elo.value, elo.high])
            .flatten(),
    );
    let mut chart = Chart::new(2, "generation", Axis::counting(0, run.history.len()), y);
    for (colour, name, estimates) in &series {
        chart.estimates(colour, estimates);
        chart.key(colour, name);
    }
    let caption = format!(
        "Each new best, with 95% intervals, in games that promoted nothing. The last had {} pairs at {} nodes{}.",
        last.pairs,
        last.nodes,
        last.lack_of_gain().map_or(String::new(), |lack| format!(", and <b>{lack}</b>"))
    );
    card("wide", "Elo by generation", &caption, &chart.html())
}

pub fn loss(history: &[Generation]) -> String {
    let [training, validation] =
        [points(history, |done| done.training_loss), points(history, |done| done.validation.loss)];
    let mut chart = by_generation(history, Axis::around(heights(&training).chain(heights(&validation))));
    for (colour, name, points) in [("a", "training", training), ("b", "validation", validation)] {
        chart.series(colour, &points);
        chart.key(colour, name);
    }
    card("", "Loss", "Squared error. It can rise as the games get sharper.", &chart.html())
}

pub fn calibration(latest: &Generation) -> String {
    let (groups, axis) = (&latest.validation.calibration, Axis::up_to([100.0]).percent());
    let mut chart = Chart::new(1, "predicted", axis, axis);
    chart.line("grey dashed", &[[0.0; 2], [100.0; 2]]);
    let most = groups.iter().map(|group| group.positions).max().unwrap_or(0).max(1);
    for group in groups {
        let radius = 2.5 + 5.0 * (group.positions as f64 / most as f64).sqrt();
        let tip = format!("{} positions", group.positions);
        chart.dot("a", [100.0 * group.predicted, 100.0 * group.real], radius, &tip);
    }
    chart.key("a", "real; a larger dot has more positions");
    let caption = format!("Held-out games, for generation {}.", latest.generation);
    card("", "Predicted against real win rate", &caption, &chart.html())
}

pub fn lengths(latest: &Generation) -> String {
    let (counts, step) = (&latest.games.lengths, GameCounts::LENGTH_STEP as f64);
    let x = Axis::up_to([counts.len() as f64 * step]);
    let mut chart = Chart::new(1, "stones", x, Axis::up_to(counts.iter().map(|&games| games as f64)));
    for (index, &games) in counts.iter().enumerate() {
        chart.bar((index as f64 + 0.5) * step, step, [("a", games as f64)]);
    }
    chart.key("a", "games");
    card(
        "",
        "Game lengths",
        &format!("Generation {}. A game ends at a proved win.", latest.generation),
        &chart.html(),
    )
}

pub fn results(history: &[Generation]) -> String {
    let names = [("a", "first player"), ("b", "second"), ("c", "drawn"), ("grey", "cut short")];
    let chart = stacks(history, Axis::up_to([100.0]).percent(), names, |Generation { games, .. }| {
        [games.first_wins, games.second_wins, games.draws, games.cut_short]
            .map(|part| 100.0 * part as f64 / games.games as f64)
    });
    card("", "Results by colour", "How the self-play games ended.", &chart)
}

pub fn throughput(history: &[Generation]) -> String {
    let rates = points(history, |done| done.games.positions as f64 / done.seconds.selfplay);
    let mut chart = by_generation(history, Axis::up_to(heights(&rates)));
    chart.series("a", &rates);
    chart.key("a", "self-play positions a second");
    card("", "Throughput", "A resumed generation reads too high.", &chart.html())
}

pub fn time(history: &[Generation]) -> String {
    let y = Axis::up_to(history.iter().map(|done| done.seconds.total()));
    let names = [("a", "self-play"), ("b", "tuning"), ("c", "match"), ("grey", "measuring")];
    let chart = stacks(history, y, names, |Generation { seconds, .. }| {
        [seconds.selfplay, seconds.tune, seconds.gate, seconds.measure]
    });
    card("", "Where the time went", "Seconds. Steps that overlap share theirs.", &chart)
}

pub fn policy(history: &[Generation]) -> String {
    let shares = points(history, |done| 100.0 * done.validation.policy_accuracy);
    let mut chart = by_generation(history, Axis::up_to(heights(&shares)).percent());
    chart.series("a", &shares);
    chart.key("a", "held-out positions");
    card("", "Move policy", "How often the played move tops its sampled rivals.", &chart.html())
}
