//! Principal variation search. [`Tree::search`] reads top to bottom as the steps of one node.
//!
//! A decisive score is a proof: a node that skipped any move never claims to be lost.

use arrayvec::ArrayVec;

use super::correction::Corrections;
use super::fours;
use super::limits::LimitTracker;
use super::ordering::{History, MoveList};
use super::params::{PLY, Params};
use super::table::{Bound, Entry, TranspositionTable};
use super::tactics::Tactic;
use crate::game::{Cell, CellSet, Rules};
use crate::model::tables::POLICY_ONE;
use crate::model::{Evaluator, Score};
use crate::position::{Position, Threats};
use crate::simd::Simd;

/// A shallower node is too cheap to be worth shortening for want of a known move.
const UNKNOWN_COST_FROM: i32 = 3 * PLY;

/// The question that a node is asked.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// In sixteenths of a ply.
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// Whether a null-window node is expected to fail high.
    pub cut: bool,
}

impl Node {
    fn is_pv(self) -> bool {
        self.alpha + 1 < self.beta
    }

    /// The same question, put to the other side after a move that costs `cost`.
    fn reply(self, cost: i32) -> Node {
        Node {
            depth: self.depth - cost,
            alpha: -self.beta,
            beta: -self.alpha,
            cut: !self.is_pv() && !self.cut,
        }
    }

    /// Only whether that move beats alpha.
    fn scout(self, cost: i32, cut: bool) -> Node {
        Node { depth: self.depth - cost, alpha: -self.alpha - 1, beta: -self.alpha, cut }
    }
}

/// The moves that a node may try.
#[derive(Clone, Copy)]
pub(super) struct Choices {
    pub likely: CellSet,
    /// Tried only when all the likely ones have lost.
    pub unlikely: CellSet,
    /// When the node must defend: the score of every move in neither set.
    pub otherwise: Option<Score>,
}

/// How a node's moves have fared so far.
pub(super) struct NodeResult {
    pub score: Score,
    /// The move with that score, if it beat alpha.
    pub best: Option<Cell>,
    tried: i32,
    failed: ArrayVec<Cell, 16>,
}

