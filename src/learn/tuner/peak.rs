//! The peak of some vectors in floats, forwards and backwards.

use super::vector::Vector;
use crate::model::tables::PEAK_DIVISOR;

const SHARE: f32 = 1.0 / PEAK_DIVISOR as f32;

/// In each lane, the largest value so far, or zero.
#[derive(Clone, Copy)]
pub struct Peak<const L: usize>(Vector<L>);

/// The loss's slope in a peak, on its way back to the first vector that reaches it in each lane.
pub struct PeakSlope<const L: usize> {
    peak: Vector<L>,
    left: Vector<L>,
}

impl<const L: usize> Peak<L> {
    pub const NONE: Peak<L> = Peak(Vector::ZERO);

    #[inline(always)]
    pub fn raise(&mut self, vector: Vector<L>) {
        self.0 = self.0.zip(vector, |peak, value| if value > peak { value } else { peak });
    }

    /// As a layer reads it.
    #[inline(always)]
    pub fn input(self) -> Vector<L> {
        self.0 * SHARE
    }

    /// From the `slope` in [`Peak::input`].
    #[inline(always)]
    pub fn backward(self, slope: Vector<L>) -> PeakSlope<L> {
        PeakSlope { peak: self.0, left: slope * SHARE }
    }
}

impl<const L: usize> PeakSlope<L> {
    /// The part that falls to `vector`.
    #[inline(always)]
    pub fn take(&mut self, vector: Vector<L>) -> Vector<L> {
        let before = self.left;
        self.left = before.where_positive(self.peak - vector);
        before - self.left
    }
}
