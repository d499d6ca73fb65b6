//! The numbers of the search that weights can override, each declared once with its range. The defaults come from
//! self-play: `rowsmith spsa`, and matches.

use std::collections::BTreeMap;

use crate::error::{Error, Result, quoted};
use crate::model::Weights;
use crate::position::Threats;

/// Depths are counted in sixteenths of a ply, so that a move can cost a fraction of one.
pub const PLY: i32 = 16;

/// The margins, the window and the width that may also be [`Weights::OUT_OF_REACH`].
const OPTIONAL_STEPS: [&str; 5] = ["aspiration", "futility_base", "razor_base", "width_base", "policy_base"];

fn turns_off(name: &str, value: i32) -> bool {
    value == Weights::OUT_OF_REACH && OPTIONAL_STEPS.contains(&name)
}

/// A parameter's name and range.
#[derive(Clone, Copy, Debug)]
pub struct Tunable {
    /// Its name in a weights file and in a config.
    pub name: &'static str,
    /// The lowest value.
    pub min: i32,
    /// The highest value.
    pub max: i32,
}

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        /// The search's parameters. Margins are in score units, depths in sixteenths of a ply.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Params {
            /// All of them.
            pub const TUNABLES: &[Tunable] = &[$(Tunable { name: stringify!($name), min: $min, max: $max }),*];

            /// The defaults, overridden by `values`, each within its range. Unknown names are passed over.
            pub fn with(values: &BTreeMap<String, i32>) -> Params {
                Params { $($name: match values.get(stringify!($name)) {
                    Some(&value) if turns_off(stringify!($name), value) => value,
                    Some(&value) => value.clamp($min, $max),
                    None => $default,
                },)* }
            }

            /// The values, in the order of [`Params::TUNABLES`].
            pub fn values(&self) -> Vec<i32> {
                vec![$(self.$name),*]
            }
        }
    };
}

params! {
    /// Half the width of the first window around the last iteration's score.
    aspiration = 30 in 5..=120;
    /// A node this far above beta is not searched...
    futility_base = 0 in 0..=400;
    /// ...plus this much a ply...
    futility_slope = 68 in 10..=300;
    /// ...plus this much if the other side has a winning combination ready...
    futility_pressed = 164 in 0..=400;
    /// ...less so many 64ths of what the score rose by with the last move.
    futility_rise = 14 in 0..=64;
    /// Each ply that the table's score was searched to takes so many sixteenths of a ply off that margin.
    futility_searched = 3 in 0..=16;
    /// A node that is so pruned gives up this many sixteenths of its lead over beta.
    futility_doubt = 11 in 0..=16;
    /// A node this far below alpha, with no win by fours, is not searched...
    razor_base = 180 in 0..=600;
    /// ...plus this much a ply.
    razor_slope = 136 in 10..=500;
    /// Moves tried at any depth, in sixteenths...
    width_base = 52 in 16..=200;
    /// ...plus this many a ply.
    width_slope = 22 in 4..=160;
    /// The width on the principal variation, in sixteenths of that.
    width_pv = 30 in 16..=48;
    /// How many times wider a node looks while all its moves have lost.
    width_when_lost = 3 in 1..=12;
    /// A move that lies this far behind the best, in policy units, is not tried...
    policy_base = 317 in 100..=2000;
    /// ...plus this much a ply.
    policy_slope = 180 in 0..=700;
    /// For that test, a move far from both of the last two lies this much further behind.
    policy_far = 200 in 0..=600;
    /// Reduction for each doubling of a move's rank.
    reduce_rank = 6 in 0..=24;
    /// Reduction for each logit that a move's policy lies below the best.
    reduce_policy = 8 in 0..=24;
    /// Further reduction for a move far from both of the last two.
    reduce_far = 14 in 0..=32;
    /// Less reduction on the principal variation.
    reduce_pv = 12 in 0..=32;
    /// Less reduction for a three or a four that is no defence.
    reduce_attack = 12 in 0..=32;
    /// The depth that a stored search may lack and still settle a node.
    table_slack = 11 in 0..=15;
    /// The depth that a defence against a forced win costs.
    defence_cost = 4 in 0..=24;
    /// The depth that a four costs, with its forced reply.
    four_cost = 12 in 2..=24;
    /// Internal iterative reduction: the depth lost by a node that the table holds no move for.
    unknown_cost = 14 in 0..=24;
    /// The longest run of fours that a node looks for.
    fours_length = 24 in 2..=24;
    /// What a full history score is worth in the move order, in policy units.
    history_weight = 250 in 0..=600;
    /// What it is worth to have refuted the same move before, in policy units.
    counter_bonus = 130 in 0..=600;
    /// What it is worth to have refuted another move at the same ply, in policy units.
    killer_bonus = 200 in 0..=600;
    /// What a full history score after the mover's own last move is worth, in policy units.
    follow_up_weight = 300 in 0..=800;
    /// The depth that an open three costs.
    three_cost = 10 in 4..=24;
    /// The most that the evaluation is corrected by what searches found after the same move.
    correction = 199 in 0..=400;
    /// The same after the mover's own last move.
    correction_own = 125 in 0..=400;
    /// The share of the nodes, in percent, that the prover gets when a win by threes and fours looks likely.
    prover_share = 85 in 0..=95;
}

impl Params {
    /// The parameters of steps that the search no longer has. Stored configs and weights may still name them.
    pub const RETIRED: [&str; 2] = ["reduce_cut", "reduce_rank_depth"];

    /// The depth taken by a move that makes `threats`. Threats and their answers are cheap, so they are followed further.
    pub(super) fn cost(&self, threats: Threats, is_defending: bool) -> i32 {
        match threats {
            made if made.has(Threats::FOUR) => self.four_cost,
            _ if is_defending => self.defence_cost,
            made if made.has(Threats::THREE) => self.three_cost,
            _ => PLY,
        }
    }
}

impl Weights {
    /// As `aspiration`, `futility_base`, `razor_base`, `width_base` or `policy_base`, this turns that step of the search off.
    pub const OUT_OF_REACH: i32 = 30_000;

    /// The name and the value of each parameter of the search that plays with these weights.
    pub fn parameters(&self) -> Vec<(&'static str, i32)> {
        Params::TUNABLES.iter().map(|tunable| tunable.name).zip(Params::with(&self.search).values()).collect()
    }

    /// Changes one of [`Weights::parameters`]. An unknown name, or a value outside its range, is refused.
    pub fn set_parameter(&mut self, name: &str, value: i32) -> Result<()> {
        let tunable = Params::TUNABLES.iter().find(|tunable| tunable.name == name);
        let &Tunable { min, max, .. } =
            tunable.ok_or_else(|| Error::input(format!("{} is no search parameter", quoted(name))))?;
        if !(min..=max).contains(&value) && !turns_off(name, value) {
            return Err(Error::input(format!("{name} must be from {min} to {max}, not {value}")));
        }
        self.search.insert(name.to_owned(), value);
        Ok(())
    }
}
