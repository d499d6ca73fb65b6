//! The search as a player sees it: one tree, or several that share a table.

use std::sync::Arc;

use super::correction::Corrections;
use super::history::History;
use super::leaves::{Leaf, LeafSample};
use super::limits::Limits;
use super::params::Params;
use super::root::{Listener, Report};
use super::table::TranspositionTable;
use super::tree::Tree;
use crate::game::{Board, Cell, CellSet, Rules};
use crate::model::{Evaluator, Score, Weights};
use crate::simd::Simd;

/// A player: weights, and the tables that it keeps between moves.
pub struct Searcher {
    pub(super) tree: Tree,
    /// One for each further thread.
    helpers: Vec<Tree>,
    nodes_searched: u64,
}

impl Searcher {
    /// An engine for `rules`, which the weights must fit. Its tables take `table_bytes` in all.
    pub fn new(rules: Rules, weights: Arc<Weights>, table_bytes: usize) -> Searcher {
        Searcher::with_simd(rules, weights, table_bytes, Simd::detect())
    }

    /// An engine on the given instructions. It plays the same moves on any.
    pub fn with_simd(rules: Rules, weights: Arc<Weights>, table_bytes: usize, simd: Simd) -> Searcher {
        debug_assert_eq!(weights.check_fits(rules), Ok(()));
        let prover_bytes = table_bytes / 4;
        let table = TranspositionTable::new(table_bytes - prover_bytes);
        let tree = Tree::new(rules, Evaluator::new(&weights), Params::with(&weights.search), table, simd);
        Searcher { tree: Tree { prover_bytes, ..tree }, helpers: Vec::new(), nodes_searched: 0 }
    }

    /// Searches on this many threads from now on, except under a node limit, which must give the
    /// same move every time.
    pub fn set_threads(&mut self, threads: usize) {
        self.helpers.resize_with(threads.saturating_sub(1), || self.tree.helper());
    }

    /// A table that holds a few searches of `nodes` and is still quick to clear.
    pub fn table_bytes_for(nodes: u64) -> usize {
        nodes.saturating_mul(160).clamp(1 << 14, 1 << 24) as usize
    }

    /// The rules that it plays.
    pub fn rules(&self) -> Rules {
        self.tree.path.rules()
    }

    /// The nodes of all its searches so far.
    pub fn nodes_searched(&self) -> u64 {
        self.nodes_searched
    }

    /// Forgets everything, so that what follows depends on nothing before.
    pub fn new_game(&mut self) {
        self.tree.table.clear();
        for tree in self.helpers.iter_mut().chain([&mut self.tree]) {
            (*tree.history, tree.corrections) = (History::EMPTY, Corrections::NONE);
        }
    }

    /// Does `work`, and gives a sample of up to `most` leaves of its searches. Each `salt` gives another sample.
    pub fn sampling_leaves<T>(
        &mut self,
        most: usize,
        salt: u64,
        work: impl FnOnce(&mut Searcher) -> T,
    ) -> (T, Vec<Leaf>) {
        self.tree.leaves = LeafSample::of(most, salt);
        let result = work(self);
        (result, self.tree.leaves.take().map_or_else(Vec::new, LeafSample::into_leaves))
    }

    /// The static score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> Score {
        self.tree.path.begin(board);
        self.tree.evaluator.score(self.tree.path.position())
    }

    /// Every move that is not forbidden, the policy's favourite first.
    pub fn ranked_moves(&mut self, board: &Board) -> Vec<Cell> {
        self.tree.path.begin(board);
        let allowed = board.empty_cells() - self.tree.path.position().forbidden_cells();
        self.tree.ranked(allowed, false).collect()
    }

    /// The best move on an unfinished board.
    pub fn search(&mut self, board: &Board, limits: &Limits) -> Report {
        self.search_among(board, &board.empty_cells(), limits)
    }

    /// The best of the moves in `allowed`, of which at least one must be legal. A forbidden one
    /// is played only if there is no other.
    pub fn search_among(&mut self, board: &Board, allowed: &CellSet, limits: &Limits) -> Report {
        self.search_aloud(board, allowed, limits, None)
    }

    /// The same, and `listener` hears of its progress.
    pub fn search_aloud(
        &mut self,
        board: &Board,
        allowed: &CellSet,
        limits: &Limits,
        listener: Listener,
    ) -> Report {
        let allowed = *allowed & board.empty_cells();
        assert!(board.outcome().is_none() && !allowed.is_empty(), "there is no move to search");
        self.tree.table.begin_search();
        self.tree.begin(board, limits);
        let (any, allowed) = (allowed.iter().next(), allowed - self.tree.path.position().forbidden_cells());
        let resigned = |best| Report { best, score: Score::loss_in(2), depth: 0, nodes: 0, line: Vec::new() };
        let settled = if allowed.is_empty() { any.map(resigned) } else { self.tree.outright(allowed) };
        let mut report = match settled {
            Some(report) => report,
            None if self.helpers.is_empty() || limits.nodes.is_some() => {
                self.tree.deepen_aloud(allowed, limits, listener)
            }
            None => self.tree.deepen_with(&mut self.helpers, board, allowed, limits, listener),
        };
        report.nodes += self.tree.tracker.nodes();
        self.nodes_searched += report.nodes;
        report.line = self.tree.line(report.best);
        report
    }
}
