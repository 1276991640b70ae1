use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref, cast_slice};

use super::portable::{DENSE_OUTPUTS, Kernels, SUM_GROUP};
use crate::platform::simd::{Baseline128, Block, Bytes, Lanes};

impl Kernels for Baseline128 {
    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        let &[a, b, c, d] = cast_ref::<_, [v128; 4]>(block);
        // Narrowing saturates, so it keeps a lane non-zero.
        let zeros = |low, high| u32::from(i8x16_bitmask(i8x16_eq(i8x16_narrow_i16x8(low, high), i8x16_splat(0))));
        !(zeros(a, b) | zeros(c, d) << 16)
    }

    #[inline(always)]
    fn dense(self, sums: [i32; DENSE_OUTPUTS], inputs: &[Lanes], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        let mut sums: [v128; 4] = cast(sums);
        for (&pair, weights) in cast_slice::<_, i32>(inputs).iter().zip(cast_slice::<_, [v128; 4]>(weights)) {
            for (sum, &weights) in sums.iter_mut().zip(weights) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(pair), weights));
            }
        }
        cast(sums)
    }

    #[inline(always)]
    fn replace_pairs(self, [whole, high]: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        let [mut whole, mut high, old, new]: [[v128; 2]; 4] = cast([whole, high, *old, *new]);
        for half in 0..2 {
            let change = i16x8_sub(new[half], old[half]);
            whole[half] = i16x8_add(whole[half], change);
            high[half] = i16x8_add(high[half], i16x8_shr(i16x8_add(change, i16x8_splat(128)), 8));
        }
        cast([whole, high])
    }

    #[inline(always)]
    fn add_squares(self, total: Lanes, [whole, high]: [Lanes; 2], bias: Lanes) -> Lanes {
        let [mut total, whole, high, bias]: [[v128; 2]; 4] = cast([total, whole, high, bias]);
        for half in 0..2 {
            let square = |sum| {
                let halved = i16x8_shr(i16x8_add(sum, bias[half]), 1);
                let clipped = i16x8_min(i16x8_max(halved, i16x8_splat(0)), i16x8_splat(127));
                i16x8_mul(clipped, clipped)
            };
            let squares = i16x8_add(square(i16x8_sub(whole[half], i16x8_shl(high[half], 8))), square(high[half]));
            total[half] = i16x8_add(total[half], i16x8_shr(squares, 3));
        }
        cast(total)
    }

    #[inline(always)]
    fn clipped_sum(self, terms: [Bytes; 3], highest: i8) -> Bytes {
        let [a, b, c]: [v128; 3] = cast(terms);
        cast(i8x16_min(i8x16_max(i8x16_add(i8x16_add(a, b), c), i8x16_splat(0)), i8x16_splat(highest)))
    }

    #[inline(always)]
    fn dot_bytes(self, features: [Bytes; 4], weights: &[Bytes; 4]) -> Lanes {
        let [features, weights]: [[v128; 4]; 2] = cast([features, *weights]);
        let products = |nth: usize| {
            let (features, weights) = (features[nth], weights[nth]);
            let even = i16x8_mul(v128_and(features, i16x8_splat(0xFF)), i16x8_shr(i16x8_shl(weights, 8), 8));
            i16x8_add(even, i16x8_mul(u16x8_shr(features, 8), i16x8_shr(weights, 8)))
        };
        let half = |nth: usize| i16x8_add(products(nth), products(nth + 2));
        cast([half(0), half(1)])
    }

    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i32; SUM_GROUP] {
        let halves: [[v128; 2]; SUM_GROUP] = cast(group);
        let of = |nth: usize| i32x4_extadd_pairwise_i16x8(i16x8_add(halves[nth][0], halves[nth][1]));
        // Each round interleaves twice as many sums, with half as many terms each.
        let two = |a, b| i32x4_add(i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b));
        let four = |a, b| i32x4_add(i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b));
        cast([four(two(of(0), of(1)), two(of(2), of(3))), four(two(of(4), of(5)), two(of(6), of(7)))])
    }
}
