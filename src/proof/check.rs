//! The checker. It plays a proof's strategy against every reply, and the referee's board judges each move.
//!
//! It has two shortcuts. At each turn of the defender it first lets that side pass, and works out the [`Zones`]
//! of the win that follows. A reply outside the innermost zone is one more stone that this win can bear. Likewise
//! a position needs no check if one of its [`Precedents`] bears the stones that it has more.

use rayon::prelude::*;

use super::plan::{Line, Plan, Proof};
use super::precedents::Precedents;
use super::statement::Statement;
use super::strategy::{Answer, Step, fives, holes, mirrors, turn};
use super::zones::Zones;
use crate::game::{Board, Cell, CellSet, Outcome, Side};

/// The positions between two calls of a checker's watcher.
const WATCH: u64 = 1024;
/// Replies are shared out among threads until there are about so many tasks.
const TASKS: usize = 32;

/// Why a proof fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("after {line}: {cause}")]
pub struct Flaw {
    /// The moves that lead there.
    pub line: Line,
    /// What goes wrong.
    pub cause: &'static str,
}

/// Is told of further positions now and then, and says whether to go on.
type Watcher<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// Checks all of `proof` but its open lines, and gives the number of positions that this took.
pub fn verify(proof: &Proof, watcher: Watcher) -> Result<u64, Flaw> {
    let (statement, plan, mut board) = (&proof.statement, &proof.plan, proof.statement.start().clone());
    let mut checker = Checker { tasks: TASKS, ..Checker::new(statement, watcher) };
    let fives = fives(&board, statement.attacker(), board.empty_cells());
    match plan {
        _ if board.outcome().is_some() => Err(checker.flaw(&board, "the game is over")),
        Plan::Attack(_) if board.to_move() != statement.attacker() => checker.defend(&mut board, plan, fives),
        Plan::Five if board.to_move() != statement.attacker() => {
            Err(checker.flaw(&board, "no reply has an answer"))
        }
        _ => checker.attack(&mut board, plan, fives),
    }?;
    Ok(checker.positions)
}

/// Checks plans in positions that arise from one statement. Each check leaves the board as it was.
pub struct Checker<'a> {
    statement: &'a Statement,
    watcher: Watcher<'a>,
    /// Into how many its work may be split.
    tasks: usize,
    positions: u64,
    /// The count of positions at which it gives up.
    limit: u64,
    precedents: Precedents,
}

