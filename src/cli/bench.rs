//! `rowsmith bench`.

use std::time::Instant;

use serde_json::json;

use super::output::{say, say_json};
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::eval::Simd;
use crate::game::{Board, Rules, notation};
use crate::search::{Engine, Limits};

/// Level positions from rowsmith's self-play, from the opening to a crowded middle game.
const POSITIONS: [&str; 2] = ["k10l11j12m9", "e5f6d7g4h6"];

#[derive(clap::Args)]
pub struct Args {
    /// Five-in-a-row weights: a file, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// Iterations for each position
    #[arg(long, value_name = "N", default_value_t = 14, value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = Engine::new(Rules::CONNECT5, args.weights.weights(Rules::CONNECT5)?, 16 << 20);
    let limits = Limits { depth: Some(args.depth), ..Limits::default() };
    let began = Instant::now();
    for moves in POSITIONS {
        let moves =
            notation::parse_pos(moves, Rules::CONNECT5.size()).expect("the positions are well written");
        engine.new_game();
        engine.search(&Board::from_moves(Rules::CONNECT5, &moves).expect("the positions are legal"), &limits);
    }
    let (nodes, seconds, simd) =
        (engine.nodes_searched(), began.elapsed().as_secs_f64(), Simd::detect().name());
    let rate = (nodes as f64 / seconds) as u64;
    if args.json {
        return say_json(
            &json!({ "signature": nodes, "nodes_per_second": rate, "simd": simd, "seconds": seconds }),
        );
    }
    say(format!("signature {nodes}, {rate} nodes a second on {simd}"))
}
