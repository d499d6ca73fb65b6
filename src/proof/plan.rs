//! A proof in memory.

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use super::statement::Statement;
use super::strategy::Step;
use crate::game::{Cell, Symmetry};

/// A statement, and the plan that is to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// What is to be shown.
    pub statement: Statement,
    /// If the defender moves first, this is a step whose own move is not played.
    pub plan: Plan,
}

/// How the attacker goes on when it is to move. It names no position, so one plan can serve in many.
#[derive(Clone, Debug)]
pub enum Plan {
    /// It needs nothing but to make its five.
    Five,
    /// Nobody knows yet. This is the search's score for the attacker, if it has looked.
    Open(Option<i16>),
    /// It takes a step.
    Attack(Arc<Attack>),
}

/// A step, and what follows from the plans below it.
#[derive(Debug)]
pub struct Attack {
    step: Step<Plan>,
    is_whole: bool,
    size: u32,
    origin: Option<(Plan, Symmetry)>,
}

impl PartialEq for Attack {
    fn eq(&self, other: &Attack) -> bool {
        self.step == other.step
    }
}

impl Eq for Attack {}

impl Hash for Attack {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.step.hash(hasher);
    }
}

impl Deref for Attack {
    type Target = Step<Plan>;

    fn deref(&self) -> &Step<Plan> {
        &self.step
    }
}

impl Step<Plan> {
    /// The plans that it leads to.
    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        [&self.otherwise].into_iter().chain(self.replies.iter().map(|(_, plan)| plan))
    }
}

impl Plan {
    /// Its first step, if it has one.
    pub fn step(&self) -> Option<&Step<Plan>> {
        if let Plan::Attack(attack) = self { Some(attack) } else { None }
    }

    /// Its first move, if it names one.
    pub fn cell(&self) -> Option<Cell> {
        self.step().map(|step| step.cell)
    }

    /// Whether no line of it is open.
    pub fn is_whole(&self) -> bool {
        match self {
            Plan::Attack(attack) => attack.is_whole,
            other => *other == Plan::Five,
        }
    }

    /// Its steps, each counted as often as it is named.
    pub fn size(&self) -> u32 {
        if let Plan::Attack(attack) = self { attack.size } else { 0 }
    }

    /// If it first came about as a mirror image: of which plan, and by which symmetry.
    pub(super) fn origin(&self) -> Option<(&Plan, Symmetry)> {
        let Plan::Attack(attack) = self else { return None };
        attack.origin.as_ref().map(|(original, symmetry)| (original, *symmetry))
    }
}

/// Steps are equal only if they are the same one. [`Plans`] sees to it that alike ones are.
impl PartialEq for Plan {
    fn eq(&self, other: &Plan) -> bool {
        match (self, other) {
            (Plan::Attack(one), Plan::Attack(other)) => Arc::ptr_eq(one, other),
            (Plan::Open(one), Plan::Open(other)) => one == other,
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl Eq for Plan {}

impl Hash for Plan {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.step().map(std::ptr::from_ref).hash(hasher);
    }
}

/// The maker of plans, which keeps one copy of each.
#[derive(Default)]
pub struct Plans(Mutex<HashSet<Arc<Attack>>>);

impl Plans {
    /// The plan that begins with `step`, whose replies may be in any order.
    pub fn of(&self, step: Step<Plan>) -> Plan {
        self.with_origin(step, None)
    }

    /// The same, with its [`Plan::origin`] should it be new.
    pub(super) fn with_origin(&self, mut step: Step<Plan>, origin: Option<(Plan, Symmetry)>) -> Plan {
        step.replies.sort_by_key(|&(cell, _)| cell);
        step.replies.shrink_to_fit();
        let is_whole = step.plans().all(Plan::is_whole);
        let size = step.plans().map(Plan::size).fold(1, u32::saturating_add);
        let (attack, mut known) =
            (Attack { step, is_whole, size, origin }, self.0.lock().expect("no thread panicked"));
        Plan::Attack(known.get(&attack).cloned().unwrap_or_else(|| {
            let new = Arc::new(attack);
            known.insert(Arc::clone(&new));
            new
        }))
    }

    /// Lets go of plans that nothing else holds.
    pub fn sweep(&self) {
        self.0.lock().expect("no thread panicked").retain(|attack| Arc::strong_count(attack) > 1);
    }
}

/// The moves from a proof's start. A gap is a pass, which stands for every reply that does not matter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line(pub Vec<Option<Cell>>);

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> =
            self.0.iter().map(|ply| ply.map_or("pass".into(), |cell| cell.to_string())).collect();
        f.pad(&if words.is_empty() { "the start".into() } else { words.join(" ") })
    }
}

/// A line after which the attacker has no plan yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenLine {
    /// The moves.
    pub line: Line,
    /// The search's score for the attacker, if it has looked.
    pub score: Option<i16>,
}

impl Proof {
    /// Up to `most` of the lines that are open.
    pub fn open_lines(&self, most: usize) -> Vec<OpenLine> {
        let skipped = usize::from(self.statement.start().to_move() != self.statement.attacker());
        let (mut open, mut pending) = (Vec::new(), vec![(Vec::new(), &self.plan)]);
        while let Some((moves, plan)) = pending.pop().filter(|_| open.len() < most) {
            match plan {
                &Plan::Open(score) => {
                    open.push(OpenLine { line: Line(moves.into_iter().skip(skipped).collect()), score });
                }
                Plan::Attack(step) if !step.is_whole => {
                    let listed = step.replies.iter().rev().map(|(cell, plan)| (Some(*cell), plan));
                    for (reply, plan) in listed.chain([(None, &step.otherwise)]) {
                        pending.push(([&moves[..], &[Some(step.cell), reply]].concat(), plan));
                    }
                }
                _ => {}
            }
        }
        open
    }
}
