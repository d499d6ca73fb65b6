//! The search on several threads (Lazy SMP). Each searches the whole position. They drift apart, and each finds the
//! others' work in the table.

use std::thread;

use super::limits::Limits;
use super::root::{Listener, Report};
use super::tree::Tree;
use crate::game::{Board, CellSet};

impl Tree {
    /// Deepens beside the `helpers`, until this tree meets its limits or any tree has a proof. The report's nodes are
    /// the helpers'.
    pub fn deepen_with(
        &mut self,
        helpers: &mut [Tree],
        board: &Board,
        allowed: CellSet,
        limits: &Limits,
        listener: Listener,
    ) -> Report {
        let done = self.tracker.share_stop();
        // A helper has no clock: by its own unrest it might stop while this tree goes on.
        let until_done = Limits { depth: limits.depth, ..Limits::until(&done) };
        let reports: Vec<Report> = thread::scope(|scope| {
            // A thread that the system refuses only makes the search weaker.
            let running = helpers.iter_mut().filter_map(|helper| {
                // The entries are shared already, but not the age of this search.
                helper.table = self.table.clone();
                helper.begin(board, &until_done);
                let work = || {
                    let report = helper.deepen(allowed, &until_done);
                    if report.score.is_decisive() {
                        done.request();
                    }
                    report
                };
                thread::Builder::new().spawn_scoped(scope, work).ok()
            });
            let running: Vec<_> = running.collect();
            let own = self.deepen_aloud(allowed, limits, listener);
            done.request();
            let others = running.into_iter().map(|helper| helper.join().expect("no helper panicked"));
            [own].into_iter().chain(others).collect()
        });
        self.refuted = helpers.iter().fold(self.refuted, |all, helper| all | helper.refuted);
        let mut report = most_trusted(reports, self.refuted);
        self.avoid_refuted(&mut report, [allowed]);
        Report { nodes: helpers.iter().map(|helper| helper.tracker.nodes()).sum(), ..report }
    }
}

/// The best proof, or else the deepest search whose move no thread has `refuted`. Among equals, the first.
///
/// At equal depth a higher score says nothing: another thread may be about to refute it.
fn most_trusted(reports: Vec<Report>, refuted: CellSet) -> Report {
    let trust = |report: &Report| {
        (report.score.is_decisive().then_some(report.score), !refuted.contains(report.best), report.depth)
    };
    reports.into_iter().rev().max_by_key(trust).expect("the first tree reports")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;
    use crate::model::Score;

    #[test]
    fn a_proof_beats_depth_and_a_move_that_another_thread_refuted_is_not_played() {
        let choice = |threads: &[(Score, u32)], refuted: &[usize]| {
            let report =
                |(x, &(score, depth))| Report { best: Cell::new(x, 0), score, depth, nodes: 0, line: vec![] };
            let refuted = refuted.iter().map(|&x| Cell::new(x, 0)).collect();
            most_trusted(threads.iter().enumerate().map(report).collect(), refuted).best.x()
        };
        let [low, high] = [Score::new(-40), Score::new(90)];
        assert_eq!(choice(&[(low, 9), (high, 9)], &[]), 0);
        assert_eq!(choice(&[(high, 9), (low, 10)], &[]), 1);
        assert_eq!(choice(&[(low, 9), (high, 12)], &[1]), 0);
        assert_eq!(choice(&[(high, 12), (Score::win_in(21), 4), (Score::win_in(9), 3)], &[]), 2);
    }
}
