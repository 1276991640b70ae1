use std::{
    io,
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use bytemuck::Zeroable;

const HUGE_PAGE: usize = 2 << 20;

/// A large zeroed value, straight from the operating system and on huge pages where it has them. Random access to it
/// misses the TLB less, and dropping it gives the memory back at once.
pub(crate) struct Pages<T: ?Sized> {
    value: NonNull<T>,
    _region: Region,
}

// SAFETY: `Pages` owns its value, as a `Box` would.
unsafe impl<T: Send + ?Sized> Send for Pages<T> {}
// SAFETY: a shared `Pages` gives only shared access to its value, as a `Box` would.
unsafe impl<T: Sync + ?Sized> Sync for Pages<T> {}

impl<T: Zeroable> Pages<[T]> {
    pub fn zeroed(len: usize) -> io::Result<Pages<[T]>> {
        const { assert!(align_of::<T>() <= 64) };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let mut region = Region::zeroed(bytes)?;
        let start = NonNull::new(region.start_mut().cast()).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Pages { value: NonNull::slice_from_raw_parts(start, len), _region: region })
    }
}

impl<T: Zeroable> Pages<T> {
    /// A value with one huge page to itself.
    pub fn one() -> io::Result<Pages<T>> {
        const { assert!(align_of::<T>() <= 64 && size_of::<T>() <= HUGE_PAGE) };
        let Pages { value, _region } = Pages::<[u8]>::zeroed(HUGE_PAGE)?;
        Ok(Pages { value: value.cast(), _region })
    }
}

impl<T: ?Sized> Deref for Pages<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the region is private to `self`, holds the value, and is aligned to a cache line, which suits `T`.
        // It began as zeros, which `Zeroable` says are valid, and has since been written only as `T`.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { self.value.as_mut() }
    }
}

#[cfg(not(target_family = "wasm"))]
struct Region {
    map: memmap2::MmapRaw,
    /// Bytes skipped to reach a huge page's boundary.
    offset: usize,
}

#[cfg(not(target_family = "wasm"))]
impl Region {
    fn zeroed(bytes: usize) -> io::Result<Region> {
        let with_slack = bytes.checked_add(HUGE_PAGE).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = memmap2::MmapRaw::from(memmap2::MmapMut::map_anon(with_slack)?);
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Region { map, offset })
    }

    fn start_mut(&mut self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.offset)
    }
}

/// WebAssembly has only its heap. Unlike a `Box`, a `Vec` may move while there are pointers to its items.
#[cfg(target_family = "wasm")]
struct Region(Vec<CacheLine>);

/// Its words are atomic, since a table's entries are written through shared references.
#[cfg(target_family = "wasm")]
#[derive(Zeroable)]
#[repr(align(64))]
struct CacheLine([std::sync::atomic::AtomicU64; 8]);

#[cfg(target_family = "wasm")]
impl Region {
    fn zeroed(bytes: usize) -> io::Result<Region> {
        let lines = bytemuck::try_zeroed_vec(bytes.div_ceil(size_of::<CacheLine>()));
        lines.map(Region).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    fn start_mut(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}
