//! One move's limits, shared out among several searches.

use crate::game::Board;
use crate::search::{Clock, Limits, Report, Searcher};

/// What is shared out when the limits give neither nodes nor time.
const NOMINAL_NODES: u64 = 300_000;

/// What is left of the nodes and the time of one move.
pub struct Budget<'a> {
    whole: &'a Limits,
    pub nodes_used: u64,
}

impl Budget<'_> {
    pub fn new(whole: &Limits) -> Budget<'_> {
        Budget { whole, nodes_used: 0 }
    }

    /// Searches with all of it.
    pub fn search(&mut self, engine: &mut Searcher, board: &Board) -> Report {
        let report = engine.search(board, self.whole);
        self.nodes_used += report.nodes;
        report
    }

    /// Searches with one of `parts` equal parts of the whole, or with what is left if that is less.
    pub fn search_part(&mut self, engine: &mut Searcher, board: &Board, parts: u32) -> Report {
        let report = engine.search(board, &self.part(parts));
        self.nodes_used += report.nodes;
        report
    }

    /// One of `parts` equal parts of the whole, or what is left if that is less.
    pub fn part(&self, parts: u32) -> Limits {
        let nodes = self.nodes().map(|all| (all / u64::from(parts)).min(all.saturating_sub(self.nodes_used)));
        let clock = self.whole.clock.map(Clock::span).map(|(start, all)| {
            let end = (start.elapsed() + all / parts).min(all);
            Clock::new(start, end, end)
        });
        Limits { nodes, clock, ..self.whole.clone() }
    }

    /// Whether it is time to move.
    pub fn is_spent(&self) -> bool {
        self.has_used(1, 1)
    }

    /// Whether `count` of `parts` equal parts are gone.
    pub fn has_used(&self, count: u32, parts: u32) -> bool {
        self.nodes().is_some_and(|all| self.nodes_used >= all / u64::from(parts) * u64::from(count))
            || self
                .whole
                .clock
                .map(Clock::span)
                .is_some_and(|(start, all)| start.elapsed() >= all / parts * count)
            || self.whole.stop.as_ref().is_some_and(|stop| stop.is_requested())
    }

    fn nodes(&self) -> Option<u64> {
        self.whole.nodes.or(self.whole.clock.is_none().then_some(NOMINAL_NODES))
    }
}
