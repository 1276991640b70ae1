use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{
    avx2::SIDE_BY_SIDE,
    portable::{DENSE_OUTPUTS, Kernels, SUM_GROUP},
};
use crate::platform::simd::{Avx512, Block, Bytes, Lanes};

impl Kernels for Avx512 {
    const HOLDS_BLOCKS: bool = true;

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
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i32; SUM_GROUP] {
        self.0.sum_lanes(group)
    }
}
