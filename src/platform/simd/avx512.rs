use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    avx2::Avx2,
    operations::{BIT_LIST_SLACK, Simd},
};

/// Exists only on a processor with all that [`Avx2`] needs and the AVX-512 of Ice Lake or Zen 4.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(pub Avx2, ());

impl Avx512 {
    pub(super) fn detect() -> Option<Avx512> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| found).map(|avx2| Avx512(avx2, ()))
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
}
