//! When a search stops.

use std::time::Duration;

use crate::clock::Instant;
use crate::game::Cell;
use crate::model::Score;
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
    /// No iteration begins later than `soft` after `start`, scaled by the search's unrest, and the search
    /// stops dead at `hard`. If the two are equal, all of the time is used.
    pub fn new(start: Instant, soft: Duration, hard: Duration) -> Clock {
        Clock { start, soft, hard }
    }

    /// How long after the start an iteration may still begin.
    fn last_start(self, unrest: Unrest) -> Duration {
        if self.soft < self.hard { self.soft * unrest.percent() / 100 } else { self.hard }
    }

    /// When it started, and how long after that the search stops dead.
    pub fn span(self) -> (Instant, Duration) {
        (self.start, self.hard)
    }
}

/// How far a search is from having made up its mind.
#[derive(Clone, Copy)]
pub(super) struct Unrest {
    best: Cell,
    /// The latest iterations that kept that move.
    steady: usize,
    /// The scores of the last three iterations, the latest last.
    scores: [Score; 3],
}

impl Unrest {
    /// Before the first iteration.
    pub fn new(best: Cell, score: Score) -> Unrest {
        Unrest { best, steady: 0, scores: [score; 3] }
    }

    /// After one more.
    pub fn after(self, best: Cell, score: Score) -> Unrest {
        let steady = if best == self.best { self.steady + 1 } else { 0 };
        Unrest { best, steady, scores: [self.scores[1], self.scores[2], score] }
    }

    /// How much of the usual time the search should take.
    fn percent(self) -> u32 {
        const BY_STEADINESS: [u32; 7] = [190, 150, 120, 100, 85, 70, 55];
        let fall = (self.scores[0].get() - self.scores[2].get()).clamp(-20, 70);
        BY_STEADINESS[self.steady.min(BY_STEADINESS.len() - 1)] * (100 + fall) as u32 / 100
    }
}

/// When a search ends: at the first limit that is met, or sooner at a proof or a forced move.
///
/// ```
/// use rowsmith::Limits;
/// use std::time::Duration;
///
/// let limits = Limits::depth(20).or(Limits::time(Duration::from_secs(1)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Moves tried in the search. With no clock, the result is the same on every machine.
    pub(crate) nodes: Option<u64>,
    /// Iterations. With this, a forced move is searched like any other.
    pub(crate) depth: Option<u32>,
    /// Time.
    pub(crate) clock: Option<Clock>,
    /// A request from outside.
    pub(crate) stop: Option<Stop>,
}

impl Limits {
    /// So many nodes. With no other limit, the result is the same on every machine.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// So many iterations of deepening.
    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// All of `time`.
    // Inside the crate it runs from now. The public engine starts it anew for each search.
    pub fn time(time: Duration) -> Limits {
        Limits { clock: Some(Clock::new(Instant::now(), time, time)), ..Limits::default() }
    }

    /// Until `stop` is requested.
    pub fn until(stop: &Stop) -> Limits {
        Limits { stop: Some(stop.clone()), ..Limits::default() }
    }

    /// These limits or the `other`, whichever are met first. If both have a stop, only the other's is kept.
    #[must_use]
    pub fn or(self, other: Limits) -> Limits {
        Limits {
            nodes: self.nodes.into_iter().chain(other.nodes).min(),
            depth: self.depth.into_iter().chain(other.depth).min(),
            clock: self.clock.into_iter().chain(other.clock).min_by_key(|clock| clock.hard),
            stop: other.stop.or(self.stop),
        }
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

    /// A flag that ends this search, and that the search's own stop raises too.
    pub fn share_stop(&mut self) -> Stop {
        let shared = self.limits.stop.as_ref().map_or_else(Stop::default, |stop| stop.child(None));
        self.limits.stop.insert(shared).clone()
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
    pub fn allows(&self, depth: u32, unrest: Unrest) -> bool {
        self.limits.depth.is_none_or(|deepest| depth <= deepest) && self.has_time(unrest)
    }

    /// Whether to begin any further piece of work.
    pub fn has_time(&self, unrest: Unrest) -> bool {
        !self.spent && self.limits.clock.is_none_or(|clock| clock.start.elapsed() < clock.last_start(unrest))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_clock_gives_a_restless_search_longer_and_a_turn_is_always_used_up() {
        let [one, other] = [Cell::new(0, 0), Cell::new(1, 1)];
        let steady = (0..8).fold(Unrest::new(one, Score::ZERO), |unrest, _| unrest.after(one, Score::ZERO));
        let (falling, changed) = (steady.after(one, Score::new(-90)), steady.after(other, Score::ZERO));
        let last_starts = |soft, hard| {
            let clock = Clock::new(Instant::now(), Duration::from_secs(soft), Duration::from_secs(hard));
            [steady, falling, changed].map(|unrest| clock.last_start(unrest).as_secs())
        };
        assert_eq!(last_starts(100, 400), [55, 93, 190]);
        assert_eq!(last_starts(100, 100), [100; 3]);
    }
}
