//! What the tactics are worth: whole duels against the same player with them off.

use rand::seq::IteratorRandom;
use rayon::prelude::*;

use super::*;
use crate::game::{Cell, CellSet, Outcome, Rules, Side};
use crate::player::{Player, Style, TABLE_BYTES, embedded_weights};
use crate::search::Limits;
use crate::testing::rng;

const NODES: u64 = 20_000;

/// One game, from the view of the player with the tactics.
struct Trial {
    outcome: Outcome,
    lead: i32,
    had_proof: bool,
    moves: usize,
}

/// A first move within five cells of the centre, and a reply within two of it.
fn opening(seed: u64) -> Board {
    let (rules, rng) = (Rules::CONNECT5, &mut rng(seed));
    let around = |cell: Cell, reach| (0..reach).fold(CellSet::from_iter([cell]), |cells, _| cells.grown());
    let first = around(rules.centre(), 5).iter().choose(rng).unwrap();
    let second = around(first, 2).iter().filter(|&cell| cell != first).choose(rng).unwrap();
    Board::from_moves(rules, &[first, second]).unwrap()
}

fn play(mut board: Board, tactician: Side) -> Trial {
    let (rules, limits) = (board.rules(), Limits::nodes(NODES));
    let style = |side| if side == tactician { Style::Contest } else { Style::SearchOnly };
    let mut players =
        Side::BOTH.map(|side| Player::new(rules, embedded_weights(rules).unwrap(), TABLE_BYTES, style(side)));
    let mut had_proof = false;
    while board.outcome().is_none() {
        let Report { best, score, .. } = players[board.to_move()].choose(&board, &limits).report;
        had_proof |= board.to_move() == tactician && score.is_win();
        board.play(best).unwrap();
    }
    let lead = LineMasks::new(&board).lead(tactician);
    Trial { outcome: board.outcome().unwrap(), lead, had_proof, moves: board.moves().len() }
}

/// The two games of a duel start differently, so the fours made before a proof do not cancel out.
#[test]
#[ignore = "a measurement that takes minutes"]
fn duels_against_the_tactics_turned_off() {
    let duel = |seed: u64| Side::BOTH.map(|side| play(opening(2 * seed + side as u64), side));
    let duels: Vec<[Trial; 2]> = (0..200).into_par_iter().map(duel).collect();

    let is_level =
        |games: &&[Trial; 2]| games[0].outcome == games[1].outcome && games[0].outcome != Outcome::Draw;
    let leads: Vec<i32> = duels.iter().filter(is_level).map(|games| games[0].lead + games[1].lead).collect();
    let won = leads.iter().filter(|&&lead| lead > 0).count();
    let mean = f64::from(leads.iter().sum::<i32>()) / leads.len() as f64;
    println!(
        "{} of {} duels reached the tie-break; won {won}, by {mean:.1} fours on average",
        leads.len(),
        duels.len()
    );

    let games = || duels.iter().flat_map(|games| games.iter().zip(Side::BOTH));
    let proved = games().filter(|(game, _)| game.had_proof).count();
    let thrown_away =
        games().filter(|(game, side)| game.had_proof && game.outcome != Outcome::Win(*side)).count();
    let longest = games().map(|(game, _)| game.moves).max().unwrap();
    println!("{thrown_away} of {proved} proven wins thrown away; the longest game had {longest} moves");
    assert!(thrown_away == 0 && 10 * won >= 9 * leads.len());
}
