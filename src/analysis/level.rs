//! Opponents for a person, from one that a beginner can beat up to the whole bot.

use std::sync::Arc;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::adviser::Adviser;
use super::policy::Policy;
use super::variety::Variety;
use crate::clock::Instant;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::Weights;
use crate::player::{Player, Style, TimeControl};
use crate::stop::Stop;

/// The time for a move at the highest level.
const FULL_TIME: Duration = Duration::from_millis(1500);

/// How well an opponent plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub name: &'static str,
    /// `None` for a search on the clock, which in Toto is the solver's.
    nodes: Option<u64>,
    /// The share of its moves that it guesses. Even the smallest search is too strong for a beginner.
    lapses: f64,
    /// Whether it draws its first moves by lot.
    is_varied: bool,
}

impl Level {
    /// The weakest first.
    pub const ALL: [Level; 8] = [
        Level::new("Beginner", Some(150), 0.9),
        Level::new("Novice", Some(150), 0.65),
        Level::new("Casual", Some(150), 0.35),
        Level::new("Keen", Some(150), 0.08),
        Level::new("Club", Some(300), 0.0),
        Level::new("Expert", Some(2_000), 0.0),
        Level::new("Master", Some(20_000), 0.0),
        Level::new("Full strength", None, 0.0),
    ];

    const fn new(name: &'static str, nodes: Option<u64>, lapses: f64) -> Level {
        Level { name, nodes, lapses, is_varied: true }
    }

    /// One of [`Level::ALL`], from 1.
    pub fn numbered(number: usize) -> Result<Level> {
        let level = number.checked_sub(1).and_then(|index| Level::ALL.get(index).copied());
        level.ok_or_else(|| Error::input(format!("the levels are 1 to {}, not {number}", Level::ALL.len())))
    }

    /// The moves of `rowsmith-bot --nodes`.
    pub fn exact(nodes: u64) -> Level {
        Level { is_varied: false, ..Level::new("Exact", Some(nodes), 0.0) }
    }
}

/// Plays one set of rules at one level.
pub struct Opponent {
    level: Level,
    control: TimeControl,
    player: Player,
    variety: Option<Variety>,
    /// At the levels that guess.
    policy: Option<Policy>,
    rng: ChaCha8Rng,
}

impl Opponent {
    /// `weights` must fit `rules`, and `seed` decides the lots.
    pub fn new(rules: Rules, weights: Arc<Weights>, level: Level, seed: u64) -> Opponent {
        let control = level.nodes.map_or(TimeControl::per_move(FULL_TIME), TimeControl::nodes);
        // A proof would make a low level unbeatable.
        let style = if level.is_varied && level.nodes.is_some() { Style::SearchOnly } else { Style::Contest };
        let adviser = || Adviser::new(rules, Arc::clone(&weights), control, &Stop::default());
        Opponent {
            level,
            control,
            variety: level.is_varied.then(|| Variety::new(adviser(), style, seed)),
            policy: (level.lapses > 0.0).then(|| Policy::new(rules, &weights)),
            player: Player::new(rules, weights, control.table_bytes(), style),
            rng: ChaCha8Rng::seed_from_u64(!seed),
        }
    }

    pub fn plays(&self, rules: Rules, level: Level) -> bool {
        (self.player.engine.rules(), self.level) == (rules, level)
    }

    /// Its move on an unfinished board.
    pub fn choose(&mut self, board: &Board) -> Result<Cell> {
        // The policy never learned from positions that a threat decides, so a guess overlooks threes.
        if let Some(policy) = self.policy.as_mut().filter(|_| self.rng.random_bool(self.level.lapses)) {
            let shares = policy.shares(board, sensible_moves(board));
            return Ok(shares.choose_weighted(&mut self.rng, |&(_, share)| share).map_err(Error::failure)?.0);
        }
        let drawn = self.variety.as_mut().map(|variety| variety.choose(board)).transpose()?.flatten();
        let limits = self.control.limits(Instant::now(), board, Some(Duration::ZERO));
        Ok(drawn.unwrap_or_else(|| self.player.choose(board, &limits).report.best))
    }
}

/// The moves that win at once, or else that stop the other side from doing so, or else those near a stone.
fn sensible_moves(board: &Board) -> CellSet {
    let (allowed, empty, mover) = (board.allowed_cells(), board.empty_cells(), board.to_move());
    let fives = |side| allowed.iter().filter(|&cell| board.wins_at(cell, side)).collect();
    let near = (board.rules().cells() - empty).grown().grown() & allowed;
    let centre = CellSet::from_iter([board.rules().centre()]) & allowed;
    [fives(mover), fives(!mover), near, centre, allowed]
        .into_iter()
        .find(|cells| !cells.is_empty())
        .unwrap_or(empty)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, Side};
    use crate::player::embedded_weights;

    /// The share of the points that the first of `levels` takes from the second.
    fn score(rules: Rules, levels: [Level; 2], games: usize) -> f64 {
        let weights = embedded_weights(rules).unwrap();
        let mut opponents =
            [0, 1].map(|seat| Opponent::new(rules, Arc::clone(&weights), levels[seat], seat as u64));
        let points = (0..games).map(|game| {
            let (mut board, own) = (Board::new(rules), Side::after(game));
            while board.outcome().is_none() {
                board.play(opponents[usize::from(board.to_move() != own)].choose(&board).unwrap()).unwrap();
            }
            assert_eq!(board.foul(), None);
            if let Some(Outcome::Win(winner)) = board.outcome() { f64::from(winner == own) } else { 0.5 }
        });
        points.sum::<f64>() / games as f64
    }

    #[test]
    fn a_level_beats_those_well_below_it_and_never_fouls() {
        for pair in [[2, 0], [4, 2]].map(|pair| pair.map(|index| Level::ALL[index])) {
            assert!(score(Rules::RENJU, pair, 30) > 0.6, "{pair:?}");
        }
    }

    #[test]
    fn a_proof_leaves_the_openings_varied_and_only_the_highest_level_keeps_to_it() {
        let rules = Rules::CONNECT5;
        let moves = |level, text, count| {
            let board = Board::parse(rules, text).unwrap();
            let mut opponent = Opponent::new(rules, embedded_weights(rules).unwrap(), Level::ALL[level], 1);
            let moves = (0..count).map(|_| opponent.choose(&board).unwrap()).collect::<CellSet>();
            (moves, opponent.player.proofs.winning_move(&board))
        };
        assert!(["k11", "k11 k10"].iter().all(|text| moves(5, text, 12).0.len() > 1));
        let (played, proved) = moves(7, "k11 k10", 3);
        assert_eq!(played, CellSet::from_iter(proved));
    }

    #[test]
    fn the_lowest_level_takes_a_win_and_blocks_a_four() {
        let rules = Rules::STANDARD;
        let mut opponent = Opponent::new(rules, embedded_weights(rules).unwrap(), Level::ALL[0], 1);
        for (moves, expected) in [("a1a9b1b9c1c9d1d9", "e1"), ("a1a9b1b9c1c9h1d9", "e9")] {
            let moves = crate::game::notation::parse_pos(moves, rules.size()).unwrap();
            assert_eq!(
                opponent.choose(&Board::from_moves(rules, &moves).unwrap()).unwrap().to_string(),
                expected
            );
        }
    }
}
