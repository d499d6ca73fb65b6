//! `rowsmith match`.

use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::event::EventArgs;
use super::field::Member;
use super::ranges::{MOVE_MS, NODES, PAIRS, millis, number};
use super::scoreboard::Scoreboard;
use super::summary;
use crate::arena::PlayerSpec;
use crate::arena::ledger::Kind;
use crate::arena::stats::{Model, Sprt};
use crate::cli::output::{say, say_json};
use crate::error::{Error, Result};
use crate::player::TimeControl;
use crate::stop::Stop;

const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_SPRT_PAIRS: u64 = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// A weights file, a run folder, embedded, zero, gomocup:CMD, connect5:CMD or toto:CMD. Results are from its side
    a: PlayerSpec,
    /// Its opponent
    b: PlayerSpec,
    /// Openings to play with both colours [default: 100; all of --openings; at most 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = number(PAIRS))]
    pairs: Option<u64>,
    /// Nodes a move for B alone
    #[arg(long, value_name = "N", value_parser = number(NODES))]
    nodes_b: Option<u64>,
    /// Milliseconds a move for B alone
    #[arg(long, value_name = "MS", value_parser = millis(MOVE_MS), conflicts_with = "nodes_b")]
    move_ms_b: Option<Duration>,
    /// Stop once it is clear whether A's advantage is ELO0 (H0) or ELO1 (H1), such as 0,5
    #[arg(long, value_name = "ELO0,ELO1", value_parser = bounds, allow_hyphen_values = true, help_heading = "SPRT")]
    sprt: Option<[f64; 2]>,
    /// The kind of Elo that the bounds are in. In normalized Elo a test takes about as long under any rules
    #[arg(long, value_name = "MODEL", value_parser = model(), default_value = "normalized")]
    #[arg(requires = "sprt", help_heading = "SPRT")]
    sprt_model: Model,
    /// The rate of wrong passes
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "SPRT")]
    alpha: f64,
    /// The rate of wrong failures
    #[arg(long, default_value_t = 0.05, requires = "sprt", help_heading = "SPRT")]
    beta: f64,
    #[command(flatten)]
    event: EventArgs,
}

fn model() -> impl TypedValueParser<Value = Model> {
    let names = PossibleValuesParser::new(["normalized", "logistic"]);
    names.map(|name| if name == "logistic" { Model::Logistic } else { Model::Normalized })
}

fn bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let pair = text.split_once(',');
    let numbers = pair.and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    numbers.ok_or("expected two numbers, such as 0,5")
}

pub fn run(args: Args) -> Result<()> {
    let sprt = args.sprt.map(|bounds| Sprt::new(bounds, [args.alpha, args.beta], args.sprt_model));
    let sprt = sprt.transpose().map_err(Error::input)?;
    let control = TimeControl { nodes: args.nodes_b, turn: args.move_ms_b, ..TimeControl::default() };
    let field = [Member::new(0, args.a.clone()), Member { control, ..Member::new(1, args.b.clone()) }];
    let (stop, scoreboard) = (Stop::on_signals()?, Scoreboard::default());
    let mut event = args.event.open(Kind::Pairs, &field, &scoreboard, &stop)?;
    let usual_pairs =
        sprt.map(|_| DEFAULT_SPRT_PAIRS).or(event.terms.openings.count()).unwrap_or(DEFAULT_PAIRS);

    let start = Instant::now();
    let ([a, b], tally) = &event.play_match(args.pairs.unwrap_or(usual_pairs), sprt)?;
    let (seconds, conditions) = (start.elapsed().as_secs_f64(), event.conditions());

    if args.event.outputs.json {
        let mut object = summary::json(tally, [a, b]);
        object["entrants"] = json!([a, b]);
        object["rules"] = json!(conditions.rules);
        object["conditions"] = json!(conditions);
        object["seconds"] = json!(seconds);
        say_json(&object)?;
    } else {
        let held = tally.seen().saturating_sub(tally.played);
        let held = if held > 0 { format!(" after {held} earlier pairs") } else { String::new() };
        let draw =
            event.terms.draw_after.map(|stones| format!(", drawn at {stones} stones")).unwrap_or_default();
        say(format!(
            "A: {a}\nB: {b}\n{}{draw}, {}, {seconds:.1} s{held}\n",
            conditions.rules, conditions.openings
        ))?;
        say(summary::text(tally))?;
        tally.caveats().iter().try_for_each(|caveat| say(format!("Note: {caveat}.")))?;
    }
    event.write_csv(&summary::csv(tally, [a, b], conditions).csv())?;
    stop.check()
}
