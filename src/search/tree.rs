//! Principal variation search. [`Tree::search`] reads top to bottom as the steps of one node.
//!
//! A decisive score is a proof: a node that skipped any move never claims to be lost.

use arrayvec::ArrayVec;

use super::correction::Corrections;
use super::entry::{Bound, Entry};
use super::history::History;
use super::leaves::LeafSample;
use super::limits::LimitTracker;
use super::moves::{Choices, Move, MoveList, Shortlist};
use super::node::{Node, Standing};
use super::params::{PLY, Params};
use super::path::Path;
use super::table::TranspositionTable;
use super::tactics::Tactic;
use super::vcf;
use crate::game::{Cell, CellSet, Rules};
use crate::model::{Evaluator, Score};
use crate::position::Threats;
use crate::simd::Simd;

/// Internal iterative reduction (IIR) shortens a node with no known move. A shallower one is too cheap to be worth it.
const IIR_FROM: i32 = 3 * PLY;
/// The score of a node that gives up while all its moves have lost. Razoring takes that at its word, so a far lower one
/// would keep every deeper search from trying the other defences.
const NEARLY_LOST: Score = Score::new(-1000);

/// How a node's moves have fared so far.
pub(super) struct NodeResult {
    pub score: Score,
    /// The move with that score, if it beat alpha.
    pub best: Option<Cell>,
    is_defending: bool,
    tried: i32,
    /// The moves that were tried.
    cells: CellSet,
    failed: ArrayVec<Cell, 16>,
}

/// The state of a search. Each thread has its own.
pub(super) struct Tree {
    pub path: Path,
    pub evaluator: Evaluator,
    pub table: TranspositionTable,
    pub history: Box<History>,
    pub corrections: Corrections,
    pub params: Params,
    pub tracker: LimitTracker,
    /// The memory of the root's prover. A helper has none.
    pub prover_bytes: usize,
    /// The root's moves that this search has proved lost.
    pub refuted: CellSet,
    /// Only self-play asks for one.
    pub leaves: Option<LeafSample>,
}

impl Tree {
    pub fn new(
        rules: Rules,
        evaluator: Evaluator,
        params: Params,
        table: TranspositionTable,
        simd: Simd,
    ) -> Tree {
        Tree {
            path: Path::new(rules, simd),
            params,
            evaluator,
            table,
            history: Box::new(History::EMPTY),
            corrections: Corrections::NONE,
            tracker: LimitTracker::default(),
            prover_bytes: 0,
            refuted: CellSet::EMPTY,
            leaves: None,
        }
    }

    /// A tree for another thread, with the same table.
    pub fn helper(&self) -> Tree {
        Tree::new(self.path.rules(), self.evaluator.fork(), self.params, self.table.clone(), self.path.simd())
    }

    fn search(&mut self, mut node: Node) -> Score {
        let (hash, ply) = (self.path.hash(), self.path.ply());
        if node.depth > 0 {
            self.table.prefetch_shortlist(hash, self.path.simd());
        }
        let mut entry = match self.table.probe(hash) {
            Some(entry) => entry,
            None => match Tactic::of(self.path.position()) {
                Tactic::Wins { plies, .. } => return Score::win_in(plies).delayed(ply),
                Tactic::Loses { .. } => return Score::loss_in(2).delayed(ply),
                Tactic::Drawn => return Score::ZERO,
                Tactic::MustBlock(block, Some(other)) => return self.search_blocks(node, [block, other]),
                Tactic::MustBlock(block, None) => self.keep(Entry::forced(block)),
                Tactic::Open => self.evaluate(),
            },
        };
        if let Some(block) = entry.best.filter(|_| entry.is_forced) {
            return self.search_move(block, node.reply(0));
        }
        let cutoff =
            entry.cutoff(node.depth - self.params.table_slack, node.beta, ply).filter(|_| !node.is_pv());
        if let Some(score) = entry.proof(ply).or(cutoff) {
            return score;
        }

        let guess = self.corrections.apply(&self.path, entry.evaluation, &self.params);
        if let Some(leaves) = &mut self.leaves {
            leaves.offer(&self.path, node, guess);
        }
        if let Some(score) = node.far_ahead(guess, &entry, &self.params) {
            return score;
        }
        if let Some(score) = self.win_by_fours(&mut entry) {
            return score;
        }
        node.expected = entry.refine(guess);
        if node.is_far_behind(node.expected, &self.params) {
            return node.expected;
        }

        let asked = node;
        if entry.best.is_none() && node.depth >= IIR_FROM {
            node.depth -= self.params.unknown_cost;
        }
        let shortlist = self.shortlist();
        let result = self.try_moves(node, entry.best, &shortlist, Tree::choices);
        self.remember(asked, entry, guess, &result);
        result.score
    }

