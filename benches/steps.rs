//! What each step of the search is worth: `cargo bench --bench steps -- NAME…`.
//!
//! The whole search plays one that lacks the step, with the stock weights and at equal time. `all` takes
//! about a core-hour, so a step runs only when it is named.

use std::process::ExitCode;
use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rowsmith::internals::*;

const RULES: Rules = Rules::CONNECT5;
const MOVE_TIME: Duration = Duration::from_millis(4);
const TABLE_BYTES: usize = 1 << 20;
/// A margin, a window or a width that nothing reaches.
const OUT_OF_REACH: i32 = 30_000;

/// A step's name, the pairs that show its worth, and how to take it out.
type Step = (&'static str, u64, fn(&mut Params));

const STEPS: [Step; 16] = [
    ("reductions", 200, |params| {
        (params.reduce_rank, params.reduce_rank_depth, params.reduce_policy, params.reduce_cut) = (0, 0, 0, 0)
    }),
    ("move-count", 200, |params| params.width_base = OUT_OF_REACH),
    ("futility", 200, |params| params.futility_base = OUT_OF_REACH),
    ("cheap-threats", 400, |params| {
        (params.four_cost, params.three_cost, params.defence_cost) = (PLY, PLY, PLY)
    }),
    ("fours", 400, |params| params.fours_length = 2),
    ("wider-when-lost", 400, |params| params.width_when_lost = 1),
    ("razoring", 1000, |params| params.razor_base = OUT_OF_REACH),
    ("aspiration", 1000, |params| params.aspiration = OUT_OF_REACH),
    ("unknown-cost", 1000, |params| params.unknown_cost = 0),
    ("corrections", 1000, |params| params.correction = 0),
    ("history", 1000, |params| params.history_weight = 0),
    ("killers", 1000, |params| params.killer_bonus = 0),
    ("counter-moves", 1000, |params| params.counter_bonus = 0),
    ("follow-ups", 1000, |params| params.follow_up_weight = 0),
    ("all-histories", 1500, |params| {
        (params.history_weight, params.follow_up_weight) = (0, 0);
        (params.killer_bonus, params.counter_bonus) = (0, 0);
    }),
    ("prover", 1000, |params| params.prover_share = 0),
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
    for (name, pairs, take_out) in STEPS {
        if wanted.iter().any(|word| word == name || word == "all") {
            println!("{name:<14} {} Elo in {pairs} pairs", play(pairs, take_out).elo());
        }
    }
    ExitCode::SUCCESS
}

fn play(pairs: u64, take_out: fn(&mut Params)) -> PairCounts {
    let weights = weights_for(RULES).unwrap();
    let engine = || Engine::new(RULES, weights.clone(), TABLE_BYTES);
    let leads = (0..pairs).into_par_iter().map_init(
        || [engine(), engine().with_params(take_out)],
        |engines, seed| {
            quick_pair(engines, &mut ChaCha8Rng::seed_from_u64(seed), &|| Limits::time(MOVE_TIME))
        },
    );
    let mut counts = PairCounts::default();
    for lead in leads.collect::<Vec<_>>() {
        counts.0[(lead + 2) as usize] += 1;
    }
    counts
}
