//! The best move in a position and the reason for it, for `analyze` and for hints.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::diagram;
use crate::arena::Budget;
use crate::bot::toto;
use crate::error::Result;
use crate::game::{Board, Cell, Family, Outcome, Rules};
use crate::model::{Score, Weights};
use crate::search::solver::Value;
use crate::search::{Engine, Limits, Report};
use crate::stop::Stop;

const TABLE_BYTES: usize = 32 << 20;
/// The Toto solver's time when only the search was given a limit, in nodes.
const SOLVER_TIME: Duration = Duration::from_secs(10);
/// The moves shown of a drawn Toto game, each of which takes a proof.
const DRAWN_LINE: usize = 6;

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
    pub fn or(self, usual: Duration) -> Budget {
        self.nodes.map_or(Budget::Time(self.move_ms.map_or(usual, Duration::from_millis)), Budget::Nodes)
    }
}

/// What is known about a position.
pub struct Advice {
    pub report: Report,
    /// The result under best play, if that is proved.
    pub proved: Option<Outcome>,
}

impl Advice {
    /// The proof, or else the score and what it means.
    pub fn verdict(&self, board: &Board) -> String {
        let (score, name) = (self.report.score, |side| diagram::name(board.rules(), side));
        match (self.proved, score.plies_to_end()) {
            (Some(Outcome::Win(side)), Some(plies)) => format!("{} wins in {plies}", name(side)),
            (Some(_), _) => "a draw".to_owned(),
            (None, _) => {
                format!("{score}, {:.0}% for {}", 100.0 * score.probability(), name(board.to_move()))
            }
        }
    }
}

/// The search, and for Toto the solver before it.
pub struct Adviser {
    engine: Engine,
    weights: Arc<Weights>,
    budget: Budget,
    stop: Stop,
}

impl Adviser {
    pub fn new(rules: Rules, weights: Arc<Weights>, budget: Budget, stop: &Stop) -> Adviser {
        Adviser {
            engine: Engine::new(rules, weights.clone(), TABLE_BYTES),
            weights,
            budget,
            stop: stop.clone(),
        }
    }

    /// Looks at an unfinished board.
    pub fn advise(&mut self, board: &Board) -> Result<Advice> {
        let advice = self.solve(board).unwrap_or_else(|| self.search(board));
        self.stop.check().map(|()| advice)
    }

    /// The score of the position as it stands.
    pub fn evaluate(&mut self, board: &Board) -> Score {
        self.engine.evaluate(board)
    }

    fn search(&mut self, board: &Board) -> Advice {
        // With a depth, even a forced move is searched for its score.
        let limits = Limits { depth: Some(u32::MAX), ..self.budget.limits(&self.stop) };
        let report = self.engine.search(board, &limits);
        let winner = if report.score.is_win() { board.to_move() } else { !board.to_move() };
        Advice { proved: report.score.is_decisive().then_some(Outcome::Win(winner)), report }
    }

    fn solve(&mut self, board: &Board) -> Option<Advice> {
        if board.rules().family() != Family::Toto {
            return None;
        }
        let time = if let Budget::Time(time) = self.budget { time } else { SOLVER_TIME };
        let deadline = Instant::now() + time;
        let choice = toto::choose(board, self.weights.clone(), deadline);
        let (proved, score) = match choice.value? {
            Value::Win { plies } => (Outcome::Win(board.to_move()), Score::win_in(plies)),
            Value::Draw => (Outcome::Draw, Score::ZERO),
            Value::Loss { plies } => (Outcome::Win(!board.to_move()), Score::loss_in(plies)),
        };
        let plies = score.plies_to_end().map_or(DRAWN_LINE, |plies| plies as usize);
        let line = self.proved_line(board.clone(), choice.cell, deadline).take(plies).collect();
        Some(Advice {
            report: Report { best: choice.cell, score, depth: 0, nodes: 0, line },
            proved: Some(proved),
        })
    }

    /// `first`, and then perfect play by both sides for as long as there is time to prove it.
    fn proved_line(&self, mut board: Board, first: Cell, deadline: Instant) -> impl Iterator<Item = Cell> {
        let mut latest = first;
        let replies = std::iter::from_fn(move || {
            board.play(latest).ok().filter(|()| board.outcome().is_none() && Instant::now() < deadline)?;
            let choice = toto::choose(&board, self.weights.clone(), deadline);
            latest = choice.cell;
            choice.value.map(|_| latest)
        });
        [first].into_iter().chain(replies)
    }
}
