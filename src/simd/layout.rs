//! Data laid out as the vector instructions take it.

use bytemuck::cast;

use crate::game::Cell;

/// A vector weight, or a sum of them. `L` is a multiple of 16.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Lanes<const L: usize>(pub [i16; L]);

impl<const L: usize> Lanes<L> {
    pub const ZERO: Lanes<L> = Lanes([0; L]);

    /// `values`, which fit 16 bits, and zeros after them.
    pub fn of(values: &[i32]) -> Lanes<L> {
        let mut lanes = Lanes::ZERO;
        lanes.0.iter_mut().zip(values).for_each(|(to, &from)| *to = from as i16);
        lanes
    }

    /// The low 16 bits of `sums` over `divisor`, a power of two, to the nearest.
    #[inline(always)]
    pub fn narrowed(sums: [i32; L], divisor: i32) -> Lanes<L> {
        let mut lanes = Lanes::ZERO;
        for (lane, sum) in lanes.0.iter_mut().zip(sums) {
            *lane = (sum.wrapping_add(divisor / 2) >> divisor.ilog2()) as i16;
        }
        lanes
    }

    /// Combines two vectors one register of `N` lanes at a time.
    #[inline(always)]
    pub(super) fn zip<const N: usize>(
        mut self,
        other: Lanes<L>,
        combine: impl Fn([i16; N], [i16; N]) -> [i16; N],
    ) -> Lanes<L> {
        let (own, other) = (self.0.as_chunks_mut().0, other.0.as_chunks().0);
        for register in 0..L / N {
            own[register] = combine(own[register], other[register]);
        }
        self
    }
}

impl<const L: usize> std::ops::Shr<u32> for Lanes<L> {
    type Output = Lanes<L>;

    #[inline(always)]
    fn shr(mut self, bits: u32) -> Lanes<L> {
        self.0.iter_mut().for_each(|lane| *lane >>= bits);
        self
    }
}

/// A value that starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// The weights of `N` units for one vector, as `[lane / 2][unit][lane % 2]`: lanes go in pairs, as the
/// multiply-add instructions take them. `N` is a multiple of 16.
pub struct Layer<const N: usize>(Box<[Aligned<[[i16; 2]; N]>]>);

impl<const N: usize> Layer<N> {
    /// From one row of lanes for each unit.
    pub fn of(rows: &[i32]) -> Layer<N> {
        let lanes = rows.len() / N;
        let pair =
            |first| std::array::from_fn(|unit| [0, 1].map(|lane| rows[unit * lanes + first + lane] as i16));
        Layer((0..lanes).step_by(2).map(|first| Aligned(pair(first))).collect())
    }

    /// Adds `input` to `sums`. `add` takes `R` sums, a pair of lanes, and those units' weights for the pair.
    #[inline(always)]
    pub(super) fn feed<const R: usize, const L: usize>(
        &self,
        mut sums: [i32; N],
        input: Lanes<L>,
        add: impl Fn([i32; R], i32, [[i16; 2]; R]) -> [i32; R],
    ) -> [i32; N] {
        let (pairs, weights, registers) =
            (input.0.as_chunks::<2>().0, &self.0[..L / 2], sums.as_chunks_mut().0);
        for pair in 0..L / 2 {
            for (at, sums) in registers.iter_mut().enumerate() {
                *sums = add(*sums, cast(pairs[pair]), weights[pair].0.as_chunks().0[at]);
            }
        }
        sums
    }
}

/// A byte for each cell, so that a row of the board is one vector.
#[derive(Clone)]
#[repr(align(64))]
pub struct ByteRows(pub [u8; Cell::SLOTS]);

impl ByteRows {
    pub const ZERO: ByteRows = ByteRows([0; Cell::SLOTS]);

    #[inline(always)]
    pub(super) fn row(&self, y: usize) -> [u64; 4] {
        cast::<_, [u64; 4]>(self.0.as_chunks::<{ Cell::STRIDE }>().0[y]).map(u64::from_le)
    }

    /// The bits that are set in any byte.
    #[inline(always)]
    pub fn union(&self) -> u8 {
        self.0[..Cell::MAX_SIZE * Cell::STRIDE].iter().fold(0, |any, byte| any | byte)
    }
}
