//! The model in integers, laid out for vectors of `L` channels. `learn/tuner/reference.rs` is its specification.
//!
//! Sums wrap, so no weights can make this panic.

use super::context::{Context, Contexts};
use super::head::Head;
use super::line_accumulator::{LineAccumulator, Lines, Site};
use super::messages::{ForcingCells, Messages};
use super::rows::{ByRole, vectors};
use super::score::Score;
use super::signals::Signals;
use super::tables::{LINE_ONE, Net, POOL_DIVISOR, Table, VALUE_ONE};
use super::weights::Weights;
use crate::game::Side;
use crate::position::{Change, Code, Patterns, Spot, Threats, boxed};
use crate::simd::{Channels, Simd};

/// One side's weights, ready to play with. Only in renju do the two sides' differ.
pub struct Network<const L: usize> {
    pub classes: &'static Patterns,
    patterns: ByRole<L, { Code::SLOTS }>,
    states: Box<[Channels<L>; Threats::STATES]>,
    /// By whether the mover is threatened, then code, then role.
    move_codes: Box<[[[i16; 2]; Code::SLOTS]; 2]>,
    move_distances: [i16; 256],
    /// Absent with one channel.
    pub layers: Option<Layers<L>>,
}

/// All that vector channels add to the plain sums.
pub struct Layers<const L: usize> {
    pub value: LineAccumulator<L>,
    messages: Option<Messages<L>>,
    head: Head,
    pub policy: LineAccumulator<L>,
    pub signals: Signals<L>,
    policy_distances: Box<[Channels<L>; 256]>,
    pub contexts: Contexts<L>,
}

impl<const L: usize> Network<L> {
    pub fn new(weights: &Weights, side: Side) -> Network<L> {
        let rows = |table| weights.rows_for(table, side);
        let mut move_codes: Box<[_; 2]> = boxed([[0; 2]; Code::SLOTS]);
        for (row, pair) in rows(Table::MoveCodes).enumerate() {
            move_codes.iter_mut().zip(pair).for_each(|(to, &from)| to[row / 2][row % 2] = from as i16);
        }
        let distances: Vec<i32> = rows(Table::MoveDistances).flatten().copied().collect();
        Network {
            classes: Patterns::of(weights.rules().row()),
            patterns: ByRole::new(rows(Table::Patterns)),
            states: vectors(rows(Table::States)),
            move_codes,
            move_distances: std::array::from_fn(|row| distances[row] as i16),
            layers: (weights.channels() > 1).then(|| Layers {
                value: LineAccumulator::new(weights, Net::Value, side),
                messages: Messages::new(weights, side),
                head: Head::new(weights, side),
                policy: LineAccumulator::new(weights, Net::Policy, side),
                signals: Signals::new(weights, side),
                policy_distances: vectors(rows(Table::PolicyDistances)),
                contexts: Contexts::new(weights, side),
            }),
        }
    }

    /// Brings the `sum` of the patterns that `mover` sees up to date with `changes`.
    #[inline(always)]
    pub fn update(&self, sum: &mut Channels<L>, mover: Side, changes: &[Change], simd: Simd) {
        let mut gain = Channels::ZERO;
        for Change { old, new, .. } in changes {
            let goes = self.patterns.sum(old.seen_by(mover).code_indices(), simd);
            let comes = self.patterns.sum(new.seen_by(mover).code_indices(), simd);
            gain = simd.add(gain, simd.subtract(comes, goes));
        }
        *sum = simd.add(*sum, gain);
    }

    /// The score of a position from the `sum` of its patterns and its threat `state`, and with vector
    /// channels, from the value line accumulator's `lines` and the `sites` of the forcing cells.
    #[inline(always)]
    pub fn score(
        &self,
        sum: Channels<L>,
        state: usize,
        lines: Option<&Lines<L>>,
        sites: impl Iterator<Item = Site>,
        forcing: &mut ForcingCells<L>,
        simd: Simd,
    ) -> Score {
        const POOL_SHIFT: u32 = (POOL_DIVISOR * LINE_ONE / VALUE_ONE).ilog2();
        let sum = simd.add(sum, self.states[state]);
        let mut total = i32::from(sum.0[0]);
        if let Some((layers, lines)) = self.layers.as_ref().zip(lines) {
            let (mut cells, mut max_pool) = (Channels::ZERO, Channels::ZERO);
            for &vector in forcing.vectors(&layers.value, lines, layers.messages.as_ref(), sites, simd) {
                let vector = simd.rectify(vector);
                (cells, max_pool) = (simd.saturating_add(cells, vector), simd.max(max_pool, vector));
            }
            let lines = layers.value.pool_lines(lines, simd);
            total +=
                layers.head.share([sum, lines >> POOL_SHIFT, cells >> POOL_SHIFT, max_pool], state, simd);
        }
        Score::guess(total * Score::PER_LOGIT / VALUE_ONE)
    }

    /// The logit of playing on a cell at these `distances` from the last moves. With vector channels it
    /// has a `vector`, and the position a `context`.
    #[inline(always)]
    pub fn move_logit(
        &self,
        spot: Spot,
        distances: usize,
        threatened: bool,
        vector: Channels<L>,
        context: Option<&Context<L>>,
        simd: Simd,
    ) -> i32 {
        let ([own, other], codes) = (spot.code_indices(), &self.move_codes[usize::from(threatened)]);
        let mut logit =
            i32::from(codes[own][0]) + i32::from(codes[other][1]) + i32::from(self.move_distances[distances]);
        if let Some((layers, context)) = self.layers.as_ref().zip(context) {
            logit += context.share(simd.add(vector, layers.policy_distances[distances]), simd);
        }
        logit
    }
}
