//! Proofs for those who read them: any win first, and then the shortest that the limits can find.
//!
//! A win within so many plies is a win on a board with a stone limit, so the prover and the tree serve as they are.

use super::limits::Limits;
use super::prover::Prover;
use super::root::Report;
use super::searcher::Searcher;
use super::tree::Tree;
use crate::game::{Board, Cell, CellSet};
use crate::model::Score;

/// The nodes that one prover works before the other has its turn.
const TURN_NODES: u64 = 2000;
/// The prover of the shortest open length has one of so many turns, and that of the longest has the others.
const TURNS_A_ROUND: u32 = 4;
/// A prover that works alone has so many times the memory of one that serves the tree.
const ROOM: usize = 2;
/// The patterns miss no win of fewer plies than this.
const LEAST_PLIES: u32 = 3;

impl Searcher {
    /// A win among `allowed` by threes and fours, whatever the evaluation thinks of it, and the nodes used.
    pub(crate) fn prove(
        &mut self,
        board: &Board,
        allowed: CellSet,
        limits: &Limits,
    ) -> (Option<Report>, u64) {
        self.tree.table.begin_search();
        self.tree.begin(board, limits);
        let win = self.tree.prove(board, allowed, board);
        let report = |(best, score)| Report { best, score, depth: 0, nodes: 0, line: vec![best] };
        (win.map(report), self.tree.tracker.nodes())
    }

    /// A move that wins within `plies`.
    pub(crate) fn win_within(&mut self, board: &Board, plies: u32, limits: &Limits) -> Option<Cell> {
        let (tree, limited) = (&mut self.tree, ending_in(board, plies));
        tree.begin(board, limits);
        let remembered = [board, &limited].into_iter().find_map(|board| {
            tree.path.begin(board);
            let entry = tree.table.probe(tree.path.hash())?;
            entry.best.filter(|_| entry.proof(0) >= Some(Score::win_in(plies)))
        });
        let proved = remembered.or_else(|| Some(tree.prove(board, board.empty_cells(), &limited)?.0));
        proved.or_else(|| {
            Some(self.search(&limited, limits)).filter(|found| found.score.is_win()).map(|win| win.best)
        })
    }

    /// A shorter `proof` among `allowed`, or the same, with the nodes that the search for it took. It ends before
    /// the limits do only if it has nothing left to try. In a loss, the move is the defence that held out longest.
    pub(crate) fn shorten(
        &mut self,
        board: &Board,
        allowed: CellSet,
        proof: Report,
        limits: &Limits,
    ) -> Report {
        self.tree.begin(board, limits);
        let mut proof = self.tree.shorten_by_threats(board, allowed, proof);
        let mut nodes = self.tree.tracker.nodes();
        // A shorter win may still lie behind a quiet move, which only the tree plays.
        while let Some(plies) = proof.score.plies_to_end().filter(|&plies| plies >= LEAST_PLIES + 2)
            && !self.tree.tracker.is_spent()
        {
            let left = Limits { nodes: limits.nodes.map(|all| all.saturating_sub(nodes)), ..limits.clone() };
            let found = self.search_among(&ending_in(board, plies - 2), &allowed, &left);
            nodes += found.nodes;
            if !found.score.is_decisive() || found.score.is_win() != proof.score.is_win() {
                break;
            }
            proof = found;
        }
        Report { nodes, ..proof }
    }
}

/// `board`, drawn unless it is won within `plies`.
fn ending_in(board: &Board, plies: u32) -> Board {
    let limit = board.moves().len() + plies as usize;
    board.clone().with_stone_limit(Some(limit.min(board.stone_limit().unwrap_or(usize::MAX))))
}

impl Tree {
    /// A win on `limited`, which is `board` but for its stone limit.
    fn prove(&mut self, board: &Board, allowed: CellSet, limited: &Board) -> Option<(Cell, Score)> {
        let allowed = allowed & board.allowed_cells();
        let mut prover = self.prover(board, allowed, limited, true);
        if let Some(report) = self.outright(allowed) {
            return report.score.is_win().then_some((report.best, report.score));
        }
        std::iter::from_fn(|| prover.can_go_on(self).then(|| prover.work(self, TURN_NODES))).flatten().next()
    }

