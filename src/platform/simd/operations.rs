//! The general operations that each set of instructions does in its own way, and their portable forms.

use crate::platform::cold_path;

/// The size of a cache line, in bytes.
pub(crate) const CACHE_LINE: usize = 64;

/// How many entries [`Simd::list_bits`] may write, whatever the number of bits.
pub(crate) const BIT_LIST_SLACK: usize = 64;

/// [`Simd::least_below`] scans this number of entries, which is more than most positions have moves.
pub(crate) const SCAN_GROUP: usize = 64;

/// Proof that the processor has a set of instructions, with the operations that the move generator and the search need
/// from it. The defaults are portable.
pub(crate) trait Simd: Copy + Send + Sync {
    const COUNTS_BITS_IN_VECTORS: bool = false;

    /// Runs `work` as compiled for these instructions. That holds only for code that is inlined into it.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Writes `base` plus the index of each set bit to the start of `out`, lowest first, and may write more after them.
    #[inline(always)]
    fn list_bits<const USUAL: usize>(self, mut bits: u64, base: u16, out: &mut [u16]) {
        // Always writing `USUAL` entries, even for fewer bits, spares a mispredicted branch for most sets.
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

    /// Rotates each word to the right by its own count, as if it were `bits` wide. The higher bits are then arbitrary.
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

    /// The least `origin - number` over the group, where the difference wraps and is read as unsigned.
    #[inline(always)]
    fn least_below(self, origin: i32, group: &[i32; SCAN_GROUP]) -> u32 {
        let mut least = u32::MAX;
        for &number in group {
            least = least.min(origin.wrapping_sub(number).cast_unsigned());
        }
        least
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

/// The 128-bit vectors that every processor of the target has: NEON on Arm, or WebAssembly's.
#[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline128;

#[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
impl Simd for Baseline128 {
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
