//! Float arithmetic that vectorises, and that rounds the same way everywhere.

use crate::model::weights::LANES;

/// Sixteen parameters, or their gradients: one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    pub const ZERO: Block = Block([0.0; LANES]);

    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f32) -> Block {
        let mut block = Block::ZERO;
        for lane in 0..LANES {
            block.0[lane] = value(lane);
        }
        block
    }

    /// Adds `times` the other block.
    #[inline(always)]
    pub fn add(&mut self, other: &Block, times: f32) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane] * times;
        }
    }

    /// Lane by lane, `combine` of the two blocks.
    #[inline(always)]
    pub fn with(&self, other: &Block, combine: impl Fn(f32, f32) -> f32) -> Block {
        let mut block = *self;
        for lane in 0..LANES {
            block.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        block
    }

    #[inline(always)]
    pub fn times(&self, factor: f32) -> Block {
        self.with(self, |value, _| value * factor)
    }

    /// Lane by lane.
    #[inline(always)]
    pub fn product(&self, other: &Block) -> Block {
        self.with(other, |a, b| a * b)
    }

    /// Zero in the lanes where `signs` is not positive. With itself, that is a ReLU.
    #[inline(always)]
    pub fn where_positive(&self, signs: &Block) -> Block {
        self.with(signs, |value, sign| if sign > 0.0 { value } else { 0.0 })
    }

    /// The largest size of any lane.
    #[inline(always)]
    pub fn peak(&self) -> f32 {
        f32::from_bits(self.0.iter().fold(0, |peak, lane| peak.max(lane.abs().to_bits())))
    }

    /// The sum of the lanes, added in halves.
    #[inline(always)]
    pub fn sum(&self) -> f32 {
        let half: [f32; 8] = std::array::from_fn(|lane| self.0[lane] + self.0[lane + 8]);
        let quarter: [f32; 4] = std::array::from_fn(|lane| half[lane] + half[lane + 4]);
        (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
    }
}

/// e to the `x`, to about one part in a million, for `x` within 80 of zero.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this leaves a float's nearest integer in its low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.clamp(-80.0, 80.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let terms = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let series = terms.into_iter().fold(0.0, |sum, term| sum * rest + term);
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_library() {
        for x in (-8000..8000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }
}
