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
        let mut report = most_trusted(&reports, self.refuted).clone();
        self.avoid_refuted(&mut report, [allowed]);
        Report { nodes: helpers.iter().map(|helper| helper.tracker.nodes()).sum(), ..report }
    }
}

/// The best proof, or else the deepest search of the move that wins a vote. Each thread votes with its depth, and a move
/// that any has `refuted` comes last. A higher score breaks a tie.
fn most_trusted(reports: &[Report], refuted: CellSet) -> &Report {
    let votes =
        |cell| reports.iter().filter(|voter| voter.best == cell).map(|voter| voter.depth).sum::<u32>();
    let trust = |&&Report { best, score, depth, .. }: &&Report| {
        (score.is_decisive().then_some(score), !refuted.contains(best), votes(best), depth, score)
    };
    reports.iter().rev().max_by_key(trust).expect("the first tree reports")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;
    use crate::model::Score;

    const LOW: Score = Score::new(-40);
    const HIGH: Score = Score::new(90);

    /// The thread that is trusted. Each has its move's column, its score and its depth.
    fn choice(threads: &[(usize, Score, u32)], refuted: &[usize]) -> u64 {
        let report =
            |(&(x, score, depth), nodes)| Report { best: Cell::new(x, 0), score, depth, nodes, line: vec![] };
        let reports: Vec<Report> = threads.iter().zip(0..).map(report).collect();
        most_trusted(&reports, refuted.iter().map(|&x| Cell::new(x, 0)).collect()).nodes
    }

    #[test]
    fn threads_that_agree_outvote_a_deeper_one_and_the_score_breaks_a_tie() {
        assert_eq!(choice(&[(0, HIGH, 12), (1, HIGH, 9), (1, LOW, 10)], &[]), 2);
        assert_eq!(choice(&[(0, HIGH, 12), (1, HIGH, 5), (1, HIGH, 6)], &[]), 0);
        assert_eq!(choice(&[(0, HIGH, 9), (1, LOW, 10)], &[]), 1);
        assert_eq!(choice(&[(0, LOW, 9), (1, HIGH, 9)], &[]), 1);
        assert_eq!(choice(&[(0, LOW, 9), (1, LOW, 9)], &[]), 0);
    }

    #[test]
    fn a_proof_beats_any_vote_and_a_move_that_another_thread_refuted_is_not_played() {
        let [slow, quick] = [21, 9].map(Score::win_in);
        assert_eq!(choice(&[(0, HIGH, 12), (0, HIGH, 12), (1, slow, 4), (2, quick, 3)], &[]), 3);
        assert_eq!(choice(&[(0, LOW, 9), (1, HIGH, 12), (1, HIGH, 12)], &[1]), 0);
    }
}
