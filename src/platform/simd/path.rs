//! Choosing among the sets of instructions.

use std::sync::LazyLock;

#[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
use super::operations::Baseline128;
use super::operations::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// An implementation of [`Simd`](super::operations::Simd) that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Path {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
    Baseline128(Baseline128),
}

impl Path {
    /// Every path that this processor can run, the fastest first.
    pub fn available() -> Vec<Path> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Path::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Path::Avx2),
            #[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
            Some(Path::Baseline128(Baseline128)),
            Some(Path::Portable(Portable)),
        ];
        paths.into_iter().flatten().collect()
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
            #[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
            Path::Baseline128(_) => {
                if cfg!(target_arch = "aarch64") {
                    "neon"
                } else {
                    "simd128"
                }
            }
        }
    }
}

/// Evaluates an expression with the [`Simd`](super::operations::Simd) of the chosen path, or of a given one.
macro_rules! with_simd {
    (|$simd:ident| $body:expr) => {
        $crate::platform::simd::with_simd!($crate::platform::simd::Path::chosen(), |$simd| $body)
    };
    ($path:expr, |$simd:ident| $body:expr) => {
        match $path {
            $crate::platform::simd::Path::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::Path::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::Path::Avx512($simd) => $body,
            #[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
            $crate::platform::simd::Path::Baseline128($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