    /// Makes `limited` the root, and gives a prover for it that keeps its wins under the hashes of `board`.
    fn prover(&mut self, board: &Board, allowed: CellSet, limited: &Board, mover_wins: bool) -> Prover {
        let [usual, own] = [board, limited].map(|board| {
            self.path.begin(board);
            self.path.hash()
        });
        let attacker = if mover_wins { board.to_move() } else { !board.to_move() };
        Prover::new(attacker, allowed, ROOM * self.prover_bytes).thorough().under_limit(usual ^ own)
    }

    /// Closes in on the shortest win from both ends, with a prover at each. The one below soon finds a short win
    /// that has nothing in common with the known one, and the one above always has something to show.
    fn shorten_by_threats(&mut self, board: &Board, allowed: CellSet, mut proof: Report) -> Report {
        let Some(plies) = proof.score.plies_to_end() else { return proof };
        let (allowed, mover_wins) = (allowed & board.allowed_cells(), proof.score.is_win());
        // The lengths that are still open.
        let (mut least, mut most) = (LEAST_PLIES + u32::from(!mover_wins), plies.saturating_sub(2));
        let (mut ends, mut turn): ([Option<(u32, Prover)>; 2], u32) = Default::default();
        while least <= most && !self.tracker.is_spent() {
            turn += 1;
            let from_above = turn % TURNS_A_ROUND != 0 || least == most;
            let (aim, end) = (if from_above { most } else { least }, &mut ends[usize::from(from_above)]);
            let limited = ending_in(board, aim);
            let prover = match end.take().filter(|&(earlier, _)| earlier >= aim) {
                Some((earlier, prover)) if earlier == aim => prover,
                Some((_, looser)) => self.prover(board, allowed, &limited, mover_wins).after(looser, self),
                None => self.prover(board, allowed, &limited, mover_wins),
            };
            let (_, prover) = end.insert((aim, prover));
            self.path.begin(&limited);
            prover.work(self, TURN_NODES);
            if !mover_wins && aim == most {
                proof.best = prover.favourite().unwrap_or(proof.best);
            }
            match (prover.verdict(), prover.favourite()) {
                (Some((true, plies)), Some(best)) if mover_wins => {
                    (proof.best, proof.score, most) = (best, Score::win_in(plies), plies.saturating_sub(2));
                }
                (Some((false, plies)), _) if !mover_wins => {
                    (proof.score, most) = (Score::loss_in(plies), plies.saturating_sub(2));
                }
                (Some(_), _) => least = aim + 2,
                _ if prover.can_go_on(self) => {}
                _ if from_above => most -= 2,
                _ => least += 2,
            }
        }
        proof
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::RngExt;

    use super::*;
    use crate::game::Rules;
    use crate::search::tests::{Known, checked_claim, pocket, wins_within};
    use crate::testing::{random_board, random_weights, rng};

    #[test]
    fn a_shortened_proof_holds_and_minimax_finds_no_shorter_win() {
        let (mut rng, mut shortened) = (rng(39), [0; 2]);
        let limits = Limits::nodes(100_000).or(Limits::depth(u32::MAX));
        for name in ["mnk:5,5,4", "mnk:6,5,4", "freestyle:6", "caro:6", "renju:15"] {
            let rules: Rules = name.parse().unwrap();
            let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 20);
            for _ in 0..300 {
                let mut board = match rules.area() {
                    area @ ..=36 => random_board(rules, area - rng.random_range(11..15), &mut rng),
                    _ => pocket(rules, &mut rng),
                };
                if board.empty_cells().len() > 14 {
                    continue;
                }
                let first = engine.search(&board, &Limits { nodes: Some(500), ..limits.clone() });
                let Some(plies) = first.score.plies_to_end().filter(|&plies| plies > 3) else { continue };
                // Any bound that is too long is true as well.
                let loose = Report { score: first.score.delayed(4), ..first };
                let (short, mut known) =
                    (engine.shorten(&board, board.empty_cells(), loose, &limits), Known::new());
                let shortest = checked_claim(board.clone(), short.best, short.score, &mut known);
                assert!(shortest <= plies && short.score.is_win() == first.score.is_win());
                assert!(
                    short.score.is_loss() || !wins_within(&mut board, shortest - 2, &mut known),
                    "{board:?}"
                );
                shortened[usize::from(short.score.is_win())] += 1;
            }
        }
        assert!(shortened.iter().all(|&count| count > 10), "losses and wins: {shortened:?}");
    }
}
