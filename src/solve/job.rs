//! The long job: threads that take tasks from the tree until it is settled.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::builder::{Builder, Library};
use super::tree::{Descent, Goal, Order};
use crate::error::{Error, Result};
use crate::game::Board;
use crate::model::{Score, Weights};
use crate::proof::{Checker, Plans, Proof, Statement};
use crate::search::Searcher;
use crate::stop::Stop;

/// Between two calls of a job's observer.
const TICK: Duration = Duration::from_millis(200);
/// Each thread's engine has this much for each cell of the board.
const TABLE_BYTES_A_CELL: usize = 1 << 18;

/// The attempt to settle one position.
pub struct Job {
    /// That the side to move wins, and that it loses.
    statements: [Statement; 2],
    goals: Mutex<[Goal; 2]>,
    /// Tells idle threads that a task was finished.
    news: Condvar,
    library: Library,
}

impl Job {
    /// A job on the unfinished position `start`.
    pub fn new(start: &Board) -> Job {
        Job::of(start, Library::default())
    }

    /// A job that goes on from the proof that `read` gives, which must hold but for its open lines.
    pub fn resume(read: impl FnOnce(&Plans) -> Result<Proof>) -> Result<Job> {
        let library = Library::default();
        let Proof { statement, plan } = read(&library.plans)?;
        let wins = statement.attacker() == statement.start().to_move();
        let goal = Goal::resume(&plan, &Descent::new(&library, statement.start()), wins);
        let job = Job::of(statement.start(), library);
        job.goals()[usize::from(!wins)] = goal;
        Ok(job)
    }

    fn of(start: &Board, library: Library) -> Job {
        let statements = [start.to_move(), !start.to_move()].map(|attacker| Statement::new(start, attacker));
        let goals =
            Mutex::new([Goal::new(None), Goal::against(&Descent::new(&library, statements[1].start()))]);
        Job { statements, goals, news: Condvar::new(), library }
    }

    /// Works until the position is settled or `stop` is raised. Meanwhile `observe` is called a few times a second.
    pub fn run(
        &self,
        weights: &Arc<Weights>,
        threads: usize,
        stop: &Stop,
        mut observe: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let stop = &stop.child(None);
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || self.work(weights, stop));
            let workers: Vec<_> = (0..threads).map(spawn).collect();
            let mut outcome = match workers.iter().find_map(|worker| worker.as_ref().err()) {
                Some(cause) => Err(Error::failure(format!("cannot start the worker threads: {cause}"))),
                None => Ok(()),
            };
            while outcome.is_ok() && !workers.iter().flatten().any(|worker| worker.is_finished()) {
                let (goals, _) = self
                    .news
                    .wait_timeout_while(self.goals(), TICK, |goals| !is_settled(goals))
                    .expect("no thread panicked");
                if is_settled(&goals) {
                    break;
                }
                drop(goals);
                outcome = observe();
            }
            stop.request();
            outcome
        })
    }

    /// All that is known of one side's win.
    pub fn proof(&self) -> Proof {
        self.library.plans.sweep();
        let goals = self.goals();
        let at = kept(&goals);
        Proof { statement: self.statements[at].clone(), plan: goals[at].plan(&self.library) }
    }

    /// Whether the search has found that neither side can force a win.
    pub fn is_drawn(&self) -> bool {
        self.goals().iter().all(|goal| matches!(goal, Goal::Lost))
    }

    /// How many replies that proof has won, and how many there are, where the defender first has a choice.
    pub fn progress(&self) -> (usize, usize) {
        let goals = self.goals();
        goals[kept(&goals)].progress()
    }

    fn goals(&self) -> MutexGuard<'_, [Goal; 2]> {
        self.goals.lock().expect("no thread panicked")
    }

    fn work(&self, weights: &Arc<Weights>, stop: &Stop) {
        let (statement, watcher) = (&self.statements[0], |_| !stop.is_requested());
        let (rules, library) = (statement.start().rules(), &self.library);
        let bytes = TABLE_BYTES_A_CELL * statement.start().empty_cells().len();
        let engine = Searcher::new(rules, Arc::clone(weights), bytes);
        let mut builder = Builder::new(engine, Checker::new(statement, &watcher), library);
        let root = Descent::new(library, statement.start());
        let mut goals = self.goals();
        while !stop.is_requested() && !is_settled(&goals) {
            let at = favourite(&goals);
            let Some(Order { path, mut board, task }) = goals[at].order(&root, None, &[]) else {
                goals = self.news.wait_timeout(goals, TICK).expect("no thread panicked").0;
                continue;
            };
            drop(goals);
            let finding = task.run(&mut builder, &mut board, stop);
            goals = self.goals();
            if !stop.is_requested() {
                goals[at].finish(&path, finding, &root);
                if let Some(score) = goals[0].score() {
                    goals[1].expect(-score);
                }
                self.news.notify_all();
            }
        }
    }
}

/// The goal that is won, or else the one that looks better.
fn favourite([wins, loses]: &[Goal; 2]) -> usize {
    usize::from(match (wins, loses) {
        (Goal::Won(_), _) | (_, Goal::Lost) => false,
        (Goal::Lost, _) | (_, Goal::Won(_)) => true,
        _ => loses.score() > wins.score().max(Some(Score::ZERO)),
    })
}

/// A file holds one side's work. Until the position is settled, the side that has won more replies keeps its place
/// even while the other looks better.
fn kept(goals: &[Goal; 2]) -> usize {
    let won = |at: usize| if matches!(goals[at], Goal::Open(_)) { goals[at].progress().0 } else { 0 };
    let at = favourite(goals);
    if !is_settled(goals) && won(1 - at) > won(at) { 1 - at } else { at }
}

fn is_settled(goals: &[Goal; 2]) -> bool {
    !matches!(goals[favourite(goals)], Goal::Open(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::proof::{Plan, Step};
    use crate::testing::cells;

    #[test]
    fn won_replies_are_kept_and_counted_while_the_other_side_looks_better() {
        let start = Board::parse(Rules::freestyle(15).unwrap(), "h8 c3 h9 d9").unwrap();
        let [attack, won, open] = cells("i8 a1 b1")[..] else { unreachable!() };
        let job = Job::resume(|plans| {
            let step =
                |replies, otherwise| plans.of(Step { cell: attack, is_mirrored: false, replies, otherwise });
            let plan = step(vec![(won, Plan::Five), (open, Plan::Open(Some(-300)))], Plan::Five);
            Ok(Proof { statement: Statement::new(&start, start.to_move()), plan })
        });
        let job = job.unwrap();
        job.goals()[1].expect(Score::new(300));
        assert_eq!(favourite(&job.goals()), 1);
        assert_eq!((job.proof().statement.attacker(), job.progress()), (start.to_move(), (1, 2)));
    }
}
