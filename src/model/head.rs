//! The small network that turns a sum of vector weights into a score.

use super::weights::{LANES, Lanes};
use crate::simd::Simd;

/// The number of hidden units.
pub const HIDDEN: usize = 32;

/// The hidden units' weights for one vector, as `[lane / 2][unit][lane % 2]`: lanes go in pairs, as
/// the multiply-add instruction takes them.
pub type Layer = [[[i16; 2]; HIDDEN]; LANES / 2];

/// One layer of ReLU units. Its output is added to lane 0, which alone is the one-lane score.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Head {
    /// For the sum of the patterns.
    pub input: Layer,
    /// In the units of a lane times [`Head::ONE`].
    pub bias: [i32; HIDDEN],
    /// Each unit's share of the output.
    pub output: [i16; HIDDEN],
}

impl Head {
    const SHIFT: u32 = 10;
    /// The input or output weight that stands for 1.
    pub const ONE: i32 = 1 << Head::SHIFT;

    /// The output for `input`, in the units of a lane. `units` hold the biases and any other inputs.
    /// Sums wrap, so no weights can make this panic.
    #[inline(always)]
    pub(super) fn apply(&self, units: [i32; HIDDEN], input: Lanes, simd: Simd) -> i32 {
        let sums = simd.feed(units, &self.input, input);
        let shares = sums
            .iter()
            .zip(&self.output)
            .map(|(&sum, &w)| (sum.max(0) >> Head::SHIFT).wrapping_mul(w.into()));
        shares.fold(0, i32::wrapping_add) >> Head::SHIFT
    }
}
