//! A match's totals as text, JSON and CSV.

use serde_json::{Value, json};

use crate::arena::stats::{Estimate, Sprt, Verdict};
use crate::arena::{Conditions, Ending, Profile, Results, Tally, Usage};
use crate::cli::table::TextTable;
use crate::game::Side;

/// The score in a few words, with those first that a narrow terminal should keep.
pub fn live_score(tally: &Tally, sprt: Option<Sprt>) -> String {
    let llr = sprt.map(|sprt| format!("LLR {:.2}, ", sprt.llr(tally.pairs))).unwrap_or_default();
    format!("{llr}Elo {}, {}", tally.elo(), tally.results())
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// A number for CSV, empty if absent.
pub fn number(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.4}")).unwrap_or_default()
}

/// The totals from A's side, one figure a line.
pub fn text(tally: &Tally, sprt: Option<Sprt>) -> TextTable {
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
    if let Some(sprt) = sprt {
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

/// What a reader must know before trusting the figures.
pub fn caveats(tally: &Tally) -> Vec<String> {
    let played = tally.seen();
    let repeats = format!("{} of {played} pairs repeated an earlier one and are not counted", tally.repeats);
    let split = "every pair ended level, so this tells nothing about which player is stronger: \
                 they play alike, or the openings decide the games";
    let ending = match tally.ending {
        Ending::Complete => None,
        Ending::Verdict => {
            Some("the SPRT chose when to stop, so the intervals are wider than those of a fixed match".into())
        }
        Ending::OutOfOpenings => Some(format!("the openings ran out after {played} pairs")),
        Ending::OnlyRepeats => Some("stopped early, as pair after pair was a repeat".into()),
        Ending::Interrupted => Some(format!("interrupted; these are the totals of {played} finished pairs")),
    };
    let split = tally.pairs.all_split().then(|| split.into());
    [(tally.repeats > 0).then_some(repeats), split, ending].into_iter().flatten().collect()
}

pub fn interval(estimate: Estimate) -> Value {
    json!([estimate.low, estimate.high])
}

pub fn json(tally: &Tally, players: [&Profile; 2], sprt: Option<Sprt>) -> Value {
    let (pairs, results) = (tally.pairs, tally.results());
    let sprt = sprt.map(|sprt| {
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
        "notes": caveats(tally),
    })
}

/// One row, so that the files of many matches can be stacked.
pub fn csv(tally: &Tally, players: [&Profile; 2], conditions: &Conditions, sprt: Option<Sprt>) -> TextTable {
    let header = "a,b,wins,draws,losses,pairs_0,pairs_1,pairs_2,pairs_3,pairs_4,repeats,forfeits_a,forfeits_b,\
                  score,elo,elo_low,elo_high,los,llr,verdict,id_a,id_b,settings_a,settings_b,rules,openings";
    let (pairs, Results { wins, draws, losses }, elo) = (tally.pairs, tally.results(), tally.elo());
    let counts = [&[wins, draws, losses][..], &pairs.0, &[tally.repeats], &tally.forfeit_counts()].concat();
    let figures =
        [pairs.score(), elo.value, elo.low, elo.high, pairs.superiority(), sprt.map(|sprt| sprt.llr(pairs))];
    let verdict = json!(tally.verdict).as_str().unwrap_or_default().to_owned();
    let row = players.map(|player| player.name.clone()).into_iter().chain(counts.iter().map(u64::to_string));
    let [a, b] = players;
    let about = [&a.id, &b.id, &a.settings, &b.settings, &conditions.rules.to_string(), &conditions.openings]
        .map(String::clone);
    let mut table = TextTable::new(header.split(','));
    table.push(row.chain(figures.map(number)).chain([verdict]).chain(about));
    table
}
