//! A set of weights, in the integers that the engine plays with.

use std::collections::BTreeMap;

use super::mesh::LineSums;
use super::policy::Policy;
use super::{Context, Head, Score};
use crate::game::{Cell, Rules};
use crate::position::boxed;
use crate::position::{Code, Spot, Threats};
use crate::simd::Simd;

/// The lanes of a vector weight: one AVX2 register.
pub const LANES: usize = 16;
/// The lane value that stands for one logit.
pub const LANE_ONE: i32 = 512;

/// A vector weight, or a sum of them. One-lane weights use lane 0 and leave the rest zero.
pub type Lanes = [i16; LANES];

/// A code's weights for either role of the side that has it: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct ByRole {
    /// When that side is to move.
    pub mover: Lanes,
    /// When the other side is.
    pub waiter: Lanes,
}

/// Everything that is learned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    rules: Rules,
    /// By [`Code::index`]. Blank codes stay zero.
    pub patterns: Box<[ByRole; Code::SLOTS]>,
    /// By [`Threats::state`].
    pub states: Box<[Lanes; Threats::STATES]>,
    /// Present with vector lanes, absent with one.
    pub head: Option<Head>,
    /// Present with a head, unless the weights are from a file of version 1.
    pub context: Option<Context>,
    /// Orders moves.
    pub policy: Policy,
    /// Where these weights came from: `config`, `seed`, `generation`, `parent` and the like.
    pub origin: BTreeMap<String, String>,
    /// Search parameters that differ from the defaults, by name.
    pub search: BTreeMap<String, i32>,
}

/// Weights were offered for rules with another row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("weights for {own} ({}) do not fit {wanted} ({})", own.row(), wanted.row())]
pub struct Misfit {
    own: Rules,
    wanted: Rules,
}

impl Weights {
    /// All weights zero, with one lane.
    pub fn zero(rules: Rules) -> Weights {
        Weights {
            rules,
            patterns: boxed(ByRole::default()),
            states: boxed(Lanes::default()),
            head: None,
            context: None,
            policy: Policy::zero(),
            origin: BTreeMap::new(),
            search: BTreeMap::new(),
        }
    }

    /// The rules that they were trained for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// 1 or [`LANES`].
    pub fn lanes(&self) -> usize {
        if self.head.is_some() { LANES } else { 1 }
    }

    /// Weights fit any rules with the same row.
    pub fn check_fits(&self, rules: Rules) -> Result<(), Misfit> {
        if self.rules.row() == rules.row() { Ok(()) } else { Err(Misfit { own: self.rules, wanted: rules }) }
    }

    /// What a cell adds to the sum of the patterns, when the mover sees it as `spot`.
    #[inline(always)]
    pub(super) fn of_spot(&self, Spot { codes: [own, other], .. }: Spot, simd: Simd) -> Lanes {
        simd.add(self.patterns[own.index()].mover, self.patterns[other.index()].waiter)
    }

    /// The score of a position from the `sum` of its patterns and its threat `state`, and for a
    /// context, from the sums of its `lines` and its `forcing` cells.
    #[inline(always)]
    pub(super) fn score(
        &self,
        sum: Lanes,
        state: usize,
        lines: Option<&LineSums>,
        forcing: impl Iterator<Item = (Cell, Spot)>,
        simd: Simd,
    ) -> Score {
        let sum = simd.add(sum, self.states[state]);
        let mut total = i32::from(sum[0]);
        if let Some(head) = &self.head {
            let units = match self.context.as_ref().zip(lines) {
                Some((context, lines)) => context.feed(head.bias, lines, forcing, simd),
                None => head.bias,
            };
            total += head.apply(units, sum, simd);
        }
        Score::guess(total * Score::PER_LOGIT / LANE_ONE)
    }
}
