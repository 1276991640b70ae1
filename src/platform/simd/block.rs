use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

/// 32 numbers on one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [i16; 32]);

impl Block {
    #[inline(always)]
    pub fn zip_with(mut self, other: Block, combine: impl Fn(i16, i16) -> i16) -> Block {
        for lane in 0..self.0.len() {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// Lane by lane, wrapping.
impl Add for Block {
    type Output = Block;

    #[inline(always)]
    fn add(self, other: Block) -> Block {
        self.zip_with(other, i16::wrapping_add)
    }
}

/// Lane by lane, wrapping.
impl Sub for Block {
    type Output = Block;

    #[inline(always)]
    fn sub(self, other: Block) -> Block {
        self.zip_with(other, i16::wrapping_sub)
    }
}

pub(crate) const LANES: usize = 16;

/// Half a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub [i16; LANES]);

/// One signed byte for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Bytes(pub [i8; LANES]);
