//! The operations that each set of instructions does in its own way, and their portable forms.

use super::block::{Block, Bytes, LANES, Lanes};

/// How many entries [`Simd::list_bits`] may write, whatever the number of bits.
pub(crate) const BIT_LIST_SLACK: usize = 64;
/// The outputs of [`Simd::dense`].
pub(crate) const DENSE_OUTPUTS: usize = 16;

/// The whole numbers that stand for 1 before and after [`Simd::add_clipped_square`].
pub(super) const CLIP: i16 = 256;
pub(crate) const SQUARE_SCALE: i32 = 2048;
/// No product in [`Simd::dot_bytes`] may be larger, so that eight of them fit 16 bits.
pub(crate) const BYTE_PRODUCT_LIMIT: i16 = i16::MAX / 8;

/// Proof that the processor has a set of instructions, and the kernels written for it. The defaults are portable.
pub(crate) trait Simd: Copy + Send + Sync {
    const COUNTS_BITS_IN_VECTORS: bool = false;

    /// Runs `work` as compiled for these instructions. That holds only for code that is inlined into it.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Writes `base` plus the index of each set bit to the start of `out`, lowest first, and may write more after them.
    #[inline(always)]
    fn list_bits(self, mut bits: u64, base: u16, out: &mut [u16]) {
        // Whole groups of four spare a mispredicted branch for most sets.
        for group in out[..BIT_LIST_SLACK].chunks_exact_mut(4) {
            for entry in group {
                *entry = base + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }

    /// A bit for each lane that is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, block: &Block) -> u32 {
        block.0.iter().enumerate().fold(0, |mask, (lane, &value)| mask | u32::from(value != 0) << lane)
    }

    /// A matrix product with wrapping sums. `weights` has a block for each pair of inputs, which holds the pair's two
    /// weights for each output in turn.
    #[inline(always)]
    fn dense(self, inputs: &[Block], weights: &[Block]) -> [i32; DENSE_OUTPUTS] {
        let mut sums = [0_i32; DENSE_OUTPUTS];
        for (pair, block) in bytemuck::cast_slice::<_, [i16; 2]>(inputs).iter().zip(weights) {
            for (sum, weights) in sums.iter_mut().zip(block.0.chunks_exact(2)) {
                let products = [0, 1].map(|nth| i32::from(pair[nth]) * i32::from(weights[nth]));
                *sum = sum.wrapping_add(products[0]).wrapping_add(products[1]);
            }
        }
        sums
    }

    /// Lane by lane, wrapping.
    #[inline(always)]
    fn add_bytes(self, mut sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        sum.0.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum = sum.wrapping_add(byte.into()));
        sum
    }

    /// Lane by lane, wrapping.
    #[inline(always)]
    fn subtract_bytes(self, mut sum: Lanes, bytes: &[i8; LANES]) -> Lanes {
        sum.0.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum = sum.wrapping_sub(byte.into()));
        sum
    }

    /// Adds to `total` the square of `sum + bias`, once that is clipped to the range from 0 to 1. Sums wrap.
    #[inline(always)]
    fn add_clipped_square(self, mut total: Lanes, sum: Lanes, bias: Lanes) -> Lanes {
        for lane in 0..LANES {
            // Shifted so that the high half of the product has the square's scale.
            let clipped = sum.0[lane].wrapping_add(bias.0[lane]).clamp(0, CLIP);
            total.0[lane] =
                total.0[lane].wrapping_add(((i32::from(clipped << 5) * i32::from(clipped << 6)) >> 16) as i16);
        }
        total
    }

    /// The sum of four dot products. No feature is negative.
    #[inline(always)]
    fn dot_bytes(self, features: [&Bytes; 4], weights: &[Bytes; 4]) -> i32 {
        let mut sums = [0_i16; 2 * LANES];
        for (features, weights) in features.into_iter().zip(weights) {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += i16::from(features.0[lane]) * i16::from(weights.0[lane]);
            }
        }
        sums.into_iter().map(i32::from).sum()
    }

    /// A dot product with a wrapping sum.
    #[inline(always)]
    fn dot(self, left: &[Block], right: &[Block]) -> i32 {
        let pairs = bytemuck::cast_slice::<_, i16>(left).iter().zip(bytemuck::cast_slice::<_, i16>(right));
        pairs.fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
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

/// Starts to bring a value into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
