use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::portable::{DENSE_OUTPUTS, Kernels, SUM_GROUP};
use crate::platform::simd::{Baseline128, Block, Bytes, Lanes};

impl Kernels for Baseline128 {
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
    fn dense(self, start: [i32; DENSE_OUTPUTS], inputs: &[Lanes], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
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
            let start: [int32x4_t; 4] = cast(start);
            cast([0, 1, 2, 3].map(|nth| vaddq_s32(start[nth], vpaddq_s32(sums[nth][0], sums[nth][1]))))
        }
    }

    #[inline(always)]
    fn replace_pairs(self, [whole, high]: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        let [mut whole, mut high, old, new]: [[int16x8_t; 2]; 4] = cast([whole, high, *old, *new]);
        for half in 0..2 {
            // SAFETY: the target has NEON.
            unsafe {
                let change = vsubq_s16(new[half], old[half]);
                (whole[half], high[half]) = (vaddq_s16(whole[half], change), vrsraq_n_s16::<8>(high[half], change));
            }
        }
        cast([whole, high])
    }

    #[inline(always)]
    fn add_squares(self, total: Lanes, [whole, high]: [Lanes; 2], bias: Lanes) -> Lanes {
        let [mut total, whole, high, bias]: [[int16x8_t; 2]; 4] = cast([total, whole, high, bias]);
        for half in 0..2 {
            // SAFETY: the target has NEON.
            unsafe {
                let low = vsubq_s16(whole[half], vshlq_n_s16::<8>(high[half]));
                let low = vshr_n_u8::<1>(vqmovun_s16(vaddq_s16(low, bias[half])));
                let high = vshr_n_u8::<1>(vqmovun_s16(vaddq_s16(high[half], bias[half])));
                let squares = vreinterpretq_s16_u16(vmlal_u8(vmull_u8(low, low), high, high));
                total[half] = vsraq_n_s16::<3>(total[half], squares);
            }
        }
        cast(total)
    }

    #[inline(always)]
    fn clipped_sum(self, terms: [Bytes; 3], highest: i8) -> Bytes {
        let [a, b, c]: [int8x16_t; 3] = cast(terms);
        // SAFETY: the target has NEON.
        cast(unsafe { vminq_s8(vmaxq_s8(vaddq_s8(vaddq_s8(a, b), c), vdupq_n_s8(0)), vdupq_n_s8(highest)) })
    }

    #[inline(always)]
    fn dot_bytes(self, features: [Bytes; 4], weights: &[Bytes; 4]) -> Lanes {
        let [features, weights]: [[int8x16_t; 4]; 2] = cast([features, *weights]);
        // SAFETY: the target has NEON.
        cast([0, 1].map(|half| unsafe {
            let (a, b, c, d) = (features[half], weights[half], features[half + 2], weights[half + 2]);
            let low = vmlal_s8(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vget_low_s8(c), vget_low_s8(d));
            vpaddq_s16(low, vmlal_high_s8(vmull_high_s8(a, b), c, d))
        }))
    }

    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i32; SUM_GROUP] {
        let halves: [[int16x8_t; 2]; SUM_GROUP] = cast(group);
        // SAFETY: the target has NEON.
        unsafe {
            let [a, b, c, d, e, f, g, h] = halves.map(|[low, high]| vpaddlq_s16(vaddq_s16(low, high)));
            cast([vpaddq_s32(vpaddq_s32(a, b), vpaddq_s32(c, d)), vpaddq_s32(vpaddq_s32(e, f), vpaddq_s32(g, h))])
        }
    }
}

/// Adds the products of the low four lanes to one sum, and those of the high four to the other.
#[inline(always)]
fn multiply_add([low, high]: [int32x4_t; 2], left: int16x8_t, right: int16x8_t) -> [int32x4_t; 2] {
    // SAFETY: the target has NEON.
    unsafe { [vmlal_s16(low, vget_low_s16(left), vget_low_s16(right)), vmlal_high_s16(high, left, right)] }
}
