use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{
    avx2::{Avx2, SIDE_BY_SIDE},
    block::{Block, Bytes, Lanes},
    kernels::{BIT_LIST_SLACK, DENSE_OUTPUTS, SUM_GROUP, Simd},
};

/// Exists only on a processor with all that [`Avx2`] needs and the AVX-512 of Ice Lake or Zen 4.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Avx512> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| found).map(Avx512)
    }
}

const LANE_NUMBERS: [u8; 64] = {
    let mut numbers = [0; 64];
    let mut lane = 0;
    while lane < 64 {
        numbers[lane] = lane as u8;
        lane += 1;
    }
    numbers
};

impl Simd for Avx512 {
    const COUNTS_BITS_IN_VECTORS: bool = true;
    const HOLDS_BLOCKS: bool = true;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn list_bits<const USUAL: usize>(self, bits: u64, base: u16, out: &mut [u16]) {
        let out = &mut out[..BIT_LIST_SLACK];
        // SAFETY: `self` proves that the processor has AVX2 and AVX-512 VBMI2.
        unsafe {
            let indexes = _mm512_maskz_compress_epi8(bits, cast(LANE_NUMBERS));
            for (nth, (group, indexes)) in out.chunks_exact_mut(16).zip(cast::<_, [__m128i; 4]>(indexes)).enumerate() {
                let codes = _mm256_add_epi16(_mm256_cvtepu8_epi16(indexes), _mm256_set1_epi16(base as i16));
                group.copy_from_slice(&cast::<_, [u16; 16]>(codes));
                if bits.count_ones() as usize <= 16 * (nth + 1) {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn rotate_words(self, words: [u64; 8], counts: [u64; 8], bits: u64) -> [u64; 8] {
        let (words, counts) = (cast(words), cast(counts));
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe {
            let rest = _mm512_sub_epi64(_mm512_set1_epi64(bits.cast_signed()), counts);
            cast(_mm512_or_si512(_mm512_srlv_epi64(words, counts), _mm512_sllv_epi64(words, rest)))
        }
    }

    #[inline(always)]
    fn nonzero_words(self, words: [u64; 8]) -> u32 {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_test_epi64_mask(cast(words), cast(words)) }.into()
    }

    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe { _mm512_test_epi16_mask(cast(*block), cast(*block)) }
    }

    #[inline(always)]
    fn dense(self, sums: [i32; DENSE_OUTPUTS], inputs: &[Lanes], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let mut sums = [cast(sums), _mm512_setzero_si512(), _mm512_setzero_si512(), _mm512_setzero_si512()];
            for (pairs, weights) in cast_slice::<_, [i32; 4]>(inputs).iter().zip(cast_slice::<_, [__m512i; 4]>(weights))
            {
                for ((sum, &pair), &weights) in sums.iter_mut().zip(pairs).zip(weights) {
                    *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(_mm512_set1_epi32(pair), weights));
                }
            }
            cast(_mm512_add_epi32(_mm512_add_epi32(sums[0], sums[1]), _mm512_add_epi32(sums[2], sums[3])))
        }
    }

    #[inline(always)]
    fn swapped_change(self, old: &Lanes, new: &Lanes, swaps: bool) -> Lanes {
        self.0.swapped_change(old, new, swaps)
    }

    #[inline(always)]
    fn replace_pairs(self, sums: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        self.0.replace_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(self, total: Lanes, sums: [Lanes; 2], bias: Lanes) -> Lanes {
        self.0.add_squares(total, sums, bias)
    }

    #[inline(always)]
    fn replace_block_pairs(self, [whole, high]: [Block; 2], old: &Block, new: &Block) -> [Block; 2] {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let change = _mm512_sub_epi16(cast(*new), cast(*old));
            let of_high = _mm512_mulhrs_epi16(change, _mm512_set1_epi16(128));
            cast([_mm512_add_epi16(cast(whole), change), _mm512_add_epi16(cast(high), of_high)])
        }
    }

    #[inline(always)]
    fn add_block_squares(self, total: Block, [whole, high]: [Block; 2], bias: Block) -> Block {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let low = _mm512_sub_epi16(cast(whole), _mm512_slli_epi16::<8>(cast(high)));
            let clipped =
                _mm512_packus_epi16(_mm512_add_epi16(low, cast(bias)), _mm512_add_epi16(cast(high), cast(bias)));
            let halved = _mm512_and_si512(_mm512_srli_epi16::<1>(clipped), _mm512_set1_epi8(127));
            let pairs = _mm512_shuffle_epi8(halved, cast([SIDE_BY_SIDE; 4]));
            cast(_mm512_add_epi16(cast(total), _mm512_srli_epi16::<3>(_mm512_maddubs_epi16(pairs, pairs))))
        }
    }

    #[inline(always)]
    fn clipped_sum(self, terms: [Bytes; 3], highest: i8) -> Bytes {
        self.0.clipped_sum(terms, highest)
    }

    #[inline(always)]
    fn dot_bytes(self, features: [Bytes; 4], weights: &[Bytes; 4]) -> Lanes {
        self.0.dot_bytes(features, weights)
    }

    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i16; SUM_GROUP] {
        self.0.sum_lanes(group)
    }

    #[inline(always)]
    fn dots<const N: usize>(self, inputs: &[Block; N], group: &[[Block; N]; SUM_GROUP]) -> [i32; SUM_GROUP] {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let mut halves = [_mm256_setzero_si256(); SUM_GROUP];
            for (half, weights) in halves.iter_mut().zip(group) {
                let mut sums = _mm512_setzero_si512();
                for (&a, &b) in cast_slice::<_, __m512i>(inputs).iter().zip(cast_slice::<_, __m512i>(weights)) {
                    sums = _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
                }
                *half = _mm256_add_epi32(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64::<1>(sums));
            }
            self.0.sum_words(halves)
        }
    }
}
