//! `rowsmith match`.

use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::conditions::{self, Conditions};
use super::outputs::{Outputs, play_live};
use super::summary;
use crate::arena::stats::{Model, Sprt};
use crate::arena::{Match, PlayerSpec, Timeouts};
use crate::cli::output::{say, say_json};
use crate::error::{Error, Result};
use crate::player::TimeControl;
use crate::stop::Stop;

const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_SPRT_PAIRS: u64 = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// A weights file, embedded, zero, gomocup:CMD, connect5:CMD or toto:CMD. Results are from its side
    a: PlayerSpec,
    /// Its opponent
    b: PlayerSpec,
    /// Openings to play with both colours [default: 100; all of --openings; at most 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = conditions::pairs())]
    pairs: Option<u64>,
    /// Nodes a move for B alone
    #[arg(long, value_name = "N", value_parser = conditions::nodes())]
    nodes_b: Option<TimeControl>,
    /// Milliseconds a move for B alone
    #[arg(long, value_name = "MS", value_parser = conditions::move_ms(), conflicts_with = "nodes_b")]
    move_ms_b: Option<TimeControl>,
    #[command(flatten)]
    conditions: Conditions,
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
    let specs = [args.a.clone(), args.b.clone()];
    let rules = conditions.rules(&specs)?;
    let openings = conditions.openings(rules)?;
    let mut log = outputs.open(&conditions.inputs(&specs))?;

    let stop = Stop::on_signals()?;
    let (control, timeouts) = (conditions.control(&specs), conditions.timeouts(Timeouts::default()));
    let players = [
        specs[0].load(rules, control, timeouts, &stop)?,
        specs[1].load(rules, args.nodes_b.or(args.move_ms_b).unwrap_or(control), timeouts, &stop)?,
    ];
    conditions::note_protocol_gaps(&specs, &players);
    conditions.threads.start()?;

    let pairs = args.pairs.or(sprt.map(|_| DEFAULT_SPRT_PAIRS)).or(openings.count()).unwrap_or(DEFAULT_PAIRS);
    let setup = Match { rules, players: players.each_ref(), pairs, openings: &openings, sprt };
    let start = Instant::now();
    let tally = play_live(&setup, "match", &mut log, &stop)?;
    let seconds = start.elapsed().as_secs_f64();

    let names = setup.players.map(|player| player.name.as_str());
    if outputs.json {
        let mut object = summary::json(&tally, names, sprt);
        object["rules"] = json!(rules);
        object["seconds"] = json!(seconds);
        say_json(&object)?;
    } else {
        let [a, b] = setup.players.map(|player| format!("{}, {}", player.name, player.control));
        say(format!("A: {a}\nB: {b}\n{rules}, {seconds:.1} s\n\n{}", summary::text(&tally, sprt)))?;
        summary::caveats(&tally).iter().try_for_each(|caveat| say(format!("Note: {caveat}.")))?;
    }
    outputs.write_csv(&summary::csv(&tally, names, sprt))?;
    stop.check()
}
