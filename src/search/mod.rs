//! Iterative-deepening alpha-beta on one or more threads. It reads and writes no text.

mod clock;
mod control;
mod correction;
mod draws;
mod endgame;
mod horizon;
mod limits;
mod node;
mod ordering;
pub(crate) mod params;
mod report;
mod root;
mod searcher;
mod table;
mod value;
mod worker;

pub(crate) use control::Control;
pub(crate) use limits::Clock;
pub use limits::Limits;
pub use report::{Line, Report, Score};
pub(crate) use searcher::{MAX_THREADS, ResourceError, Searcher, Settings};
pub(crate) use value::is_decisive;

#[cfg(test)]
mod tests;
