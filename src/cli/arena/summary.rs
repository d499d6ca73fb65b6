//! A match's totals as text, JSON and CSV.

use serde_json::{Value, json};

use crate::arena::stats::{Estimate, Verdict};
use crate::arena::{Conditions, Profile, Results, Tally, Usage};
use crate::cli::table::TextTable;
use crate::game::Side;

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// A number for CSV, empty if absent.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.4}")).unwrap_or_default()
}

/// The totals from A's side, one figure a line.
pub fn text(tally: &Tally) -> TextTable {
    let (pairs, results) = (tally.pairs, tally.results());
    let scored = |results: Results| format!("{} ({results})", percent(results.score()));
    let mut table =
        TextTable::new(["Score of A".into(), format!("{} in {} games", scored(results), results.games())]);
    let mut line = |label: &str, text: String| table.push([label.into(), text]);
    line("Moving first", scored(tally.by_side[Side::First]));
    line("Moving second", scored(tally.by_side[Side::Second]));
    line("Pairs", format!("{:?} with 0, 0.5, 1, 1.5 and 2 points", pairs.0));
    line("Elo, 95%", format!("{:.1}", tally.elo()));
    line("Normalized Elo", format!("{:.1}", tally.normalized_elo()));
    line(
        "A is stronger",
        pairs.superiority().map_or("unknown".into(), |share| percent(Some(share)) + " likely"),
    );
    if let Some(sprt) = tally.sprt {
        let (llr, [lower, upper]) = (sprt.llr(pairs), sprt.thresholds());
        let verdict = match sprt.verdict(pairs) {
            Verdict::H1 => "H1 accepted, A passes",
            Verdict::H0 => "H0 accepted, A fails",
            Verdict::Undecided => "undecided",
        };
        line("SPRT", format!("{verdict}: LLR {llr:.2} ({lower:.2}, {upper:.2}) for {sprt}"));
    }
    let [a, b] = tally.forfeit_counts();
    line("Forfeits", format!("{a} by A, {b} by B"));
    for (name, causes) in ["A", "B"].into_iter().zip(&tally.forfeits) {
        causes.iter().for_each(|(cause, count)| line("", format!("{count} x {name} {cause}")));
    }
    line("A used", usage_text(tally.usage[0]));
    line("B used", usage_text(tally.usage[1]));
    table
}

fn usage_text(usage: Usage) -> String {
    let (moves, longest) = (usage.moves.max(1), usage.longest_micros as f64 / 1e3);
    let mean = usage.micros as f64 / 1e3 / moves as f64;
    let nodes = usage.nodes.map(|nodes| format!(" and {} nodes", nodes / moves)).unwrap_or_default();
    format!("{mean:.2} ms{nodes} a move over {} moves, {longest:.1} ms at most", usage.moves)
}

pub fn interval(estimate: Estimate) -> Value {
    json!([estimate.low, estimate.high])
}

pub fn json(tally: &Tally, players: [&Profile; 2]) -> Value {
    let (pairs, results) = (tally.pairs, tally.results());
    let sprt = tally.sprt.map(|sprt| {
        let mut object = json!(sprt);
        object["llr"] = json!(sprt.llr(pairs));
        object["llr_bounds"] = json!(sprt.thresholds());
        object["verdict"] = json!(sprt.verdict(pairs));
        object
    });
    let usage = tally.usage.map(|Usage { moves, micros, longest_micros, nodes }| {
        json!({ "moves": moves, "nodes": nodes, "seconds": micros as f64 / 1e6, "longest_seconds": longest_micros as f64 / 1e6 })
    });
    let (elo, normalized) = (tally.elo(), tally.normalized_elo());
    json!({
        "players": players.map(|player| &player.name),
        "ids": players.map(|player| &player.id),
        "pairs_played": tally.played,
        "score": pairs.score(),
        "wins": results.wins,
        "draws": results.draws,
        "losses": results.losses,
        "moving_first": tally.by_side[Side::First],
        "moving_second": tally.by_side[Side::Second],
        "pairs": pairs,
        "repeats": tally.repeats,
        "elo": elo.value,
        "elo_interval": interval(elo),
        "normalized_elo": normalized.value,
        "normalized_elo_interval": interval(normalized),
        "los": pairs.superiority(),
        "sprt": sprt,
        "forfeits": tally.forfeit_counts(),
        "forfeit_reasons": tally.forfeits,
        "usage": usage,
        "ending": tally.ending,
        "notes": tally.caveats(),
    })
}

/// One row, so that the files of many matches can be stacked.
pub fn csv(tally: &Tally, players: [&Profile; 2], conditions: &Conditions) -> TextTable {
    let header = "a,b,wins,draws,losses,pairs_0,pairs_1,pairs_2,pairs_3,pairs_4,repeats,forfeits_a,forfeits_b,\
                  score,elo,elo_low,elo_high,los,llr,verdict,id_a,id_b,settings_a,settings_b,rules,openings";
    let (pairs, Results { wins, draws, losses }, elo) = (tally.pairs, tally.results(), tally.elo());
    let counts = [&[wins, draws, losses][..], &pairs.0, &[tally.repeats], &tally.forfeit_counts()].concat();
    let figures = [
        pairs.score(),
        elo.value,
        elo.low,
        elo.high,
        pairs.superiority(),
        tally.sprt.map(|sprt| sprt.llr(pairs)),
    ];
    let verdict = json!(tally.verdict).as_str().unwrap_or_default().to_owned();
    let row = players.map(|player| player.name.clone()).into_iter().chain(counts.iter().map(u64::to_string));
    let [a, b] = players;
    let about = [&a.id, &b.id, &a.settings, &b.settings, &conditions.rules.to_string(), &conditions.openings]
        .map(String::clone);
    let mut table = TextTable::new(header.split(','));
    table.push(row.chain(figures.map(number)).chain([verdict]).chain(about));
    table
}
