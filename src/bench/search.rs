//! Fixed searches. Their node count is a signature of how the engine plays.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::search::{Limits, Searcher};

/// The rules of every measurement.
pub const RULES: Rules = Rules::CONNECT5;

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

/// Searches each position to `depth`. Gives the nodes of all, and their time.
pub fn search(weights: Arc<Weights>, depth: u32) -> (u64, Duration) {
    let mut engine = Searcher::new(RULES, weights, 16 << 20);
    let began = Instant::now();
    for moves in POSITIONS {
        engine.new_game();
        engine.search(&Board::parse(RULES, moves).expect("the positions are legal"), &Limits::depth(depth));
    }
    (engine.nodes_searched(), began.elapsed())
}
