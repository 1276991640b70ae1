//! Values of flags that the training commands have in common.

use std::str::FromStr;

pub(super) fn fraction<T: FromStr + Copy + Into<f64>>(text: &str) -> Result<T, &'static str> {
    text.parse().ok().filter(|&number: &T| (0.0..=1.0).contains(&number.into())).ok_or("expected a number from 0 to 1")
}
