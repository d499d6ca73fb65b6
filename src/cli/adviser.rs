//! The best moves in a position and the reasons for them, for `analyze` and for `play`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::diagram;
use crate::arena::{NoMove, PlayerSpec, Seat};
use crate::error::{Error, Result};
use crate::game::{Board, CellSet, Outcome, Rules};
use crate::model::Weights;
use crate::player::{Choice, Player, Style, TimeControl, embedded_weights};
use crate::search::Limits;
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

/// The proof, or else the score and what it means.
pub fn verdict(board: &Board, choice: &Choice) -> String {
    let (score, name) = (choice.report.score, |side| diagram::name(board.rules(), side));
    match (choice.proved(board), score.plies_to_end()) {
        (Some(Outcome::Win(side)), Some(plies)) => format!("{} wins in {plies}", name(side)),
        (Some(_), _) => "a draw".to_owned(),
        (None, _) => format!("{score}, {:.0}% for {}", 100.0 * score.probability(), name(board.to_move())),
    }
}

/// A player that analyses, with its limit for each position.
pub struct Adviser {
    pub weights: Arc<Weights>,
    pub player: Player,
    pub control: TimeControl,
    /// An outside program, by name, that chooses the move. No protocol tells a score, so `player` adds it.
    pub program: Option<(String, Seat)>,
    stop: Stop,
}

impl Adviser {
    pub fn new(spec: &PlayerSpec, rules: Rules, control: TimeControl, stop: &Stop) -> Result<Adviser> {
        let (weights, program) = if let PlayerSpec::Program(_) = spec {
            let program = spec.load(rules, control, stop)?;
            if !program.takes_openings() {
                return Err(Error::input(format!(
                    "{spec} cannot analyse: its protocol cannot set up a position"
                )));
            }
            (embedded_weights(rules)?, Some((spec.to_string(), program.seat(rules, stop))))
        } else {
            (spec.weights(rules)?, None)
        };
        let player = Player::new(rules, Arc::clone(&weights), control.table_bytes(), Style::Contest);
        Ok(Adviser { weights, player, control, program, stop: stop.clone() })
    }

    /// The `count` best moves of an unfinished board, the best first. A program gives one.
    pub fn advise(&mut self, board: &Board, count: usize) -> Result<Vec<Choice>> {
        let Some((name, seat)) = &mut self.program else {
            let lines = self.player.best_lines(board, count, &self.limits(board));
            return self.stop.check().map(|()| lines);
        };
        let turn = seat.choose(board).map_err(|fault| match fault {
            NoMove::Forfeit(cause) => Error::failure(format!("{name} {cause}")),
            NoMove::Abort(error) => error,
        })?;
        seat.end_game();
        self.search(board, CellSet::from_iter([turn.cell]), 1)
    }

    /// The same among the moves in `allowed`, by the search alone.
    pub fn search(&mut self, board: &Board, allowed: CellSet, count: usize) -> Result<Vec<Choice>> {
        let lines = self.player.search_lines(board, allowed, count, &self.limits(board));
        self.stop.check().map(|()| lines)
    }

    fn limits(&self, board: &Board) -> Limits {
        Limits {
            stop: Some(self.stop.clone()),
            ..self.control.limits(Instant::now(), board, Some(Duration::ZERO))
        }
    }
}
