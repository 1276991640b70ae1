mod clocks;
mod driver;
mod nothing_is_lost;
mod offers;
mod room;
mod storing;
mod studying;
