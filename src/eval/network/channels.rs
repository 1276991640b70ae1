//! The vectors that the value's first layer is summed in.

use bytemuck::Pod;

use crate::{
    eval::kernels::Kernels,
    platform::simd::{Block, Lanes},
};

/// The channels that fit one of the processor's registers: one bank of 16, or with AVX-512 two.
pub(super) trait Channels: Pod {
    const BANKS: usize = size_of::<Self>() / size_of::<Lanes>();

    /// See [`Kernels::replace_pairs`].
    fn replace_pairs(simd: impl Kernels, sums: [Self; 2], old: &Self, new: &Self) -> [Self; 2];
    /// See [`Kernels::add_squares`].
    fn add_squares(simd: impl Kernels, total: Self, sums: [Self; 2], bias: Self) -> Self;
}

impl Channels for Lanes {
    #[inline(always)]
    fn replace_pairs(simd: impl Kernels, sums: [Lanes; 2], old: &Lanes, new: &Lanes) -> [Lanes; 2] {
        simd.replace_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Kernels, total: Lanes, sums: [Lanes; 2], bias: Lanes) -> Lanes {
        simd.add_squares(total, sums, bias)
    }
}

impl Channels for Block {
    #[inline(always)]
    fn replace_pairs(simd: impl Kernels, sums: [Block; 2], old: &Block, new: &Block) -> [Block; 2] {
        simd.replace_block_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Kernels, total: Block, sums: [Block; 2], bias: Block) -> Block {
        simd.add_block_squares(total, sums, bias)
    }
}
