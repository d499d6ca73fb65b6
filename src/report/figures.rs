//! The charts of a run's metrics.

use maud::Markup;

use super::chart::{Axis, Chart, Point};
use super::html::card;
use crate::jobs::run::learning_curve::Rated;
use crate::jobs::run::metrics::Generation;
use crate::jobs::run::state::RunState;
use crate::learn::census::GameCounts;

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
) -> Markup {
    let mut chart = by_generation(history, y);
    names.iter().for_each(|(colour, name)| chart.key(colour, name));
    for done in history {
        chart.bar(done.generation.into(), 1.0, names.iter().map(|name| name.0).zip(parts(done)));
    }
    chart.html()
}

/// Learning curves by their colours, each with the minutes before its start. The weights that they were
/// rated against are a line at zero.
pub fn learning(curves: &[(&str, f64, Vec<Rated>)], reference: &str) -> Chart {
    let place = |before: f64, rated: &Rated| (before + rated.minutes).log2();
    let all = || {
        curves
            .iter()
            .flat_map(|(_, before, curve)| curve.iter().map(|rated| (place(*before, rated), rated.elo)))
    };
    let y = Axis::up_to(all().flat_map(|(_, elo)| [elo.low, elo.value, elo.high]).flatten());
    let mut chart = Chart::new(2, "minutes", Axis::doubling(all().map(|(x, _)| x)), y);
    chart.level("grey", 0.0);
    chart.key("grey", reference);
    for (colour, before, curve) in curves {
        let points = curve.iter().map(|rated| (place(*before, rated), rated.elo));
        chart.estimates(colour, &Vec::from_iter(points.filter(|(x, _)| x.is_finite())));
    }
    chart
}

pub fn strength(run: &RunState) -> Markup {
    let (curve, reference) = (run.curve(), run.config.reference_name());
    if curve.is_empty() {
        return card("wide", "Learning curve", "Nothing is rated yet.", "");
    }
    let method = run.trials().next_back().map_or("Elo of the weights that were measured".into(), |last| {
        format!(
            "Elo at each doubling of the work, from all the trials' games together at {} nodes",
            last.nodes
        )
    });
    let mut chart = learning(&[("a", 0.0, curve)], reference);
    chart.key("a", "this run");
    let caption = format!("{method}, with 95% intervals. {}", run.outlook().unwrap_or_default());
    card("wide", "Learning curve", caption, chart.html())
}

/// On one set of games where the run has that, and else on each generation's own.
pub fn loss(run: &RunState) -> Markup {
    let fixed = run.trials().next_back().map(|last| &last.losses).filter(|losses| losses.len() > 1);
    let (points, caption) = match fixed {
        Some(losses) => (
            losses.iter().map(|&(generation, loss)| [generation.into(), loss]).collect(),
            "Squared error of the weights of each trial, all on the latest held-out games.",
        ),
        None => (
            points(&run.history, |done| done.validation.loss),
            "Squared error on each generation's own held-out games. It can rise as they get sharper.",
        ),
    };
    let mut chart = by_generation(&run.history, Axis::around(heights(&points)));
    chart.series("a", &points);
    chart.key("a", "held-out loss");
    card("", "Loss", caption, chart.html())
}

pub fn calibration(latest: &Generation) -> Markup {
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
    card("", "Predicted against real win rate", caption, chart.html())
}

pub fn lengths(latest: &Generation) -> Markup {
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
        format!("Generation {}. A game ends at a proved win.", latest.generation),
        chart.html(),
    )
}

pub fn results(history: &[Generation]) -> Markup {
    let names = [("a", "first player"), ("b", "second"), ("c", "drawn"), ("grey", "cut short")];
    let chart = stacks(history, Axis::up_to([100.0]).percent(), names, |Generation { games, .. }| {
        [games.first_wins, games.second_wins, games.draws, games.cut_short]
            .map(|part| 100.0 * part as f64 / games.games as f64)
    });
    card("", "Results by colour", "How the self-play games ended.", chart)
}

pub fn throughput(history: &[Generation]) -> Markup {
    let rates = points(history, |done| done.games.positions as f64 / done.seconds.selfplay);
    let mut chart = by_generation(history, Axis::up_to(heights(&rates)));
    chart.series("a", &rates);
    chart.key("a", "self-play positions a second");
    card("", "Throughput", "A resumed generation reads too high.", chart.html())
}

pub fn time(history: &[Generation]) -> Markup {
    let y = Axis::up_to(history.iter().map(|done| done.seconds.total()));
    let names = [("a", "self-play"), ("b", "tuning"), ("c", "match"), ("grey", "trial")];
    let chart = stacks(history, y, names, |Generation { seconds, .. }| {
        [seconds.selfplay, seconds.tune, seconds.gate, seconds.measure]
    });
    card("", "Where the time went", "Seconds. Steps that overlap share theirs.", chart)
}

pub fn policy(history: &[Generation]) -> Markup {
    let shares = points(history, |done| 100.0 * done.validation.policy_accuracy);
    let mut chart = by_generation(history, Axis::up_to(heights(&shares)).percent());
    chart.series("a", &shares);
    chart.key("a", "held-out positions");
    card("", "Move policy", "How often the played move tops its sampled rivals.", chart.html())
}
