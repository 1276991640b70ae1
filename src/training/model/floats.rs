use bytemuck::{Pod, Zeroable};

use crate::platform::simd::LANES;

/// A row of weights. A model has those of a network file, in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Floats(pub [f32; LANES]);

impl Floats {
    pub const ZERO: Floats = Floats([0.0; LANES]);

    #[inline(always)]
    pub fn zip_with(mut self, other: Floats, combine: impl Fn(f32, f32) -> f32) -> Floats {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn add(&mut self, other: Floats) {
        *self = self.zip_with(other, |sum, added| sum + added);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Floats, factor: f32) {
        *self = self.zip_with(other, |sum, added| sum + added * factor);
    }

    #[inline(always)]
    pub fn times(self, other: Floats) -> Floats {
        self.zip_with(other, |left, right| left * right)
    }

    /// Comparisons, unlike `clamp`, need no care for what is not a number, and so make one instruction each.
    #[inline(always)]
    pub fn clipped(self, lowest: f32, highest: f32) -> Floats {
        let raised = self.zip_with(self, |number, _| if number > lowest { number } else { lowest });
        raised.zip_with(raised, |number, _| if number < highest { number } else { highest })
    }

    /// These slopes, where the unit lies between 0 and `highest` and so was not clipped.
    #[inline(always)]
    pub fn through(self, units: Floats, highest: f32) -> Floats {
        self.zip_with(units, |slope, unit| if (unit > 0.0) & (unit < highest) { slope } else { 0.0 })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        // Unless the lanes pass through memory, the compiler works out each of them alone.
        let lanes = std::hint::black_box(self.0);
        let quarter = |lane: usize| (lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}