/// The state of a search. Each thread has its own.
pub(super) struct Tree {
    pub position: Position,
    pub evaluator: Evaluator,
    pub table: TranspositionTable,
    pub history: Box<History>,
    pub corrections: Corrections,
    pub params: Params,
    pub tracker: LimitTracker,
    /// The number of stones at the root.
    pub root: usize,
    /// The root's moves that this search has proved lost.
    pub refuted: CellSet,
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
            position: Position::new(rules, simd),
            params,
            evaluator,
            table,
            history: Box::new(History::EMPTY),
            corrections: Corrections::NONE,
            tracker: LimitTracker::default(),
            root: 0,
            refuted: CellSet::EMPTY,
        }
    }

    /// A tree for another thread, with the same table.
    pub fn helper(&self) -> Tree {
        Tree::new(
            self.position.rules(),
            self.evaluator.fork(),
            self.params,
            self.table.clone(),
            self.position.simd(),
        )
    }

    fn search(&mut self, mut node: Node) -> Score {
        let ply = self.ply();
        match Tactic::of(&self.position) {
            Tactic::Wins { plies, .. } => return Score::win_in(plies).delayed(ply),
            Tactic::Loses { .. } => return Score::loss_in(2).delayed(ply),
            Tactic::MustBlock(block, None) => return self.search_move(block, node.reply(0)),
            Tactic::MustBlock(block, Some(other)) => return self.search_blocks(node, [block, other]),
            Tactic::Full => return Score::ZERO,
            Tactic::Open if node.depth <= 0 => return self.leaf(node.beta),
            Tactic::Open => {}
        }

        let entry = self.table.probe(self.position.hash());
        let settled = |entry: Entry| {
            entry.proof(ply).or_else(|| entry.cutoff(node.depth, node.beta, ply).filter(|_| !node.is_pv()))
        };
        if let Some(score) = entry.and_then(settled) {
            return score;
        }

        let guess = self.guess();
        let estimate = entry.map_or(guess, |entry| entry.refine(guess));
        if self.is_far_ahead(node, estimate) {
            return estimate;
        }
        // A position in the table has been searched for fours already.
        if entry.is_none()
            && let Some(score) = self.win_by_fours()
        {
            return score;
        }
        if self.is_far_behind(node, estimate) {
            return estimate;
        }

        let first = entry.and_then(|entry| entry.best());
        let asked = node;
        if first.is_none() && node.depth >= UNKNOWN_COST_FROM {
            node.depth -= self.params.unknown_cost;
        }
        let choices = self.choices();
        let result = self.try_moves(node, &choices, first);
        self.remember(asked, guess, &result);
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

    /// The evaluation, corrected by what this game's searches have found.
    fn guess(&mut self) -> Score {
        let score = self.evaluator.score(&self.position);
        self.corrections.apply(&self.position, score, self.params.correction)
    }

    /// The evaluation, unless the side to move needs more and can win by fours.
    fn leaf(&mut self, beta: Score) -> Score {
        let estimate = self.guess();
        if estimate >= beta {
            return estimate;
        }
        let win = fours::find_win(&mut self.position, &mut self.tracker, self.params.fours_length);
        win.map_or(estimate, |win| Score::win_in(win.plies).delayed(self.ply()))
    }

    /// Futility pruning: the depth left is unlikely to bring the score back down to beta.
    fn is_far_ahead(&self, node: Node, estimate: Score) -> bool {
        let Params { futility_base, futility_slope, futility_pressed, .. } = self.params;
        let pressed = self.position.is_threatened();
        let margin =
            futility_base + futility_slope * node.depth / PLY + futility_pressed * i32::from(pressed);
        !node.is_pv() && !node.beta.is_loss() && estimate - margin >= node.beta
    }

    /// Razoring: the depth left is unlikely to bring the score up to alpha.
    fn is_far_behind(&self, node: Node, estimate: Score) -> bool {
        let margin = self.params.razor_base + self.params.razor_slope * node.depth / PLY;
        !node.is_pv() && estimate + margin <= node.alpha
    }

    fn win_by_fours(&mut self) -> Option<Score> {
        let win = fours::find_win(&mut self.position, &mut self.tracker, self.params.fours_length)?;
        let score = Score::win_in(win.plies).delayed(self.ply());
        self.table.store(self.position.hash(), PLY, self.ply(), Some(win.first), score, Bound::Lower);
        Some(score)
    }

    /// Against a threat to win by fours, the defences; otherwise the cells near the stones.
    pub fn choices(&mut self) -> Choices {
        let allowed = self.position.empty_cells() - self.position.forbidden_cells();
        match fours::find_defences(&mut self.position, &mut self.tracker, self.params.fours_length) {
            Some((defences, plies)) => Choices {
                likely: defences & allowed,
                unlikely: CellSet::EMPTY,
                otherwise: Some(Score::loss_in(plies).delayed(self.ply())),
            },
            None => {
                let likely = self.position.near_cells() & allowed;
                let otherwise = allowed.is_empty().then(|| Score::loss_in(2).delayed(self.ply()));
                Choices { likely, unlikely: allowed - likely, otherwise }
            }
        }
    }

    /// Tries `first`, then the other moves best first, until one fails high or enough have been tried.
    pub fn try_moves(&mut self, mut node: Node, choices: &Choices, first: Option<Cell>) -> NodeResult {
        let score = choices.otherwise.unwrap_or(-Score::INFINITE);
        let mut result = NodeResult { score, best: None, tried: 0, failed: ArrayVec::new() };
        let defending = choices.otherwise.is_some();
        let first = first.filter(|&cell| choices.likely.contains(cell) || choices.unlikely.contains(cell));
        if let Some(cell) = first
            && self.try_move(&mut node, &mut result, cell, defending, 0)
        {
            return result;
        }

        let mut moves = MoveList::new();
        for cells in [choices.likely, choices.unlikely] {
            moves.fill(cells, &self.position, &mut self.evaluator, &self.history, &self.params);
            let mut top = None;
            while let Some((cell, worth)) = moves.next(self.position.simd()) {
                let behind = *top.get_or_insert(worth) - worth;
                if Some(cell) == first {
                    continue;
                }
                if self.has_tried_enough(node, &result) {
                    result.score = result.score.max(-Score::BEST_GUESS);
                    return result;
                }
                let reduction = self.reduction(node, result.tried, behind);
                if self.try_move(&mut node, &mut result, cell, defending, reduction) {
                    return result;
                }
            }
            if !result.score.is_loss() {
                break;
            }
        }
        result
    }

    /// Move-count pruning. While everything has lost a node looks further, and the root everywhere.
    fn has_tried_enough(&self, node: Node, result: &NodeResult) -> bool {
        let width = (self.params.width_base + self.params.width_slope * node.depth / PLY) / 16;
        if result.score.is_loss() {
            self.ply() > 0 && result.tried >= width * self.params.width_when_lost
        } else {
            result.tried >= width
        }
    }

    /// The depth that a move is first denied, for its `rank` and for lying `behind` the policy's best.
    fn reduction(&self, node: Node, rank: i32, behind: i32) -> i32 {
        let params = &self.params;
        let per_doubling =
            4 * 16 * params.reduce_rank + params.reduce_rank_depth * log2(1 + node.depth / PLY);
        let late = per_doubling * log2(1 + rank) / (4 * 16 * 16);
        let unlikely = params.reduce_policy * behind / POLICY_ONE;
        let expected = if node.is_pv() { -params.reduce_pv } else { params.reduce_cut * i32::from(node.cut) };
        (late + unlikely + expected).max(0)
    }

    /// The depth that a move takes. Threats and their answers are cheap, so they are followed further.
    fn cost(&self, cell: Cell, defending: bool) -> i32 {
        match self.position.threats_at(cell, self.position.to_move()) {
            made if made.has(Threats::FOUR) => self.params.four_cost,
            _ if defending => self.params.defence_cost,
            made if made.has(Threats::THREE) => self.params.three_cost,
            _ => PLY,
        }
    }

    /// Searches one move and adds it to the result. True when the node is done.
    fn try_move(
        &mut self,
        node: &mut Node,
        result: &mut NodeResult,
        cell: Cell,
        defending: bool,
        reduction: i32,
    ) -> bool {
        let cost = self.cost(cell, defending);
        let score = if result.tried == 0 {
            self.search_move(cell, node.reply(cost))
        } else {
            self.scout_move(cell, *node, cost, reduction)
        };
        if self.tracker.is_spent() {
            return true;
        }
        if score.is_loss() && self.ply() == 0 {
            self.refuted.insert(cell);
        }

        result.tried += 1;
        result.score = result.score.max(score);
        if score > node.alpha {
            result.best = Some(cell);
            if score >= node.beta || score.is_win() {
                self.history.reward(&self.position, cell, &result.failed, node.depth);
                return true;
            }
            node.alpha = score;
        }
        let _ = result.failed.try_push(cell);
        false
    }

    /// Searches a later move: reduced, then in full if it beats alpha, then for its exact score.
    fn scout_move(&mut self, cell: Cell, node: Node, cost: i32, reduction: i32) -> Score {
        self.play(cell, node.depth - cost - reduction);
        let mut score = -self.search(node.scout(cost + reduction, reduction > 0 || !node.cut));
        if score > node.alpha && !score.is_win() && reduction > 0 && node.depth > cost {
            score = -self.search(node.scout(cost, !node.cut));
        }
        if score > node.alpha && !score.is_win() && node.is_pv() {
            score = -self.search(node.reply(cost));
        }
        self.position.undo();
        score
    }

    fn search_move(&mut self, cell: Cell, reply: Node) -> Score {
        self.play(cell, reply.depth);
        let score = -self.search(reply);
        self.position.undo();
        score
    }

    /// Puts a finished node in the table, and learns from it if it proves its `guess` wrong.
    fn remember(&mut self, node: Node, guess: Score, result: &NodeResult) {
        if self.tracker.is_spent() {
            return;
        }
        let bound = match result.best {
            _ if result.score >= node.beta || result.best.is_some() && result.score.is_win() => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        self.table.store(self.position.hash(), node.depth, self.ply(), result.best, result.score, bound);
        if bound.corrects(guess, result.score) {
            self.corrections.learn(&self.position, result.score.get() - guess.get(), node.depth);
        }
    }

    /// Plays a move that is about to be searched to `depth`.
    #[inline]
    fn play(&mut self, cell: Cell, depth: i32) {
        if depth > 0 {
            self.table.prefetch(self.position.hash_after(cell), self.position.simd());
        }
        self.tracker.count_node();
        self.position.play(cell);
    }

    #[inline]
    fn ply(&self) -> i32 {
        (self.position.stone_count() - self.root) as i32
    }
}

/// Sixteen times the binary logarithm, straight between powers of two.
#[inline]
fn log2(value: i32) -> i32 {
    let whole = value.ilog2() as i32;
    16 * (whole - 1) + ((16 * value) >> whole)
}
