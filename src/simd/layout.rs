//! Data laid out as the vector instructions take it.

use bytemuck::cast;

/// A vector weight, or a sum of them. `L` is a multiple of 16.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Channels<const L: usize>(pub [i16; L]);

impl<const L: usize> Channels<L> {
    pub const ZERO: Channels<L> = Channels([0; L]);

    /// `values`, which fit 16 bits, and zeros after them.
    pub fn of(values: &[i32]) -> Channels<L> {
        let mut channels = Channels::ZERO;
        channels.0.iter_mut().zip(values).for_each(|(to, &from)| *to = from as i16);
        channels
    }

    /// The low 16 bits of `sums` over `divisor`, a power of two, to the nearest.
    #[inline(always)]
    pub fn narrowed(sums: [i32; L], divisor: i32) -> Channels<L> {
        let mut channels = Channels::ZERO;
        for (channel, sum) in channels.0.iter_mut().zip(sums) {
            *channel = (sum.wrapping_add(divisor / 2) >> divisor.ilog2()) as i16;
        }
        channels
    }

    /// Combines two vectors one register of `N` channels at a time.
    #[inline(always)]
    pub(super) fn zip<const N: usize>(
        mut self,
        other: Channels<L>,
        combine: impl Fn([i16; N], [i16; N]) -> [i16; N],
    ) -> Channels<L> {
        let (own, other) = (self.0.as_chunks_mut().0, other.0.as_chunks().0);
        for register in 0..L / N {
            own[register] = combine(own[register], other[register]);
        }
        self
    }
}

impl<const L: usize> std::ops::Shr<u32> for Channels<L> {
    type Output = Channels<L>;

    #[inline(always)]
    fn shr(mut self, bits: u32) -> Channels<L> {
        self.0.iter_mut().for_each(|channel| *channel >>= bits);
        self
    }
}

/// A value that starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// The weights of `N` units for one vector, as `[channel / 2][unit][channel % 2]`: channels go in pairs, as the
/// multiply-add instructions take them. `N` is a multiple of 16.
pub struct Layer<const N: usize>(Box<[Aligned<[[i16; 2]; N]>]>);

impl<const N: usize> Layer<N> {
    /// From one row of channels for each unit.
    pub fn of(rows: &[i32]) -> Layer<N> {
        let channels = rows.len() / N;
        let pair = |first| {
            std::array::from_fn(|unit| [0, 1].map(|channel| rows[unit * channels + first + channel] as i16))
        };
        Layer((0..channels).step_by(2).map(|first| Aligned(pair(first))).collect())
    }

    /// Adds `input` to `sums`. `add` takes `R` sums, a pair of channels, and those units' weights for the pair.
    #[inline(always)]
    pub(super) fn feed<const R: usize, const L: usize>(
        &self,
        mut sums: [i32; N],
        input: Channels<L>,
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
