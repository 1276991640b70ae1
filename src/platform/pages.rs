use std::{
    io,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;

/// A large zeroed table, straight from the operating system and on huge pages where it has them. Random access to it
/// misses the TLB less, and dropping it gives the memory back at once.
pub(crate) struct Pages<T> {
    map: MmapRaw,
    /// Bytes skipped to reach a huge page's boundary.
    offset: usize,
    len: usize,
    entries: PhantomData<T>,
}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> io::Result<Pages<T>> {
        let bytes = len.checked_mul(size_of::<T>()).and_then(|bytes| bytes.checked_add(HUGE_PAGE));
        let map = MmapRaw::from(MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?);
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise_range(memmap2::Advice::HugePage, offset, len * size_of::<T>()) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Pages { map, offset, len, entries: PhantomData })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is private to `self` and holds `len` entries from `offset`, which is aligned to a huge page.
        // They began as zeros, which `Zeroable` says are valid, and have since been written only as `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().add(self.offset).cast(), self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.offset).cast(), self.len) }
    }
}
