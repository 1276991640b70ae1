//! The vectors that the value's first layer is summed in.

use bytemuck::{Pod, Zeroable, cast};

use crate::platform::simd::{Block, Lanes, Simd};

/// As many channels as are worked on at once: one bank or both, or half a bank with its mirror image.
pub(super) trait Channels: Pod {
    const BANKS: usize = size_of::<Self>() / size_of::<Lanes>();

    /// Only [`Folded`] entries are ever swapped.
    fn replace_pairs(simd: impl Simd, sums: [Self; 2], old: &Self, new: &Self, is_swapped: bool) -> [Self; 2];
    fn add_squares(simd: impl Simd, total: Self, sums: [Self; 2], bias: Self) -> Self;
}

impl Channels for Lanes {
    #[inline(always)]
    fn replace_pairs(simd: impl Simd, sums: [Lanes; 2], old: &Lanes, new: &Lanes, _: bool) -> [Lanes; 2] {
        simd.replace_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Simd, total: Lanes, sums: [Lanes; 2], bias: Lanes) -> Lanes {
        simd.add_squares(total, sums, bias)
    }
}

impl Channels for Block {
    #[inline(always)]
    fn replace_pairs(simd: impl Simd, sums: [Block; 2], old: &Block, new: &Block, _: bool) -> [Block; 2] {
        simd.replace_block_pairs(sums, old, new)
    }

    #[inline(always)]
    fn add_squares(simd: impl Simd, total: Block, sums: [Block; 2], bias: Block) -> Block {
        simd.add_block_squares(total, sums, bias)
    }
}

/// See [`super::folding`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Folded(Lanes);

impl Channels for Folded {
    #[inline(always)]
    fn replace_pairs(simd: impl Simd, sums: [Folded; 2], old: &Folded, new: &Folded, is_swapped: bool) -> [Folded; 2] {
        cast(simd.replace_pairs(cast(sums), &Lanes::zeroed(), &simd.swapped_change(&old.0, &new.0, is_swapped)))
    }

    #[inline(always)]
    fn add_squares(simd: impl Simd, total: Folded, sums: [Folded; 2], bias: Folded) -> Folded {
        Folded(simd.add_squares(total.0, cast(sums), bias.0))
    }
}
