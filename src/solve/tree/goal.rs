//! A position in which the attacker is to move, and its choice among moves.

use std::cmp::Reverse;

use super::attempt::Attempt;
use super::{Branch, Descent, Order};
use crate::game::CellSet;
use crate::model::Score;
use crate::proof::Plan;
use crate::solve::builder::Library;
use crate::solve::task::{Estimate, Finding, Search, Task};

/// The nodes of the first search of a position. Each further one has [`GROWTH`] times as many.
const FIRST_NODES: u64 = 6_000;
const GROWTH: u64 = 4;
/// Before the attacker settles on a quiet move, a position gets the least of these nodes if it scores
/// [`EASY`], and twice as many for each [`HARDER`] below that: a wrong choice wastes more there.
const RIPE_NODES: [u64; 2] = [24_000, 6_000_000];
pub(super) const EASY: i32 = 1800;
const HARDER: i32 = 200;
/// How much better a new move must look than one that has been worked on.
const LOYALTY: i32 = 200;
/// An attempt can take any amount of work, so the search for a better move keeps up with one of so many parts of that,
/// once it comes to the second number of nodes.
const RETHINK_SHARE: u64 = 16;
const LEAST_RETHINK: u64 = 50_000;
/// A score tells how sure a win is, and not how large its proof. So a position that stays open looks this much worse
/// for each doubling of its work beyond the second number, and other moves above it get their turn.
const STUBBORNNESS: i32 = 40;
const LONG_WORK: u64 = 1_000_000;

/// A position in which the attacker is to move.
pub enum Goal {
    Won(Plan),
    /// The attacker cannot force a win.
    Lost,
    Open(Box<Open>),
}

#[derive(Default)]
pub struct Open {
    attempts: Vec<Attempt>,
    /// The best move that has no attempt.
    next: Next,
    is_busy: bool,
    /// The nodes that the attempts' searches were allowed.
    work: u64,
    /// A plan for a like position, whose parts may serve here even if the whole does not.
    guide: Option<Plan>,
}

#[derive(Clone, Copy)]
enum Next {
    /// No search has looked for it. It is no better than this.
    Unseen(Option<Score>),
    Seen(Estimate),
    None,
}

impl Default for Next {
    fn default() -> Next {
        Next::Unseen(None)
    }
}

impl Goal {
    /// A position that nobody has looked at.
    pub fn new(guide: Option<Plan>) -> Goal {
        Goal::Open(Box::new(Open { guide, ..Open::default() }))
    }

    /// The goal of showing that the side to move loses.
    pub fn against(descent: &Descent) -> Goal {
        let attempts = vec![Attempt::new(None, Score::ZERO, None, descent)];
        Goal::Open(Box::new(Open { attempts, next: Next::None, ..Open::default() }))
    }

    /// Goes on from `plan`, which was made for this position. If it `attacks`, its first move is played.
    pub fn resume(plan: &Plan, descent: &Descent, attacks: bool) -> Goal {
        let (attempts, next) = match plan {
            _ if plan.is_whole() => return Goal::Won(plan.clone()),
            Plan::Attack(step) if let Some(attempt) = Attempt::resume(step, descent, attacks) => {
                let next = if attacks { Next::Unseen(attempt.value) } else { Next::None };
                (vec![attempt], next)
            }
            _ if !attacks => return Goal::against(descent),
            Plan::Open(score) => (Vec::new(), Next::Unseen(score.map(|score| Score::guess(score.into())))),
            _ => return Goal::new(None),
        };
        Goal::Open(Box::new(Open { attempts, next, ..Open::default() }))
    }

    /// How it looks for the attacker while it is open, if anyone has looked.
    pub fn score(&self) -> Option<Score> {
        let Goal::Open(open) = self else { return None };
        open.attempts.iter().filter_map(|attempt| attempt.value).chain(open.next_value()).max()
    }

    /// Tells a goal from [`Goal::against`] what the search thinks of it.
    pub fn expect(&mut self, score: Score) {
        if let Goal::Open(open) = self {
            open.attempts[0].expect(score);
        }
    }

    /// The score, once it rests on enough search to turn the attacker away, and less what its work so far suggests.
    pub(super) fn firm_score(&self) -> Option<Score> {
        let Goal::Open(open) = self else { return None };
        let is_firm = !open.attempts.is_empty() || matches!(open.next, Next::Seen(seen) if is_ripe(seen));
        let doublings = (1 + open.work / LONG_WORK).ilog2() as i32;
        Some(self.score().filter(|_| is_firm)? - STUBBORNNESS * doublings)
    }

    /// Whether work below one of its moves has begun.
    pub(super) fn is_begun(&self) -> bool {
        matches!(self, Goal::Open(open) if !open.attempts.is_empty())
    }

    pub(super) fn has_guide(&self) -> bool {
        matches!(self, Goal::Open(open) if open.guide.is_some())
    }

    pub(super) fn set_guide(&mut self, guide: Plan) {
        if let Goal::Open(open) = self {
            open.guide = Some(guide);
        }
    }

