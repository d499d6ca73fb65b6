//! Writing out a win that the engine has found, as a plan.
//!
//! The engine only names moves. The checker says which replies matter, and whether a plan that is already
//! there wins here too. Such a plan costs no search, and no room in the file.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use crate::game::{Board, Cell, CellSet, Outcome};
use crate::proof::{Answer, Checker, Plan, Plans, Step, fives, holes};
use crate::search::Searcher;

/// The positions that are worth checking to save writing out a win.
const REPLAY: u64 = 50_000;
/// The latest plans that are kept for each first move.
const RECENT: usize = 16;
const MOST_WON: usize = 1 << 20;

/// What all threads share.
#[derive(Default)]
pub struct Library {
    pub plans: Plans,
    /// Plans by the hash of the position that they win. Should two hashes collide, the last check will tell.
    won: Mutex<HashMap<u64, Plan>>,
    hasher: RandomState,
}

impl Library {
    fn key(&self, board: &Board) -> u64 {
        self.hasher
            .hash_one(([board.stones(board.to_move()), board.stones(!board.to_move())], board.to_move()))
    }

    /// The plan that has won this position before.
    pub fn recall(&self, board: &Board) -> Option<Plan> {
        let key = self.key(board);
        self.won.lock().expect("no thread panicked").get(&key).cloned()
    }

    /// Notes that `plan` wins this position.
    pub fn keep(&self, board: &Board, plan: &Plan) {
        let (key, mut won) = (self.key(board), self.won.lock().expect("no thread panicked"));
        if won.len() == MOST_WON {
            won.clear();
        }
        won.insert(key, plan.clone());
    }
}

/// Puts `plan` first among `plans`, of which only the `most` that served latest are kept.
pub fn promote(plans: &mut Vec<Plan>, plan: &Plan, most: usize) {
    plans.retain(|other| other != plan);
    plans.insert(0, plan.clone());
    plans.truncate(most);
}

/// One thread's means of making plans. Each call leaves the board as it was.
pub struct Builder<'a> {
    pub engine: Searcher,
    checker: Checker<'a>,
    library: &'a Library,
    /// What the prover may spend on a position whose win the engine has forgotten.
    pub nodes: u64,
    recent: Vec<Vec<Plan>>,
}

