//! Vector instructions, chosen at run time, with a portable path that gives identical results.
//!
//! Most hot code is plain Rust that [`Simd::run`] compiles twice. Only what a compiler will not
//! vectorise by itself is written out here.

use std::sync::OnceLock;

use bytemuck::cast;

use crate::game::{Cell, CellSet};
use crate::model::weights::Lanes;
use crate::model::{HIDDEN, Layer};

#[cfg(target_arch = "x86_64")]
type Avx2 = pulp::x86::V3;
#[cfg(not(target_arch = "x86_64"))]
type Avx2 = std::convert::Infallible;

/// A byte for each cell, so that a row of the board is one vector.
#[derive(Clone)]
#[repr(align(64))]
pub struct ByteRows(pub [u8; Cell::SLOTS]);

impl ByteRows {
    pub const ZERO: ByteRows = ByteRows([0; Cell::SLOTS]);

    #[inline(always)]
    fn row(&self, y: usize) -> [u64; 4] {
        cast::<_, [u64; 4]>(self.0.as_chunks::<{ Cell::STRIDE }>().0[y]).map(u64::from_le)
    }

    /// The bits that are set in any byte.
    #[inline(always)]
    pub fn union(&self) -> u8 {
        let rows = (0..Cell::MAX_SIZE).map(|y| self.row(y));
        let [a, b, c, d] = rows.fold([0; 4], |all, row| std::array::from_fn(|i| all[i] | row[i]));
        [32, 16, 8].into_iter().fold(a | b | c | d, |word, half| word | word >> half) as u8
    }
}

/// Methods that combine two vectors lane by lane, each with its instruction and its portable twin.
macro_rules! lane_by_lane {
    ($($(#[$doc:meta])* $name:ident: $instruction:ident, $portable:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            #[cfg(target_arch = "x86_64")]
            if let Some(Avx2 { avx2, .. }) = self.0 {
                return cast(avx2.$instruction(cast(a), cast(b)));
            }
            std::array::from_fn(|lane| $portable(a[lane], b[lane]))
        }
    )*};
}

/// The instructions to run on. Holding one is proof that the processor has them.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Option<Avx2>);

impl Simd {
    /// What every processor has.
    pub const PORTABLE: Simd = Simd(None);

    /// The best that this processor has, unless `ROWSMITH_SIMD=portable` is in the environment.
    pub fn detect() -> Simd {
        static FOUND: OnceLock<Simd> = OnceLock::new();
        *FOUND.get_or_init(|| {
            #[cfg(target_arch = "x86_64")]
            if !std::env::var_os("ROWSMITH_SIMD").is_some_and(|name| name.eq_ignore_ascii_case("portable")) {
                return Simd(Avx2::try_new());
            }
            Simd::PORTABLE
        })
    }

    /// `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        if self.0.is_some() { "avx2" } else { "portable" }
    }

    /// Runs `work` compiled for these instructions, and hands it a copy of `self` that the compiler
    /// can see through. Only code inlined into it gains, so mark the closure and its hot callees
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce(Simd) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.0 {
            return avx2.vectorize(
                #[inline(always)]
                || work(Simd(Some(avx2))),
            );
        }
        work(Simd::PORTABLE)
    }

    /// Starts loading `value` into the cache.
    #[inline(always)]
    pub fn prefetch<T>(self, value: &T) {
        #[cfg(target_arch = "x86_64")]
        if let Some(Avx2 { sse, .. }) = self.0 {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(value).cast());
        }
    }

    /// The cells whose byte has any of `bits`.
    pub fn find(self, bytes: &ByteRows, bits: u8) -> CellSet {
        #[cfg(target_arch = "x86_64")]
        if let Some(v3 @ Avx2 { avx, avx2, .. }) = self.0 {
            return v3.vectorize(
                #[inline(always)]
                || {
                    CellSet::from_rows(
                        #[inline(always)]
                        |y| {
                            let kept =
                                avx2._mm256_and_si256(cast(bytes.row(y)), avx._mm256_set1_epi8(bits as i8));
                            !avx2._mm256_movemask_epi8(
                                avx2._mm256_cmpeq_epi8(kept, avx._mm256_setzero_si256()),
                            ) as u32
                        },
                    )
                },
            );
        }
        // Eight cells at a time: raise the top bit of each byte that matches, then multiply them together.
        const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
        let eight = |word: u64| {
            let kept = word & u64::from_ne_bytes([bits; 8]);
            (((((kept & LOW) + LOW) | kept) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
        };
        CellSet::from_rows(|y| u32::from_le_bytes(bytes.row(y).map(eight)))
    }

    lane_by_lane! {
        /// Sums wrap, so adding and taking away in any order gives the same result.
        add: _mm256_add_epi16, i16::wrapping_add;
        /// See [`Simd::add`].
        subtract: _mm256_sub_epi16, i16::wrapping_sub;
        /// For terms that are never negative, so that their order does not matter here either.
        saturating_add: _mm256_adds_epi16, i16::saturating_add;
        /// The larger.
        max: _mm256_max_epi16, i16::max;
        /// The low half of the product.
        multiply: _mm256_mullo_epi16, i16::wrapping_mul;
        /// The first times the second, a fraction in 15 bits, rounded to the nearest.
        gate: _mm256_mulhrs_epi16, |a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16;
    }

    /// Negative lanes become zero.
    #[inline(always)]
    pub fn rectify(self, lanes: Lanes) -> Lanes {
        self.max(lanes, Lanes::default())
    }

    /// The even lanes less the odd ones.
    #[inline(always)]
    pub fn alternating_sum(self, lanes: Lanes) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(Avx2 { avx2, .. }) = self.0 {
            let pairs: [i32; 8] = cast(avx2._mm256_madd_epi16(cast(lanes), cast([[1_i16, -1]; 8])));
            return pairs.into_iter().sum();
        }
        lanes.as_chunks::<2>().0.iter().map(|&[even, odd]| i32::from(even) - i32::from(odd)).sum()
    }

    /// The head's hidden units, from `sums`, with one more `input` added through `layer`.
    #[inline(always)]
    pub fn feed(self, mut sums: [i32; HIDDEN], layer: &Layer, input: Lanes) -> [i32; HIDDEN] {
        let pairs = input.as_chunks::<2>().0;
        #[cfg(target_arch = "x86_64")]
        if let Some(Avx2 { avx, avx2, .. }) = self.0 {
            let mut sums: [_; HIDDEN / 8] = cast(sums);
            for (&pair, weights) in pairs.iter().zip(layer) {
                let pair = avx._mm256_set1_epi32(cast(pair));
                for (sum, weights) in sums.iter_mut().zip(cast::<_, [_; HIDDEN / 8]>(*weights)) {
                    *sum = avx2._mm256_add_epi32(*sum, avx2._mm256_madd_epi16(pair, weights));
                }
            }
            return cast(sums);
        }

        for (pair, weights) in pairs.iter().zip(layer) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let product = |i: usize| i32::from(pair[i]) * i32::from(weights[i]);
                *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
            }
        }
        sums
    }
}
