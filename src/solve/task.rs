//! The pieces of work that a thread does on its own.

use std::ops::Range;

use super::builder::{Builder, after, block};
use crate::game::{Board, Cell, CellSet, Symmetry};
use crate::model::Score;
use crate::proof::{Plan, Step, fives, mirrors, turn};
use crate::search::Limits;
use crate::stop::Stop;

/// A move that a nearby plan makes may look this much worse than the best, since that plan's answers then serve again.
const ALLOWANCE: i32 = 200;
/// Below these scores the best move matters more than that, and above them all moves are good enough.
const COMFORTABLE: Range<Score> = Score::new(1300)..Score::new(2500);

pub enum Task {
    /// Win the position, or else find the attacker's best move.
    Search(Search),
    /// List the replies that might stop this step, which so far has only its win against a pass.
    Replies(Step<Plan>),
}

pub struct Search {
    /// The moves that have an attempt already. Their mirror images need none.
    pub tried: CellSet,
    pub nodes: u64,
    /// Whether the next two are still to be checked here, however large they are.
    pub is_first: bool,
    /// The plan of a position that hardly differs.
    pub guide: Option<Plan>,
    /// The plan against a pass in place of the last reply.
    pub usual: Option<Plan>,
    /// Plans that won after other replies. Each may take as many positions to check as the search has nodes.
    pub hints: Vec<Plan>,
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
    /// What its search may take.
    pub fn nodes(&self) -> u64 {
        if let Task::Search(search) = self { search.nodes } else { 0 }
    }

    /// Does it on `board`. What it finds after a `stop` means nothing.
    pub fn run(self, builder: &mut Builder, board: &mut Board, stop: &Stop) -> Finding {
        match self {
            Task::Search(search) => search.run(builder, board, stop),
            Task::Replies(step) => Finding::Replies(replies(builder, board, &step)),
        }
    }
}

impl Search {
    fn run(self, builder: &mut Builder, board: &mut Board, stop: &Stop) -> Finding {
        builder.nodes = self.nodes;
        let threats = fives(board, board.to_move(), board.empty_cells());
        let likely = Vec::from_iter(self.guide.iter().chain(&self.usual).cloned());
        let known = (self.is_first && threats.is_empty()).then(|| builder.replay(board, &likely, u64::MAX));
        let known = known
            .flatten()
            .or_else(|| builder.plain_win(board, threats))
            .or_else(|| builder.replay(board, &self.hints, self.nodes));
        known.map_or_else(
            || self.search(builder, board, &[likely, self.hints.clone()].concat(), stop),
            Finding::Won,
        )
    }

    /// The `nearby` plans have failed here, but their parts may serve after the same move.
    fn search(&self, builder: &mut Builder, board: &mut Board, nearby: &[Plan], stop: &Stop) -> Finding {
        let size = board.rules().size();
        let images = |symmetry: Symmetry| self.tried.iter().map(move |cell| symmetry.apply(cell, size));
        let allowed = board.allowed_cells() - mirrors(board).into_iter().flat_map(images).collect();
        // With no five to make, a win takes three plies.
        if allowed.is_empty() || board.empty_cells().len() < 3 {
            return Finding::Lost;
        }
        // With a depth, even a forced move is searched for its score.
        let limits = Limits { depth: Some(u32::MAX), stop: Some(stop.clone()), ..Limits::nodes(self.nodes) };
        let mut report = builder.engine.search_among(board, &allowed, &limits);
        if report.score.is_loss() {
            return Finding::Lost;
        }
        let guided = self.guide.as_ref().and_then(Plan::cell).filter(|&cell| allowed.contains(cell));
        let (familiar, allowance) = match guided {
            Some(cell) => (CellSet::from_iter([cell]), 2 * ALLOWANCE),
            None if report.score < COMFORTABLE.start => (CellSet::EMPTY, 0),
            None => (nearby.iter().filter_map(Plan::cell).collect::<CellSet>() & allowed, ALLOWANCE),
        };
        if !familiar.is_empty() && !familiar.contains(report.best) {
            let other = builder.engine.search_among(board, &familiar, &limits);
            let is_close = other.score >= report.score.min(COMFORTABLE.end) - allowance;
            if other.score.is_win() || is_close && !report.score.is_win() {
                report = other;
            }
        }
        let plan = report.score.is_win().then(|| builder.win_by(board, report.best, nearby)).flatten();
        let is_final = report.nodes < self.nodes || guided == Some(report.best);
        let (score, nodes) =
            (report.score.min(Score::BEST_GUESS), if is_final { u64::MAX } else { self.nodes });
        plan.map_or(Finding::Best(Estimate { best: report.best, score, nodes }), Finding::Won)
    }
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