impl<'a> Builder<'a> {
    pub fn new(engine: Searcher, checker: Checker<'a>, library: &'a Library) -> Builder<'a> {
        let recent = vec![Vec::new(); Cell::SLOTS];
        Builder { engine, checker, library, nodes: 0, recent }
    }

    /// A plan for the side to move that takes no search: a five, fours, or a transposition.
    pub fn plain_win(&mut self, board: &mut Board, threats: CellSet) -> Option<Plan> {
        if !fives(board, board.to_move(), threats).is_empty() {
            return Some(Plan::Five);
        }
        let by_fours =
            self.engine.win_by_fours(board).and_then(|cell| self.write_out(board, cell, &[], None));
        by_fours.or_else(|| self.library.recall(board))
    }

    /// The first of `plans` that wins for the side to move, who can make no five, within `most` positions.
    pub fn replay(&mut self, board: &mut Board, plans: &[Plan], most: u64) -> Option<Plan> {
        let mut light = plans.iter().filter(|plan| u64::from(plan.size()) <= most);
        light.find(|plan| self.checker.wins(board, plan, CellSet::EMPTY, most).is_some()).cloned()
    }

    /// The plan that begins on `cell`, which the engine has proved to win. `hints` won in like positions.
    pub fn win_by(&mut self, board: &mut Board, cell: Cell, hints: &[Plan]) -> Option<Plan> {
        let recent = self.recent[cell.index()].clone();
        let model = hints.iter().chain(&recent).filter_map(Plan::step).find(|step| step.cell == cell);
        let plan =
            self.replay(board, &recent, REPLAY).or_else(|| self.write_out(board, cell, hints, model))?;
        promote(&mut self.recent[cell.index()], &plan, RECENT);
        self.library.keep(board, &plan);
        Some(plan)
    }

    fn win(&mut self, board: &mut Board, threats: CellSet, hints: &[Plan]) -> Option<Plan> {
        self.plain_win(board, threats).or_else(|| self.replay(board, hints, REPLAY)).or_else(|| {
            let cell = self.engine.win_by_threats(board, self.nodes)?;
            self.win_by(board, cell, hints)
        })
    }

    /// The `model` made the same move in a like position, so its answers are tried first.
    fn write_out(
        &mut self,
        board: &mut Board,
        cell: Cell,
        hints: &[Plan],
        model: Option<&Step<Plan>>,
    ) -> Option<Plan> {
        let attacker = board.to_move();
        board.play(cell).ok()?;
        let step = Step { cell, is_mirrored: false, replies: Vec::new(), otherwise: Plan::Five };
        let step = match fives(board, attacker, holes(board, cell, attacker)) {
            _ if board.outcome().is_some() => None,
            fives if fives.is_empty() => self.meet_defences(board, step, hints, model),
            fives => self.meet_blocks(board, step, fives, model),
        };
        board.undo();
        step.map(|step| self.library.plans.of(step))
    }

    /// Completes a `step` that threatens these `fives`.
    fn meet_blocks(
        &mut self,
        board: &mut Board,
        mut step: Step<Plan>,
        fives: CellSet,
        model: Option<&Step<Plan>>,
    ) -> Option<Step<Plan>> {
        for reply in self.zone(board, &Plan::Five, fives)?.iter() {
            after(board, reply, |board| {
                let plan = self.win(board, fives, &answers(model, reply, &[]))?;
                if step.otherwise == Plan::Five {
                    step.otherwise = plan.clone();
                }
                if plan != Plan::Five && (plan != step.otherwise || block(&step, board, reply).is_some()) {
                    step.replies.push((reply, plan));
                }
                Some(())
            })?;
        }
        Some(step)
    }

    /// Completes a `step` that threatens no five.
    fn meet_defences(
        &mut self,
        board: &mut Board,
        mut step: Step<Plan>,
        hints: &[Plan],
        model: Option<&Step<Plan>>,
    ) -> Option<Step<Plan>> {
        board.pass();
        let passed = self.win(board, CellSet::EMPTY, &[]);
        board.pass();
        step.otherwise = passed?;
        let (usual, mut hints, mut fours) = ([step.otherwise.clone()], hints.to_vec(), Vec::new());
        for reply in self.zone(board, &usual[0], CellSet::EMPTY)?.iter() {
            after(board, reply, |board| {
                if let Some(block) = block(&step, board, reply) {
                    fours.push((reply, block));
                } else if self.replay(board, &usual, REPLAY).is_none() {
                    let plan = self.win(board, CellSet::EMPTY, &answers(model, reply, &hints))?;
                    promote(&mut hints, &plan, RECENT);
                    step.replies.push((reply, plan));
                }
                Some(())
            })?;
        }
        // A four needs no answer of its own if the step still wins after the block. Listing one changes the
        // step, so the others are then checked again.
        let mut checked = 0;
        while let Some(&(four, cell)) = fours.get(checked) {
            let again = [self.library.plans.of(Step { cell, ..step.clone() })];
            checked += 1;
            after(board, four, |board| {
                if self.replay(board, &again, REPLAY).is_none() {
                    step.replies
                        .push((four, self.win(board, CellSet::EMPTY, &answers(model, four, &hints))?));
                    fours.remove(checked - 1);
                    checked = 0;
                }
                Some(())
            })?;
        }
        Some(step)
    }

    /// The replies that might stop `plan`, which wins if the side to move passes.
    pub fn zone(&mut self, board: &mut Board, plan: &Plan, fives: CellSet) -> Option<CellSet> {
        board.pass();
        let zone = self.checker.wins(board, plan, fives, u64::MAX);
        board.pass();
        Some(zone? & board.empty_cells())
    }
}

/// How the `model` went on after `reply`, and then the `hints`.
fn answers(model: Option<&Step<Plan>>, reply: Cell, hints: &[Plan]) -> Vec<Plan> {
    model
        .map(|step| step.listed(reply).unwrap_or(&step.otherwise))
        .into_iter()
        .chain(hints)
        .cloned()
        .collect()
}

/// The block that `step` would answer the `reply` on the board with.
pub fn block(step: &Step<Plan>, board: &Board, reply: Cell) -> Option<Cell> {
    if let Answer::Block(cell) = step.answer(board, reply, step.otherwise.cell()) { Some(cell) } else { None }
}

/// Does `work` after the defender's `reply`. One that ends the game needs none: it fails, unless it is forbidden.
pub fn after(board: &mut Board, reply: Cell, work: impl FnOnce(&mut Board) -> Option<()>) -> Option<()> {
    let attacker = !board.to_move();
    board.play(reply).expect("the cell is empty");
    let done = match board.outcome() {
        Some(end) => (end == Outcome::Win(attacker)).then_some(()),
        None => work(board),
    };
    board.undo();
    done
}
