//! The best move in a position and the reason for it, for `analyze` and for hints.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::diagram;
use crate::error::Result;
use crate::game::{Board, Outcome, Rules};
use crate::model::Weights;
use crate::player::{Choice, Player, Style, TABLE_BYTES, TimeControl};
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
    pub player: Player,
    control: TimeControl,
    stop: Stop,
}

impl Adviser {
    pub fn new(rules: Rules, weights: Arc<Weights>, control: TimeControl, stop: &Stop) -> Adviser {
        let player = Player::new(rules, weights, 2 * TABLE_BYTES, Style::Contest);
        Adviser { player, control, stop: stop.clone() }
    }

    /// Looks at an unfinished board.
    pub fn advise(&mut self, board: &Board) -> Result<Choice> {
        let limits = self.control.limits(Instant::now(), board, Some(Duration::ZERO));
        let choice = self.player.analyze(board, &Limits { stop: Some(self.stop.clone()), ..limits });
        self.stop.check().map(|()| choice)
    }
}
