//! Vector instructions, chosen at run time, with a portable path that gives identical results.
//!
//! Most hot code is plain Rust that [`Simd::run`] compiles once for each path. Only what a compiler will
//! not vectorise by itself is written out here.

mod layout;

#[cfg(target_feature = "simd128")]
use std::arch::wasm32 as wasm;
use std::sync::OnceLock;

use bytemuck::cast;
#[cfg(target_arch = "aarch64")]
use pulp::aarch64::Neon;
#[cfg(target_arch = "x86_64")]
use pulp::x86::V3 as Avx2;

use crate::error::{Error, Result};
pub use layout::{Aligned, Channels, Layer};

#[cfg(target_arch = "x86_64")]
pulp::simd_type! {
    /// AVX-512 with VNNI, into which the compiler fuses a multiply-add and the sum that follows it.
    pub struct Avx512 {
        sse: "sse", popcnt: "popcnt", avx: "avx", avx2: "avx2", bmi1: "bmi1", bmi2: "bmi2", lzcnt: "lzcnt",
        f: "avx512f", bw: "avx512bw", dq: "avx512dq", vl: "avx512vl", vnni: "avx512vnni",
    }
}

/// The variable that forces a path.
const CHOICE: &str = "ROWSMITH_SIMD";

/// Methods that combine two vectors channel by channel, each with its instructions and its portable twin.
macro_rules! channel_by_channel {
    ($($(#[$doc:meta])* $name:ident: $avx2:ident, $avx512:ident, $neon:ident, $wasm:ident, $portable:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<const L: usize>(self, a: Channels<L>, b: Channels<L>) -> Channels<L> {
            match self {
                #[cfg(target_arch = "x86_64")]
                Simd::Avx512(Avx512 { bw, .. }) if L >= 32 => {
                    a.zip::<32>(b, #[inline(always)] |a, b| cast(bw.$avx512(cast(a), cast(b))))
                }
                #[cfg(target_arch = "x86_64")]
                Simd::Avx2(Avx2 { avx2, .. }) | Simd::Avx512(Avx512 { avx2, .. }) => {
                    a.zip::<16>(b, #[inline(always)] |a, b| cast(avx2.$avx2(cast(a), cast(b))))
                }
                #[cfg(target_arch = "aarch64")]
                Simd::Neon(Neon { neon }) => {
                    a.zip::<8>(b, #[inline(always)] |a, b| cast(neon.$neon(cast(a), cast(b))))
                }
                #[cfg(target_feature = "simd128")]
                Simd::Wasm => a.zip::<8>(b, #[inline(always)] |a, b| cast(wasm::$wasm(cast(a), cast(b)))),
                Simd::Portable => a.zip(b, #[inline(always)] |[a], [b]| [$portable(a, b)]),
            }
        }
    )*};
}

/// The instructions to run on. Holding one is proof that the processor has them.
#[derive(Clone, Copy, Debug)]
pub enum Simd {
    /// What every processor has.
    Portable,
    /// Sixteen channels at a time.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// Thirty-two.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// Eight.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    /// Eight. A module that has these instructions does not start where they are missing.
    #[cfg(target_feature = "simd128")]
    Wasm,
}

impl Simd {
    /// The paths that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Simd> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            Avx512::try_new().map(Simd::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::try_new().map(Simd::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::try_new().map(Simd::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Simd::Wasm),
            Some(Simd::Portable),
        ];
        paths.into_iter().flatten()
    }

    /// The path that `ROWSMITH_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Simd> {
        let name = std::env::var_os(CHOICE).unwrap_or_default();
        Simd::available().find(|simd| name.is_empty() || name.eq_ignore_ascii_case(simd.name())).ok_or_else(
            || {
                let names: Vec<&str> = Simd::available().map(Simd::name).collect();
                Error::input(format!(
                    "{CHOICE} is {name:?}, but this processor has only {}",
                    names.join(", ")
                ))
            },
        )
    }

    /// [`Simd::chosen`], whose error both programs report as they start.
    pub fn detect() -> Simd {
        static FOUND: OnceLock<Simd> = OnceLock::new();
        *FOUND.get_or_init(|| Simd::chosen().unwrap_or(Simd::Portable))
    }

    /// Its name in `ROWSMITH_SIMD`.
    pub fn name(self) -> &'static str {
        match self {
            Simd::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Simd::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Simd::Wasm => "wasm",
        }
    }

    /// Runs `work` compiled for these instructions, and hands it a copy of `self` that the compiler
    /// can see through. Only code inlined into it gains, so mark the closure and its hot callees
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce(Simd) -> T) -> T {
        match self {
            #[cfg(not(target_feature = "simd128"))]
            Simd::Portable => work(Simd::Portable),
            // A page has no way to choose, so it carries one copy of the code.
            #[cfg(target_feature = "simd128")]
            Simd::Portable | Simd::Wasm => work(Simd::Wasm),
            // All code for these processors is compiled with NEON.
            #[cfg(target_arch = "aarch64")]
            Simd::Neon(neon) => work(Simd::Neon(neon)),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(avx2) => avx2.vectorize(
                #[inline(always)]
                || work(Simd::Avx2(avx2)),
            ),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512(avx512) => avx512.vectorize(
                #[inline(always)]
                || work(Simd::Avx512(avx512)),
            ),
        }
    }

    /// Starts loading `value` into the cache.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn prefetch<T>(self, value: &T) {
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { sse, .. }) | Simd::Avx512(Avx512 { sse, .. }) = self {
            sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(value).cast());
        }
    }

    /// A bit for each of the 32 bytes of `row` that has any of `bits`.
    #[inline(always)]
    pub fn find(self, row: [u64; 4], bits: u8) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { avx2, .. }) | Simd::Avx512(Avx512 { avx2, .. }) = self {
            let kept = avx2._mm256_and_si256(cast(row), cast([bits; 32]));
            return !avx2._mm256_movemask_epi8(avx2._mm256_cmpeq_epi8(kept, cast([0_u8; 32]))) as u32;
        }
        #[cfg(target_arch = "aarch64")]
        if let Simd::Neon(Neon { neon }) = self {
            // Each byte found keeps the bit of its place, and three rounds of adding neighbours gather them.
            let places = cast([0x8040_2010_0804_0201_u64.to_le(); 2]);
            let [low, high] = cast::<_, [[u8; 16]; 2]>(row)
                .map(|half| neon.vandq_u8(neon.vtstq_u8(cast(half), cast([bits; 16])), places));
            let twos = neon.vpaddq_u8(low, high);
            let fours = neon.vpaddq_u8(twos, twos);
            return cast::<_, [u32; 4]>(neon.vpaddq_u8(fours, fours))[0];
        }
        #[cfg(target_feature = "simd128")]
        if let Simd::Wasm = self {
            let [low, high] = cast::<_, [wasm::v128; 2]>(row).map(|half| {
                let kept = wasm::v128_and(half, wasm::u8x16_splat(bits));
                u32::from(wasm::u8x16_bitmask(wasm::u8x16_ne(kept, wasm::u8x16_splat(0))))
            });
            return low | high << 16;
        }
        u32::from_le_bytes(row.map(|word| nonzero_bytes(word & u64::from_ne_bytes([bits; 8]))))
    }

    /// The `items` whose bit is set in `wanted`, first and in order. What follows them means nothing.
    #[inline(always)]
    pub fn compress(self, items: [u32; 8], wanted: u8) -> [u32; 8] {
        const PLACES: [[u8; 8]; 256] = {
            let (mut places, mut at) = ([[0; 8]; 256], 0);
            while at < 8 * 256 {
                let (bits, place) = (at / 8, at % 8);
                places[bits][(bits & ((1_usize << place) - 1)).count_ones() as usize] = place as u8;
                at += 1;
            }
            places
        };
        let places = PLACES[usize::from(wanted)];
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { avx2, .. }) | Simd::Avx512(Avx512 { avx2, .. }) = self {
            let places = avx2._mm256_cvtepu8_epi32(cast([places, [0; 8]]));
            return cast(avx2._mm256_permutevar8x32_epi32(cast(items), places));
        }
        places.map(|place| items[usize::from(place) % 8])
    }

    /// Four rows of eight bytes, as eight words with a byte of each.
    #[inline(always)]
    pub fn interleave(self, rows: [[u8; 8]; 4]) -> [u32; 8] {
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { avx2, .. }) | Simd::Avx512(Avx512 { avx2, .. }) = self {
            let widen = |row: usize| avx2._mm256_cvtepu8_epi32(cast([rows[row], [0; 8]]));
            let low = avx2._mm256_or_si256(widen(0), avx2._mm256_slli_epi32::<8>(widen(1)));
            let high = avx2._mm256_or_si256(widen(2), avx2._mm256_slli_epi32::<8>(widen(3)));
            return cast(avx2._mm256_or_si256(low, avx2._mm256_slli_epi32::<16>(high)));
        }
        #[cfg(target_feature = "simd128")]
        if let Simd::Wasm = self {
            let [first, second]: [wasm::v128; 2] = cast(rows);
            return cast([
                wasm::u8x16_shuffle::<0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27>(
                    first, second,
                ),
                wasm::u8x16_shuffle::<4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31>(
                    first, second,
                ),
            ]);
        }
        std::array::from_fn(|at| u32::from_ne_bytes(rows.map(|row| row[at])))
    }

    channel_by_channel! {
        /// Sums wrap, so adding and taking away in any order gives the same result.
        add: _mm256_add_epi16, _mm512_add_epi16, vaddq_s16, i16x8_add, i16::wrapping_add;
        /// See [`Simd::add`].
        subtract: _mm256_sub_epi16, _mm512_sub_epi16, vsubq_s16, i16x8_sub, i16::wrapping_sub;
        /// For terms that are never negative, so that their order does not matter here either.
        saturating_add: _mm256_adds_epi16, _mm512_adds_epi16, vqaddq_s16, i16x8_add_sat, i16::saturating_add;
        /// The larger.
        max: _mm256_max_epi16, _mm512_max_epi16, vmaxq_s16, i16x8_max, i16::max;
        /// The low half of the product.
        multiply: _mm256_mullo_epi16, _mm512_mullo_epi16, vmulq_s16, i16x8_mul, i16::wrapping_mul;
        /// The first, which is not the lowest of all numbers, times the second, a fraction in 15 bits, rounded to the nearest.
        gate: _mm256_mulhrs_epi16, _mm512_mulhrs_epi16, vqrdmulhq_s16, i16x8_q15mulr_sat, |a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16;
    }

    /// Negative channels become zero.
    #[inline(always)]
    pub fn rectify<const L: usize>(self, channels: Channels<L>) -> Channels<L> {
        self.max(channels, Channels::ZERO)
    }

    /// The sum of the channels' products, which wraps.
    #[inline(always)]
    pub fn dot<const L: usize>(self, a: Channels<L>, b: Channels<L>) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { avx2, .. }) | Simd::Avx512(Avx512 { avx2, .. }) = self {
            let (mut sums, [a, b]) = (cast([0; 8]), [a.0.as_chunks::<16>().0, b.0.as_chunks::<16>().0]);
            for register in 0..L / 16 {
                sums =
                    avx2._mm256_add_epi32(sums, avx2._mm256_madd_epi16(cast(a[register]), cast(b[register])));
            }
            return cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add);
        }
        #[cfg(target_feature = "simd128")]
        if let Simd::Wasm = self {
            let (mut sums, [a, b]) = (cast([0; 4]), [a.0.as_chunks::<8>().0, b.0.as_chunks::<8>().0]);
            for register in 0..L / 8 {
                sums = wasm::i32x4_add(sums, wasm::i32x4_dot_i16x8(cast(a[register]), cast(b[register])));
            }
            return cast::<_, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add);
        }
        a.0.iter().zip(&b.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).fold(0, i32::wrapping_add)
    }

    /// The sum of some floats, whose number is a multiple of 16. Every path adds them in the same order.
    #[inline(always)]
    pub fn sum<const L: usize>(self, values: [f32; L]) -> f32 {
        let eights = values.as_chunks::<8>().0;
        #[cfg(target_arch = "x86_64")]
        if let Simd::Avx2(Avx2 { sse, avx, .. }) | Simd::Avx512(Avx512 { sse, avx, .. }) = self {
            let mut eight = cast(eights[0]);
            for &next in &eights[1..] {
                eight = avx._mm256_add_ps(eight, cast(next));
            }
            let four =
                sse._mm_add_ps(avx._mm256_castps256_ps128(eight), avx._mm256_extractf128_ps::<1>(eight));
            let two: [f32; 4] = cast(sse._mm_add_ps(four, sse._mm_movehl_ps(four, four)));
            return two[0] + two[1];
        }
        let channel =
            |channel: usize| eights[1..].iter().fold(eights[0][channel], |sum, next| sum + next[channel]);
        let four = [0, 1, 2, 3].map(|first| channel(first) + channel(first + 4));
        (four[0] + four[2]) + (four[1] + four[3])
    }

    /// Hidden units' `sums`, with one more `input` added through `layer`.
    #[inline(always)]
    pub fn feed<const N: usize, const L: usize>(
        self,
        sums: [i32; N],
        layer: &Layer<N>,
        input: Channels<L>,
    ) -> [i32; N] {
        match self {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512(Avx512 { f, bw, .. }) => layer.feed::<16, L>(
                sums,
                input,
                #[inline(always)]
                |sums, pair, weights| {
                    cast(f._mm512_add_epi32(
                        cast(sums),
                        bw._mm512_madd_epi16(f._mm512_set1_epi32(pair), cast(weights)),
                    ))
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2(Avx2 { avx, avx2, .. }) => layer.feed::<8, L>(
                sums,
                input,
                #[inline(always)]
                |sums, pair, weights| {
                    cast(avx2._mm256_add_epi32(
                        cast(sums),
                        avx2._mm256_madd_epi16(avx._mm256_set1_epi32(pair), cast(weights)),
                    ))
                },
            ),
            #[cfg(target_arch = "aarch64")]
            Simd::Neon(Neon { neon }) => layer.feed::<4, L>(
                sums,
                input,
                #[inline(always)]
                |sums, pair, weights| {
                    let (pairs, weights) = (cast([pair; 4]), cast(weights));
                    let low = neon.vmull_s16(neon.vget_low_s16(pairs), neon.vget_low_s16(weights));
                    cast(
                        neon.vaddq_s32(cast(sums), neon.vpaddq_s32(low, neon.vmull_high_s16(pairs, weights))),
                    )
                },
            ),
            #[cfg(target_feature = "simd128")]
            Simd::Wasm => layer.feed::<4, L>(
                sums,
                input,
                #[inline(always)]
                |sums, pair, weights| {
                    cast(wasm::i32x4_add(
                        cast(sums),
                        wasm::i32x4_dot_i16x8(wasm::i32x4_splat(pair), cast(weights)),
                    ))
                },
            ),
            Simd::Portable => layer.feed(
                sums,
                input,
                #[inline(always)]
                |[sum], pair, [weights]| {
                    let product = |channel: usize| {
                        i32::from(cast::<_, [i16; 2]>(pair)[channel]) * i32::from(weights[channel])
                    };
                    [sum.wrapping_add(product(0)).wrapping_add(product(1))]
                },
            ),
        }
    }
}

/// A bit for each byte of `word` that is not zero.
#[inline(always)]
pub fn nonzero_bytes(word: u64) -> u8 {
    // Raise the top bit of each such byte, then multiply them together.
    const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    (((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_interleaves_and_compresses_alike() {
        let rows = std::array::from_fn(|row| std::array::from_fn(|at| (100 + 10 * row + at) as u8));
        for (simd, wanted) in Simd::available().flat_map(|simd| (0..=255).map(move |wanted| (simd, wanted))) {
            let kept: [[u8; 4]; 8] = cast(simd.compress(simd.interleave(rows), wanted));
            let expected: Vec<_> =
                (0..8).filter(|at| wanted >> at & 1 == 1).map(|at| rows.map(|row| row[at])).collect();
            assert_eq!(kept[..expected.len()], expected, "{simd:?}");
        }
    }
}
