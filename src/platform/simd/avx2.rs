use std::arch::x86_64::*;

use bytemuck::cast;

use super::operations::Simd;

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
    fn rotate_words(self, words: [u64; 8], counts: [u64; 8], bits: u64) -> [u64; 8] {
        let (mut halves, counts): ([__m256i; 2], [__m256i; 2]) = (cast(words), cast(counts));
        for (half, counts) in halves.iter_mut().zip(counts) {
            // SAFETY: `self` proves that the processor has AVX2.
            *half = unsafe {
                let rest = _mm256_sub_epi64(_mm256_set1_epi64x(bits.cast_signed()), counts);
                _mm256_or_si256(_mm256_srlv_epi64(*half, counts), _mm256_sllv_epi64(*half, rest))
            };
        }
        cast(halves)
    }

    #[inline(always)]
    fn nonzero_words(self, words: [u64; 8]) -> u32 {
        let [low, high]: [__m256i; 2] = cast(words);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let low = _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(low, _mm256_setzero_si256())));
            let high = _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(high, _mm256_setzero_si256())));
            (low | high << 4).cast_unsigned() ^ 0xFF
        }
    }
}
