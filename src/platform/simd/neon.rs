use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::{
    block::{Block, Bytes, LANES, Lanes},
    kernels::{CLIP, DENSE_OUTPUTS, Simd},
};

/// This file is compiled only for targets whose every processor has NEON.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

impl Simd for Neon {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        let bits: uint16x8_t = cast([1_u16, 2, 4, 8, 16, 32, 64, 128]);
        let mut mask = 0;
        for (nth, &lanes) in cast_ref::<_, [int16x8_t; 4]>(block).iter().enumerate() {
            // SAFETY: the target has NEON.
            mask |= u32::from(unsafe { vaddvq_u16(vandq_u16(vtstq_s16(lanes, lanes), bits)) }) << (8 * nth);
        }
        mask
    }

    #[inline(always)]
    fn dense(self, inputs: &[Block], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        // SAFETY: the target has NEON.
        unsafe {
            // A pair's two products stay in lanes of their own until the end.
            let mut sums = [[vdupq_n_s32(0); 2]; 4];
            for (&pair, weights) in cast_slice::<_, i32>(inputs).iter().zip(cast_slice::<_, [int16x8_t; 4]>(weights)) {
                let pairs = vreinterpretq_s16_s32(vdupq_n_s32(pair));
                for (sums, &weights) in sums.iter_mut().zip(weights) {
                    *sums = multiply_add(*sums, pairs, weights);
                }
            }
            cast(sums.map(|[low, high]| vpaddq_s32(low, high)))
        }
    }

    #[inline(always)]
    fn add_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        let ([low, high], bytes): ([int16x8_t; 2], int8x16_t) = (cast(sum), cast(*bytes));
        // SAFETY: the target has NEON.
        unsafe { cast([vaddw_s8(low, vget_low_s8(bytes)), vaddw_high_s8(high, bytes)]) }
    }

    #[inline(always)]
    fn subtract_bytes(self, sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        let ([low, high], bytes): ([int16x8_t; 2], int8x16_t) = (cast(sum), cast(*bytes));
        // SAFETY: the target has NEON.
        unsafe { cast([vsubw_s8(low, vget_low_s8(bytes)), vsubw_high_s8(high, bytes)]) }
    }

    #[inline(always)]
    fn add_clipped_square(self, total: Lanes, sum: Lanes, bias: Lanes) -> Lanes {
        let [mut total, sum, bias]: [[int16x8_t; 2]; 3] = cast([total, sum, bias]);
        for half in 0..2 {
            // SAFETY: the target has NEON.
            unsafe {
                let clipped = vminq_s16(vmaxq_s16(vaddq_s16(sum[half], bias[half]), vdupq_n_s16(0)), vdupq_n_s16(CLIP));
                // This multiplication doubles its product, which saves a shift.
                let shifted = vshlq_n_s16::<5>(clipped);
                total[half] = vaddq_s16(total[half], vqdmulhq_s16(shifted, shifted));
            }
        }
        cast(total)
    }

    #[inline(always)]
    fn dot_bytes(self, features: [&Bytes; 4], weights: &[Bytes; 4]) -> i32 {
        // SAFETY: the target has NEON.
        unsafe {
            let (mut low, mut high) = (vdupq_n_s16(0), vdupq_n_s16(0));
            for (features, weights) in features.into_iter().zip(weights) {
                for (&a, &b) in
                    cast_ref::<_, [int8x16_t; 2]>(features).iter().zip(cast_ref::<_, [int8x16_t; 2]>(weights))
                {
                    (low, high) = (vmlal_s8(low, vget_low_s8(a), vget_low_s8(b)), vmlal_high_s8(high, a, b));
                }
            }
            vaddvq_s32(vpadalq_s16(vpaddlq_s16(low), high))
        }
    }

    #[inline(always)]
    fn dot(self, left: &[Block], right: &[Block]) -> i32 {
        // SAFETY: the target has NEON.
        unsafe {
            let mut sums = [[vdupq_n_s32(0); 2]; 2];
            for (a, b) in cast_slice::<_, [int16x8_t; 2]>(left).iter().zip(cast_slice::<_, [int16x8_t; 2]>(right)) {
                sums = [multiply_add(sums[0], a[0], b[0]), multiply_add(sums[1], a[1], b[1])];
            }
            vaddvq_s32(vaddq_s32(vaddq_s32(sums[0][0], sums[0][1]), vaddq_s32(sums[1][0], sums[1][1])))
        }
    }
}

/// Adds the products of the low four lanes to one sum, and those of the high four to the other.
#[inline(always)]
fn multiply_add([low, high]: [int32x4_t; 2], left: int16x8_t, right: int16x8_t) -> [int32x4_t; 2] {
    // SAFETY: the target has NEON.
    unsafe { [vmlal_s16(low, vget_low_s16(left), vget_low_s16(right)), vmlal_high_s16(high, left, right)] }
}
