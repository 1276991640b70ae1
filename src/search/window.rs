use super::value::is_loss;
use crate::eval::Value;

/// The values between which a search must be exact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    /// The window that asks only whether the value is more than `alpha`.
    pub fn above(alpha: Value) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// As the other side sees it.
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    pub fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }

    /// How far its nearer end is from zero. It is negative if zero is inside.
    #[inline(always)]
    pub fn distance_from_zero(self) -> Value {
        self.alpha.max(-self.beta)
    }

    /// Whether it asks only about a win or a loss.
    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        is_loss(-self.distance_from_zero())
    }
}
