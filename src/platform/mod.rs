//! All that differs by machine: instructions, time, threads, memory and safe writes to files.

pub(crate) mod append_file;
pub(crate) mod atomic_file;
mod pages;
pub(crate) mod simd;

pub(crate) use pages::Pages;
