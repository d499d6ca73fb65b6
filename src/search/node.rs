//! The question that a node is asked, and how much of the tree below it is worth a look.

use super::params::{PLY, Params};
use crate::model::Score;
use crate::model::tables::POLICY_ONE;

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
    pub fn is_pv(self) -> bool {
        self.alpha + 1 < self.beta
    }

    /// The same question, put to the other side after a move that costs `cost`.
    pub fn reply(self, cost: i32) -> Node {
        Node {
            depth: self.depth - cost,
            alpha: -self.beta,
            beta: -self.alpha,
            cut: !self.is_pv() && !self.cut,
        }
    }

    /// Only whether that move beats alpha.
    pub fn scout(self, cost: i32, cut: bool) -> Node {
        Node { depth: self.depth - cost, alpha: -self.alpha - 1, beta: -self.alpha, cut }
    }

    /// Futility pruning: the depth left, if any, is unlikely to bring the score back down to beta.
    pub fn is_far_ahead(self, estimate: Score, is_threatened: bool, params: &Params) -> bool {
        if self.depth <= 0 {
            return estimate >= self.beta;
        }
        let Params { futility_base, futility_slope, futility_pressed, .. } = *params;
        let margin =
            futility_base + futility_slope * self.depth / PLY + futility_pressed * i32::from(is_threatened);
        !self.is_pv() && !self.beta.is_loss() && estimate - margin >= self.beta
    }

    /// Razoring: the depth left, if any, is unlikely to bring the score up to alpha.
    pub fn is_far_behind(self, estimate: Score, params: &Params) -> bool {
        let margin = params.razor_base + params.razor_slope * self.depth / PLY;
        self.depth <= 0 || !self.is_pv() && estimate + margin <= self.alpha
    }

    /// The moves that are tried.
    pub fn width(self, params: &Params) -> i32 {
        (params.width_base + params.width_slope * self.depth / PLY) / 16
    }

    /// The depth that a move is first denied, for its `rank` and for lying `behind` the policy's best.
    pub fn reduction(self, rank: i32, behind: i32, params: &Params) -> i32 {
        let per_doubling =
            4 * 16 * params.reduce_rank + params.reduce_rank_depth * log2(1 + self.depth / PLY);
        let late = per_doubling * log2(1 + rank) / (4 * 16 * 16);
        let unlikely = params.reduce_policy * behind / POLICY_ONE;
        let expected = if self.is_pv() { -params.reduce_pv } else { params.reduce_cut * i32::from(self.cut) };
        (late + unlikely + expected).max(0)
    }
}

/// Sixteen times the binary logarithm, straight between powers of two.
#[inline]
pub(super) fn log2(value: i32) -> i32 {
    let whole = value.ilog2() as i32;
    16 * (whole - 1) + ((16 * value) >> whole)
}
