//! `rowsmith bench`.

use std::time::Instant;

use serde_json::json;

use super::output::{say, say_json};
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::game::{Board, Rules, notation};
use crate::search::{Engine, Limits};
use crate::simd::Simd;

/// Level positions from rowsmith's self-play, from the opening to a crowded middle game.
const POSITIONS: [&str; 12] = [
    "s19m17o17q13n13n15",
    "h8j10j13k12j11l8g13k11",
    "o10i11k10k12l11m12l10l12j12i10",
    "h20e20g20d20h19e19f20h18h16i18j18i17",
    "k11i12g13k14f15l11l14g10j13k10j9i13j10j11",
    "f6b7b10c8d4f7f9f5e6g6e5g7e8e4h7c6d5",
    "o15o20p17n14j14j15m19n17k18m15l16k15n15l17i15m14k13h16m17n16",
    "m15l15l17l18m20m17n16l14k16l16n18j15n15n17l13o16p15m16k14k15o17q15p18q19",
    "k7k8p8k10p9p7l9j9l7i8h7i10l8l10j10k9i9j8i7j7k11h11g12l12h8g7m12h9",
    "b1d1f6f3f5f4c3c1a5e4g4d5g2h3e3d4d6e6f7e7e8f9c4d9c6c7d2c2b5e1d3a6d7",
    "o7q9t8o13p10p12q11o9p7p9n9n10q7r7o11r9s9r8r10m11l12n12p14o10n11o8n7m7n8m9l10l9r12q13p13n6q14m10m8",
    "d16e14d11e15b13b10e16f16d15c14d14d13c12e10e12f13f12d12e13c15f17d17g18h19h17g17h18c16c17e18f19i16e11f11c9d10c10c11e9b9d9g11e8f7d8b8",
];

#[derive(clap::Args)]
pub struct Args {
    /// Five-in-a-row weights: a file, a run folder, embedded or zero
    #[arg(long, value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// Iterations for each position
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=40))]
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
