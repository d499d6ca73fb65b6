//! From a PLAYER argument and its limit to an adviser, for `analyze` and for `play`.

use std::sync::Arc;
use std::time::Duration;

use crate::analysis::{Adviser, Program};
use crate::arena::{Entrant, NoMove, PlayerSpec};
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::player::{TimeControl, embedded_weights};
use crate::stop::Stop;

/// `--move-ms` and `--nodes`.
#[derive(Clone, Copy, clap::Args)]
pub struct Effort {
    /// Milliseconds for each position
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u64).range(1..=86_400_000))]
    move_ms: Option<u64>,
    /// Nodes for each position, in place of a time: the same answer on every machine
    #[arg(long, value_name = "N", conflicts_with = "move_ms", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl Effort {
    /// What was asked for, or else `usual`.
    pub fn or(self, usual: Duration) -> TimeControl {
        let time = self.move_ms.map_or(usual, Duration::from_millis);
        self.nodes.map_or(TimeControl::per_move(time), TimeControl::nodes)
    }
}

/// A PLAYER that is loaded for one set of rules and one limit. Each thread makes its own adviser from it.
pub struct Analyst {
    rules: Rules,
    control: TimeControl,
    weights: Arc<Weights>,
    program: Option<Entrant>,
}

impl Analyst {
    pub fn load(spec: &PlayerSpec, rules: Rules, control: TimeControl, stop: &Stop) -> Result<Analyst> {
        let PlayerSpec::Program(_) = spec else {
            return Ok(Analyst { rules, control, weights: spec.weights(rules)?, program: None });
        };
        let program = spec.load(rules, control, stop)?;
        if !program.takes_openings() {
            return Err(Error::input(format!(
                "{spec} cannot analyse: its protocol cannot set up a position"
            )));
        }
        Ok(Analyst { rules, control, weights: embedded_weights(rules)?, program: Some(program) })
    }

    pub fn suits(&self, rules: Rules, control: TimeControl) -> bool {
        (self.rules, self.control) == (rules, control)
    }

    pub fn adviser(&self, stop: &Stop) -> Adviser {
        let mut adviser = Adviser::new(self.rules, Arc::clone(&self.weights), self.control, stop);
        adviser.program = self.program.as_ref().map(|program| {
            let (name, mut seat) = (program.name.clone(), program.seat(self.rules, stop));
            let choose = move |board: &Board| {
                let turn = seat.choose(board).map_err(|fault| match fault {
                    NoMove::Forfeit(cause) => Error::failure(format!("{name} {cause}")),
                    NoMove::Abort(error) => error,
                })?;
                seat.end_game();
                Ok(turn.cell)
            };
            Program { name: program.name.clone(), choose: Box::new(choose) }
        });
        adviser
    }
}
