//! The question that a node is asked, and how much of the tree below it is worth a look.

use super::entry::Entry;
use super::params::{PLY, Params};
use crate::model::Score;
use crate::model::tables::POLICY_ONE;

/// The least and the most that a score is taken to have risen with one move.
const RISE: (i32, i32) = (-100, 400);

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// In sixteenths of a ply.
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// The latest estimate on the way here, for the side to move.
    pub expected: Score,
}

/// What speaks for and against one of a node's moves.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// The moves that were tried before it.
    pub rank: i32,
    /// How far it lies behind the best, in policy units.
    pub behind: i32,
    /// It is a three or a four that is no defence.
    pub is_attack: bool,
    /// See `Path::is_far`.
    pub is_far: bool,
}

impl Node {
    pub fn is_pv(self) -> bool {
        self.alpha + 1 < self.beta
    }

    /// The same question, put to the other side after a move that costs `cost`.
    pub fn reply(self, cost: i32) -> Node {
        Node { depth: self.depth - cost, alpha: -self.beta, beta: -self.alpha, expected: -self.expected }
    }

    /// Only whether that move beats alpha.
    pub fn scout(self, cost: i32) -> Node {
        Node { alpha: -self.alpha - 1, ..self.reply(cost) }
    }

    /// Futility pruning: the node's score, if the depth left is unlikely to bring `guess`, as `entry` refines it,
    /// back down to beta.
    pub fn far_ahead(self, guess: Score, entry: &Entry, params: &Params) -> Option<Score> {
        let estimate = entry.refine(guess);
        if self.depth <= 0 {
            return (estimate >= self.beta).then_some(estimate);
        }
        let searched = if estimate == guess { 0 } else { entry.depth.min(self.depth) };
        let rise = (estimate.get() - self.expected.get()).clamp(RISE.0, RISE.1);
        let margin = params.futility_base
            + params.futility_slope * (self.depth - searched * params.futility_searched / 16) / PLY
            + params.futility_pressed * i32::from(entry.is_threatened)
            - params.futility_rise * rise / 64;
        (!self.is_pv() && !self.beta.is_loss() && estimate - margin.max(0) >= self.beta)
            .then(|| estimate - (estimate.get() - self.beta.get()) * params.futility_doubt / 16)
    }

    /// Razoring: the depth left, if any, is unlikely to bring the score up to alpha.
    pub fn is_far_behind(self, estimate: Score, params: &Params) -> bool {
        let margin = params.razor_base + params.razor_slope * self.depth / PLY;
        self.depth <= 0 || !self.is_pv() && estimate + margin <= self.alpha
    }

    /// The moves that are tried.
    pub fn width(self, params: &Params) -> i32 {
        let sixteenths = params.width_base + params.width_slope * self.depth / PLY;
        sixteenths * if self.is_pv() { params.width_pv } else { 16 } / (16 * 16)
    }

    /// Policy pruning: whether a move that lies `behind` the best is too unlikely for the depth left.
    pub fn is_too_unlikely(self, behind: i32, params: &Params) -> bool {
        !self.is_pv() && behind > params.policy_base + params.policy_slope * self.depth / PLY
    }

    /// The depth that a move is first denied.
    pub fn reduction(self, standing: Standing, params: &Params) -> i32 {
        let Standing { rank, behind, is_attack, is_far } = standing;
        let late = params.reduce_rank * log2(1 + rank) / 16;
        let unlikely = params.reduce_policy * behind / POLICY_ONE;
        let relief = params.reduce_pv * i32::from(self.is_pv()) + params.reduce_attack * i32::from(is_attack);
        (late + unlikely - relief).max(0) + params.reduce_far * i32::from(is_far)
    }
}

/// Sixteen times the binary logarithm, straight between powers of two.
#[inline]
pub(super) fn log2(value: i32) -> i32 {
    let whole = value.ilog2() as i32;
    16 * (whole - 1) + ((16 * value) >> whole)
}