    /// The better of caro's two answers to a four.
    fn search_blocks(&mut self, node: Node, [block, other]: [Cell; 2]) -> Score {
        let score = self.search_move(block, node.reply(0));
        if score >= node.beta && !score.is_loss() {
            return score;
        }
        let alpha = score.clamp(node.alpha, node.beta - 1);
        score.max(self.search_move(other, Node { alpha, ..node }.reply(0)))
    }

    /// The entry of a quiet position that is met for the first time.
    fn evaluate(&mut self) -> Entry {
        let position = self.path.position();
        let entry = Entry::quiet(self.evaluator.score(position), position.is_threatened());
        self.keep(entry)
    }

    #[inline]
    fn keep(&self, entry: Entry) -> Entry {
        self.table.store(self.path.hash(), entry);
        entry
    }

    /// Looks for one, unless `entry` says that it was done in vain, and keeps the answer.
    fn win_by_fours(&mut self, entry: &mut Entry) -> Option<Score> {
        if entry.has_no_vcf {
            return None;
        }
        *entry = match vcf::find_likely_win(self.path.position(), &mut self.tracker, self.params.fours_length)
        {
            Some(win) => Entry::proved(Score::win_in(win.plies), Some(win.first)),
            None => Entry { has_no_vcf: !self.tracker.is_spent(), ..*entry },
        };
        self.keep(*entry).proof(self.path.ply())
    }

    fn shortlist(&mut self) -> Shortlist {
        self.table.shortlist(self.path.hash()).unwrap_or_else(|| {
            let choices = self.choices();
            let shortlist = Shortlist::of(&choices, self.path.position(), &mut self.evaluator);
            if !self.tracker.is_spent() {
                self.table.store_shortlist(self.path.hash(), &shortlist);
            }
            shortlist
        })
    }

    /// Against a threat to win by fours, the defences; otherwise the cells near the stones.
    pub fn choices(&mut self) -> Choices {
        let position = self.path.position();
        let allowed = position.empty_cells() - position.forbidden_cells();
        match vcf::find_defences(position, &mut self.tracker, self.params.fours_length) {
            Some((defences, plies)) => Choices {
                likely: defences & allowed,
                unlikely: CellSet::EMPTY,
                otherwise: Some(Score::loss_in(plies)),
            },
            None => {
                let likely = position.near_cells() & allowed;
                Choices {
                    likely,
                    unlikely: allowed - likely,
                    otherwise: allowed.is_empty().then(|| Score::loss_in(2)),
                }
            }
        }
    }

    /// Tries `first`, the `shortlist` and then the other `choices`, until one fails high or enough have been tried.
    pub fn try_moves(
        &mut self,
        mut node: Node,
        first: Option<Cell>,
        shortlist: &Shortlist,
        choices: impl FnOnce(&mut Tree) -> Choices,
    ) -> NodeResult {
        let mut result = NodeResult {
            score: shortlist.otherwise.map_or(-Score::INFINITE, |score| score.delayed(self.path.ply())),
            best: None,
            is_defending: shortlist.otherwise.is_some(),
            tried: 0,
            cells: CellSet::EMPTY,
            failed: ArrayVec::new(),
        };
        for likely in shortlist.moves().take(4) {
            self.table.prefetch(self.path.hash_after(likely.cell()), self.path.simd());
        }
        if let Some(cell) = first {
            let listed = shortlist.moves().find(|listed| listed.cell() == cell);
            let first = listed.unwrap_or_else(|| Move::new(self.path.position(), cell, 0));
            if self.try_move(&mut node, &mut result, first, 0) {
                return result;
            }
        }

        let mut moves = MoveList::new();
        moves.fill(shortlist.moves(), self.history.bonuses(&self.path, &self.params));
        if self.try_list(&mut node, &mut result, &mut moves)
            || shortlist.is_whole
            || self.gives_up(node, &mut result)
        {
            return result;
        }
        let Choices { likely, unlikely, .. } = choices(self);
        for cells in [likely, unlikely] {
            let bonuses = self.history.bonuses(&self.path, &self.params);
            moves.rate(cells, self.path.position(), &mut self.evaluator, bonuses);
            if self.try_list(&mut node, &mut result, &mut moves) || !result.score.is_loss() {
                break;
            }
        }
        result
    }

