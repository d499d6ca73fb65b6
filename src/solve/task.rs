//! The pieces of work that a thread does on its own.

use super::builder::{Builder, after, block};
use crate::game::{Board, Cell, CellSet};
use crate::model::Score;
use crate::proof::{Plan, Step, fives, mirrors, turn};
use crate::search::Limits;
use crate::stop::Stop;

pub enum Task {
    /// Win the position, or else find the attacker's best move.
    Search {
        /// The moves that have an attempt already.
        tried: CellSet,
        nodes: u64,
        /// Plans that are likely to win, and are worth checking however large they are.
        likely: Vec<Plan>,
        /// Plans that won after other replies. Each may take as many positions to check as the search has nodes.
        hints: Vec<Plan>,
    },
    /// List the replies that might stop this step, which so far has only its win against a pass.
    Replies(Step<Plan>),
}

pub enum Finding {
    Won(Plan),
    /// No move that was left can win.
    Lost,
    Best(Estimate),
    /// The likeliest first, each with the block that it forces if it is a four. None if one wins or draws at once.
    Replies(Option<Vec<(Cell, Option<Cell>)>>),
}

/// What a search made of a position that it could not win.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub best: Cell,
    pub score: Score,
    /// What the search was allowed, or the most there is if it ended before that.
    pub nodes: u64,
}

impl Task {
    /// Does it on `board`. What it finds after a `stop` means nothing.
    pub fn run(self, builder: &mut Builder, board: &mut Board, stop: &Stop) -> Finding {
        match self {
            Task::Search { tried, nodes, likely, hints } => {
                builder.nodes = nodes;
                let threats = fives(board, board.to_move(), board.empty_cells());
                let known = threats.is_empty().then(|| builder.replay(board, &likely, u64::MAX)).flatten();
                let known = known
                    .or_else(|| builder.plain_win(board, threats))
                    .or_else(|| builder.replay(board, &hints, nodes));
                known.map_or_else(|| search(builder, board, tried, stop), Finding::Won)
            }
            Task::Replies(step) => Finding::Replies(replies(builder, board, &step)),
        }
    }
}

fn search(builder: &mut Builder, board: &mut Board, tried: CellSet, stop: &Stop) -> Finding {
    let (allowed, nodes) = (board.allowed_cells() - tried, builder.nodes);
    // With no five to make, a win takes three plies.
    if allowed.is_empty() || board.empty_cells().len() < 3 {
        return Finding::Lost;
    }
    // With a depth, even a forced move is searched for its score.
    let limits = Limits { depth: Some(u32::MAX), stop: Some(stop.clone()), ..Limits::nodes(nodes) };
    let report = builder.engine.search_among(board, &allowed, &limits);
    if report.score.is_loss() {
        return Finding::Lost;
    }
    let plan = report.score.is_win().then(|| builder.win_by(board, report.best, &[])).flatten();
    let (score, nodes) =
        (report.score.min(Score::BEST_GUESS), if report.nodes < nodes { u64::MAX } else { nodes });
    plan.map_or(Finding::Best(Estimate { best: report.best, score, nodes }), Finding::Won)
}

fn replies(builder: &mut Builder, board: &mut Board, step: &Step<Plan>) -> Option<Vec<(Cell, Option<Cell>)>> {
    let threats = fives(board, !board.to_move(), board.empty_cells());
    let zone = builder.zone(board, &step.otherwise, threats).unwrap_or(board.empty_cells());
    let mirrors = mirrors(board);
    let (mut ranked, mut replies) = (builder.engine.ranked_moves(board), Vec::new());
    ranked.retain(|&reply| {
        zone.contains(reply) && (!step.is_mirrored || turn(board, &mirrors, reply).1 == reply)
    });
    for reply in ranked {
        after(board, reply, |board| {
            replies.push((reply, block(step, board, reply)));
            Some(())
        })?;
    }
    Some(replies)
}
