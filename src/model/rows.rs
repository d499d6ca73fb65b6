//! A table's rows, laid out for the engine. They are padded to a power of two, which spares every bounds check.

use super::tables::Table;
use super::weights::Weights;
use crate::game::Side;
use crate::position::boxed;
use crate::simd::{Lanes, Pair, Simd};

/// For each of `N` patterns, a weight when its owner is to move and one when the other side is.
pub struct ByRole<const L: usize, const N: usize>(Box<[Pair<L>; N]>);

impl<const L: usize, const N: usize> ByRole<L, N> {
    /// For both sides' patterns, when `mover` is to move.
    pub fn for_mover(weights: &Weights, table: Table, mover: Side) -> Self {
        ByRole::new(weights, table, [mover; 2])
    }

    /// For the patterns of `owner`, whoever is to move.
    pub fn for_owner(weights: &Weights, table: Table, owner: Side) -> Self {
        ByRole::new(weights, table, [owner, !owner])
    }

    fn new(weights: &Weights, table: Table, movers: [Side; 2]) -> Self {
        let mut pairs: Box<[_; N]> = boxed(Pair::ZERO);
        for (role, mover) in movers.into_iter().enumerate() {
            let rows = weights.rows_for(table, mover).skip(role).step_by(2);
            pairs.iter_mut().zip(rows).for_each(|(pair, row)| pair.0[role] = Lanes::of(row).0);
        }
        ByRole(pairs)
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[Pair<L>; N] {
        &self.0
    }

    /// The mover's weight for `own` plus the other side's for `other`.
    #[inline(always)]
    pub fn sum(&self, [own, other]: [usize; 2], simd: Simd) -> Lanes<L> {
        simd.add(self.0[own].half(0), self.0[other].half(1))
    }
}

/// One of `rows` to an entry, and zeros after them.
pub fn vectors<'a, const L: usize, const N: usize>(
    rows: impl Iterator<Item = &'a [i32]>,
) -> Box<[Lanes<L>; N]> {
    let mut entries: Box<[_; N]> = boxed(Lanes::ZERO);
    entries.iter_mut().zip(rows).for_each(|(to, from)| *to = Lanes::of(from));
    entries
}
