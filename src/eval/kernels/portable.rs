//! The kernels, each in its portable form.

use crate::platform::simd::{Block, Bytes, LANES, Lanes, Portable, Simd};

/// The number of outputs of [`Kernels::dense`].
pub(crate) const DENSE_OUTPUTS: usize = 16;
/// The number of sums that [`Kernels::sum_lanes`] makes at once.
pub(crate) const SUM_GROUP: usize = 8;
/// The greatest magnitude of either number of a pair in [`Kernels::replace_pairs`]. A difference of two then fits a byte.
pub(crate) const PAIR_LIMIT: i8 = 63;
/// The integer that stands for 1 in the output of [`Kernels::add_squares`]. In its input, 256 does.
pub(crate) const SQUARE_SCALE: i32 = 2048;

/// The network's arithmetic for one set of instructions. The defaults are portable, and all sets give the same results.
///
/// Even a plain sum of bytes is a kernel, since whether the compiler vectorises a short loop depends on the build's profile.
pub(crate) trait Kernels: Simd {
    /// Whether a [`Block`] fits one register.
    const HOLDS_BLOCKS: bool = false;

    /// A bit for each lane that is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        block.0.iter().enumerate().fold(0, |mask, (lane, &value)| mask | u32::from(value != 0) << lane)
    }

    /// Adds a matrix product to `sums`, with wrapping. `weights` has a block for each pair of inputs, which holds the pair's two
    /// weights for each output in turn.
    #[inline(always)]
    fn dense(self, mut sums: [i32; DENSE_OUTPUTS], inputs: &[Lanes], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        for (pair, block) in bytemuck::cast_slice::<_, [i16; 2]>(inputs).iter().zip(weights) {
            for (sum, weights) in sums.iter_mut().zip(block.0.chunks_exact(2)) {
                let products = [0, 1].map(|nth| i32::from(pair[nth]) * i32::from(weights[nth]));
                *sum = sum.wrapping_add(products[0]).wrapping_add(products[1]);
            }
        }
        sums
    }

    /// Subtracts `old` from two accumulators and adds `new`. To halve the table, each of their lanes packs a *pair* of
    /// weights as `low + 256 * high`. `whole` sums the packed lanes, with wrapping, and `high` sums the high weights
    /// alone, so the sum of the low weights is `whole - 256 * high`.
    #[inline(always)]
    fn replace_pairs(self, [mut whole, mut high]: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        for lane in 0..LANES {
            let change = new.0[lane].wrapping_sub(old.0[lane]);
            whole.0[lane] = whole.0[lane].wrapping_add(change);
            high.0[lane] = high.0[lane].wrapping_add(change.wrapping_add(128) >> 8);
        }
        [whole, high]
    }

    /// The activation. With `low` and `high` as the two sums of [`Kernels::replace_pairs`] and
    /// `f(sum) = clamp((sum + bias) / 2, 0, 127)²`, it adds `(f(low) + f(high)) / 8` to `total`. Sums wrap.
    #[inline(always)]
    fn add_squares(self, mut total: Lanes, [whole, high]: [Lanes; 2], bias: Lanes) -> Lanes {
        for lane in 0..LANES {
            let square = |sum: i16| (sum.wrapping_add(bias.0[lane]) >> 1).clamp(0, 127).pow(2);
            let squares = square(whole.0[lane].wrapping_sub(high.0[lane] << 8)) + square(high.0[lane]);
            total.0[lane] = total.0[lane].wrapping_add(squares >> 3);
        }
        total
    }

    /// [`Kernels::replace_pairs`] on both halves of a block.
    #[inline(always)]
    fn replace_block_pairs(self, sums: [Block; 2], old: &Block, new: &Block) -> [Block; 2] {
        let [whole, high, old, new]: [[Lanes; 2]; 4] = bytemuck::cast([sums[0], sums[1], *old, *new]);
        let [first, second] = [0, 1].map(|half| self.replace_pairs([whole[half], high[half]], &old[half], &new[half]));
        bytemuck::cast([first[0], second[0], first[1], second[1]])
    }

    /// [`Kernels::add_squares`] on both halves of a block.
    #[inline(always)]
    fn add_block_squares(self, total: Block, sums: [Block; 2], bias: Block) -> Block {
        let [total, whole, high, bias]: [[Lanes; 2]; 4] = bytemuck::cast([total, sums[0], sums[1], bias]);
        bytemuck::cast([0, 1].map(|half| self.add_squares(total[half], [whole[half], high[half]], bias[half])))
    }

    /// The wrapping sum, clipped to the range from 0 to `highest`.
    #[inline(always)]
    fn clipped_sum(self, terms: [Bytes; 3], highest: i8) -> Bytes {
        let [a, b, c] = terms.map(|term| term.0);
        Bytes(std::array::from_fn(|lane| a[lane].wrapping_add(b[lane]).wrapping_add(c[lane]).clamp(0, highest)))
    }

    /// Multiplies 64 features, none of them negative, by their weights. Each lane of the result is the sum of four of the
    /// products, and [`Kernels::sum_lanes`] finishes the dot product.
    #[inline(always)]
    fn dot_bytes(self, features: [Bytes; 4], weights: &[Bytes; 4]) -> Lanes {
        let mut sums = [0_i16; LANES];
        for half in [0, 2] {
            let features: [i8; 2 * LANES] = bytemuck::cast([features[half], features[half + 1]]);
            let weights: [i8; 2 * LANES] = bytemuck::cast([weights[half], weights[half + 1]]);
            for (lane, sum) in sums.iter_mut().enumerate() {
                let product = |nth: usize| i16::from(features[nth]) * i16::from(weights[nth]);
                *sum = sum.wrapping_add(product(2 * lane) + product(2 * lane + 1));
            }
        }
        Lanes(sums)
    }

    /// For each vector of the group, the sum of its lanes. The sum of any two lanes must fit 16 bits.
    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i32; SUM_GROUP] {
        let mut sums = [0; SUM_GROUP];
        for (sum, lanes) in sums.iter_mut().zip(group) {
            *sum = lanes.0.into_iter().map(i32::from).sum();
        }
        sums
    }
}

impl Kernels for Portable {}
