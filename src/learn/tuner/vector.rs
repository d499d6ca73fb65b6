//! Float arithmetic that vectorises, and that rounds the same way everywhere.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

/// A row of parameters, or their gradients. `L` is a multiple of 16.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Vector<const L: usize>(pub [f32; L]);

impl<const L: usize> Vector<L> {
    pub const ZERO: Vector<L> = Vector([0.0; L]);
    /// 1 in channel 0 alone.
    pub const FIRST: Vector<L> = {
        let mut first = Vector::ZERO;
        first.0[0] = 1.0;
        first
    };

    /// Channel by channel, `combine` of the two vectors.
    #[inline(always)]
    pub fn zip(mut self, other: Vector<L>, combine: impl Fn(f32, f32) -> f32) -> Vector<L> {
        for channel in 0..L {
            self.0[channel] = combine(self.0[channel], other.0[channel]);
        }
        self
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Vector<L> {
        self.zip(self, |value, _| change(value))
    }

    /// Zero in the channels where `signs` is not positive: the way back through [`Vector::rectified`].
    #[inline(always)]
    pub fn where_positive(self, signs: Vector<L>) -> Vector<L> {
        self.zip(signs, |value, sign| if sign > 0.0 { value } else { 0.0 })
    }

    /// Negative channels become zero.
    #[inline(always)]
    pub fn rectified(self) -> Vector<L> {
        self.where_positive(self)
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident $sign:tt $(, $assign:ident $assign_name:ident)?;)*) => {$(
        impl<const L: usize> $operator for Vector<L> {
            type Output = Vector<L>;

            #[inline(always)]
            fn $name(self, other: Vector<L>) -> Vector<L> {
                self.zip(other, |a, b| a $sign b)
            }
        }

        $(impl<const L: usize> $assign for Vector<L> {
            #[inline(always)]
            fn $assign_name(&mut self, other: Vector<L>) {
                *self = self.$name(other);
            }
        })?
    )*};
}

operators! {
    Add add +, AddAssign add_assign;
    Sub sub -, SubAssign sub_assign;
    Mul mul *;
}

impl<const L: usize> Mul<f32> for Vector<L> {
    type Output = Vector<L>;

    #[inline(always)]
    fn mul(self, factor: f32) -> Vector<L> {
        self.map(|value| value * factor)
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
