//! The operations that each set of instructions does in its own way, and their portable forms.

use super::block::{Block, Bytes, LANES, Lanes};
use crate::platform::cold_path;

/// In bytes.
pub(crate) const CACHE_LINE: usize = 64;

/// How many entries [`Simd::list_bits`] may write, whatever the number of bits.
pub(crate) const BIT_LIST_SLACK: usize = 64;
/// The outputs of [`Simd::dense`].
pub(crate) const DENSE_OUTPUTS: usize = 16;

/// How many sums [`Simd::sum_lanes`] and [`Simd::dots`] make at once.
pub(crate) const SUM_GROUP: usize = 8;

/// [`Simd::least_below`] takes so many numbers, which is more than most positions have moves.
pub(crate) const SCAN_GROUP: usize = 64;

/// The greatest size of either number of a pair in [`Simd::replace_pairs`], so that a difference of two fits a byte.
pub(crate) const PAIR_LIMIT: i8 = 63;
/// The whole number that stands for 1 after [`Simd::add_squares`], where 256 does before.
pub(crate) const SQUARE_SCALE: i32 = 2048;

/// Proof that the processor has a set of instructions, and the kernels written for it. The defaults are portable.
///
/// Even a plain sum of bytes is a kernel: whether the compiler makes vectors of a short loop depends on the build's profile.
pub(crate) trait Simd: Copy + Send + Sync {
    const COUNTS_BITS_IN_VECTORS: bool = false;
    /// Whether a [`Block`] fits one register.
    const HOLDS_BLOCKS: bool = false;

    /// Runs `work` as compiled for these instructions. That holds only for code that is inlined into it.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Writes `base` plus the index of each set bit to the start of `out`, lowest first, and may write more after them.
    #[inline(always)]
    fn list_bits<const USUAL: usize>(self, mut bits: u64, base: u16, out: &mut [u16]) {
        // Writing the usual number, whatever there is, spares a mispredicted branch for most sets.
        let out = &mut out[..BIT_LIST_SLACK];
        let mut write = |nth: usize, bits: u64| {
            out[nth % BIT_LIST_SLACK] = base + bits.trailing_zeros() as u16;
            bits & bits.wrapping_sub(1)
        };
        for nth in 0..USUAL {
            bits = write(nth, bits);
        }
        let mut nth = USUAL;
        while bits != 0 {
            cold_path();
            (bits, nth) = (write(nth, bits), nth + 1);
        }
    }

    /// Rotates each word to the right by its own count, as if it had so many bits. Any bits may be set past them.
    #[inline(always)]
    fn rotate_words(self, mut words: [u64; 8], counts: [u64; 8], bits: u64) -> [u64; 8] {
        for (word, count) in words.iter_mut().zip(counts) {
            *word = *word >> count | *word << (bits - count);
        }
        words
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    fn nonzero_words(self, words: [u64; 8]) -> u32 {
        words.iter().enumerate().fold(0, |mask, (nth, &word)| mask | u32::from(word != 0) << nth)
    }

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

    /// Takes one term out of two sums, and puts another in. Each lane of a term holds a *pair* of small numbers, as the low
    /// one plus 256 times the high one. The sums are of those whole lanes, which wrap, and of the high numbers alone.
    #[inline(always)]
    fn replace_pairs(self, [mut whole, mut high]: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        for lane in 0..LANES {
            let change = new.0[lane].wrapping_sub(old.0[lane]);
            whole.0[lane] = whole.0[lane].wrapping_add(change);
            high.0[lane] = high.0[lane].wrapping_add(change.wrapping_add(128) >> 8);
        }
        [whole, high]
    }

    /// `new` less `old`, which wraps. If `swaps`, each even lane changes places with the next.
    #[inline(always)]
    fn swapped_change(self, old: &Lanes, new: &Lanes, swaps: bool) -> Lanes {
        let change: [i16; LANES] = std::array::from_fn(|lane| new.0[lane].wrapping_sub(old.0[lane]));
        let words: [u32; LANES / 2] = bytemuck::cast(change);
        bytemuck::cast(words.map(|word| word.rotate_left(i16::BITS * u32::from(swaps))))
    }

    /// Adds to `total` the squares of the low and the high sum of [`Simd::replace_pairs`]. First each gets the bias, is
    /// halved, and is clipped to the range from 0 to 127. Sums wrap.
    #[inline(always)]
    fn add_squares(self, mut total: Lanes, [whole, high]: [Lanes; 2], bias: Lanes) -> Lanes {
        for lane in 0..LANES {
            let square = |sum: i16| (sum.wrapping_add(bias.0[lane]) >> 1).clamp(0, 127).pow(2);
            let squares = square(whole.0[lane].wrapping_sub(high.0[lane] << 8)) + square(high.0[lane]);
            total.0[lane] = total.0[lane].wrapping_add(squares >> 3);
        }
        total
    }

    /// [`Simd::replace_pairs`] on both halves of a block.
    #[inline(always)]
    fn replace_block_pairs(self, sums: [Block; 2], old: &Block, new: &Block) -> [Block; 2] {
        let [whole, high, old, new]: [[Lanes; 2]; 4] = bytemuck::cast([sums[0], sums[1], *old, *new]);
        let [first, second] = [0, 1].map(|half| self.replace_pairs([whole[half], high[half]], &old[half], &new[half]));
        bytemuck::cast([first[0], second[0], first[1], second[1]])
    }

    /// [`Simd::add_squares`] on both halves of a block.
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

    /// The terms of four dot products. Each lane has those of two neighbouring channels of every other product, summed
    /// with wrapping. No feature is negative.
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

    /// The wrapping sum of each one's lanes.
    #[inline(always)]
    fn sum_lanes(self, group: [Lanes; SUM_GROUP]) -> [i16; SUM_GROUP] {
        let mut sums = [0; SUM_GROUP];
        for (sum, lanes) in sums.iter_mut().zip(group) {
            *sum = lanes.0.into_iter().fold(0, i16::wrapping_add);
        }
        sums
    }

    /// The least difference of `origin` less a number, which wraps and is read without a sign.
    #[inline(always)]
    fn least_below(self, origin: i32, group: &[i32; SCAN_GROUP]) -> u32 {
        let mut least = u32::MAX;
        for &number in group {
            least = least.min(origin.wrapping_sub(number).cast_unsigned());
        }
        least
    }

    /// The dot product of the inputs with each one's weights. Sums wrap.
    #[inline(always)]
    fn dots<const N: usize>(self, inputs: &[Block; N], group: &[[Block; N]; SUM_GROUP]) -> [i32; SUM_GROUP] {
        let mut sums = [0_i32; SUM_GROUP];
        for (sum, weights) in sums.iter_mut().zip(group) {
            let pairs = bytemuck::cast_slice::<_, i16>(inputs).iter().zip(bytemuck::cast_slice::<_, i16>(weights));
            *sum = pairs.fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)));
        }
        sums
    }
}

/// Code for any processor, which the compiler vectorises with the target's baseline instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Simd for Portable {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// [`prefetch`] for a value that takes several cache lines.
#[inline(always)]
pub(crate) fn prefetch_all<T>(value: &T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch(std::ptr::from_ref(value).wrapping_byte_add(offset));
    }
}

/// Starts to bring the cache line at this address into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
