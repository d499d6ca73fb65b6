//! One move of the attacker, and the order in which its replies are worked on.

use super::goal::{EASY, Goal};
use super::{Branch, Descent, Order};
use crate::game::{Board, Cell, RowKind, Symmetry};
use crate::model::Score;
use crate::proof::{Images, Plan, Step, mirrors, mirrors_in};
use crate::solve::builder::{Library, block, promote};
use crate::solve::task::{Finding, Task};

/// What each further move costs, so that a line that gets no better is given up in time.
const TOLL: i32 = 50;
/// The siblings' plans that are tried on a reply.
const HINTS: usize = 16;

/// A move of the attacker, and the work on its replies.
pub struct Attempt {
    /// None at the root of a proof that the side to move loses.
    pub cell: Option<Cell>,
    is_mirrored: bool,
    /// What the search thought of it.
    score: Score,
    /// What the work since has made of that. None once it has failed.
    pub value: Option<Score>,
    /// A plan with the same move, whose answers are tried first.
    guide: Option<Plan>,
    pass: Goal,
    /// They are known once the pass is won.
    replies: Option<Vec<Reply>>,
    is_busy: bool,
    hints: Vec<Plan>,
}

struct Reply {
    cell: Cell,
    /// If it is a four: the block. Fours come last, when the answers to all other replies can guide them.
    block: Option<Cell>,
    /// An earlier reply of which it is a mirror image, but perhaps for the board's edges. It waits for that one's plan.
    twin: Option<(usize, Symmetry)>,
    goal: Goal,
}

impl Attempt {
    /// The descent has come to the position before its move.
    pub fn new(cell: Option<Cell>, score: Score, guide: Option<Plan>, descent: &Descent) -> Attempt {
        // Under a pass a step is not mirrored, since it could then bear no further stone.
        let is_under_pass = descent.path.iter().any(|(_, reply)| reply.is_none());
        let board = descent.after(cell).board;
        let is_mirrored = !is_under_pass && mirrors(&board).len() > 1;
        let passed = guide.as_ref().and_then(Plan::step).map(|step| step.otherwise.clone());
        // A lone stone threatens so little that the win against a pass would spare no reply.
        let pass = if board.moves().len() == 1 { Goal::Won(Plan::Five) } else { Goal::new(passed) };
        let (replies, hints) = (None, Vec::new());
        Attempt { cell, is_mirrored, score, value: Some(score), guide, pass, replies, is_busy: false, hints }
    }

    /// Goes on from `step`, unless its moves are impossible here. If it `attacks`, its own move is played.
    pub fn resume(step: &Step<Plan>, descent: &Descent, attacks: bool) -> Option<Attempt> {
        let goes_on = |descent: &Descent, cell: Cell| {
            let mut next = descent.board.clone();
            next.play(cell).is_ok() && next.outcome().is_none()
        };
        let cell = attacks.then_some(step.cell);
        let here = cell.is_none_or(|cell| goes_on(descent, cell)).then(|| descent.after(cell))?;
        let bare = Step { replies: Vec::new(), ..step.clone() };
        let reply = |&(cell, ref plan): &(Cell, Plan)| {
            let next = goes_on(&here, cell).then(|| here.on(Some(cell), None))?;
            Some(Reply {
                cell,
                block: block(&bare, &next.board, cell),
                twin: None,
                goal: Goal::resume(plan, &next, true),
            })
        };
        let mut attempt = Attempt::new(cell, Score::ZERO, None, descent);
        if step.otherwise.is_whole() {
            attempt.replies =
                Some(with_twins(step.replies.iter().map(reply).collect::<Option<_>>()?, &here.board));
        }
        if step.otherwise != Plan::Open(None) {
            attempt.pass = Goal::resume(&step.otherwise, &here.on(None, None), true);
        }
        attempt.is_mirrored = step.is_mirrored;
        attempt.expect(attempt.goals().filter_map(Goal::score).min().unwrap_or(Score::new(EASY)));
        Some(attempt)
    }

    /// Takes `score` as what the search thinks of it.
    pub fn expect(&mut self, score: Score) {
        self.score = score;
        self.revalue();
    }

    fn goals(&self) -> impl Iterator<Item = &Goal> {
        [&self.pass].into_iter().chain(self.replies.iter().flatten().map(|reply| &reply.goal))
    }

    pub fn is_won(&self) -> bool {
        self.replies.is_some() && self.goals().all(|goal| goal.won().is_some())
    }

    /// As [`Goal::progress`].
    pub fn progress(&self) -> (usize, usize) {
        match self.replies.as_deref() {
            Some([only]) => only.goal.progress(),
            Some(all) => (all.iter().filter(|reply| reply.goal.won().is_some()).count(), all.len()),
            None => (0, 1),
        }
    }

    /// It lists no reply that the plan against a pass wins too.
    pub fn step(&self, library: &Library) -> Step<Plan> {
        // Until the replies are known, a whole plan against the pass would make the step look whole.
        let otherwise =
            Some(self.pass.plan(library)).filter(|plan| self.replies.is_some() || !plan.is_whole());
        let otherwise = otherwise.unwrap_or(Plan::Open(None));
        let answers = self.replies.iter().flatten().map(|reply| (reply, reply.goal.plan(library)));
        let own = answers
            .filter(|(reply, plan)| *plan != Plan::Five && (*plan != otherwise || reply.block.is_some()));
        let replies = own.map(|(reply, plan)| (reply.cell, plan)).collect();
        Step { cell: self.cell.unwrap_or_default(), is_mirrored: self.is_mirrored, replies, otherwise }
    }