impl<'a> Checker<'a> {
    /// A checker that works on one thread.
    pub fn new(statement: &'a Statement, watcher: Watcher<'a>) -> Checker<'a> {
        let precedents = Precedents::default();
        Checker { statement, watcher, tasks: 1, positions: 0, limit: u64::MAX, precedents }
    }

    /// If `plan` wins for the attacker, who is to move and can make no five but these: the cells on which one
    /// more stone of the defender might stop it. Gives up after `most` positions.
    pub fn wins(&mut self, board: &mut Board, plan: &Plan, fives: CellSet, most: u64) -> Option<CellSet> {
        self.limit = self.positions.saturating_add(most);
        self.attack(board, plan, fives).ok().map(|zones| zones.innermost())
    }

    /// The attacker is to move. It `threatened` to make five on these cells before the reply.
    fn attack(&mut self, board: &mut Board, plan: &Plan, threatened: CellSet) -> Result<Zones, Flaw> {
        self.positions += 1;
        if self.positions > self.limit || self.positions.is_multiple_of(WATCH) && !(self.watcher)(WATCH) {
            return Err(self.flaw(board, "the check was cut short"));
        }
        if let Some(five) = fives(board, board.to_move(), threatened).iter().next() {
            return Ok(Zones::of_five(board, five));
        }
        match plan {
            Plan::Five => Err(self.flaw(board, "the proof has no answer")),
            Plan::Open(_) => Ok(Zones::NONE),
            Plan::Attack(step) => self.play(board, step.cell, plan),
        }
    }

    /// The attacker plays on `cell`, and meets the reply by the first step of `plan`.
    fn play(&mut self, board: &mut Board, cell: Cell, plan: &Plan) -> Result<Zones, Flaw> {
        let attacker = board.to_move();
        if !board.empty_cells().contains(cell) {
            return Err(self.flaw(board, "the proof's next move is on no empty cell"));
        }
        let own = Zones::of_attack(board, cell);
        board.play(cell).expect("the game is not over");
        let rest = match board.outcome() {
            Some(Outcome::Win(_)) => Err(self.flaw(board, "that move is forbidden")),
            Some(Outcome::Draw) => Err(self.flaw(board, "the board is full")),
            None => self.defend(board, plan, fives(board, attacker, holes(board, cell, attacker))),
        };
        board.undo();
        Ok(own | rest?)
    }

    /// The defender is to move, and the attacker threatens these `fives`.
    fn defend(&mut self, board: &mut Board, plan: &Plan, fives: CellSet) -> Result<Zones, Flaw> {
        if !fives.is_empty() {
            return self.try_replies(board, plan, fives);
        }
        let covered = self.precedents.cover(board, plan).or_else(|| {
            self.set_precedent(board, plan, self.precedents.common_defence(board, plan)?);
            self.precedents.cover(board, plan)
        });
        if let Some(zones) = covered {
            return Ok(zones);
        }
        let zones = self.try_replies(board, plan, fives)?;
        self.precedents.add(board, plan, Some(zones));
        Ok(zones)
    }

    /// Checks `plan` with only these stones of the defender. It need not win there.
    fn set_precedent(&mut self, board: &Board, plan: &Plan, defence: CellSet) {
        let own = |side| if side == board.to_move() { defence } else { board.stones(side) };
        let [first, second] = Side::BOTH.map(|side| Vec::from_iter(own(side).iter()));
        let mut sparse = Board::from_stones(board.rules(), [&first, &second], board.to_move())
            .expect("the stones fit the board");
        if sparse.outcome().is_none() {
            let zones = self.try_replies(&mut sparse, plan, CellSet::EMPTY);
            self.precedents.add(&sparse, plan, zones.ok());
        }
    }

    fn try_replies(&mut self, board: &mut Board, plan: &Plan, fives: CellSet) -> Result<Zones, Flaw> {
        let (step, empty) = (first_step(plan), board.empty_cells());
        // With no win against a pass, every reply matters.
        let passed = if fives.is_empty() && step.otherwise == Plan::Five {
            Zones::of(empty)
        } else {
            board.pass();
            let passed = self.attack(board, &step.otherwise, fives);
            board.pass();
            passed?
        };
        // Until the win against a pass is whole, the replies that are not listed are all as open as it is.
        let matter = if step.otherwise.is_whole() { passed.innermost() } else { CellSet::EMPTY };
        let listed: CellSet = step.replies.iter().map(|&(cell, _)| cell).collect();
        let (mut replies, mut zones) = ((matter | listed) & empty, passed.less_one_stone());
        if step.is_mirrored {
            let mirrors = mirrors(board);
            replies = replies.iter().filter(|&reply| turn(board, &mirrors, reply).1 == reply).collect();
            // Any further stone could change the symmetries.
            zones = Zones::of(empty);
        }
        if self.tasks <= 1 || !fives.is_empty() {
            return replies
                .iter()
                .try_fold(zones, |all, reply| Ok(all | self.reply(board, plan, fives, reply)?));
        }
        let tasks = self.tasks / replies.len().max(1);
        let check = |reply| {
            let mut checker = Checker { tasks, ..Checker::new(self.statement, self.watcher) };
            (checker.reply(&mut board.clone(), plan, fives, reply), checker.positions)
        };
        let checked: Vec<_> =
            replies.iter().collect::<Vec<_>>().into_par_iter().with_max_len(1).map(check).collect();
        self.positions += checked.iter().map(|(_, positions)| positions).sum::<u64>();
        checked.into_iter().try_fold(zones, |all, (zones, _)| Ok(all | zones?))
    }

    /// The defender plays on the empty cell `reply`.
    fn reply(
        &mut self,
        board: &mut Board,
        plan: &Plan,
        threats: CellSet,
        reply: Cell,
    ) -> Result<Zones, Flaw> {
        let (step, attacker) = (first_step(plan), !board.to_move());
        board.play(reply).expect("the game is not over");
        let zones = match (board.outcome(), step.answer(board, reply, step.otherwise.cell())) {
            (Some(Outcome::Win(winner)), _) if winner == attacker => {
                board.undo();
                return Ok(Zones::of_ruling(board, reply));
            }
            (Some(Outcome::Win(_)), _) => Err(self.flaw(board, "the defender has won")),
            (Some(Outcome::Draw), _) => Err(self.flaw(board, "the board is full")),
            (None, Answer::Listed(next)) => self.attack(board, next, threats),
            (None, Answer::Block(cell)) if fives(board, attacker, threats).is_empty() => {
                self.play(board, cell, plan)
            }
            (None, _) => self.attack(board, &step.otherwise, threats),
        };
        board.undo();
        zones
    }

    fn flaw(&self, board: &Board, cause: &'static str) -> Flaw {
        let (start, mut line) = (self.statement.start(), Vec::new());
        for &cell in &board.moves()[start.moves().len()..] {
            let is_in_turn = (board.stone(cell) == Some(start.to_move())) == line.len().is_multiple_of(2);
            line.extend((!is_in_turn).then_some(None).into_iter().chain([Some(cell)]));
        }
        let is_in_turn = (board.to_move() == start.to_move()) == line.len().is_multiple_of(2);
        line.extend((!is_in_turn).then_some(None));
        Flaw { line: Line(line), cause }
    }
}

fn first_step(plan: &Plan) -> &Step<Plan> {
    plan.step().expect("only a step is replied to")
}
