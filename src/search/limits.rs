//! When a search stops.

use std::time::{Duration, Instant};

use crate::stop::Stop;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_NODES: u64 = 256;

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    start: Instant,
    soft: Duration,
    hard: Duration,
}

impl Clock {
    /// No iteration begins later than `soft` after `start`, and the search stops dead at `hard`.
    pub fn new(start: Instant, soft: Duration, hard: Duration) -> Clock {
        Clock { start, soft, hard }
    }

    /// When it started, and how long after that the search stops dead.
    pub fn span(self) -> (Instant, Duration) {
        (self.start, self.hard)
    }
}

/// The first limit that is met ends the search; so do a proof and a forced move.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Moves played in the search. With no clock, the result is the same on every machine.
    pub nodes: Option<u64>,
    /// Iterations. With this, a forced move is searched like any other.
    pub depth: Option<u32>,
    /// Time.
    pub clock: Option<Clock>,
    /// A request from outside.
    pub stop: Option<Stop>,
}

impl Limits {
    /// A node limit alone.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// All of `time` from now.
    pub fn time(time: Duration) -> Limits {
        Limits { clock: Some(Clock::new(Instant::now(), time, time)), ..Limits::default() }
    }
}

/// What one search has spent of its limits.
#[derive(Default)]
pub(super) struct LimitTracker {
    limits: Limits,
    nodes: u64,
    next_poll: u64,
    spent: bool,
}

impl LimitTracker {
    pub fn new(limits: &Limits) -> LimitTracker {
        let mut tracker = LimitTracker { limits: limits.clone(), ..LimitTracker::default() };
        tracker.poll();
        tracker
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Once true, every score on its way up the tree is meaningless.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    #[inline]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Whether to begin the iteration of this depth.
    pub fn allows(&self, depth: u32) -> bool {
        let Limits { depth: deepest, clock, .. } = self.limits;
        !self.spent
            && deepest.is_none_or(|deepest| depth <= deepest)
            && clock.is_none_or(|c| c.start.elapsed() < c.soft)
    }

    #[cold]
    fn poll(&mut self) {
        let Limits { nodes, clock, stop, .. } = &self.limits;
        let most = nodes.unwrap_or(u64::MAX);
        self.next_poll = most.min(self.nodes + POLL_NODES);
        self.spent |= self.nodes >= most
            || clock.is_some_and(|clock| clock.start.elapsed() >= clock.hard)
            || stop.as_ref().is_some_and(Stop::is_requested);
    }
}
