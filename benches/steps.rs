//! What each step of the search is worth: `cargo bench --bench steps -- NAME…`.
//!
//! The whole search plays one that lacks the step, with the stock weights and at equal time. `all` takes
//! about a core-hour, so a step runs only when it is named.

use std::process::ExitCode;
use std::time::Duration;

use rowsmith::{Limits, Rules, Weights, WeightsMatch};

const RULES: Rules = Rules::CONNECT5;
const MOVE_TIME: Duration = Duration::from_millis(4);
const OFF: i32 = Weights::OUT_OF_REACH;
/// Depths are counted in sixteenths.
const PLY: i32 = 16;

/// A step's name, the pairs that show its worth, and the parameters that take it out with their value.
type Step = (&'static str, u64, &'static [&'static str], i32);

const STEPS: [Step; 18] = [
    ("reductions", 200, &["reduce_rank", "reduce_policy", "reduce_far"], 0),
    ("move-count", 200, &["width_base"], OFF),
    ("policy-pruning", 1000, &["policy_base"], OFF),
    ("far-moves", 1000, &["reduce_far", "policy_far"], 0),
    ("futility", 200, &["futility_base"], OFF),
    ("cheap-threats", 400, &["four_cost", "three_cost", "defence_cost"], PLY),
    ("fours", 400, &["fours_length"], 2),
    ("wider-when-lost", 400, &["width_when_lost"], 1),
    ("razoring", 1000, &["razor_base"], OFF),
    ("aspiration", 1000, &["aspiration"], OFF),
    ("unknown-cost", 1000, &["unknown_cost"], 0),
    ("corrections", 1000, &["correction", "correction_own"], 0),
    ("history", 1000, &["history_weight"], 0),
    ("killers", 1000, &["killer_bonus"], 0),
    ("counter-moves", 1000, &["counter_bonus"], 0),
    ("follow-ups", 1000, &["follow_up_weight"], 0),
    ("all-histories", 1500, &["history_weight", "follow_up_weight", "killer_bonus", "counter_bonus"], 0),
    ("prover", 1000, &["prover_share"], 0),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = STEPS.map(|step| step.0);
    if let Some(unknown) = wanted.iter().find(|word| *word != "all" && !names.contains(&word.as_str())) {
        eprintln!("there is no step {unknown}; the steps are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    if wanted.is_empty() {
        println!("name some steps, or all: {}", names.join(", "));
    }
    let whole = Weights::embedded(RULES).unwrap();
    for (name, pairs, parameters, value) in STEPS {
        let mut lacking = whole.clone();
        parameters.iter().for_each(|parameter| lacking.set_parameter(parameter, value).unwrap());
        if wanted.iter().any(|word| word == name || word == "all") {
            let games =
                WeightsMatch::new(RULES, [&whole, &lacking], &Limits::time(MOVE_TIME), pairs).unwrap();
            println!("{name:<15} {} Elo in {pairs} pairs", games.run().unwrap().elo);
        }
    }
    ExitCode::SUCCESS
}
