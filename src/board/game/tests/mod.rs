mod clocks;
mod driver;
mod nothing_is_lost;
mod offers;
mod storing;
mod studying;
