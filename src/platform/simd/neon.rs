use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::{
    block::Block,
    kernels::{DENSE_OUTPUTS, Simd},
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
