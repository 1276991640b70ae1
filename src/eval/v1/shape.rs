//! The first layer's size and the scales, which value and policy share.

use crate::platform::simd::Block;

/// First-layer units for each side's view.
pub(super) const WIDTH: usize = 64;
pub(super) const ROW_BLOCKS: usize = WIDTH / 32;
pub(super) type Row = [Block; ROW_BLOCKS];
pub(super) type BothViews = [Block; 2 * ROW_BLOCKS];

/// The whole numbers that stand for 1: in the first layer's sums, in either layer's output, and in all later weights.
pub(super) const SUM_SCALE: i32 = 512;
pub(super) const ACTIVATION_SCALE: i32 = 1024;
pub(super) const WEIGHT_SCALE: i32 = 1024;
