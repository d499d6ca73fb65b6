//! A table's rows, laid out for the engine. They are padded to a power of two, which spares every bounds check.

use crate::position::boxed;
use crate::simd::{Aligned, Channels, Simd};

/// One of `rows` to a vector, and zeros after them.
pub fn vectors<'a, const L: usize, const N: usize>(
    rows: impl Iterator<Item = &'a [i32]>,
) -> Box<[Channels<L>; N]> {
    let mut vectors: Box<[_; N]> = boxed(Channels::ZERO);
    vectors.iter_mut().zip(rows).for_each(|(to, from)| *to = Channels::of(from));
    vectors
}

/// For each of `N` patterns, a weight when the mover holds it and one when the other side does.
pub struct ByRole<const L: usize, const N: usize>(Box<[Aligned<[Channels<L>; 2]>; N]>);

impl<const L: usize, const N: usize> ByRole<L, N> {
    /// From two `rows` to a pattern.
    pub fn new<'a>(rows: impl Iterator<Item = &'a [i32]>) -> Self {
        let mut pairs: Box<[_; N]> = boxed(Aligned([Channels::ZERO; 2]));
        pairs
            .iter_mut()
            .flat_map(|pair| &mut pair.0)
            .zip(rows)
            .for_each(|(to, from)| *to = Channels::of(from));
        ByRole(pairs)
    }

    #[inline(always)]
    pub fn get(&self, pattern: usize, role: usize) -> Channels<L> {
        self.0[pattern].0[role]
    }

    /// The mover's weight for `own` plus the other side's for `other`.
    #[inline(always)]
    pub fn sum(&self, [own, other]: [usize; 2], simd: Simd) -> Channels<L> {
        simd.add(self.get(own, 0), self.get(other, 1))
    }
}
