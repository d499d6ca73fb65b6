//! Who the person plays against.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::arena::{Budget, NoMove, Patience, PlayerSpec, Seat};
use crate::bot::toto;
use crate::error::Result;
use crate::game::{Board, Cell, Family, Rules};
use crate::model::Weights;
use crate::stop::Stop;

/// A player as it would play in its contest.
pub struct Opponent {
    pub name: String,
    /// Whether it can be given a position, and so whether a move can be taken back.
    pub takes_positions: bool,
    mind: Mind,
}

enum Mind {
    Seat(Seat),
    /// The Toto solver with this long for a move. Under a node limit the search alone plays, and can be beaten.
    Solver(Arc<Weights>, Duration),
}

impl Opponent {
    pub fn new(spec: &PlayerSpec, rules: Rules, budget: Budget, stop: &Stop) -> Result<Opponent> {
        let player = spec.load(rules, budget, Patience::default(), stop)?;
        let takes_positions = player.takes_openings();
        let mind = match (rules.family(), budget) {
            (Family::Toto, Budget::Time(time)) if !matches!(spec, PlayerSpec::Program(_)) => {
                Mind::Solver(spec.weights(rules)?, time)
            }
            (Family::Connect5, _) => Mind::Seat(player.into_duellist().seat(rules, stop)),
            _ => Mind::Seat(player.seat(rules, stop)),
        };
        Ok(Opponent { name: spec.to_string(), takes_positions, mind })
    }

    pub fn choose(&mut self, board: &Board) -> Result<Cell, NoMove> {
        match &mut self.mind {
            Mind::Seat(seat) => seat.choose(board).map(|turn| turn.cell),
            Mind::Solver(weights, time) => {
                Ok(toto::choose(board, weights.clone(), Instant::now() + *time).cell)
            }
        }
    }
}
