use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{
    avx2::Avx2,
    block::{Block, Bytes, LANES, Lanes},
    kernels::{BIT_LIST_SLACK, DENSE_OUTPUTS, Simd},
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
    fn list_bits(self, bits: u64, base: u16, out: &mut [u16]) {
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
    fn nonzero_lanes(self, block: &Block) -> u32 {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe { _mm512_test_epi16_mask(cast(*block), cast(*block)) }
    }

    #[inline(always)]
    fn dense(self, inputs: &[Block], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let mut sums = [_mm512_setzero_si512(); 4];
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
    fn add_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        self.0.add_bytes(sum, bytes)
    }

    #[inline(always)]
    fn subtract_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        self.0.subtract_bytes(sum, bytes)
    }

    #[inline(always)]
    fn add_clipped_square(self, total: Lanes, sum: Lanes, bias: Lanes) -> Lanes {
        self.0.add_clipped_square(total, sum, bias)
    }

    #[inline(always)]
    fn dot_bytes(self, features: [&Bytes; 4], weights: &[Bytes; 4]) -> i32 {
        self.0.dot_bytes(features, weights)
    }

    #[inline(always)]
    fn dot(self, left: &[Block], right: &[Block]) -> i32 {
        // SAFETY: `self` proves that the processor has AVX-512 BW.
        unsafe {
            let mut sums = _mm512_setzero_si512();
            for (&a, &b) in cast_slice::<_, __m512i>(left).iter().zip(cast_slice::<_, __m512i>(right)) {
                sums = _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
            }
            _mm512_reduce_add_epi32(sums)
        }
    }
}
