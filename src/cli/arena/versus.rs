//! `rowsmith match`.

use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::conditions::{self, ConditionArgs};
use super::field::{FieldArgs, Member};
use super::outputs::Outputs;
use super::settings::MOVE_MS;
use super::stage::Stage;
use super::summary;
use crate::arena::stats::{Model, Sprt};
use crate::arena::{PlayerSpec, Profile};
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
    #[arg(long, value_name = "N", value_parser = conditions::pairs())]
    pairs: Option<u64>,
    /// Nodes a move for B alone
    #[arg(long, value_name = "N", value_parser = conditions::nodes())]
    nodes_b: Option<u64>,
    /// Milliseconds a move for B alone
    #[arg(long, value_name = "MS", value_parser = conditions::millis(MOVE_MS), conflicts_with = "nodes_b")]
    move_ms_b: Option<Duration>,
    #[command(flatten)]
    conditions: ConditionArgs,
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
    field: FieldArgs,
    #[command(flatten)]
    outputs: Outputs,
}

fn model() -> impl TypedValueParser<Value = Model> {
    let names = PossibleValuesParser::new(["normalized", "logistic"]);
    names.map(|name| if name == "logistic" { Model::Logistic } else { Model::Normalized })
}

fn bounds(text: &str) -> Result<[f64; 2], &'static str> {
    let pair = text.trim_matches(['[', ']']).split_once(',');
    let numbers = pair.and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    numbers.ok_or("expected two numbers, such as 0,5")
}

pub fn run(args: Args) -> Result<()> {
    let Args { conditions, outputs, .. } = &args;
    let sprt = args.sprt.map(|bounds| Sprt::new(bounds, [args.alpha, args.beta], args.sprt_model));
    let sprt = sprt.transpose().map_err(Error::input)?;
    let control = TimeControl { nodes: args.nodes_b, turn: args.move_ms_b, ..TimeControl::default() };
    let field = [Member::new(0, args.a.clone()), Member { control, ..Member::new(1, args.b.clone()) }];
    let stop = Stop::on_signals()?;
    let mut stage = Stage::set(&field, conditions, &args.field, outputs, &stop)?;
    let numbers = [stage.numbers[0], stage.numbers[1]];
    sprt.map_or(Ok(()), |sprt| stage.ledger.set_test(numbers, sprt))?;

    let pairs =
        args.pairs.or(sprt.map(|_| DEFAULT_SPRT_PAIRS)).or(stage.openings.count()).unwrap_or(DEFAULT_PAIRS);
    // A and B need no numbers to be told apart.
    let [a, b] = &[0, 1].map(|i| Profile {
        name: stage.entrants[i].name.clone(),
        ..stage.ledger.players()[numbers[i]].clone()
    });
    let again = stage.ledger.page(numbers).count_up_to(pairs, sprt).1;
    stage.check_outputs(outputs, &numbers, [(numbers, [a, b], again)])?;
    stage.ledger.save()?;

    let start = Instant::now();
    let tally = stage.play([0, 1], [a, b], pairs, sprt, "match")?;
    let (seconds, conditions) = (start.elapsed().as_secs_f64(), &stage.ledger.conditions);

    if outputs.json {
        let mut object = summary::json(&tally, [a, b], sprt);
        object["entrants"] = json!([a, b]);
        object["rules"] = json!(conditions.rules);
        object["conditions"] = json!(conditions);
        object["seconds"] = json!(seconds);
        say_json(&object)?;
    } else {
        let held = tally.seen().saturating_sub(tally.played);
        let held = if held > 0 { format!(" after {held} earlier pairs") } else { String::new() };
        let draw = stage.draw_after.map(|stones| format!(", drawn at {stones} stones")).unwrap_or_default();
        say(format!(
            "A: {a}\nB: {b}\n{}{draw}, {}, {seconds:.1} s{held}\n",
            conditions.rules, conditions.openings
        ))?;
        say(summary::text(&tally, sprt))?;
        summary::caveats(&tally).iter().try_for_each(|caveat| say(format!("Note: {caveat}.")))?;
    }
    let table = summary::csv(&tally, [a, b], conditions, sprt);
    outputs.write_csv(&table, |checksum| stage.ledger.keep_table(checksum, numbers.into()))?;
    stop.check()
}
