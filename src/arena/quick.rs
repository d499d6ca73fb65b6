//! Pairs between two bare engines, with no referee or record. Each game ends at its first proof.

use rand_chacha::ChaCha8Rng;

use super::balance::{OpeningSpec, balanced_opening};
use crate::game::Board;
use crate::search::{Engine, Limits};

/// A game that lasts this many moves is nearly always drawn, and is scored so.
const MAX_MOVES: usize = 80;

/// The first engine's wins less its losses, with each colour of a random opening. Every move gets fresh `limits`.
pub fn quick_pair(engines: &mut [Engine; 2], rng: &mut ChaCha8Rng, limits: &dyn Fn() -> Limits) -> i32 {
    let [one, other] = engines;
    let rules = one.rules();
    let opening = balanced_opening(one, &OpeningSpec::for_rules(rules), rng);
    let start = Board::from_moves(rules, &opening).expect("openings are legal");
    play([one, other], start.clone(), limits) - play([other, one], start, limits)
}

/// 1 if the first of `engines`, which is to move, wins; -1 if it loses; 0 for a draw.
fn play(mut engines: [&mut Engine; 2], mut board: Board, limits: &dyn Fn() -> Limits) -> i32 {
    engines.iter_mut().for_each(|engine| engine.new_game());
    for (turn, sign) in [(0, 1), (1, -1)].into_iter().cycle().take(MAX_MOVES) {
        let report = engines[turn].search(&board, &limits());
        if report.score.is_decisive() {
            return sign * report.score.get().signum();
        }
        board.play(report.best).expect("the engine's moves are legal");
        if board.outcome().is_some() {
            break;
        }
    }
    0
}