    pub(super) fn won(&self) -> Option<&Plan> {
        if let Goal::Won(plan) = self { Some(plan) } else { None }
    }

    /// What is known so far, with only the attacker's best attempts.
    pub fn plan(&self, library: &Library) -> Plan {
        match self {
            Goal::Won(plan) => plan.clone(),
            Goal::Open(open) if let Some(at) = open.best() => {
                library.plans.of(open.attempts[at].step(library))
            }
            _ => Plan::Open(self.score().map(|score| score.get() as i16)),
        }
    }

    /// How many replies are won, and how many there are, where the defender first has a choice.
    pub fn progress(&self) -> (usize, usize) {
        let Goal::Open(open) = self else { return (1, 1) };
        open.best().map_or((0, 1), |at| open.attempts[at].progress())
    }

    /// The most useful task that no other thread has. `usual` and `hints` are plans from nearby.
    pub fn order(&mut self, descent: &Descent, usual: Option<&Plan>, hints: &[Plan]) -> Option<Order> {
        let Goal::Open(open) = self else { return None };
        // All the work rests on the first stone, so that is given up only if it fails.
        let rival = open.next_value().filter(|_| !descent.board.moves().is_empty());
        let leader = open.best().filter(|&at| open.attempts[at].value >= rival);
        let rethink = open.rethink().filter(|_| rival.is_some());
        if let Some(at) = leader.filter(|_| rethink.is_none()) {
            let attempt = &mut open.attempts[at];
            let order = attempt.order(at, &descent.after(attempt.cell))?;
            open.work += order.task.nodes();
            return Some(order);
        }
        let (nodes, is_first) = match open.next {
            _ if let Some(nodes) = rethink => (nodes, false),
            Next::Seen(seen) if is_ripe(seen) => {
                let mut nearby = open.guide.iter().chain(usual).chain(hints);
                let guide = nearby.find(|plan| plan.cell() == Some(seen.best)).cloned();
                open.attempts.push(Attempt::new(Some(seen.best), seen.score, guide, descent));
                open.next = Next::Unseen(Some(seen.score));
                return self.order(descent, usual, hints);
            }
            _ if open.is_busy => return None,
            Next::Seen(seen) => ((seen.nodes * GROWTH).min(ripe_nodes(seen.score)), false),
            _ => (FIRST_NODES, open.attempts.is_empty()),
        };
        open.is_busy = true;
        let tried: CellSet = open.attempts.iter().filter_map(|attempt| attempt.cell).collect();
        let (guide, usual, hints) = (open.guide.clone(), usual.cloned(), hints.to_vec());
        Some(descent.order(Task::Search(Search { tried, nodes, is_first, guide, usual, hints })))
    }

    /// Takes in what the task at the end of `path` found. Work on a part that is settled by now is dropped.
    pub fn finish(&mut self, path: &[Branch], finding: Finding, descent: &Descent) {
        let Goal::Open(open) = self else { return };
        let mut won = None;
        match *path {
            [] => {
                open.is_busy = false;
                match finding {
                    Finding::Won(plan) => won = Some(plan),
                    Finding::Best(estimate) => open.next = Next::Seen(estimate),
                    _ => open.next = Next::None,
                }
            }
            [(at, reply), ref rest @ ..] => {
                let attempt = &mut open.attempts[at];
                attempt.finish(reply, rest, finding, &descent.after(attempt.cell));
                won = attempt.is_won().then(|| descent.library.plans.of(attempt.step(descent.library)));
                if let Some(plan) = won.as_ref().filter(|_| attempt.cell.is_some()) {
                    descent.library.keep(&descent.board, plan);
                }
            }
        }
        if let Some(plan) = won {
            *self = Goal::Won(plan);
        } else if open.best().is_none() && matches!(open.next, Next::None) {
            *self = Goal::Lost;
        }
    }
}

impl Open {
    /// The attempt that looks best, if any has not failed.
    fn best(&self) -> Option<usize> {
        let values =
            self.attempts.iter().enumerate().filter_map(|(at, attempt)| Some((attempt.value?, Reverse(at))));
        values.max().map(|(_, Reverse(at))| at)
    }

    /// The nodes of a search for a better move, if one is due.
    fn rethink(&self) -> Option<u64> {
        let last = if let Next::Seen(seen) = self.next { seen.nodes } else { 0 };
        let nodes = self.work / RETHINK_SHARE;
        (!self.is_busy && nodes >= last.saturating_mul(GROWTH).max(LEAST_RETHINK)).then_some(nodes)
    }

    fn next_value(&self) -> Option<Score> {
        let score = match self.next {
            Next::Unseen(score) => score?,
            Next::Seen(seen) => seen.score,
            Next::None => return None,
        };
        Some(score - LOYALTY * self.attempts.len() as i32)
    }
}

fn ripe_nodes(score: Score) -> u64 {
    let doublings = ((EASY - score.get()) / HARDER).clamp(0, 16);
    (RIPE_NODES[0] << doublings).min(RIPE_NODES[1])
}

fn is_ripe(seen: Estimate) -> bool {
    seen.nodes >= ripe_nodes(seen.score)
}
