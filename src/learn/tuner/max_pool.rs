//! The max pool of some vectors in floats, forwards and backwards.

use super::vector::Vector;
use crate::model::tables::MAX_POOL_DIVISOR;

const SHARE: f32 = 1.0 / MAX_POOL_DIVISOR as f32;

/// In each channel, the largest value so far, or zero.
#[derive(Clone, Copy)]
pub struct MaxPool<const L: usize>(Vector<L>);

/// The loss's gradient in a max pool, on its way back to the first vector that reaches it in each channel.
pub struct MaxPoolGradient<const L: usize> {
    max_pool: Vector<L>,
    left: Vector<L>,
}

impl<const L: usize> MaxPool<L> {
    pub const NONE: MaxPool<L> = MaxPool(Vector::ZERO);

    #[inline(always)]
    pub fn raise(&mut self, vector: Vector<L>) {
        self.0 = self.0.zip(vector, |max_pool, value| if value > max_pool { value } else { max_pool });
    }

    /// As a layer reads it.
    #[inline(always)]
    pub fn input(self) -> Vector<L> {
        self.0 * SHARE
    }

    /// From the `gradient` in [`MaxPool::input`].
    #[inline(always)]
    pub fn backward(self, gradient: Vector<L>) -> MaxPoolGradient<L> {
        MaxPoolGradient { max_pool: self.0, left: gradient * SHARE }
    }
}

impl<const L: usize> MaxPoolGradient<L> {
    /// The part that falls to `vector`.
    #[inline(always)]
    pub fn take(&mut self, vector: Vector<L>) -> Vector<L> {
        let before = self.left;
        self.left = before.where_positive(self.max_pool - vector);
        before - self.left
    }
}
