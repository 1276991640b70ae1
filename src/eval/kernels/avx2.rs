use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::portable::{DENSE_OUTPUTS, Kernels, SUM_GROUP};
use crate::platform::simd::{Avx2, Block, Bytes, Lanes};

/// A shuffle that interleaves the two halves of a pack instruction's result.
pub(super) const SIDE_BY_SIDE: [u8; 16] = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];

impl Kernels for Avx2 {
    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        let &[low, high] = cast_ref::<_, [__m256i; 2]>(block);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            // Packing saturates, so it keeps a lane non-zero, but it interleaves the halves.
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high));
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())) as u32
        }
    }

    #[inline(always)]
    fn dense(self, sums: [i32; DENSE_OUTPUTS], inputs: &[Lanes], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let mut sums: [__m256i; 2] = cast(sums);
            for (&pair, weights) in cast_slice::<_, i32>(inputs).iter().zip(cast_slice::<_, [__m256i; 2]>(weights)) {
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
                }
            }
            cast(sums)
        }
    }

    #[inline(always)]
    fn replace_pairs(self, [whole, high]: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let change = _mm256_sub_epi16(cast(*new), cast(*old));
            // This multiplication is a shift that rounds.
            let of_high = _mm256_mulhrs_epi16(change, _mm256_set1_epi16(128));
            cast([_mm256_add_epi16(cast(whole), change), _mm256_add_epi16(cast(high), of_high)])
        }
    }

    #[inline(always)]
    fn add_squares(self, total: Lanes, [whole, high]: [Lanes; 2], bias: Lanes) -> Lanes {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let low = _mm256_sub_epi16(cast(whole), _mm256_slli_epi16::<8>(cast(high)));
            let clipped =
                _mm256_packus_epi16(_mm256_add_epi16(low, cast(bias)), _mm256_add_epi16(cast(high), cast(bias)));
            let halved = _mm256_and_si256(_mm256_srli_epi16::<1>(clipped), _mm256_set1_epi8(127));
            let pairs = _mm256_shuffle_epi8(halved, cast([SIDE_BY_SIDE; 2]));
            cast(_mm256_add_epi16(cast(total), _mm256_srli_epi16::<3>(_mm256_maddubs_epi16(pairs, pairs))))
        }
    }

    #[inline(always)]
    fn clipped_sum(self, terms: [Bytes; 3], highest: i8) -> Bytes {
        let [a, b, c]: [__m128i; 3] = cast(terms);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let sum = _mm_add_epi8(_mm_add_epi8(a, b), c);
            cast(_mm_min_epi8(_mm_max_epi8(sum, _mm_setzero_si128()), _mm_set1_epi8(highest)))
        }
    }

    #[inline(always)]
    fn dot_bytes(self, [a, b, c, d]: [Bytes; 4], weights: &[Bytes; 4]) -> Lanes {
        let [first, second]: [__m256i; 2] = cast(*weights);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let first = _mm256_maddubs_epi16(_mm256_setr_m128i(cast(a), cast(b)), first);
            let second = _mm256_maddubs_epi16(_mm256_setr_m128i(cast(c), cast(d)), second);
            cast(_mm256_add_epi16(first, second))
        }
    }

    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i32; SUM_GROUP] {
        let [a, b, c, d, e, f, g, h]: [__m256i; SUM_GROUP] = cast(group);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            // Each round interleaves twice as many sums, with half as many terms each. The first also widens them.
            let ones = _mm256_set1_epi16(1);
            let [ab, cd, ef, gh] = [
                _mm256_madd_epi16(_mm256_add_epi16(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)), ones),
                _mm256_madd_epi16(_mm256_add_epi16(_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d)), ones),
                _mm256_madd_epi16(_mm256_add_epi16(_mm256_unpacklo_epi32(e, f), _mm256_unpackhi_epi32(e, f)), ones),
                _mm256_madd_epi16(_mm256_add_epi16(_mm256_unpacklo_epi32(g, h), _mm256_unpackhi_epi32(g, h)), ones),
            ];
            let first = _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
            let second = _mm256_add_epi32(_mm256_unpacklo_epi64(ef, gh), _mm256_unpackhi_epi64(ef, gh));
            let crossed = _mm256_permute2x128_si256::<0x21>(first, second);
            cast(_mm256_add_epi32(_mm256_blend_epi32::<0xF0>(first, second), crossed))
        }
    }
}
