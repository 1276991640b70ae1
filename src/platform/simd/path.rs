//! Choosing among the implementations of the kernels.

use std::sync::LazyLock;

use super::kernels::Portable;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::wasm::Wasm;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// An implementation of [`Simd`](super::kernels::Simd) that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Path {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(Wasm),
}

impl Path {
    /// Every path that this processor can run, the fastest first.
    pub fn available() -> Vec<Path> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Path::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Path::Avx2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Path::Neon(Neon)),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Path::Wasm(Wasm)),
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
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Path::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Path::Wasm(_) => "simd128",
        }
    }
}

/// Evaluates an expression with the [`Simd`](super::kernels::Simd) of the chosen path, or of a given one.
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
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::platform::simd::Path::Neon($simd) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::platform::simd::Path::Wasm($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
