//! Picks the processor's best instructions at run time.
//!
//! Hot code is generic over [`Simd`], and [`with_simd!`] chooses the implementation once, above it. Every
//! implementation gives the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod operations;
mod path;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx512::Avx512;
pub(crate) use block::{Block, Bytes, LANES, Lanes};
#[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
pub(crate) use operations::Baseline128;
pub(crate) use operations::{BIT_LIST_SLACK, CACHE_LINE, Portable, SCAN_GROUP, Simd, prefetch, prefetch_all};
pub(crate) use path::{Path, with_simd};
