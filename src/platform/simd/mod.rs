//! Picks the processor's best instructions at run time.
//!
//! Hot code is generic over [`Simd`], and [`with_simd!`] chooses the implementation once, above it. Every
//! implementation gives the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod kernels;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod path;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

pub(crate) use block::{Block, Bytes, LANES, Lanes};
pub(crate) use kernels::{
    BIT_LIST_SLACK, CACHE_LINE, DENSE_OUTPUTS, PAIR_LIMIT, Portable, SCAN_GROUP, SQUARE_SCALE, SUM_GROUP, Simd,
    prefetch, prefetch_all,
};
pub(crate) use path::{Path, with_simd};
