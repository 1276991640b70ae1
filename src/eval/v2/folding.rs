//! How a network of half a bank fills whole vectors: beside each channel lies the same one for the board's mirror image.
//! So it needs sums for only three pairs of images, which are turned by thirds of a circle.

use std::sync::LazyLock;

use super::{line_table::PAIRS, shape::GEOMETRY};
use crate::{
    eval::lines::{LINE_COUNT, LINE_LENGTHS, line_length},
    platform::simd::Lanes,
};

pub(super) const FOLDED_PAIRS: usize = PAIRS / 2;

/// For each folded pair, a line's placement in the turned image and in its mirror image. All of them run forwards.
type Placements = [[usize; 2]; FOLDED_PAIRS];

static PLACEMENTS: LazyLock<[Placements; LINE_COUNT]> = LazyLock::new(|| {
    // The second half of the symmetries reflect, and then turn by so many sixths.
    let runs_forwards = |&sixths: &usize| usize::from(GEOMETRY.placements[0][6 + sixths]) < PAIRS;
    let mirror = (0..6).find(runs_forwards).expect("half of the reflections run forwards");
    GEOMETRY.placements.map(|placements| {
        [0, 2, 4].map(|sixths| [sixths, 6 + (6 + mirror - sixths) % 6].map(|image| placements[image].into()))
    })
});

/// What the records of this length hold: the placements of its first line.
pub(super) fn stored(length: usize) -> &'static Placements {
    &PLACEMENTS[length - LINE_LENGTHS.start()]
}

/// A line's entry for each folded pair, and whether it finds the mirror image's channels first in them.
pub(super) fn entries_of(line: usize) -> ([usize; FOLDED_PAIRS], bool) {
    let stored = stored(line_length(line));
    let is_swapped = !stored.contains(&PLACEMENTS[line][0]);
    let entry = |placements: [usize; 2]| {
        let first = placements[usize::from(is_swapped)];
        stored.iter().position(|entry| entry[0] == first).expect("turns lead to each stored entry")
    };
    (PLACEMENTS[line].map(entry), is_swapped)
}

/// Interleaves the channels in use.
#[inline(always)]
pub(super) fn fold(turned: Lanes, mirrored: Lanes) -> Lanes {
    Lanes(std::array::from_fn(|lane| [turned, mirrored][lane % 2].0[lane / 2]))
}
