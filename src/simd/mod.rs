//! Picks the processor's best instructions at run time.
//!
//! Hot code is generic over [`Simd`], and [`with_simd!`] chooses the implementation once, above it. Every
//! implementation gives the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod pages;

use std::{
    ops::{Add, Sub},
    sync::LazyLock,
};

use bytemuck::{Pod, Zeroable};
pub(crate) use pages::Pages;

/// How many entries [`Simd::list_bits`] may write, whatever the number of bits.
pub(crate) const BIT_LIST_SLACK: usize = 64;
/// The outputs of [`Simd::dense`].
pub(crate) const DENSE_OUTPUTS: usize = 16;

/// 32 numbers on one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [i16; 32]);

impl Block {
    #[inline(always)]
    pub fn zip_with(mut self, other: Block, combine: impl Fn(i16, i16) -> i16) -> Block {
        for lane in 0..self.0.len() {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// Lane by lane, wrapping.
impl Add for Block {
    type Output = Block;

    #[inline(always)]
    fn add(self, other: Block) -> Block {
        self.zip_with(other, i16::wrapping_add)
    }
}

/// Lane by lane, wrapping.
impl Sub for Block {
    type Output = Block;

    #[inline(always)]
    fn sub(self, other: Block) -> Block {
        self.zip_with(other, i16::wrapping_sub)
    }
}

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

/// An implementation of [`Simd`] that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Path {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl Path {
    /// Every path that this processor can run, the fastest first.
    pub fn available() -> Vec<Path> {
        let mut paths = Vec::new();
        #[cfg(target_arch = "x86_64")]
        paths
            .extend(avx512::Avx512::detect().map(Path::Avx512).into_iter().chain(avx2::Avx2::detect().map(Path::Avx2)));
        paths.push(Path::Portable(Portable));
        paths
    }

    /// The fastest path, or the one that the environment variable `SUMITO_SIMD` names.
    pub fn chosen() -> Path {
        static CHOSEN: LazyLock<Path> = LazyLock::new(|| {
            let paths = Path::available();
            let Ok(wanted) = std::env::var("SUMITO_SIMD") else { return paths[0] };
            paths.iter().copied().find(|path| path.name().eq_ignore_ascii_case(&wanted)).unwrap_or_else(|| {
                let names: Vec<_> = paths.iter().map(|path| path.name()).collect();
                log::warn!("SUMITO_SIMD={wanted:?} is ignored: this processor has {}", names.join(", "));
                paths[0]
            })
        });
        *CHOSEN
    }

    pub fn name(self) -> &'static str {
        match self {
            Path::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Path::Avx512(_) => "avx512",
        }
    }
}

/// Evaluates an expression with the [`Simd`] of the chosen path, or of a given one.
macro_rules! with_simd {
    (|$simd:ident| $body:expr) => {
        $crate::simd::with_simd!($crate::simd::Path::chosen(), |$simd| $body)
    };
    ($path:expr, |$simd:ident| $body:expr) => {
        match $path {
            $crate::simd::Path::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Path::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Path::Avx512($simd) => $body,
        }
    };
}
pub(crate) use with_simd;

/// Starts to bring a value into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
