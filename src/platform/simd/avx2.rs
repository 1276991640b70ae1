use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::{
    block::{Block, Bytes, LANES, Lanes},
    kernels::{CLIP, DENSE_OUTPUTS, Simd},
};

/// Exists only on a processor with AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Avx2(()))
    }
}

impl Simd for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }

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
    fn dense(self, inputs: &[Block], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let mut sums = [_mm256_setzero_si256(); 2];
            for (&pair, weights) in cast_slice::<_, i32>(inputs).iter().zip(cast_slice::<_, [__m256i; 2]>(weights)) {
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
                }
            }
            cast(sums)
        }
    }

    #[inline(always)]
    fn add_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { cast(_mm256_add_epi16(cast(sum), _mm256_cvtepi8_epi16(cast(*bytes)))) }
    }

    #[inline(always)]
    fn subtract_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { cast(_mm256_sub_epi16(cast(sum), _mm256_cvtepi8_epi16(cast(*bytes)))) }
    }

    #[inline(always)]
    fn add_clipped_square(self, total: Lanes, sum: Lanes, bias: Lanes) -> Lanes {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let raised = _mm256_max_epi16(_mm256_add_epi16(cast(sum), cast(bias)), _mm256_setzero_si256());
            let clipped = _mm256_min_epi16(raised, _mm256_set1_epi16(CLIP));
            let square = _mm256_mulhi_epi16(_mm256_slli_epi16::<5>(clipped), _mm256_slli_epi16::<6>(clipped));
            cast(_mm256_add_epi16(cast(total), square))
        }
    }

    #[inline(always)]
    fn dot_bytes(self, features: [&Bytes; 4], weights: &[Bytes; 4]) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for nth in 0..4 {
                sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(cast(*features[nth]), cast(weights[nth])));
            }
            cast::<_, [i32; 8]>(_mm256_madd_epi16(sums, _mm256_set1_epi16(1))).into_iter().fold(0, i32::wrapping_add)
        }
    }

    #[inline(always)]
    fn dot(self, left: &[Block], right: &[Block]) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for (&a, &b) in cast_slice::<_, __m256i>(left).iter().zip(cast_slice::<_, __m256i>(right)) {
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
            }
            cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
        }
    }
}