    /// The descent has come to the position after its move. It is attempt number `at` there.
    pub fn order(&mut self, at: usize, descent: &Descent) -> Option<Order> {
        let Some(otherwise) = self.pass.won().cloned() else {
            return self.pass.order(&descent.on(None, Some((at, None))), None, &[]);
        };
        let Some(replies) = &self.replies else {
            let step = Step { otherwise, ..self.step(descent.library) };
            let path = [&descent.path[..], &[(at, None)]].concat();
            return (!std::mem::replace(&mut self.is_busy, true))
                .then(|| Order { path, ..descent.order(Task::Replies(step)) });
        };
        // The first stone is in no doubt. Its easy replies come first, so that an unfinished proof has whole ones.
        let is_sure = descent.board.moves().len() == 1;
        let open = |(number, Reply { block, twin, goal, .. }): (usize, &Reply)| {
            let is_open = |goal: &Goal| matches!(goal, Goal::Open(_));
            let waits = twin.is_some_and(|(twin, _)| is_open(&replies[twin].goal));
            let ease = goal.score().map(|score| if is_sure { -score } else { score });
            (is_open(goal) && !waits).then_some((block.is_some(), !goal.is_begun(), ease, number))
        };
        let mut queue: Vec<_> = replies.iter().enumerate().filter_map(open).collect();
        queue.sort();
        let only_fours = queue.first()?.0;
        let quiet = only_fours.then(|| self.step(descent.library));
        queue.into_iter().filter(|&(is_four, ..)| is_four == only_fours).find_map(|(.., number)| {
            let replies = self.replies.as_mut()?;
            if let Some((twin, symmetry)) = replies[number].twin.take()
                && let Some(plan) = replies[twin].goal.won().filter(|_| !replies[number].goal.has_guide())
            {
                let image =
                    Images::new(&descent.library.plans, descent.board.rules().size()).of(plan, symmetry);
                replies[number].goal.set_guide(image);
            }
            let Reply { cell, block, goal, .. } = &mut replies[number];
            if let Some((cell, mut step)) = block.zip(quiet.clone()) {
                step.replies.retain(|(_, plan)| plan.is_whole());
                goal.set_guide(descent.library.plans.of(Step { cell, is_mirrored: false, ..step }));
            }
            goal.order(&descent.on(Some(*cell), Some((at, Some(number)))), Some(&otherwise), &self.hints)
        })
    }

    pub fn finish(&mut self, reply: Option<usize>, rest: &[Branch], found: Finding, descent: &Descent) {
        match (reply, &mut self.replies, found) {
            (None, None, Finding::Replies(listed)) if rest.is_empty() => {
                let Some(listed) = listed else {
                    self.value = None;
                    return;
                };
                let guide = |cell| self.guide.as_ref()?.step()?.listed(cell).cloned();
                let reply = |(cell, block)| Reply { cell, block, twin: None, goal: Goal::new(guide(cell)) };
                self.replies = Some(with_twins(listed.into_iter().map(reply).collect(), &descent.board));
            }
            (Some(number), Some(replies), found) => {
                let Reply { cell, goal, .. } = &mut replies[number];
                goal.finish(rest, found, &descent.on(Some(*cell), None));
                if let Some(plan) = goal.won().filter(|&plan| Some(plan) != self.pass.won()) {
                    promote(&mut self.hints, plan, HINTS);
                }
            }
            (_, _, found) => self.pass.finish(rest, found, &descent.on(None, None)),
        }
        // Where a row can be too long, or a move forbidden, having to move can be what loses.
        if matches!(self.pass, Goal::Lost) && descent.board.rules().row().kind != RowKind::OrMore {
            self.pass = Goal::Won(Plan::Five);
        }
        self.revalue();
    }

    fn revalue(&mut self) {
        let hardest =
            self.goals().filter_map(Goal::firm_score).min().map_or(self.score, |score| score - TOLL);
        let has_failed = self.goals().any(|goal| matches!(goal, Goal::Lost));
        self.value = self.value.and((!has_failed).then_some(hardest));
    }
}

/// Gives each of the `replies` on `board` its twin: a won one if there is any, and otherwise the first.
fn with_twins(mut replies: Vec<Reply>, board: &Board) -> Vec<Reply> {
    let frame = board.rules().size().frame();
    let mirrors = mirrors_in(board, frame);
    for number in 0..replies.len() {
        let twins = mirrors.iter().filter_map(|&symmetry| {
            let twin =
                replies.iter().position(|other| symmetry.apply(other.cell, frame) == replies[number].cell)?;
            Some((twin, symmetry))
        });
        let first = twins.min_by_key(|&(twin, _)| {
            (replies[twin].goal.won().is_none(), !replies[twin].goal.is_begun(), twin)
        });
        replies[number].twin = first.filter(|&(twin, _)| twin != number);
    }
    replies
}