    /// Tries those of `moves` that are new. True when the node is done.
    fn try_list(&mut self, node: &mut Node, result: &mut NodeResult, moves: &mut MoveList) -> bool {
        let simd = self.path.simd();
        let mut upcoming = moves.next(simd);
        let top = upcoming.map_or(0, Move::worth);
        while let Some(next) = upcoming {
            let behind = top - next.worth();
            upcoming = moves.next(simd);
            upcoming.inspect(|after| self.table.prefetch(self.path.hash_after(after.cell()), simd));
            let is_pruned = |behind| !result.score.is_loss() && node.is_too_unlikely(behind, &self.params);
            if is_pruned(behind) {
                return true;
            }
            let is_far = self.path.is_far(next.cell());
            if result.cells.contains(next.cell()) || is_far && is_pruned(behind + self.params.policy_far) {
                continue;
            }
            let is_attack = !result.is_defending && next.threats().has(Threats::FORCING);
            let standing = Standing { rank: result.tried, behind, is_attack, is_far };
            let reduction = node.reduction(standing, &self.params);
            if self.gives_up(*node, result) || self.try_move(node, result, next, reduction) {
                return true;
            }
        }
        false
    }

    /// Move-count pruning, after which the node is not proved lost. While everything has lost a node
    /// looks further, and the root everywhere.
    fn gives_up(&self, node: Node, result: &mut NodeResult) -> bool {
        let width = node.width(&self.params);
        let is_enough = if result.score.is_loss() {
            self.path.ply() > 0 && result.tried >= width * self.params.width_when_lost
        } else {
            result.tried >= width
        };
        if is_enough && result.score.is_loss() {
            result.score = node.alpha.clamp(-Score::BEST_GUESS, NEARLY_LOST);
        }
        is_enough
    }

    /// Searches one move and adds it to the result. True when the node is done.
    fn try_move(&mut self, node: &mut Node, result: &mut NodeResult, next: Move, reduction: i32) -> bool {
        let (cell, cost) = (next.cell(), self.params.cost(next.threats(), result.is_defending));
        let score = if result.tried == 0 {
            self.search_move(cell, node.reply(cost))
        } else {
            self.scout_move(cell, *node, cost, reduction)
        };
        if self.tracker.is_spent() {
            return true;
        }
        if score.is_loss() && self.path.ply() == 0 {
            self.refuted.insert(cell);
        }

        result.tried += 1;
        result.cells.insert(cell);
        result.score = result.score.max(score);
        if score > node.alpha {
            result.best = Some(cell);
            if score >= node.beta || score.is_win() {
                self.history.reward(&self.path, cell, &result.failed, node.depth);
                return true;
            }
            node.alpha = score;
        }
        let _ = result.failed.try_push(cell);
        false
    }

    /// Searches a later move: reduced, then in full if it beats alpha, then for its exact score.
    fn scout_move(&mut self, cell: Cell, node: Node, cost: i32, reduction: i32) -> Score {
        self.play(cell);
        let mut score = -self.search(node.scout(cost + reduction));
        if score > node.alpha && !score.is_win() && reduction > 0 && node.depth > cost {
            score = -self.search(node.scout(cost));
        }
        if score > node.alpha && !score.is_win() && node.is_pv() {
            score = -self.search(node.reply(cost));
        }
        self.path.undo();
        score
    }

    fn search_move(&mut self, cell: Cell, reply: Node) -> Score {
        self.play(cell);
        let score = -self.search(reply);
        self.path.undo();
        score
    }

    /// Puts a finished node in the table, and learns from it if it proves its `guess` wrong.
    fn remember(&mut self, node: Node, entry: Entry, guess: Score, result: &NodeResult) {
        if self.tracker.is_spent() {
            return;
        }
        let bound = match result.best {
            _ if result.score >= node.beta || result.best.is_some() && result.score.is_win() => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        let (best, score) = (result.best.or(entry.best), result.score.delayed(-self.path.ply()));
        self.keep(Entry { best, score, bound, depth: node.depth, ..entry });
        if bound.corrects(guess, result.score) {
            self.corrections.learn(&self.path, result.score.get() - guess.get(), node.depth);
        }
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.tracker.count_node();
        self.path.play(cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Weights;

    #[test]
    fn a_node_that_gave_up_on_lost_moves_is_searched_again_when_it_is_deep() {
        let (rules, params) = (Rules::CONNECT5, Params::with(&Default::default()));
        let evaluator = Evaluator::new(&Weights::zero(rules));
        let mut tree = Tree::new(rules, evaluator, params, TranspositionTable::new(0), Simd::detect());
        tree.play(rules.centre());
        let node = |plies| Node {
            depth: plies * PLY,
            alpha: Score::ZERO,
            beta: Score::new(1),
            expected: Score::ZERO,
        };
        let mut result = NodeResult {
            score: Score::loss_in(6),
            best: None,
            is_defending: true,
            tried: 20,
            cells: CellSet::EMPTY,
            failed: ArrayVec::new(),
        };
        assert!(tree.gives_up(node(1), &mut result) && !result.score.is_decisive());
        assert_eq!([2, 10].map(|plies| node(plies).is_far_behind(result.score, &params)), [true, false]);
    }
}
