//! The protocol on stdin and stdout. One thread reads commands and another runs them, and all waiting is done here.

mod job;
mod queue;
mod serve;
mod stdout;

pub(crate) use serve::serve;
