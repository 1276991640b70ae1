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

    /// This uses comparisons, which compile to one instruction each. `clamp` is slower, since it must handle NaN.
    #[inline(always)]
    pub fn clipped(self, lowest: f32, highest: f32) -> Floats {
        let raised = self.zip_with(self, |number, _| if number > lowest { number } else { lowest });
        raised.zip_with(raised, |number, _| if number < highest { number } else { highest })
    }

    /// Backpropagates these gradients through a clipped ReLU: they are zero where the unit is at 0 or at `highest`.
    #[inline(always)]
    pub fn through(self, units: Floats, highest: f32) -> Floats {
        self.zip_with(units, |derivative, unit| if (unit > 0.0) & (unit < highest) { derivative } else { 0.0 })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        // Without this barrier the compiler computes each lane in scalar code, all the way back through the caller.
        let lanes = std::hint::black_box(self.0);
        let quarter = |lane: usize| (lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}
